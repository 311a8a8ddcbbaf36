/** The page: which mode is on show, and what its buttons and keys do. */

import { element, find, findAs } from "../../analysis/report/dom.js";
import { writeTree } from "../../analysis/report/tree.js";
import { analysis, gameFrom, openGame } from "./analysis.js";
import { pathTo, placeOf } from "./branches.js";
import { editor } from "./editor.js";
import { acceptGames, showPicker, showSaving } from "./files.js";
import { askForGame } from "./new-game.js";
import { control, say } from "./notices.js";
import { play } from "./play.js";
import { Refusal } from "./server.js";
import { board, face, hand, nearSide, opponentOf, point } from "./stage.js";
import { keep, keepHere, restore } from "./store.js";

/**
 * @typedef {import("../../analysis/report/tree.js").Step} Step
 * @typedef {{ tags: Record<string, string>, root: Step, current: Step }} Study
 *
 * @typedef {object} Mode
 * @property {() => Promise<void>} [restore] Takes up what the browser has kept.
 * @property {() => unknown} enter
 * @property {() => void} leave Stops its searches and clocks.
 * @property {() => Study} study The game on show.
 * @property {Record<string, () => unknown>} actions By the `data-action` of their buttons.
 */

const MODES = { play, analysis, editor };
/** The keys that have no button. @type {Record<string, string>} */
const KEYS = { ArrowUp: "above", ArrowDown: "below", " ": "playBest" };
/** @type {Record<string, string>} */
const KEY_FACES = { ArrowLeft: "←", ArrowRight: "→", Escape: "Esc" };

/** @type {Mode} */
let mode = play;

/** @param {keyof typeof MODES} name */
function switchTo(name, save = keep) {
  mode.leave();
  hand.offer();
  point([]);
  mode = MODES[name];
  document.body.dataset.mode = name;
  for (const part of document.querySelectorAll("[data-for]")) {
    part.toggleAttribute("hidden", !part.getAttribute("data-for")?.includes(name));
  }
  control("play").ariaCurrent = `${mode === play}`;
  control("analysis").ariaCurrent = `${mode !== play}`;
  save("mode", { name: mode === play ? "play" : "analysis" });
  // On a phone, the button that led here may be below the board.
  scrollTo(0, 0);
  void mode.enter();
}

/** @type {typeof openGame} */
async function analyse(game, how) {
  const isOpened = await openGame(game, how);
  if (isOpened) switchTo("analysis");
  return isOpened;
}

/** @param {import("./play-view.js").Match} match */
function begin(match) {
  play.begin(match);
  switchTo("play");
}

/** The buttons on show that have a key. */
function keyedButtons() {
  const buttons = [...document.querySelectorAll("button")];
  return buttons.filter((button) => button.dataset.key && !button.closest("[hidden]"));
}

/** What buttons do in any mode that has no meaning of its own for them. @type {Mode["actions"]} */
const actions = {
  play: () => switchTo("play"),
  analysis: () => switchTo("analysis"),
  editor: () => switchTo("editor"),
  flip: () => face(opponentOf(nearSide())),
  open: showPicker,
  save: () => showSaving(mode.study()),
  newGame: () => askForGame(begin),
  playFromHere: () => askForGame(begin, pathTo(mode.study().current)),
  accept: () => analyse(gameFrom(board.fen), { isSetUp: true }),

  analyseGame() {
    const { tags, root, current } = play.study();
    return analyse({ tags, summary: null, line: writeTree(root) }, { place: placeOf(current) });
  },

  help() {
    const rows = keyedButtons().flatMap(({ dataset: { key = "" }, ariaLabel, textContent }) => [
      element("dt", "", element("kbd", "", KEY_FACES[key] ?? key)),
      element("dd", "", ariaLabel ?? textContent),
    ]);
    find("#help dl").replaceChildren(...rows);
    findAs(HTMLDialogElement, "#help").showModal();
  },
};

/** @param {string} name */
const actionFor = (name) => mode.actions[name] ?? actions[name];

/** @param {KeyboardEvent} event */
function pressKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.altKey || event.metaKey || document.querySelector("dialog[open]")) return;
  const typed = findAs(HTMLInputElement, "#typed");
  // The box for moves passes keys on while it is empty, so that the keyboard never has to leave it.
  if (target === typed ? typed.value : target instanceof Element && target.matches("input, select")) return;
  if (/^\d$/.test(key)) return typed.focus();
  if (key === " " && target instanceof HTMLButtonElement) return;
  const button = keyedButtons().find(({ dataset }) => dataset.key?.toLowerCase() === key.toLowerCase());
  const action = button ? () => button.click() : actionFor(KEYS[key] ?? "");
  if (!action) return;
  event.preventDefault();
  action();
}

/** @param {MouseEvent} event */
function click({ target, detail }) {
  const button = target instanceof Element ? target.closest("button") : null;
  if (!button) return;
  // After a mouse click, the space bar should not press the button again.
  if (detail > 0) button.blur();
  if ("close" in button.dataset) button.closest("dialog")?.close(button.value);
  actionFor(button.dataset.action ?? "")?.();
}

// Any question may be refused or overtaken by the next, and few need to do anything about it.
addEventListener("unhandledrejection", (event) => {
  const isOvertaken = event.reason?.name === "AbortError";
  if (!isOvertaken) say(event.reason?.message ?? `${event.reason}`);
  if (isOvertaken || event.reason instanceof Refusal) event.preventDefault();
});

/** @type {"play" | "analysis"} */
let first = "play";
await Promise.all([
  play.restore?.(),
  analysis.restore?.(),
  restore("mode", ({ name }) => (first = name === "analysis" ? name : "play")),
]);
switchTo(first, keepHere);
acceptGames(analyse);
addEventListener("keydown", pressKey);
addEventListener("click", click);
for (const button of document.querySelectorAll("button[data-key]")) {
  const key = button.getAttribute("data-key") ?? "";
  const name = button.getAttribute("title") ?? button.ariaLabel ?? button.textContent;
  button.setAttribute("title", `${name} (${KEY_FACES[key] ?? key})`);
}
