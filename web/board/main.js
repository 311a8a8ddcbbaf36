/** The page: which mode is on show, and the actions that lead from one to another. */

import { find } from "#shared/dom.js";
import { opponentOf } from "#shared/notation.js";
import { pathTo } from "#shared/tree.js";
import { analysis, openHome, openSetUp, openStudy } from "./analysis/analysis.js";
import { showTables } from "./analysis/tables.js";
import { collection } from "./collection.js";
import { control, listen, showKeys } from "./controls.js";
import { editor } from "./editor.js";
import { followLinks } from "./link.js";
import { acceptFiles, showPicker } from "./open.js";
import { currentOf } from "./model/study.js";
import { hush, say } from "./notices.js";
import { askForGame } from "./play/new-game.js";
import { play } from "./play/play.js";
import { practice } from "./practice/practice.js";
import { openMistakes } from "./practice/sets.js";
import { showSaving } from "./save.js";
import { Refusal, ask, trouble, watchTrouble } from "./server.js";
import { face, hand, nearSide, point } from "./stage.js";
import { keep, keepHere, restore } from "./store.js";

/**
 * @import { Path } from "#shared/api.js"
 * @import { Study } from "./model/study.js"
 *
 * @typedef {object} Mode
 * @property {() => Promise<void>} restore Takes up what the browser has kept.
 * @property {() => unknown} enter
 * @property {() => void} leave Stops its searches and clocks.
 * @property {() => Study} study The game on show.
 * @property {Record<string, () => unknown>} actions By the `data-action` of their buttons.
 */

const MODES = { play, analysis, practice, editor };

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
  for (const tab of ["play", "analysis", "practice"]) {
    control(tab).ariaCurrent = `${tab === (mode === editor ? "analysis" : name)}`;
  }
  save("mode", { name });
  // On a phone, the button that led here may be below the board.
  scrollTo(0, 0);
  void mode.enter();
}

/** @param {Study} study */
function analyse(study) {
  openStudy(study);
  switchTo("analysis");
}

function reviewGame() {
  analyse(mode.study());
  return analysis.startReview();
}

/** @param {import("./model/kept.js").Home} home */
async function analyseKept(home) {
  await openHome(home);
  switchTo("analysis");
}

function analyseSetUp() {
  openSetUp(mode.study().game.start);
  switchTo("analysis");
}

/** @param {Path} [path] */
function newGame(path) {
  askForGame(path, async (match) => {
    const hasBegun = await play.begin(match);
    if (hasBegun) switchTo("play");
    return hasBegun;
  });
}

function showCollection() {
  if (mode === practice) return practice.actions.solveProblems?.();
  switchTo("analysis");
  analysis.actions.tabGames?.();
  // On a phone, the list is below the board.
  find("#games").scrollIntoView({ block: "nearest" });
}

async function practiseMistakes() {
  await openMistakes(analysis.study());
  switchTo("practice");
  showCollection();
}

/** What buttons do in any mode that has no meaning of its own for them. @type {Mode["actions"]} */
const actions = {
  play: () => switchTo("play"),
  analysis: () => switchTo("analysis"),
  practice: () => switchTo("practice"),
  editor: () => switchTo("editor"),
  flip: () => face(opponentOf(nearSide())),
  open: showPicker,
  save: () => showSaving(mode.study()),
  newGame: () => newGame(),
  playFromHere: () => newGame(pathTo(currentOf(mode.study()))),
  analyseGame: () => analyse(mode.study()),
  reviewGame,
  accept: analyseSetUp,
  practiseMistakes,
  tables: () => showTables(analysis.useNewTables),
  help: showKeys,
};

// Any question may be refused or overtaken by the next, and few need to do anything about it.
addEventListener("unhandledrejection", (event) => {
  const isOvertaken = event.reason?.name === "AbortError";
  if (!isOvertaken) say(event.reason?.message ?? `${event.reason}`);
  if (isOvertaken || event.reason instanceof Refusal) event.preventDefault();
});
watchTrouble(() => {
  find("#trouble").textContent = trouble();
  find("#trouble").hidden = !trouble();
  hush();
});

/** @type {keyof typeof MODES} */
let first = "play";
await collection.restore();
await Promise.all([
  ...Object.values(MODES).map((each) => each.restore()),
  restore("mode", (/** @type {{ name: keyof typeof MODES }} */ { name }) => (first = name in MODES ? name : "play")),
]);
switchTo(first, keepHere);
acceptFiles({ analyse, analyseKept, showCollection, wantsCollection: () => mode === practice });
listen((name) => mode.actions[name] ?? actions[name]);
// The static site fetches its book and tables after it has started.
addEventListener("knowledge", analysis.useNewTables);
const { buildsTables } = await ask("about", null);
for (const button of document.querySelectorAll("[data-action=tables]")) button.toggleAttribute("hidden", !buildsTables);
if (await collection.takeNamed()) showCollection();
await followLinks(analyse);
