/**
 * The open collection. The browser keeps each file as it came, and beside it the games that were
 * edited. The server only holds an index, and gets the file again whenever it has none.
 */

import { say } from "./notices.js";
import { Refusal, ask } from "./server.js";
import { keep, keepHere, restore } from "./store.js";

/**
 * @import { CollectionRef, Edit, Game } from "#shared/api.js"
 * @typedef {{ id: string, name: string, games: number, file: Blob }} Kept
 */

/** The server's answer if it has no index of the file. */
const GONE = 410;

/** @type {Promise<IDBDatabase> | undefined} */
let database;

/**
 * Runs one request on the browser's database, and waits until it is on disk.
 * @template Result
 * @param {"files" | "edits"} name
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => IDBRequest<Result>} request
 * @returns {Promise<Result>}
 */
async function stored(name, mode, request) {
  database ??= new Promise((resolve, reject) => {
    const opening = indexedDB.open("whilter", 1);
    opening.onupgradeneeded = () => ["files", "edits"].forEach((store) => opening.result.createObjectStore(store));
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = () => reject(opening.error);
  });
  const transaction = (await database).transaction(name, mode);
  const made = request(transaction.objectStore(name));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(made.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

/** @param {string} id */
const editsOf = (id) => IDBKeyRange.bound([id, 0], [id, Infinity]);
const cannotKeep = () => say("This browser cannot keep the collection. Save it before you close the page.");

class Collection {
  /** @type {Kept | undefined} */
  open;
  /** By the games' numbers. @type {Map<number, Game>} */
  #edits = new Map();
  /** The last file that the command line named, which is opened only once. */
  #named = "";
  /** @type {Promise<unknown> | undefined} */
  #upload;
  /** Tells other tabs of an edit, so that none of them saves the collection without it. */
  #tabs = new BroadcastChannel("whilter.edits");

  constructor() {
    this.#tabs.onmessage = ({ data: { id, number, game } }) => id === this.open?.id && this.#edits.set(number, game);
  }

  async restore() {
    await restore("collection", async (/** @type {{ id?: string, named: string }} */ { id, named }) => {
      this.#named = named;
      const kept = id && (await stored("files", "readonly", (files) => files.get(id)));
      if (kept) await this.use(kept, keepHere);
    });
  }

  /** Opens the file that the command line names, if it is new to this browser. */
  async takeNamed() {
    const { named } = await ask("about", null);
    if (!named || named.id === this.#named) return false;
    this.#named = named.id;
    await this.add({ ...named, file: await (await fetch("/named")).blob() });
    return true;
  }

  /** @param {Kept} kept */
  async add(kept) {
    await stored("files", "readwrite", (files) => files.put(kept, kept.id)).catch(cannotKeep);
    await this.use(kept);
  }

  /** @param {Kept} kept */
  async use(kept, save = keep) {
    const edits = await this.editsIn(kept.id).catch(() => []);
    this.#edits = new Map(edits.map(({ number, game }) => [number, game]));
    this.open = kept;
    save("collection", { id: kept.id, named: this.#named });
  }

  /** @returns {Promise<Kept[]>} */
  all() {
    return stored("files", "readonly", (files) => files.getAll()).catch(() => []);
  }

  /**
   * @param {string} id
   * @returns {Promise<Edit[]>}
   */
  editsIn(id) {
    return stored("edits", "readonly", (edits) => edits.getAll(editsOf(id)));
  }

  /** @param {string} id */
  async forget(id) {
    await stored("edits", "readwrite", (edits) => edits.delete(editsOf(id)));
    await stored("files", "readwrite", (files) => files.delete(id));
    if (id === this.open?.id) this.open = undefined;
  }

  /** With the games that were added. */
  get size() {
    return Math.max(this.open?.games ?? 0, ...this.#edits.keys());
  }

  get editCount() {
    return this.#edits.size;
  }

  /**
   * Replaces a game of the open collection, or adds one after its last.
   * @param {number} number
   * @param {Game} game
   */
  put(number, game) {
    if (!this.open) return;
    const { id } = this.open;
    this.#edits.set(number, game);
    this.#tabs.postMessage({ id, number, game });
    stored("edits", "readwrite", (edits) => edits.put({ number, game }, [id, number])).catch(cannotKeep);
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
    const reference = { id, edits: [...this.#edits].map(([number, game]) => ({ number, game })) };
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
