/** Playing a game: each deed goes on the sheet, and the server says what it comes to. */

import { button, find } from "#shared/dom.js";
import { MoveList } from "#shared/moves.js";
import { START, opponentOf } from "#shared/notation.js";
import { newStep, readTree, slideBetween, stepsFrom } from "#shared/tree.js";
import { control } from "../controls.js";
import * as history from "../model/history.js";
import { commit, isAtStake, isConfirmedBy, isEngine, isTimed, nextGame, passTime, rewind, takeBack } from "../model/match.js";
import { LOW_TIME, buttonsOf, nameOf, repetitionAt, seatOf, standing } from "../model/standing.js";
import { gameFrom, goToTwin, studyOf } from "../model/study.js";
import { choose, isConfirmed, say } from "../notices.js";
import { Latest, Refusal, ask, trouble, watchTrouble } from "../server.js";
import { board, face, hand, point, seat } from "../stage.js";
import { keep, keepUp, restore } from "../store.js";
import { freshMatch, nextOpening, restoreTerms } from "./new-game.js";
import { Ticker } from "./ticker.js";

/**
 * @import { Color, Action, View } from "#shared/api.js"
 * @import { Step } from "#shared/tree.js"
 * @import { Match } from "../model/match.js"
 */

const FULL_SKILL = 20;
/** A reply that comes at once is hard to follow. */
const LEAST_THOUGHT_MILLISECONDS = 400;
/** What the engine leaves on its clock for the page to show its move. */
const LAG_MILLISECONDS = 150;
/** How often a running clock is kept, and makes sure that the server is there. */
const CHECK_MILLISECONDS = 1000;

/** The server's answer to a deed after the end of the game. */
const CONFLICT = 409;
/** @param {unknown} error */
const isTooLate = (error) => error instanceof Refusal && error.status === CONFLICT;

let match = freshMatch();
/** The matches that take-backs have replaced, until the game goes on. */
let takenBack = history.begin(match);
/** The server's last word on the sheet. @type {View | undefined} */
let view;
let root = newStep({ fen: START });
let shown = root;
let isOpen = false;
let nextCheck = 0;
/** What was on show when the board was last pressed, unless that press was part of a double click. @type {Step | undefined} */
let pressed;
const questions = new Latest();
const sideQuestions = new Latest();
/** An offer of a draw outlasts the engine's move, but not a take-back or the game. */
const offers = new Latest();
const moves = new MoveList(find("#moves"), show);
const ticker = new Ticker(chargeTime);

/**
 * @param {Action} deed
 * @param {Color | undefined} by
 */
async function act(deed, by = view?.turn, save = keep) {
  ticker.tick();
  const next = view && by ? commit(match, view, deed, by) : match;
  if (next === match) return;
  match = next;
  takenBack = history.begin(match);
  await refresh(save);
}

/**
 * Goes to a match that does not follow from this one by a deed.
 * @param {Match} next
 */
async function jumpTo(next) {
  match = next;
  offers.renew();
  hand.offer();
  await refresh(keep);
}

/** @param {import("../store.js").Keeper} save */
async function refresh(save) {
  const signal = questions.renew();
  const { sheet } = match;
  const last = view;
  sideQuestions.renew();
  save("play", match);
  find("#standing").ariaBusy = "true";
  try {
    view = await ask("play", sheet, signal);
  } catch (error) {
    // A deed can come too late, such as a move straight after the touch that forfeited the game.
    if (!(error instanceof Refusal) || !last || sheet.deeds.length <= last.deeds) throw error;
    match = rewind(match, sheet.deeds.length - 1);
    return refresh(save);
  }
  if (view.player !== last?.player) faceNear(view);
  root = readTree(view.game);
  moves.write(root);
  const deed = sheet.deeds.at(-1);
  show(stepsFrom(root).at(-1), deed?.kind === "move" ? deed.route : undefined);
  find("#standing").ariaBusy = "false";
  if (!view.ending && !match.isPaused && isEngine(match, view, view.turn)) void reply(view, signal);
}

/**
 * @param {Step | undefined} step
 * @param {number[]} [route] The move just made, which has no step of its own if it was a lapse.
 */
function show(step, route) {
  if (!step || !view) return;
  if (step.fen !== board.fen) hand.offer();
  // A piece may be in the hand while the server confirms its touch.
  if (step.fen !== board.fen || !hand.isOffered) {
    board.show(step.fen, step.move ?? route?.join("-"), route ?? slideBetween(shown, step));
  }
  shown = step;
  moves.highlight(step);
  point([]);
  offerMoves(view);
  showStanding(view);
}

/** @param {View} now */
function faceNear({ player }) {
  face(match.isFlipped ? opponentOf(player) : player);
}

/** @param {View} now */
function offerMoves(now) {
  const isOurs = !shown.next && !now.ending && !isEngine(match, now, now.turn);
  board.mark("huffable", isOurs ? now.choices.map((choice) => (choice.kind === "huff" ? choice.square : undefined)) : []);
  // Without its referee, a player would not hear of a caution.
  if (!isOurs || now.choices.length > 0 || (match.sheet.laws && trouble())) return hand.offer();
  const laws = {
    held: match.begun?.length ? match.begun : now.touched ? [now.touched] : [],
    arranging: now.arranging,
    touch: (/** @type {number} */ square) => act({ kind: "touch", square }, now.turn),
    jump: (/** @type {number[]} */ begun) => {
      match = { ...match, begun };
      keep("play", match);
      show(shown);
    },
  };
  hand.offer({ moves: now.moves, play: (route) => act({ kind: "move", route }, now.turn), laws: match.sheet.laws ? laws : undefined });
}

/** @param {View} now */
function showSeats(now) {
  seat({ Black: seatOf(match, now, "Black"), White: seatOf(match, now, "White") });
}

/** @param {Action} deed */
function labelOf(deed) {
  if (deed.kind === "huff") return `Huff ${deed.square}`;
  return deed.kind === "compel" ? "Compel" : "Let it stand";
}

/** @param {View} now */
function showStanding(now) {
  showSeats(now);
  const [heading, detail] = standing(match, now, !shown.next);
  find("#status").textContent = heading;
  find("#detail").textContent = detail;
  find("#standing").classList.toggle("warning", ["Caution", "Time!"].includes(heading));
  find("#opening").textContent = (!now.ending && repetitionAt(shown)) || now.opening;

  const { begun = [] } = match;
  const choices = now.choices.map((deed) => button("primary", () => act(deed), labelOf(deed)));
  if (begun.length > 0) choices.push(button("primary", () => hand.play(begun, []), `Let go on ${begun.at(-1)}`));
  find("#choices").replaceChildren(...(now.ending || shown.next || isEngine(match, now, now.turn) ? [] : choices));
  for (const [action, { isShown, isUsable }] of Object.entries(buttonsOf(match, now))) {
    Object.assign(control(action), { hidden: !isShown, disabled: !isUsable });
  }
  control("putBack").hidden = takenBack.past.length === 0;
  control("arrange").textContent = now.arranging ? "Done arranging" : "Arrange";
  control("pause").textContent = match.isPaused ? "Go on" : "Pause";
}

/**
 * @param {View} now
 * @param {AbortSignal} signal
 */
async function reply(now, signal) {
  const { sheet, skill, times } = match;
  const remaining = Math.round(Math.max(times[now.turn] - LAG_MILLISECONDS, 0));
  const clock = match.clock && isTimed(match, now) ? { remaining, increment: match.clock.increment } : null;
  const pause = () => new Promise((resolve) => setTimeout(resolve, LEAST_THOUGHT_MILLISECONDS));
  const [deed] = await Promise.all([
    ask("act", { sheet, skill, clock }, signal),
    clock && remaining < LOW_TIME ? null : document.hidden ? pause() : board.settled().then(pause),
  ]);
  if (!signal.aborted) await act(deed, now.turn, keepUp);
}

/** @param {number} passed */
function chargeTime(passed) {
  if (!view || trouble() || !isTimed(match, view) || !isConfirmedBy(match, view)) return;
  match = passTime(match, view, passed);
  showSeats(view);
  // `keepUp`, since this tab may be an idle copy of a game that goes on in another.
  if (!isConfirmedBy(match, view)) void refresh(keepUp);
  if (performance.now() < nextCheck) return;
  nextCheck = performance.now() + CHECK_MILLISECONDS;
  keepUp("play", match);
  // Only a question finds out that the server has gone.
  void ask("about", null);
}

/** @param {MouseEvent} event It returns to the game from an earlier position, or huffs a piece. */
function pressBoard(event) {
  // A press that makes a move may last until the opponent has a choice, and is not that choice.
  if (!isOpen || !view || view.ending || pressed !== shown) return;
  if (shown.next) {
    hand.discount(event);
    return show(stepsFrom(root).at(-1));
  }
  const square = board.squareAt(board.pointOf(event));
  const huff = view.choices.find((choice) => choice.kind === "huff" && choice.square === square);
  if (huff && !isEngine(match, view, view.turn)) void act(huff);
}

/** @param {(taken: typeof takenBack) => typeof takenBack} step */
async function stepThroughTakeBacks(step) {
  const next = step(history.amend(takenBack, match));
  if (next.present === match) return;
  takenBack = next;
  await jumpTo({ ...next.present, isFlipped: match.isFlipped });
}

function takeBackMove() {
  const before = view && buttonsOf(match, view).takeBack?.isShown ? takeBack(match, view) : match;
  return stepThroughTakeBacks((taken) => (before === match ? taken : history.record(taken, before)));
}

/**
 * A kept match without any deed that came after the game's end. It also sets `view`.
 * @param {Match} kept
 * @returns {Promise<Match>}
 */
async function upToItsEnd(kept) {
  try {
    view = await ask("play", kept.sheet);
    return kept;
  } catch (error) {
    if (!isTooLate(error)) throw error;
    return upToItsEnd(rewind(kept, kept.sheet.deeds.length - 1));
  }
}

/** @param {Match} next */
function replaceMatch(next) {
  match = next;
  takenBack = history.begin(match);
  view = undefined;
  offers.renew();
  keep("play", match);
}

/** @type {import("../main.js").Mode & { begin: (next: Match) => Promise<boolean> }} */
export const play = {
  async restore() {
    await restore("play", async (/** @type {Match} */ kept) => {
      match = { ...match, ...(await upToItsEnd(kept)) };
    });
    await restoreTerms();
    keepUp("play", match);
    addEventListener("pagehide", () => keepUp("play", match));
  },

  async begin(next) {
    const loss = match.sheet.round > 0 ? "this match and its score" : "the game that is going on";
    if (isAtStake(match, view) && !(await isConfirmed(`Give up ${loss}?`))) return false;
    replaceMatch(next);
    return true;
  },

  async enter() {
    view = undefined;
    isOpen = true;
    ticker.start();
    await refresh(keepUp);
  },

  leave() {
    isOpen = false;
    ticker.stop();
    for (const run of [questions, sideQuestions, offers]) run.renew();
    board.mark("huffable", []);
  },

  study() {
    if (!view) return studyOf(gameFrom(START));
    const roster = {
      Event: match.sheet.laws ? "A match under the Standard Laws" : "A casual game",
      Date: match.date,
      Round: `${match.sheet.round + 1}`,
      Black: nameOf(match, view, "Black"),
      White: nameOf(match, view, "White"),
      Result: "*",
    };
    const tags = Object.entries({ ...roster, ...Object.fromEntries(view.game.tags) });
    return goToTwin(studyOf({ ...view.game, tags }), shown);
  },

  actions: {
    first: () => show(root),
    back: () => show(shown.previous),
    forward: () => show(shown.next),
    last: () => show(stepsFrom(root).at(-1)),
    arrange: () => act({ kind: "arrange", begin: !view?.arranging }),
    pause: () => jumpTo({ ...match, isPaused: !match.isPaused }),
    putBack: () => stepThroughTakeBacks(history.undo),
    takeBack: takeBackMove,
    undo: takeBackMove,
    redo: () => stepThroughTakeBacks(history.undo),

    flip() {
      match = { ...match, isFlipped: !match.isFlipped };
      keepUp("play", match);
      if (view) faceNear(view);
    },

    async hint() {
      const deed = await ask("act", { sheet: match.sheet, skill: FULL_SKILL, clock: null }, sideQuestions.renew());
      show(stepsFrom(root).at(-1));
      if (deed.kind === "move") point([deed.route.join("-")]);
    },

    async offerDraw() {
      const isFriendly = match.opponent === "friend";
      if (!(await isConfirmed(isFriendly ? "Do both players agree to a draw?" : "Offer Whilter a draw?"))) return;
      const { refusal } = isFriendly ? { refusal: null } : await ask("draw", match.sheet, offers.renew());
      if (refusal) return say(`Whilter declines the draw: ${refusal}.`);
      await act({ kind: "draw" }, view?.player);
    },

    async resign() {
      if (match.opponent !== "friend") return (await isConfirmed("Resign the game?")) && act({ kind: "resign" }, view?.player);
      const loser = await choose("Who resigns?", ["Black", "White"]);
      return loser && act({ kind: "resign" }, loser);
    },

    async nextGame() {
      const ended = view;
      if (!ended?.ending) return;
      replaceMatch(nextGame(match, ended, await nextOpening(match, sideQuestions.renew()), new Date()));
      await play.enter();
    },
  },
};

board.picture.addEventListener("pointerdown", (event) => (pressed = hand.isEcho(event) ? undefined : shown));
board.picture.addEventListener("click", pressBoard);
watchTrouble(() => isOpen && view && match.sheet.laws && isConfirmedBy(match, view) && offerMoves(view));
