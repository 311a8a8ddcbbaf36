/** The analysis board: a game with its variations, and the engine looking on. Every edit goes through `change`. */

import { find } from "#shared/dom.js";
import { MoveList } from "#shared/moves.js";
import { START, facts, opponentOf, tagOf } from "#shared/notation.js";
import { Review } from "#shared/review.js";
import { childrenOf, isOnMainLine, neighbour, pathTo, slideBetween, stepsFrom } from "#shared/tree.js";
import { collection } from "../collection.js";
import { control } from "../controls.js";
import * as edits from "../model/edits.js";
import * as history from "../model/history.js";
import { mergeReview } from "../model/merge.js";
import { currentOf, gameFrom, goTo, rootOf, studyAt, studyOf } from "../model/study.js";
import { isConfirmed, say } from "../notices.js";
import { saveCollection } from "../save.js";
import { Latest, ask } from "../server.js";
import { board, face, hand, nearSide, seat } from "../stage.js";
import { keep, keepHere, restore } from "../store.js";
import { EnginePanel } from "./engine.js";
import { Explorer } from "./explorer.js";
import { GameList } from "./games.js";
import { askForNotes, askForTags } from "./writing.js";

/**
 * @import { Color, Played } from "#shared/api.js"
 * @import { Step } from "#shared/tree.js"
 * @import { Study } from "../model/study.js"
 */

const TABS = ["Moves", "Explore", "Games", "Review"];

let edited = history.begin(studyOf(gameFrom(START)));
/** The study that the page shows, or nothing while another mode is on show. @type {Study | undefined} */
let drawn;
/** @type {Color} */
let near = "Black";
const questions = new Latest();
const reviews = new Latest();
let isReviewing = false;

const study = () => edited.present;
const current = () => currentOf(study());
/** @param {Played[]} played */
const play = (played) => change(edits.play(study(), played));
/** @param {Step | undefined} step */
const show = (step) => step && change(goTo(study(), step));
/** Its number in the open collection, which then keeps its edits. */
const numberInCollection = ({ origin } = study()) => (origin?.id === collection.open?.id ? origin?.number : undefined);

const moves = new MoveList(find("#moves"), show);
const review = new Review(find("#review"), show);
const explorer = new Explorer(play);
const games = new GameList(openNumber);
const engine = new EnginePanel({
  play,
  addLine: (line, comment) => change(edits.addLine(study(), line, comment)),
  changed: redraw,
});

/** @param {Study} next Only a change to the game can be undone. */
function change(next) {
  moveTo(next.game === study().game ? history.amend(edited, next) : history.record(edited, next));
}

/** @param {typeof edited} next */
function moveTo(next) {
  const isEdit = next.present.game !== study().game;
  edited = next;
  const number = numberInCollection();
  if (isEdit && number) {
    collection.put(number, study().game);
    games.outdate();
  }
  store(isEdit ? keep : keepHere);
  if (drawn) draw();
  if (isEdit && number) void explorer.recount();
}

/** @param {import("../store.js").Keeper} save */
function store(save) {
  save("analysis", { study: study(), near, engine: engine.settings });
}

/** After a change of settings. */
function redraw() {
  store(keep);
  void showPosition();
}

function draw() {
  const before = drawn;
  const step = current();
  drawn = study();
  if (drawn.game !== before?.game) drawGame(drawn);
  moves.highlight(step);
  review.highlight(step);
  control("promote").disabled = isOnMainLine(step);
  control("remove").disabled = !step.previous;
  control("undo").disabled = edited.past.length === 0;
  control("redo").disabled = edited.future.length === 0;
  void games.show(step.fen, numberInCollection());
  const last = before && currentOf(before);
  // A new comment or tag should not start the search again.
  if (last && hand.isOffered && JSON.stringify(pathTo(last)) === JSON.stringify(pathTo(step))) return;
  hand.offer();
  board.show(step.fen, step.move, slideBetween(last, step));
  void showPosition();
}

/** @param {Study} shown */
function drawGame(shown) {
  const { game } = shown;
  moves.write(rootOf(shown));
  review.write(game, rootOf(shown));
  control("review").disabled = !rootOf(shown).next;
  control("tabReview").hidden = !find("#review").hasChildNodes();
  if (control("tabReview").hidden && document.body.dataset.tab === "Review") showTab("Moves");
  const note = facts(tagOf(game, "Event"), tagOf(game, "Date"), tagOf(game, "Result"));
  seat({ Black: { name: tagOf(game, "Black") || "Black", note }, White: { name: tagOf(game, "White") || "White" } });
}

async function showPosition() {
  const { fen } = current();
  const path = pathTo(current());
  const asked = ask("position", path, questions.renew());
  void engine.search(path);
  explorer.forget();
  const known = await asked;
  hand.offer({ moves: known.moves, play: (_, move) => move && play([move]) });
  engine.offerMoves(known.moves);
  await explorer.show(fen, known);
}

/** @param {string} name */
function showTab(name) {
  document.body.dataset.tab = name;
  for (const tab of TABS) control(`tab${tab}`).ariaPressed = `${tab === name}`;
  if (drawn) moves.highlight(current());
}

/** It goes on in any mode and through any edit, until it is done, stopped, or its game replaced. */
async function reviewGame() {
  const signal = reviews.renew();
  if (isReviewing) return;
  const sent = study().game;
  const showProgress = (/** @type {{ done: number }} */ { done }) => (control("review").textContent = `Stop ${Math.floor(100 * done)}%`);
  isReviewing = true;
  engine.stop();
  showProgress({ done: 0 });
  try {
    const { game } = await ask("review", sent, signal, showProgress);
    if (game) change(mergeReview(study(), sent, game));
    if (document.body.dataset.tab === "Moves") showTab("Review");
  } finally {
    isReviewing = false;
    control("review").textContent = "Review";
    if (drawn) void showPosition();
  }
}

/**
 * An edit of the main line, which may cost the game its result.
 * @param {(study: Study) => Study} edit
 */
function changeLine(edit) {
  const result = tagOf(study().game, "Result");
  change(edit(study()));
  if (result && !tagOf(study().game, "Result")) say(`The main line has changed, so its result, ${result}, is cleared. Undo brings it back.`);
}

/**
 * Puts a game on the analysis board, unless the user would rather keep the work that is there.
 * @param {Study} next
 * @param {{ isSetUp?: boolean }} [how] Whether the game is from the editor.
 * @returns {Promise<boolean>} Whether it was opened.
 */
export async function openStudy(next, { isSetUp = false } = {}) {
  const { game, isEdited } = study();
  // The editor starts from the position on show, so only moves and notes can be lost to it.
  const losesWork = isEdited && !numberInCollection() && (!isSetUp || game.items.length > 0);
  if (losesWork && !(await isConfirmed("Replace the analysis, and lose your changes to it?"))) return false;
  reviews.renew();
  edited = history.begin(next);
  near = nearSide();
  store(keep);
  if (drawn) draw();
  return true;
}

/**
 * @param {number} number
 * @param {number} ply
 */
async function openNumber(number, ply) {
  const { id = "" } = collection.open ?? {};
  const game = await collection.ask((open) => ask("game", { collection: open, number }));
  const isOpened = await openStudy({ ...studyAt(game, ply), origin: { id, number } });
  // On a wide screen, the list and the moves are both on show.
  if (!isOpened || find("#moves").checkVisibility()) return;
  showTab("Moves");
  for (const scrolled of [window, find("aside")]) scrolled.scrollTo(0, 0);
}

/** @type {import("../main.js").Mode & { useNewTables: () => void }} */
export const analysis = {
  async restore() {
    await restore("analysis", (/** @type {{ study: Study, near: Color, engine: object }} */ kept) => {
      // Reading the tree now finds a damaged game while it can still be set aside.
      edited = history.begin(goTo(kept.study, currentOf(kept.study)));
      near = kept.near === "White" ? "White" : "Black";
      Object.assign(engine.settings, kept.engine);
    });
    store(keepHere);
    showTab("Moves");
  },

  enter() {
    face(near);
    draw();
  },

  leave() {
    drawn = undefined;
    engine.stop();
    explorer.forget();
    questions.renew();
  },

  useNewTables() {
    engine.memory.forget();
    if (drawn) void showPosition();
  },

  study,

  actions: {
    first: () => show(rootOf(study())),
    back: () => show(current().previous),
    forward: () => show(childrenOf(current())[0]),
    last: () => show(stepsFrom(current()).at(-1)),
    above: () => show(neighbour(current(), -1)),
    below: () => show(neighbour(current(), 1)),
    playBest: () => play(engine.report?.lines[0]?.pv.slice(0, 1) ?? []),
    deeper: () => engine.search(pathTo(current()), true),
    review: reviewGame,
    undo: () => moveTo(history.undo(edited)),
    redo: () => moveTo(history.redo(edited)),
    promote: () => changeLine(edits.promote),
    remove: () => changeLine(edits.remove),
    comment: () => askForNotes(current(), () => engine.verdict, (notes) => change(edits.annotate(study(), notes))),
    tags: () => askForTags(study().game.tags, (tags) => change(edits.setTags(study(), tags))),
    reset: () => openStudy(studyOf(gameFrom(START))),
    saveCollection,
    ...Object.fromEntries(TABS.map((tab) => [`tab${tab}`, () => showTab(tab)])),

    addGame() {
      const origin = { id: collection.open?.id ?? "", number: collection.size + 1 };
      collection.put(origin.number, study().game);
      const adopt = (/** @type {Study} */ each) => ({ ...each, origin });
      moveTo({ past: edited.past.map(adopt), present: adopt(study()), future: edited.future.map(adopt) });
      store(keep);
      say(`This is now game ${origin.number} of ${collection.open?.name}.`);
      void showPosition();
    },

    flip() {
      near = opponentOf(near);
      face(near);
      store(keepHere);
    },

    toggleEngine() {
      engine.settings.isOn = !engine.settings.isOn;
      redraw();
    },

    engineSettings() {
      control("engineSettings").ariaExpanded = `${!find("#engine-settings").toggleAttribute("hidden")}`;
    },
  },
};
