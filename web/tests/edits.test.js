import assert from "node:assert/strict";
import { test } from "node:test";
import { childrenOf, readTree, stepsFrom, writeLine } from "#shared/tree.js";
import { addLine, annotate, play, promote, remove, setUp } from "../board/model/edits.js";
import * as history from "../board/model/history.js";
import { currentOf, goTo, goToTwin, rootOf } from "../board/model/study.js";
import { game, line, study, text } from "./games.js";

const OUTCOME = { Event: "x", Result: "1-0", BlackAccuracy: "90.0", WhiteAccuracy: "80.0" };
const mainLine = (of) => stepsFrom(rootOf(of).next).map(({ move }) => move).join(" ");

test("comments stay between their variations", () => {
  for (const written of ["a b {If instead} (c) {but after} (d) {he loses}", "{first} a ({or} b (c) d) e (> f)", "a ((b) c)"]) {
    assert.deepEqual(writeLine(readTree(game(written))), game(written).items);
  }
});

test("an alternative to a variation's first move follows the same position", () => {
  assert.deepEqual(childrenOf(readTree(game("a (b (c)) (d)"))).map(({ move }) => move), ["a", "b", "c", "d"]);
});

test("a new move extends its line, or else starts a variation", () => {
  const played = (from, moves) => text(play(from, line(from, moves)));
  assert.equal(played(study("a b", "a b"), "c d"), "a b c d");
  assert.equal(played(study("a b {note}", "a"), "c d"), "a b {note} (c d)");
});

test("a move after the end of a game with a result is not the players'", () => {
  const ended = study("a b", "a b", OUTCOME);
  const further = play(ended, line(ended, "c"));
  assert.equal(text(play(further, line(further, "d"))), "a b (> c d)");
  assert.deepEqual(promote(further).game.tags, ended.game.tags);
});

test("playing through a game is no edit", () => {
  const opened = study("a b (c)");
  const played = play(opened, line(opened, "a c"));
  assert.equal(played.game, opened.game);
  assert.equal(currentOf(played).move, "c");
});

test("deleting a move does not make its variation the players' game", () => {
  const cut = remove(study("a b?? {A blunder} (c d {even}) e", "a b", OUTCOME));
  assert.equal(text(cut), "a (> c d {even})");
  assert.deepEqual([mainLine(cut), currentOf(cut).move], ["a", "a"]);
  assert.deepEqual(cut.game.tags, [["Event", "x"], ["Result", "*"]]);
});

test("deleting a variation keeps its alternatives, the comments around it and the result", () => {
  const cut = remove(study("a {if} (b (c) d) {then} e", "b", OUTCOME));
  assert.equal(text(cut), "a {if} (c) {then} e");
  assert.deepEqual(cut.game.tags, Object.entries(OUTCOME));
});

test("a new main line keeps its first comment, and leaves the result with the old line", () => {
  const promoted = promote(study("a b ({Better} c d) e", "a c d", OUTCOME));
  assert.equal(text(promoted), "a {Better} c (b e {The game ended 1-0}) d");
  assert.deepEqual(promoted.game.tags, [["Event", "x"], ["Result", "*"]]);
  assert.equal(currentOf(promoted).move, "d");
});

test("a variation of a variation becomes the main line", () => {
  assert.equal(text(promote(study("a (b c (d))", "b d"))), "b (a) d (c)");
});

test("an engine's line is a variation, and is added once", () => {
  const end = study("a", "a");
  const added = addLine(end, line(end, "b c"), "even");
  assert.equal(text(added), "a (> b c {even})");
  assert.equal(addLine(added, line(added, "b c"), "even").game, added.game);
});

test("comments are reworded in their places, and a mark keeps its glyphs", () => {
  const opened = study("a? {one} (b) {two}", "a");
  opened.game.items[0].mark = "? $14";
  assert.equal(text(annotate(opened, { sign: "!", before: [], after: ["", " {2} "] })), "a! $14 (b) {(2)}");
  assert.equal(text(annotate(study("a (b)", "b"), { sign: "", before: ["Or"], after: ["wins"] })), "a ({Or} b {wins})");
});

test("of two lines that begin alike, the board stays in the right one", () => {
  const opened = study("a (b c) (b d)");
  const second = goTo(opened, rootOf(opened).branches[1]);
  assert.equal(currentOf(annotate(second, { sign: "!", before: [], after: [] })).next.move, "d");
  assert.equal(currentOf(goToTwin(study("a (b e) (b c) (b d)"), currentOf(second))).next.move, "d");
  assert.equal(play(opened, line(opened, "b d")).game, opened.game);
});

test("a position that is set up keeps the tags that are not about the old one", () => {
  const { tags } = setUp(game("a", { ...OUTCOME, FEN: "B:", WhilterNotes: "1" }), "W:");
  assert.deepEqual(tags, [["Event", "x"], ["Result", "*"]]);
});

test("undo and redo walk one history, and a new edit ends the redo", () => {
  const three = history.record(history.amend(history.record(history.begin(1), 2), 2.5), 3);
  const first = history.undo(history.undo(three));
  assert.deepEqual([history.undo(three).present, first.present, history.undo(first).present], [2.5, 1, 1]);
  assert.deepEqual(history.redo(history.redo(history.redo(first))), three);
  assert.deepEqual(history.record(first, 4), { past: [1], present: 4, future: [] });
});
