import assert from "node:assert/strict";
import { test } from "node:test";
import { follow } from "#shared/tree.js";
import { annotate, play, promote, remove, setTags } from "../board/model/edits.js";
import { KeptGame } from "../board/model/kept.js";
import { merge } from "../board/model/merge.js";
import { rootOf } from "../board/model/study.js";
import { Visit } from "../board/model/visit.js";
import { game, line, text } from "./games.js";
import { Homes } from "./homes.js";

const OUTCOME = { Event: "x", Result: "1-0", BlackAccuracy: "90.0" };

/** Two tabs on one game of a collection. */
function tabsOn(written, tags = {}) {
  const [homes, original] = [new Homes(), game(written, tags)];
  const tabs = [0, 1].map(() => new Visit(new KeptGame({ home: { id: "club", number: 1 }, original, stored: original }, homes.update)));
  const settled = async () => {
    for (const tab of [...tabs, ...tabs]) await tab.kept.sync().then(() => tab.catchUp());
    assert.deepEqual(tabs[0].kept.game, tabs[1].kept.game);
    return text(tabs[0].kept);
  };
  return { homes, one: tabs[0], other: tabs[1], settled };
}

const at = (tab, moves) => (tab.goTo(follow(rootOf(tab.study), moves.split(" ")).at(-1)), tab);
const noting = (...after) => (study) => annotate(study, { sign: "", before: [], after });
const playing = (moves) => (study) => play(study, line(study, moves));

test("a move in one tab leaves the other's notes", async () => {
  const { one, other, settled } = tabsOn("a b");
  at(one, "a").edit(noting("mine"));
  at(other, "a b").edit(playing("c"));
  assert.equal(await settled(), "a {mine} b c");
  assert.deepEqual([one.current.move, other.current.move], ["a", "c"]);
});

test("undo takes back a tab's own edit alone", async () => {
  const { one, other, settled } = tabsOn("a b");
  at(one, "a").edit(noting("first"));
  await settled();
  at(other, "a b").edit(noting("second"));
  await settled();
  one.undo();
  assert.equal(await settled(), "a b {second}");
  one.redo();
  assert.equal(await settled(), "a {first} b {second}");
});

test("what both sides did to one place is all kept", () => {
  for (const [base, ours, theirs, merged] of [
    ["a", "a b", "a c", "a c (b)"],
    ["a {x}", "a {y}", "a {z}", "a {y} {z}"],
    ["a b c d", "a", "a b c {note} d", "a b c {note}"],
    ["a b (c)", "a c (b)", "a b {note} (c d)", "a c (b {note}) d"],
    ["a (b) (c)", "b (a (c))", "c (a (b))", "c (a) (b)"],
    ["a (b)", "b (a)", "a", "a"],
  ]) {
    assert.equal(text({ game: merge(game(base), game(ours), game(theirs)) }), merged, `${ours} and ${theirs}`);
  }
});

test("looking around edits nothing, until something is written there", async () => {
  const { homes, one, settled } = tabsOn("a b", OUTCOME);
  at(one, "a").look(line(one.study, "c d"));
  assert.deepEqual([text(one.study), one.tried.length, await settled(), homes.stored.size], ["a b (c d)", 2, "a b", 0]);
  assert.equal(text(at(one, "a b").working), "a b");
  at(one, "a c").edit(noting("better"));
  assert.deepEqual([await settled(), one.tried], ["a b (c {better} d)", []]);
});

test("a game is put back as the file has it, and then needs no store", async () => {
  const { homes, one, other, settled } = tabsOn("a b c", OUTCOME);
  at(one, "a b").edit(remove);
  assert.deepEqual([await settled(), other.kept.isEdited], ["a", true]);
  other.putBack();
  assert.deepEqual([await settled(), homes.stored.size, one.kept.game.tags], ["a b c", 0, Object.entries(OUTCOME)]);
  other.undo();
  assert.equal(await settled(), "a");
});

test("a dialog that was open while a review ended leaves its marks and accuracies", async () => {
  const { one, other, settled } = tabsOn("a b", { Event: "x" });
  const review = at(one, "a b").beginReview();
  const [comment, tags] = [one.beginEdit(), other.beginEdit()];
  review.end(game("a b? {A mistake} (c)", OUTCOME));
  await settled();
  comment(noting("mine"));
  tags((study) => setTags(study, [["Event", "y"]]));
  assert.equal(await settled(), "a b? {mine} {A mistake} (c)");
  assert.deepEqual(Object.fromEntries(one.kept.game.tags), { ...OUTCOME, Event: "y" });
});

test("a review lands in a game that was edited while it ran", () => {
  const { one } = tabsOn("a {old review} b c");
  const { end } = at(one, "a").beginReview();
  one.edit((study) => annotate(study, { sign: "!", before: [], after: ["old review", "mine"] }));
  one.edit(playing("e"));
  end(game("a? b?? {A blunder} (d) c"));
  assert.deepEqual([text(one.kept), one.current.move], ["a! {mine} b?? (e) {A blunder} (d) c", "e"]);
});

test("a review follows its moves into a variation without its accuracy, and revives none", () => {
  for (const [moves, edit, merged] of [["a c", promote, "a c (b? {A mistake} (d))"], ["a b", remove, "a (> c)"]]) {
    const { one } = tabsOn("a b (c)");
    const { end } = at(one, moves).beginReview();
    one.edit(edit);
    end(game("a b? {A mistake} (d) (c)", { BlackAccuracy: "1" }));
    assert.deepEqual([text(one.kept), one.kept.game.tags], [merged, []]);
  }
});

test("changes that the store refused outlast a reload, and are made once", async () => {
  const { homes, one, other, settled } = tabsOn("a b");
  homes.isFull = true;
  at(one, "a").edit(noting("mine"));
  await assert.rejects(one.kept.sync());
  const snapshot = JSON.parse(JSON.stringify(one.kept.snapshot));
  homes.isFull = false;
  at(other, "a b").edit(noting("theirs"));
  await new KeptGame(snapshot, homes.update).sync();
  assert.equal(await settled(), "a {mine} b {theirs}");
});
