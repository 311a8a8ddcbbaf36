/** The browser's store, in memory. */

export class Homes {
  stored = new Map();
  isFull = false;

  update = async ({ id, number }, revise) => {
    const key = `${id} ${number}`;
    const revised = revise(structuredClone(this.stored.get(key)));
    if (this.isFull) throw new Error("full");
    if (revised) this.stored.set(key, structuredClone(revised));
    else this.stored.delete(key);
  };
}
