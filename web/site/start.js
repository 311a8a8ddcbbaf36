/** The board as a static site: the same page, with workers in place of the server. */

import { compile } from "../engine/host.js";
import { useTransport } from "../board/server.js";
import { fetchKept, isKept } from "./downloads.js";
import { keepForOffline } from "./offline.js";
import { report } from "./status.js";
import { Workers, refuse } from "./workers.js";

/** `web.mjs` names each large file in the page, since the name changes with the content. */
const urlOf = (/** @type {string} */ name) => /** @type {HTMLMetaElement} */ (document.querySelector(`meta[name=${name}-file]`)).content;
const EXTRAS = { tables: "the endgame tables", book: "the opening book" };

const module = fetchKept(urlOf("engine"), "the engine", "").then(compile);
const workers = module.then((compiled) => new Workers(compiled));

let tellOfBook = () => {};
const book = new Promise((resolve) => (tellOfBook = () => resolve(null)));

/** @param {[string, string]} extra */
async function supply([name, title]) {
  const file = await fetchKept(urlOf(name), title, "You can play meanwhile.");
  (await workers).supply(name, file);
  if (name === "book") tellOfBook();
  dispatchEvent(new Event("knowledge"));
}

/** What an earlier visit kept is worth a moment's wait. The rest must not slow the engine's own download. */
async function start() {
  const extras = Object.entries(EXTRAS);
  const kept = await Promise.all(extras.map(([name]) => isKept(urlOf(name))));
  await Promise.all([workers, ...extras.filter((_, at) => kept[at]).map(supply)]);
  return extras.filter((_, at) => !kept[at]);
}

const started = start();
const answering = started.then(() => workers).catch(() => undefined);
useTransport(async (name, request) => (await answering)?.answer(name, request) ?? refuse("unavailable", "the engine cannot run"), book);

started.catch(() => report("engine", "This browser cannot run the engine, which needs WebAssembly with SIMD. A newer version can."));
await import("../board/main.js").catch((error) => {
  report("page", "The page could not be loaded in full. Your games are kept.", { reload: true });
  throw error;
});
const supplied = Promise.all((await started).map(supply));
await keepForOffline(["engine", ...Object.keys(EXTRAS)].map(urlOf), supplied);
