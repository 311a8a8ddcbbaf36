import assert from "node:assert/strict";
import { test } from "node:test";
import { isStray } from "../board/model/echo.js";
import { drop, press } from "../board/model/gesture.js";

const laws = { arranging: false };
const TWO_ROUTES = { moves: ["2x9x18", "2x11x18"], occupied: [2, 6, 7, 14, 15] };
const CIRCLE = { moves: ["10x17x26x19x10", "10x19x26x17x10"], occupied: [10, 14, 15, 22, 23] };
const EITHER_WAY = { moves: ["15x22", "15x24", "1-5", "1-6"], occupied: [1, 15, 18, 19, 32], laws };
const DOUBLE = { moves: ["1x10x19", "1x10", "1-5", "2-7"], occupied: [1, 2, 6, 15, 32], laws };

test("a drag along one of two routes takes that route", () => {
  assert.deepEqual(drop(TWO_ROUTES, [2], 18, [7, 11, 15, 18]), { route: [2, 11, 18], isPlayed: true });
  assert.match(drop(TWO_ROUTES, [2], 18, [10, 18]).refusal, /more than one way/);
  assert.deepEqual(press(TWO_ROUTES, [2], 9), { route: [2, 9], isPlayed: false });
});

test("a circular jump must be carried all the way round", () => {
  assert.deepEqual(drop(CIRCLE, [10], 10, [17, 10]), { route: [10] });
  assert.deepEqual(drop(CIRCLE, [10], 10, [19, 26, 17, 10]), { route: [10, 19, 26, 17, 10], isPlayed: true });
});

test("a move that is refused for a capture says so", () => {
  const scene = { moves: ["15x22"], occupied: [1, 15, 18] };
  for (const outcome of [press(scene, [], 1), press(scene, [15], 19), drop(scene, [15], 19, [19])]) {
    assert.equal(outcome.refusal, "A capture is compulsory: 15x22.");
  }
  assert.equal(press(scene, [], 20).refusal, undefined);
});

test("under the laws, two clicks make a single capture", () => {
  assert.deepEqual(press(EITHER_WAY, [], 15), { route: [15], isGripped: true, touch: 15 });
  assert.deepEqual(press(EITHER_WAY, [15], 22), { route: [15, 22], isPlayed: true });
});

test("under the laws, a press on another piece in the middle of a jump touches nothing", () => {
  assert.deepEqual(press(DOUBLE, [1], 10), { route: [1, 10], isPlayed: false });
  assert.deepEqual(press(DOUBLE, [1, 10], 32), { route: [1, 10] });
  assert.deepEqual(press(DOUBLE, [1], 32), { route: [1], touch: 32 });
});

test("under the laws, a piece that is carried over one landing may be dropped on another", () => {
  assert.deepEqual(drop(EITHER_WAY, [15], 24, [18, 22, 24]), { route: [15, 24], isPlayed: true });
});

test("under the laws, a move ends where its piece is dropped, unless that is no place for it", () => {
  assert.deepEqual(drop(DOUBLE, [1], 10, [10]), { route: [1, 10], isPlayed: true });
  assert.deepEqual(drop(DOUBLE, [2], 20, [20]), { route: [2, 20], isPlayed: true });
  for (const square of [undefined, 1, 32]) assert.deepEqual(drop(DOUBLE, [1], square, [10]), { route: [1] });
  assert.deepEqual(drop({ ...DOUBLE, laws: { arranging: true } }, [2], 7, [7]), { route: [] });
});

test("the second half of a double click is stray only if something else has come under it", () => {
  const first = { time: 0, x: 100, y: 100, target: "No" };
  const second = { time: 200, x: 102, y: 101, target: "board" };
  assert.ok(isStray(first, second));
  for (const change of [{ target: "No" }, { time: 700 }, { x: 160 }]) assert.ok(!isStray(first, { ...second, ...change }));
});
