/** The open collection. The server only holds an index of its file, and gets the file again whenever it has none. */

import { fileOf, putFile, storedIn, watchHomes } from "./database.js";
import { say } from "./notices.js";
import { Refusal, ask } from "./server.js";
import { keep, keepHere, restore } from "./store.js";

/**
 * @import { CollectionRef, Edit } from "#shared/api.js"
 * @import { KeptFile } from "./database.js"
 * @import { KeptGame } from "./model/kept.js"
 */

/** The server's answer if it has no index of the file. */
const GONE = 410;

const cannotKeep = () => say("This browser cannot keep the collection. Save it before you close the page.");

class Collection {
  /** @type {KeptFile | undefined} */
  open;
  /** The games that this tab works on, whose changes count even if the store is full. @type {Set<KeptGame>} */
  inUse = new Set();
  /** As they were last read. @type {Edit[]} */
  #edits = [];
  /** The last file that the command line named, which is opened only once. */
  #named = "";
  /** @type {Promise<unknown> | undefined} */
  #upload;

  constructor() {
    watchHomes(({ id, number, isGone }) => isGone && !number && id === this.open?.id && (this.open = undefined));
  }

  async restore() {
    await restore("collection", async (/** @type {{ id?: string, named: string }} */ { id, named }) => {
      this.#named = named;
      const kept = id && (await fileOf(id));
      if (kept) await this.use(kept, keepHere);
    });
  }

  /** Opens the file that the command line names, if it is new to this browser. */
  async takeNamed() {
    const { named } = await ask("about", null);
    if (!named || named.id === this.#named) return false;
    this.#named = named.id;
    await this.add({ ...named, file: await (await fetch("named")).blob() });
    return true;
  }

  /** @param {KeptFile} kept */
  async add(kept) {
    await putFile(kept).catch(cannotKeep);
    await this.use(kept);
  }

  /** @param {KeptFile} kept */
  async use(kept, save = keep) {
    this.open = kept;
    save("collection", { id: kept.id, named: this.#named });
    await this.readEdits();
  }

  /** @param {string} id A collection's, or `LOOSE`. */
  unsavedIn(id) {
    return [...this.inUse].filter(({ home, isUnsaved }) => home.id === id && isUnsaved);
  }

  /** Reads the games from their homes, where any tab may have changed them. */
  async readEdits() {
    const { open } = this;
    if (!open) return [];
    const unsaved = this.unsavedIn(open.id);
    const games = new Map((await storedIn(open.id)).map(({ number, game }) => [number, game]));
    for (const { home, game } of unsaved) games.set(home.number, game);
    const edits = [...games].map(([number, game]) => ({ number, game }));
    if (open === this.open) this.#edits = edits;
    return edits;
  }

  /** With the games that were added. */
  get size() {
    const inFile = this.open?.games ?? 0;
    return inFile + this.#edits.filter(({ number }) => number > inFile).length;
  }

  get editCount() {
    return this.open ? this.#edits.length : 0;
  }

  /**
   * Asks a question about the open collection.
   * @template Answer
   * @param {(collection: CollectionRef) => Promise<Answer>} question
   * @returns {Promise<Answer>}
   */
  async ask(question) {
    if (!this.open) throw new Refusal("no collection is open");
    const { id, file } = this.open;
    const reference = { id, edits: await this.readEdits() };
    try {
      return await question(reference);
    } catch (error) {
      if (!(error instanceof Refusal && error.status === GONE)) throw error;
      await (this.#upload ??= ask("collect", file).finally(() => (this.#upload = undefined)));
      return question(reference);
    }
  }
}

export const collection = new Collection();
