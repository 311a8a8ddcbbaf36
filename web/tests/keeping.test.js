import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Memory } from "../board/model/memory.js";
import { collectionFileName, gameFileName } from "../board/model/names.js";
import { currentOf, rootOf } from "../board/model/study.js";
import { upgrade } from "../board/model/upgrade.js";
import { game, text } from "./games.js";

const fixture = (version) => JSON.parse(readFileSync(new URL(`../../tests/data/board-v${version}.json`, import.meta.url)));

for (const version of [1, 2]) {
  test(`an analysis of version ${version} opens whole`, () => {
    const { study, near, engine } = upgrade("analysis", fixture(version)["whilter.analysis"]);
    assert.equal(text(study), "23-19? (22-18 {no better})");
    assert.deepEqual(study.game.tags, [["Event", "Club night"]]);
    assert.deepEqual([currentOf(study).move, study.isEdited, near, engine], ["22-18", true, "White", { isOn: true, count: 3 }]);
  });
}

test("a review of version 1 keeps its scores and its losing move", () => {
  const stored = fixture(1)["whilter.analysis"];
  stored.game.summary = { losing_ply: 1 };
  stored.game.line.items[0].judged = { verdict: "blunder", evaluation: "White +0.35", black: 0.4 };
  assert.deepEqual(rootOf(upgrade("analysis", stored).study).next.judged, {
    verdict: "blunder",
    blame: "The losing move",
    evaluation: { words: "White +0.35", leader: "White", black: 0.4, proven: false, score: -35 },
  });
});

test("a deeper result outlasts a shallower one, and serves for fewer lines", () => {
  const memory = new Memory();
  const search = { start: "B", moves: ["a"], lines: 3, only: [] };
  memory.note(search, { depth: 30, lines: [1, 2, 3] }, false);
  memory.note(search, { depth: 5, lines: [4, 5, 6] }, true);
  assert.deepEqual(memory.recall({ ...search, lines: 1 }), { report: { depth: 30, lines: [1] }, lines: 3, isFinished: true });
  for (const other of [{ lines: 4 }, { only: ["b"] }, { moves: [] }]) assert.equal(memory.recall({ ...search, ...other }), undefined);
});

test("a download is named after its game", () => {
  const name = (tags) => gameFileName(game("", tags), new Date(2026, 0, 2));
  assert.equal(name({ Black: "Müller, A.", White: "../Ben", Date: "1994.??.??", Round: "3" }), "Müller-A-Ben-1994-3.pdn");
  assert.equal(name({ Black: "?" }), "analysis-2026-01-02.pdn");
  assert.equal(collectionFileName("my problems.csv"), "my-problems.pdn");
});
