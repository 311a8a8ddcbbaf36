/** Games and positions in and out: pasted text, files, the game picker, and saving. */

import { button, element, find, findAs } from "../../analysis/report/dom.js";
import { readTree, stepsFrom, writeTree } from "../../analysis/report/tree.js";
import { pathTo } from "./branches.js";
import { say, sentence } from "./notices.js";
import { Refusal, ask } from "./server.js";

/**
 * @typedef {import("../../analysis/report/tree.js").Game} Game
 * @typedef {{ tags: Record<string, string>, last: string, plies: number, pdn: string } | { fault: string }} Listed
 */

const MOST_ROWS = 1000;
const NOTHING = "there is no game or position in that";

const picker = findAs(HTMLDialogElement, "#open");
const pasted = findAs(HTMLTextAreaElement, "#open textarea");
const file = findAs(HTMLInputElement, "#open [type=file]");
const filter = findAs(HTMLInputElement, "#open [type=search]");
/** The last collection stays, so that its next game is a click away. @type {Listed[]} */
let collection = [];
/** Gives whether the game was opened. @type {(game: Game) => Promise<boolean>} */
let onOpen = async () => false;

/**
 * @param {string} text
 * @param {AbortSignal} [signal]
 * @returns {Promise<{ last: string, pdn: string }>}
 */
async function firstGame(text, signal) {
  const [first] = (await ask("games", new Blob([text]), signal)).games;
  if (!first || first.fault) throw new Refusal(first?.fault ?? NOTHING);
  return first;
}

/**
 * The FEN of a position written in any way that Whilter reads.
 * @param {string} text
 * @param {AbortSignal} [signal]
 */
export async function readPosition(text, signal) {
  return (await firstGame(text, signal)).last;
}

/**
 * The same position with the moves that lead to it, which count toward the draw rules.
 * @param {string} text
 */
export async function readPath(text) {
  const { line } = await ask("open", new Blob([(await firstGame(text)).pdn]));
  const root = readTree(line);
  return pathTo(stepsFrom(root).at(-1) ?? root);
}

/**
 * The tags that say what a game is, without the `?` of those that say nothing.
 * @param {(string | undefined)[]} tags
 */
export function facts(...tags) {
  return tags.filter((fact) => fact && !/^[?*.]+$/.test(fact)).join(" · ");
}

/** @param {Blob} source */
async function read(source) {
  const fault = find("#open .fault");
  try {
    const { games, more } = await ask("games", source);
    const [first, second] = games;
    if (!second && (!first || first.fault)) throw new Refusal(first?.fault ?? NOTHING);
    fault.textContent = more ? `Only the first ${games.length} games are listed.` : "";
    if (!second) return await choose(first.pdn);
    [collection, filter.value] = [games, ""];
    listGames();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    fault.textContent = sentence(error.message);
  }
  if (!picker.open) picker.showModal();
}

/** @param {string} pdn */
async function choose(pdn) {
  if (!(await onOpen(await ask("open", new Blob([pdn]))))) return;
  pasted.value = "";
  picker.close();
}

/**
 * @param {Listed} game
 * @param {number} index
 */
function gameRow(game, index) {
  const number = element("span", "count", `${index + 1}`);
  if ("fault" in game) return element("div", "", number, element("span", "fault", sentence(game.fault)));
  const { Black, White, Event, Date, Result } = game.tags;
  const title = facts(Black, White) ? `${Black || "?"} – ${White || "?"}` : facts(Event) || game.last;
  const about = element("small", "", facts(title === Event ? "" : Event, Date, `${game.plies}\u00a0plies`));
  return button("", () => choose(game.pdn), number, element("span", "", title, about), element("b", "", facts(Result)));
}

function listGames() {
  const words = filter.value.toLowerCase().split(/\s+/);
  const found = [...collection.entries()].filter(([index, game]) => {
    const text = [index + 1, ...Object.values("fault" in game ? game : game.tags)].join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  });
  const rows = found.slice(0, MOST_ROWS).map(([index, game]) => gameRow(game, index));
  if (found.length > MOST_ROWS) rows.push(element("p", "", `${found.length - MOST_ROWS} more: narrow the search.`));
  if (found.length === 0) rows.push(element("p", "", "No game matches."));
  find("#games").replaceChildren(...rows);
  filter.hidden = false;
}

/**
 * Listens for games from the dialog, and for any pasted or dropped on the page.
 * @param {typeof onOpen} open
 */
export function acceptGames(open) {
  onOpen = open;
  filter.addEventListener("input", listGames);
  find("#choose-file").addEventListener("click", () => file.click());
  find("#read-text").addEventListener("click", () => read(new Blob([pasted.value])));
  // Read here and now: an upload that cannot read its file looks like a server that is gone.
  const readFile = async (/** @type {File | undefined} */ given) => {
    const bytes = await given?.arrayBuffer().catch(() => say(`${given.name} cannot be read as a file.`));
    if (bytes) await read(new Blob([bytes]));
  };
  file.addEventListener("change", () => readFile(file.files?.[0]).finally(() => (file.value = "")));
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    void readFile(event.dataTransfer.files[0]);
  });
  addEventListener("paste", (event) => {
    const text = event.clipboardData?.getData("text");
    if (text && !document.activeElement?.matches("input, textarea")) void read(new Blob([text]));
  });
}

export function showPicker() {
  find("#open .fault").replaceChildren();
  picker.showModal();
}

/**
 * A game as `study.rs` reads it. JSON cannot nest there as deeply as variations can, so each of
 * them lies between an `open` and a `close`.
 * @param {Game["tags"]} tags
 * @param {import("../../analysis/report/tree.js").Step} root
 */
export function flatStudy(tags, root) {
  /** @type {(item: import("../../analysis/report/tree.js").Item) => object[]} */
  const flatten = (item) => {
    if (item.kind !== "variation") return [item];
    return [{ kind: "open", start: item.line.start }, ...item.line.items.flatMap(flatten), { kind: "close" }];
  };
  const { start, items } = writeTree(root);
  return { tags: Object.entries(tags), start, items: items.flatMap(flatten) };
}

/** @param {import("./main.js").Study} study */
export async function showSaving({ tags, root, current }) {
  const { pdn } = await ask("save", flatStudy(tags, root));
  findAs(HTMLInputElement, "#save input").value = current.fen;
  findAs(HTMLTextAreaElement, "#save textarea").value = pdn;
  const dialog = findAs(HTMLDialogElement, "#save");
  const copy = async (/** @type {string} */ text) => {
    await navigator.clipboard.writeText(text);
    dialog.close();
    say("Copied.");
  };
  find("#copy-fen").onclick = () => copy(current.fen);
  find("#copy-pdn").onclick = () => copy(pdn);
  find("#download").onclick = () => {
    const href = URL.createObjectURL(new Blob([pdn], { type: "application/x-draughts-pdn" }));
    Object.assign(document.createElement("a"), { href, download: "game.pdn" }).click();
    URL.revokeObjectURL(href);
    dialog.close();
  };
  dialog.showModal();
}
