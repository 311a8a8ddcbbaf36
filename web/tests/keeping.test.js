import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { KeptGame, LOOSE } from "../board/model/kept.js";
import { Memory } from "../board/model/memory.js";
import { collectionFileName, gameFileName } from "../board/model/names.js";
import { rootOf } from "../board/model/study.js";
import { upgrade } from "../board/model/upgrade.js";
import { Visit } from "../board/model/visit.js";
import { game, text } from "./games.js";
import { Homes } from "./homes.js";

const fixture = (version) => JSON.parse(readFileSync(new URL(`../../tests/data/board-v${version}.json`, import.meta.url)));

for (const version of [1, 2, 3]) {
  test(`an analysis of version ${version} opens whole, and gets to its home`, async () => {
    const { kept, place, near, engine } = upgrade("analysis", fixture(version)["whilter.analysis"]);
    const homes = new Homes();
    const visit = new Visit(new KeptGame(kept, homes.update), { place });
    await visit.kept.sync();
    const [stored] = homes.stored.values();
    assert.equal(text(stored), "23-19? (22-18 {no better})");
    assert.deepEqual(stored.game.tags, [["Event", "Club night"]]);
    assert.deepEqual([visit.current.move, near, engine], ["22-18", "White", { isOn: true, count: 3 }]);
  });
}

test("notes that version 2 kept from their collection are not written over its game", () => {
  const stored = fixture(2)["whilter.analysis"];
  stored.study.origin = { id: "1-2", number: 3 };
  const { kept, origin } = upgrade("analysis", stored);
  assert.deepEqual([kept.home.id, kept.unsaved, origin], [LOOSE, stored.study.game, stored.study.origin]);
});

test("a review of version 1 keeps its scores and its losing move", () => {
  const stored = fixture(1)["whilter.analysis"];
  stored.game.summary = { losing_ply: 1 };
  stored.game.line.items[0].judged = { verdict: "blunder", evaluation: "White +0.35", black: 0.4 };
  assert.deepEqual(rootOf({ game: upgrade("analysis", stored).kept.stored }).next.judged, {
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
