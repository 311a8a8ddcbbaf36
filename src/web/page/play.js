/** Playing a game: each deed goes on the sheet, and the server says what it comes to. */

import { find } from "../../analysis/report/dom.js";
import { MoveList } from "../../analysis/report/moves.js";
import { newStep, readTree, slideBetween, stepsFrom } from "../../analysis/report/tree.js";
import { LOW_TIME, Ticker } from "./clock.js";
import { freshMatch, nextGame } from "./new-game.js";
import { isConfirmed, say } from "./notices.js";
import { isEngine, nameOf, pointsOf, showSeats, showStanding } from "./play-view.js";
import { Latest, Refusal, ask, checkServer, isDelayed } from "./server.js";
import { START, board, face, hand, opponentOf, point } from "./stage.js";
import { keep, keepHere, keepUp, restore } from "./store.js";

/**
 * @typedef {import("./play-view.js").Deed} Deed
 * @typedef {import("./play-view.js").Match} Match
 */

const FULL_SKILL = 20;
/** A reply that comes at once is hard to follow. */
const LEAST_THOUGHT_MILLISECONDS = 400;
/** What the engine leaves on its clock for the page to show its move. */
const LAG_MILLISECONDS = 150;
const ENDS_TURN = ["move", "huff", "compel", "stand"];
const ENDS_GAME = ["resign", "flag", "draw"];

let match = freshMatch();
/** @type {import("./play-view.js").View | undefined} */
let view;
/** How many deeds `view` has seen; the rest are on their way to the server. */
let seen = -1;
let root = newStep({ fen: START });
let shown = root;
const [questions, sideQuestions] = [new Latest(), new Latest()];
/** An offer of a draw outlasts the engine's move, but not a take-back or the game. */
const offers = new Latest();
const moves = new MoveList(find("#moves"), show);
const ticker = new Ticker(passTime);

/** @param {Deed} deed By the side to move, unless it says otherwise. */
async function commit(deed, save = keep) {
  const by = deed.by ?? view?.turn;
  ticker.tick();
  const { sheet, times, clock } = match;
  if (!by || view?.ending || ENDS_GAME.includes(sheet.deeds.at(-1)?.kind ?? "")) return;
  sheet.deeds.push({ ...deed, by, times: { ...times } });
  if (deed.kind === "move") times[by] += clock?.increment ?? 0;
  if (ENDS_TURN.includes(deed.kind)) times.turn = 0;
  await refresh(save);
}

/** @param {import("./store.js").Keeper} save */
async function refresh(save) {
  const [signal, { sheet }] = [questions.renew(), match];
  sideQuestions.renew();
  save("play", match);
  const wasFacing = view?.player;
  find("#standing").ariaBusy = "true";
  try {
    view = /** @type {import("./play-view.js").View} */ (await ask("play", sheet, signal));
  } catch (error) {
    // A deed can come too late, such as a move straight after the touch that forfeited the game.
    if (!(error instanceof Refusal) || seen < 0 || sheet.deeds.length <= seen) throw error;
    sheet.deeds.pop();
    return refresh(save);
  }
  seen = sheet.deeds.length;
  if (view.player !== wasFacing) face(view.player);
  root = readTree(view.game.line);
  moves.write(root);
  show(stepsFrom(root).at(-1), sheet.deeds.at(-1)?.route);
  showSeats(match, view);
  showStanding(match, view, commit);
  find("#standing").ariaBusy = "false";
  if (!view.ending && isEngine(match, view, view.turn)) void reply(view.turn, signal);
}

/**
 * @param {import("../../analysis/report/tree.js").Step | undefined} step
 * @param {number[]} [route] The move just made, which has no step of its own if it was a lapse.
 */
function show(step, route) {
  if (!step || !view) return;
  const isLive = !step.next && !view.ending;
  if (step.fen !== board.fen) hand.offer();
  // A piece may be in the hand while the server confirms its touch.
  if (step.fen !== board.fen || !hand.isOffered) {
    board.show(step.fen, step.move ?? route?.join("-"), route ?? slideBetween(shown, step));
  }
  shown = step;
  moves.highlight(step);
  point([]);
  board.mark("huffable", isLive ? view.choices.map(({ square }) => square) : []);
  if (!isLive || view.choices.length > 0 || isEngine(match, view, view.turn)) return hand.offer();
  const { touched, arranging, turn: by } = view;
  const touch = (/** @type {number} */ square) => commit({ kind: "touch", square, by });
  const laws = match.sheet.laws ? { touch, touched, arranging } : undefined;
  hand.offer({ moves: view.moves, play: (played) => commit({ kind: "move", route: played, by }), laws });
}

/**
 * @param {import("./play-view.js").Color} color
 * @param {AbortSignal} signal
 */
async function reply(color, signal) {
  const { sheet, skill, clock, times } = match;
  const remaining = Math.round(Math.max(times[color] - LAG_MILLISECONDS, 0));
  const pause = () => new Promise((resolve) => setTimeout(resolve, LEAST_THOUGHT_MILLISECONDS));
  const [deed] = await Promise.all([
    ask("act", { sheet, skill, clock: clock && { remaining, increment: clock.increment } }, signal),
    clock && remaining < LOW_TIME ? null : document.hidden ? pause() : board.settled().then(pause),
  ]);
  if (!signal.aborted) await commit(deed, keepUp);
}

/** @param {number} passed */
function passTime(passed) {
  const { sheet, times, clock } = match;
  if (!view || view.ending || seen !== sheet.deeds.length || isDelayed()) return;
  // A clock starts with the first move.
  if (!sheet.laws && (!clock || seen === 0)) return;
  void checkServer();
  const before = times.turn;
  times.turn += passed;
  times[view.turn] = Math.max(times[view.turn] - passed, 0);
  showSeats(match, view);
  const isPassed = (/** @type {number} */ limit) => before < limit && limit <= times.turn;
  if (clock && times[view.turn] === 0) {
    sheet.deeds.push({ kind: "flag", by: view.turn });
  } else if (sheet.laws && (isPassed(view.allowed) || times.turn >= view.allowed + view.grace)) {
    sheet.deeds.push({ kind: "delay", by: view.turn, milliseconds: Math.ceil(times.turn) });
  } else return;
  // This tab may be an idle copy of a game that goes on in another.
  void refresh(keepHere);
}

/** @param {MouseEvent} event A click on a piece that may be huffed huffs it. */
function huffAt(event) {
  if (hand.isEcho(event)) return;
  const square = board.squareAt(board.pointOf(event));
  const huff = view?.choices.find((choice) => square && choice.square === square);
  if (view && huff && !shown.next && !isEngine(match, view, view.turn)) void commit(huff);
}

/** The side of whoever presses a button. */
function human() {
  return match.opponent === "friend" ? view?.turn : view?.player;
}

/** @type {import("./main.js").Mode & { begin: (next: Match) => void }} */
export const play = {
  async restore() {
    await restore("play", async (kept) => {
      await ask("play", kept.sheet);
      match = { ...match, ...kept };
    });
    keepHere("play", match);
    addEventListener("pagehide", () => keepHere("play", match));
  },

  begin(next) {
    [match, view, seen] = [next, undefined, -1];
    offers.renew();
    keep("play", match);
  },

  async enter() {
    [view, seen] = [undefined, -1];
    ticker.start();
    board.picture.addEventListener("pointerdown", huffAt);
    await refresh(keepHere);
  },

  leave() {
    ticker.stop();
    board.picture.removeEventListener("pointerdown", huffAt);
    for (const run of [questions, sideQuestions, offers]) run.renew();
    board.mark("huffable", []);
  },

  study() {
    const name = (/** @type {import("./play-view.js").Color} */ color) => (view ? nameOf(match, view, color) : "?");
    const event = match.sheet.laws ? "A match under the Standard Laws" : "A casual game";
    const roster = { Event: event, Date: match.date, Round: `${match.sheet.round + 1}`, Black: name("Black"), White: name("White") };
    return { tags: { ...roster, Result: "*", ...view?.game.tags }, root, current: shown };
  },

  actions: {
    first: () => show(root),
    back: () => show(shown.previous),
    forward: () => show(shown.next),
    last: () => show(stepsFrom(root).at(-1)),
    arrange: () => commit({ kind: "arrange", begin: !view?.arranging }),

    async takeBack() {
      const { deeds } = match.sheet;
      const index = deeds.findLastIndex(({ kind, by }) => kind === "move" && view && by && !isEngine(match, view, by));
      if (index < 0) return;
      match.times = deeds.splice(index)[0]?.times ?? match.times;
      seen = -1;
      offers.renew();
      hand.offer();
      await refresh(keep);
    },

    async hint() {
      const { route } = await ask("act", { sheet: match.sheet, skill: FULL_SKILL }, sideQuestions.renew());
      show(stepsFrom(root).at(-1));
      point([route.join("-")]);
    },

    async offerDraw() {
      const by = human();
      if (!by) return;
      if (match.opponent === "friend") {
        if (!(await isConfirmed(`${by} offers a draw. Does ${opponentOf(by)} accept?`))) return;
      } else {
        const { refusal } = await ask("draw", match.sheet, offers.renew());
        if (refusal) return say(`Whilter declines the draw: ${refusal}.`);
      }
      await commit({ kind: "draw", by });
    },

    async resign() {
      const by = human();
      if (await isConfirmed(`Resign the game for ${by}?`)) await commit({ kind: "resign", by });
    },

    async nextGame() {
      if (!view) return;
      play.begin(await nextGame(match, pointsOf(match, view), sideQuestions.renew()));
      await play.enter();
    },
  },
};
