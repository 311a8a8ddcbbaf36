/** The browser's database: each collection's file as it came, and the homes of the games. */

/**
 * @import { Game } from "#shared/api.js"
 * @import { Home, Stored, Update } from "./model/kept.js"
 *
 * @typedef {{ id: string, name: string, games: number, file: Blob }} KeptFile
 * @typedef {{ id: string, number?: number, isGone?: boolean }} News Of a home, or of a whole collection.
 */

/** @type {Promise<IDBDatabase> | undefined} */
let database;
const otherTabs = new BroadcastChannel("whilter.homes");
const thisTab = new EventTarget();

/** @param {(news: News) => unknown} hear Is told of what any tab has written. */
export function watchHomes(hear) {
  for (const source of [otherTabs, thisTab]) source.addEventListener("message", (event) => hear(/** @type {MessageEvent} */ (event).data));
}

/** @param {News} news */
function tell(news) {
  otherTabs.postMessage(news);
  thisTab.dispatchEvent(new MessageEvent("message", { data: news }));
}

/**
 * Runs a request and any that follow from it as one transaction, and waits until that is on disk.
 * @template Result
 * @param {"files" | "edits"} name
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => IDBRequest<Result>} request
 * @param {(result: Result, store: IDBObjectStore) => unknown} [goOn]
 * @returns {Promise<Result>}
 */
async function transact(name, mode, request, goOn) {
  database ??= new Promise((resolve, reject) => {
    const opening = indexedDB.open("whilter", 1);
    opening.onupgradeneeded = () => ["files", "edits"].forEach((store) => opening.result.createObjectStore(store));
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = () => reject(opening.error);
  });
  const transaction = (await database).transaction(name, mode);
  const store = transaction.objectStore(name);
  const made = request(store);
  return new Promise((resolve, reject) => {
    made.onsuccess = () => {
      try {
        goOn?.(made.result, store);
      } catch (error) {
        reject(error);
        transaction.abort();
      }
    };
    transaction.oncomplete = () => resolve(made.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

/** @param {string} id */
const homesIn = (id) => IDBKeyRange.bound([id, 0], [id, Infinity]);

/** @param {KeptFile} kept */
export const putFile = (kept) => transact("files", "readwrite", (files) => files.put(kept, kept.id));

/** @type {(id: string) => Promise<KeptFile | undefined>} */
export const fileOf = (id) => transact("files", "readonly", (files) => files.get(id));

/** @type {() => Promise<KeptFile[]>} */
export const allFiles = () => transact("files", "readonly", (files) => files.getAll()).catch(() => []);

/** @type {(id: string) => Promise<Stored[]>} */
export const storedIn = (id) => transact("edits", "readonly", (homes) => homes.getAll(homesIn(id))).catch(() => []);

/** @param {string} id The collection goes with its edits. */
export async function removeFile(id) {
  await transact("edits", "readwrite", (homes) => homes.delete(homesIn(id)));
  await transact("files", "readwrite", (files) => files.delete(id));
  tell({ id, isGone: true });
}

/**
 * @param {Home} home
 * @param {Parameters<Update>[1]} revise
 */
export async function update({ id, number }, revise) {
  let isChanged = false;
  await transact("edits", "readwrite", (homes) => homes.get([id, number]), (stored, homes) => {
    const revised = revise(stored);
    isChanged = revised !== stored;
    if (isChanged) void (revised ? homes.put(revised, [id, number]) : homes.delete([id, number]));
  });
  if (isChanged) tell({ id, number });
}

/**
 * Gives a game the next number of a collection.
 * @param {KeptFile} file
 * @param {Game} game
 * @returns {Promise<Home>}
 */
export async function addGame({ id, games }, game) {
  let number = 0;
  await transact("edits", "readwrite", (homes) => homes.openCursor(homesIn(id), "prev"), (last, homes) => {
    number = Math.max(games, last?.value.number ?? 0) + 1;
    homes.put({ number, game }, [id, number]);
  });
  return { id, number };
}

/** @param {Home} home Of a game that no file has. */
export async function removeGame({ id, number }) {
  await transact("edits", "readwrite", (homes) => homes.delete([id, number]));
  tell({ id, number, isGone: true });
}
