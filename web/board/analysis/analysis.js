/** The analysis board: a game with its variations, and the engine looking on. All that is done to it goes through `act`. */

import { element, find } from "#shared/dom.js";
import { MoveList } from "#shared/moves.js";
import { START, facts, opponentOf, tagOf } from "#shared/notation.js";
import { Review } from "#shared/review.js";
import { childrenOf, isOnMainLine, neighbour, pathTo, slideBetween, stepsFrom } from "#shared/tree.js";
import { collection } from "../collection.js";
import { control } from "../controls.js";
import { addGame, fileOf, removeGame, watchHomes } from "../database.js";
import * as edits from "../model/edits.js";
import { LOOSE, looseHome } from "../model/kept.js";
import { isSame } from "../model/merge.js";
import { mistakesOf } from "../model/mistakes.js";
import { titleOf } from "../model/names.js";
import { repetitionAt } from "../model/standing.js";
import { currentOf, gameFrom, rootOf } from "../model/study.js";
import { say } from "../notices.js";
import { saveCollection } from "../save.js";
import { Latest, ask } from "../server.js";
import { board, face, hand, nearSide, seat } from "../stage.js";
import { keep, keepHere, keepUp, restore } from "../store.js";
import { EnginePanel } from "./engine.js";
import { Explorer } from "./explorer.js";
import { GameList } from "./games.js";
import { Insights } from "./insights.js";
import { Reviewer } from "./reviewer.js";
import { forget, looseVisit, visitFrom, visitTo, visitsTo } from "./visits.js";
import { askForNotes, askForTags } from "./writing.js";

/**
 * @import { Color, Played } from "#shared/api.js"
 * @import { Step } from "#shared/tree.js"
 * @import { Home, Snapshot } from "../model/kept.js"
 * @import { Study } from "../model/study.js"
 * @import { Trial, Visit } from "../model/visit.js"
 *
 * @typedef {{ kept: Snapshot, place: number, trial?: Trial, origin?: Home, near: Color, engine: object }} Remembered
 */

const TABS = ["Moves", "Explore", "Games", "Review"];

let visit = looseVisit(gameFrom(START));
/** The game that the one on show was set up from, which Undo returns to. @type {Visit | undefined} */
let beforeSetUp;
/** The study that the page shows, or nothing while another mode is on show. @type {Study | undefined} */
let drawn;
/** @type {Color} */
let near = "Black";
const questions = new Latest();

/** @param {Played[]} played */
const look = (played) => act(() => visit.look(played));
/** @param {Step | undefined} step */
const show = (step) => act(() => visit.goTo(step));
/** @param {(study: Study) => Study} change */
const edit = (change) => act(() => visit.edit(change));
const numberInCollection = () => (visit.kept.home.id === collection.open?.id ? visit.kept.home.number : undefined);

const moves = new MoveList(find("#moves"), show);
const review = new Review(find("#review"), show);
const mistakesButton = element("button", "", "Practise the mistakes");
Object.assign(mistakesButton.dataset, { action: "practiseMistakes", once: "" });
const reviewer = new Reviewer();
const insights = new Insights((line) => act(() => visit.look(line, rootOf(visit.study))));
const explorer = new Explorer(look, insights.panel);
const games = new GameList(openNumber);
const engine = new EnginePanel({
  play: look,
  addLine: (line, comment) => edit((study) => edits.addLine(study, line, comment)),
  changed: redraw,
});

/** Does something to a game, which need not be on show any more, and stores what comes of it. */
function act(/** @type {() => unknown} */ action, on = visit) {
  action();
  store(on.kept.isUnsaved ? keep : keepHere);
  if (drawn) draw();
  if (on.kept.isUnsaved) void sync(on);
}

/** @param {Visit} synced */
async function sync(synced) {
  await synced.kept.sync().catch(() => {
    if (synced.kept.isUnsaved) say("This browser cannot keep your changes. Save them before you close the page.");
  });
  synced.catchUp();
  if (synced !== visit) return;
  store(keepUp);
  if (drawn && drawn !== visit.study) draw();
}

/** @param {import("../database.js").News} news */
async function hear(news) {
  for (const each of visitsTo(news)) {
    if (!news.isGone) void sync(each);
    else if (each !== visit && each !== reviewer.visit) forget(each);
    // A game that is in use must not write to a collection that has no place for it.
    else if (news.id !== LOOSE) act(() => each.kept.moveTo(looseHome()), each);
  }
  if (news.id === LOOSE) return;
  await collection.readEdits();
  games.outdate();
  if (!drawn) return;
  void games.show(visit.current.fen, numberInCollection());
  void explorer.recount();
}

/** @param {import("../store.js").Keeper} save */
function store(save) {
  save("analysis", { kept: visit.kept.snapshot, place: visit.study.place, trial: visit.trial, near, engine: engine.settings });
}

/** After a change of settings. */
function redraw() {
  store(keep);
  void showPosition();
}

function draw() {
  const before = drawn;
  const step = visit.current;
  drawn = visit.study;
  if (drawn.game !== before?.game) drawGame(drawn);
  moves.highlight(step);
  moves.markTried(visit.tried);
  review.highlight(step);
  insights.follow(step);
  drawButtons();
  void games.show(step.fen, numberInCollection());
  const last = before && currentOf(before);
  // A new comment or tag should not start the search again.
  if (last && hand.isOffered && isSame(pathTo(last), pathTo(step))) return;
  hand.offer();
  board.show(step.fen, step.move, slideBetween(last, step));
  void showPosition();
}

function drawButtons() {
  const { current, isTrying, kept } = visit;
  const canPutBack = kept.isEdited && (kept.home.id !== LOOSE || Boolean(kept.original?.items.length));
  control("promote").disabled = isOnMainLine(current);
  control("remove").disabled = !current.previous || isTrying;
  control("undo").disabled = !visit.canUndo && !beforeSetUp;
  control("redo").disabled = !visit.canRedo;
  control("review").disabled = !reviewer.visit && !rootOf(visit.working).next;
  control("keepLine").hidden = !isTrying;
  control("restore").hidden = isTrying || !canPutBack;
  control("takeOut").hidden = !kept.isAdded || !numberInCollection();
  find("#edited span").textContent = isTrying ? "This line is not in the game." : canPutBack ? "This game has been changed." : "";
}

/** @param {Study} shown */
function drawGame(shown) {
  const { game } = shown;
  moves.write(rootOf(shown));
  review.write(game, rootOf(shown));
  if (mistakesOf(rootOf(shown)).length > 0) find("#review").append(element("div", "row", mistakesButton));
  control("tabReview").hidden = !find("#review").hasChildNodes();
  if (control("tabReview").hidden && document.body.dataset.tab === "Review") showTab("Moves");
  const note = facts(tagOf(game, "Event"), tagOf(game, "Date"), tagOf(game, "Result"));
  seat({ Black: { name: tagOf(game, "Black") || "Black", note }, White: { name: tagOf(game, "White") || "White" } });
}

async function showPosition() {
  const { current } = visit;
  const path = pathTo(current);
  const asked = ask("position", path, questions.renew());
  void engine.search(path);
  explorer.forget();
  const known = await asked;
  hand.offer({ moves: known.moves, play: (_, move) => move && edit((study) => edits.play(study, [move])) });
  engine.offerMoves(known.moves);
  find("#opening").textContent = known.outcome ? `${known.outcome}.` : repetitionAt(current) || known.opening;
  await explorer.show(current.fen, known);
}

/** @param {string} name */
function showTab(name) {
  document.body.dataset.tab = name;
  for (const tab of TABS) control(`tab${tab}`).ariaPressed = `${tab === name}`;
  if (drawn) moves.highlight(visit.current);
}

async function reviewGame() {
  if (reviewer.visit) return reviewer.stop();
  const reviewed = visit;
  const done = reviewer.review(reviewed);
  act(() => engine.stop());
  try {
    await done;
    if (reviewed !== visit) return say(`The review of ${titleOf(reviewed.kept.game)} is done, and kept with that game.`);
    if (document.body.dataset.tab === "Moves") showTab("Review");
    if (find("#review").getBoundingClientRect().bottom > innerHeight) say("The review is done. Its summary is below.");
  } finally {
    act(() => drawn && showPosition(), reviewed);
  }
}

/**
 * An edit of the main line, which may cost the game its result.
 * @param {(study: Study) => Study} change
 */
function changeLine(change) {
  const result = tagOf(visit.kept.game, "Result");
  edit(change);
  if (result && !tagOf(visit.kept.game, "Result")) say(`The main line has changed, so its result, ${result}, is cleared. Undo brings it back.`);
}

/** Gives what ends a dialog's edit, in the game and at the move that it was opened on. */
function beginEdit() {
  const [edited, end] = [visit, visit.beginEdit()];
  return (/** @type {(study: Study) => Study} */ change) => act(() => end(change), edited);
}

/** @param {Visit} next */
function open(next) {
  const { home, game, isEdited, isUnsaved, original } = visit.kept;
  const where = isUnsaved ? "under Open. Save it before you close the page" : "kept, under Open";
  if (next !== visit && home.id === LOOSE && (isEdited || !original)) say(`Your analysis of ${titleOf(game)} is ${where}.`);
  visit = next;
  beforeSetUp = undefined;
  near = nearSide();
  engine.forgetChoice();
  insights.forget();
  hand.offer();
  store(keep);
  if (drawn) draw();
  void sync(next);
}

/** @param {Study} study Of a game that is not kept yet. */
export function openStudy({ game, place }) {
  open(looseVisit(game, place));
}

/** @param {string} fen It starts a new game, unless it is the position on show. */
export function openSetUp(fen) {
  const before = visit;
  if (fen === before.current.fen) return;
  const game = edits.setUp(before.kept.game, fen);
  open(visitFrom({ home: looseHome(), stored: game, unsaved: game }));
  beforeSetUp = before;
}

/** @param {Home} home */
export async function openHome(home, ply = 0) {
  const next = await visitTo(home);
  next.goTo(stepsFrom(rootOf(next.study))[ply]);
  open(next);
}

/**
 * @param {number} number
 * @param {number} ply
 */
async function openNumber(number, ply) {
  await openHome({ id: collection.open?.id ?? LOOSE, number }, ply);
  // On a wide screen, the list and the moves are both on show.
  if (find("#moves").checkVisibility()) return;
  showTab("Moves");
  for (const scrolled of [window, find("aside")]) scrolled.scrollTo(0, 0);
}

/** @param {Remembered} remembered */
async function takeUp({ kept, origin, place, trial }) {
  const inCollection = origin && origin.id === collection.open?.id ? await visitTo(origin).catch(() => undefined) : undefined;
  const isThere = inCollection && isSame(inCollection.kept.game, kept.stored);
  if (inCollection) forget(inCollection);
  visit = visitFrom(isThere ? inCollection.kept.snapshot : kept, { place, trial });
  const { id } = visit.kept.home;
  if (id !== LOOSE && !(await fileOf(id).catch(() => undefined))) visit.kept.moveTo(looseHome());
}

/** @type {import("../main.js").Mode & { useNewTables: () => void, startReview: () => unknown }} */
export const analysis = {
  async restore() {
    await restore("analysis", async (/** @type {Remembered} */ remembered) => {
      await takeUp(remembered);
      near = remembered.near === "White" ? "White" : "Black";
      Object.assign(engine.settings, remembered.engine);
    });
    await reviewer.restore();
    watchHomes(hear);
    await sync(visit);
    showTab("Moves");
  },

  enter() {
    face(near);
    draw();
  },

  leave() {
    drawn = undefined;
    engine.stop();
    engine.forgetChoice();
    explorer.forget();
    insights.forget();
    questions.renew();
  },

  useNewTables() {
    engine.memory.forget();
    if (drawn) void showPosition();
  },

  startReview: () => (reviewer.visit ? say("Another game is being reviewed. Press Review when that is done.") : reviewGame()),

  study: () => visit.working,

  actions: {
    first: () => show(rootOf(visit.study)),
    back: () => show(visit.current.previous),
    forward: () => show(childrenOf(visit.current)[0]),
    last: () => show(stepsFrom(visit.current).at(-1)),
    above: () => show(neighbour(visit.current, -1)),
    below: () => show(neighbour(visit.current, 1)),
    playBest: () => look(engine.report?.lines[0]?.pv.slice(0, 1) ?? []),
    deeper: () => engine.search(pathTo(visit.current), true),
    prove: () => insights.find("prove", visit.current, pathTo(visit.current)),
    traps: () => insights.find("traps", visit.current, pathTo(visit.current)),
    review: reviewGame,
    undo: () => (beforeSetUp && !visit.canUndo ? open(beforeSetUp) : act(() => visit.undo())),
    redo: () => act(() => visit.redo()),
    keepLine: () => edit((same) => same),
    promote: () => changeLine(edits.promote),
    remove: () => changeLine(edits.remove),
    reset: () => open(looseVisit(gameFrom(START))),
    saveCollection,
    ...Object.fromEntries(TABS.map((tab) => [`tab${tab}`, () => showTab(tab)])),

    restore() {
      act(() => visit.putBack());
      say("The game is as its file has it. Undo brings your edits back.");
    },

    comment() {
      const end = beginEdit();
      askForNotes(currentOf(visit.working), () => engine.verdict, (notes) => end((study) => edits.annotate(study, notes)));
    },

    tags() {
      const end = beginEdit();
      askForTags(visit.kept.game.tags, (tags) => end((study) => edits.setTags(study, tags)));
    },

    async addGame() {
      const [added, file] = [visit, collection.open];
      if (!file) return;
      added.edit((same) => same);
      const left = added.kept.home;
      const home = await addGame(file, added.kept.game);
      act(() => added.kept.moveTo(home), added);
      say(`This is now game ${home.number} of ${file.name}.`);
      if (left.id === LOOSE) await removeGame(left);
    },

    async takeOut() {
      await removeGame(visit.kept.home);
      say(`The game is no longer in ${collection.open?.name}. It is kept, under Open.`);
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

// With a full store, only the game on show outlasts the page.
addEventListener("beforeunload", (event) => {
  if ([...collection.inUse].some((kept) => kept.isUnsaved && kept !== visit.kept)) event.preventDefault();
});

// On a phone, the move that the summary names would be played out of sight.
find("#review").addEventListener("click", ({ target }) => target instanceof Element && target.matches("button.blunder") && scrollTo(0, 0));
