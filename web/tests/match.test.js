import assert from "node:assert/strict";
import { test } from "node:test";
import { commit, isAtStake, isTimed, newGame, nextGame, passTime, takeBack } from "../board/model/match.js";
import { buttonsOf, seatOf, standing } from "../board/model/standing.js";

const TODAY = new Date(2026, 0, 2);
const MINUTE = { base: 60_000, increment: 1000 };
const MOVE = { kind: "move", route: [11, 15] };
const LOST = { ending: { result: "0-1", cause: "Black resigned" } };

function fresh({ laws = false, clock = null, opponent = "engine" } = {}) {
  const sheet = { opening: {}, laws, color: "Black", lot: 0, round: 0, deeds: [] };
  return newGame({ sheet, opponent, skill: 5, clock, points: 0 }, TODAY);
}

/** What the server would say, once it has seen every deed. */
function viewOf({ sheet: { deeds } }, more = {}) {
  const turn = deeds.filter(({ kind }) => kind === "move").length % 2 === 0 ? "Black" : "White";
  const usual = { game: { items: [] }, moves: [], choices: [], cautioned: [], allowed: 300_000, grace: 60_000, ending: null };
  return { ...usual, player: "Black", turn, deeds: deeds.length, ...more };
}

const after = (match, ...deeds) => deeds.reduce((now, deed) => commit(now, viewOf(now), deed, viewOf(now).turn), match);
const kinds = ({ sheet }) => sheet.deeds.map(({ kind }) => kind).join();

test("no clock runs or is lit before the first move", () => {
  const match = fresh({ clock: MINUTE });
  assert.equal(passTime(match, viewOf(match), 5000), match);
  assert.deepEqual([isTimed(match, viewOf(match)), seatOf(match, viewOf(match), "Black").isRunning], [false, false]);
  const begun = after(match, MOVE);
  assert.deepEqual(passTime(begun, viewOf(begun), 5000).times, { Black: 61_000, White: 55_000, turn: 5000 });
});

test("a take-back after the end undoes only the ending", () => {
  const played = after(fresh({ clock: MINUTE }), MOVE, MOVE);
  const resigned = after(played, { kind: "resign" });
  assert.deepEqual(takeBack(resigned, viewOf(resigned, LOST)), played);
  const flagged = passTime(played, viewOf(played), 90_000);
  assert.equal(kinds(flagged), "move,move,flag");
  assert.deepEqual(takeBack(flagged, viewOf(flagged, LOST)), played);
  assert.deepEqual(takeBack(played, viewOf(played)), fresh({ clock: MINUTE }));
});

test("nothing follows a deed that ends the game", () => {
  assert.equal(kinds(after(fresh(), { kind: "draw" }, { kind: "draw" })), "draw");
});

test("a touch does not count until the last one has been ruled on", () => {
  const match = fresh({ laws: true });
  const touch = (now) => commit(now, viewOf(match), { kind: "touch", square: 1 }, "Black");
  assert.equal(kinds(touch(touch(match))), "touch");
});

test("a jump that is begun is shown, and cannot be arranged away", () => {
  const match = { ...fresh({ laws: true }), begun: [1, 10] };
  assert.match(standing(match, viewOf(match, { touched: 1 }), true)[1], /has jumped to 10/);
  assert.equal(after(match, { kind: "arrange", begin: true }), match);
  assert.ok(!buttonsOf(match, viewOf(match)).arrange.isUsable);
  assert.deepEqual(after(match, MOVE).begun, []);
});

test("the laws' clock does not give away an only capture, until time is called", () => {
  const match = fresh({ laws: true });
  const face = (now, allowed) => seatOf(now, viewOf(now, { allowed }), "Black").time;
  assert.deepEqual([face(match, 60_000), face(match, 300_000)], ["0:00", "0:00"]);
  const late = passTime(match, viewOf(match, { allowed: 60_000 }), 70_000);
  assert.deepEqual([kinds(late), face(late, 60_000)], ["delay", "Time! 0:50"]);
});

test("a caution names its piece, and stays on show", () => {
  const match = fresh({ laws: true });
  const view = viewOf(match, { caution: 9, cautioned: ["Black"] });
  assert.match(standing(match, view, true)[1], /piece on 9/);
  assert.deepEqual([seatOf(match, view, "Black").note, seatOf(match, view, "White").note], ["cautioned", ""]);
});

test("the heading tells a loser so, and does not ask for a move in an earlier position", () => {
  const match = after(fresh(), MOVE, MOVE);
  assert.equal(standing(match, viewOf(match, LOST), true)[0], "You lose");
  assert.equal(standing(match, viewOf(match), false)[0], "An earlier position");
});

test("a game that is watched can be paused, with its clocks", () => {
  const match = { ...after(fresh({ opponent: "itself", clock: MINUTE }), MOVE), isPaused: true };
  assert.ok(buttonsOf(match, viewOf(match)).pause.isShown);
  assert.equal(passTime(match, viewOf(match), 1000), match);
});

test("a running game or a score is at stake, and the next game keeps the score", () => {
  const running = after(fresh(), MOVE);
  const second = nextGame(running, viewOf(running, { ending: { result: "1/2-1/2" } }), {}, TODAY);
  assert.deepEqual([fresh(), running, second].map((match) => isAtStake(match, viewOf(match))), [false, true, true]);
  assert.ok(!isAtStake(running, viewOf(running, LOST)));
  assert.deepEqual([second.points, second.sheet.color, second.date], [0.5, "White", "2026.01.02"]);
});
