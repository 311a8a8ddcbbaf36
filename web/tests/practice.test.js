import assert from "node:assert/strict";
import { test } from "node:test";
import { answered, nextLine, tryFrom } from "../board/model/drill.js";
import { bestPlay, isSolved, keepsGoal, pose } from "../board/model/problem.js";
import { game } from "./games.js";

const estimate = (move, value) => ({ move, value, evaluation: { proven: false } });
const proof = (move, value) => ({ move, value, evaluation: { proven: true } });
const WIN = game("a b c", { Result: "1-0" });

test("a problem's result stands unless it is proven wrong", () => {
  assert.deepEqual(pose(WIN, estimate("x", "draw")), { solver: "Black", goal: "win", solution: ["a", "b", "c"], isRefuted: false });
  assert.deepEqual(pose(WIN, proof("x", "draw")), { solver: "Black", goal: "draw", solution: [], isRefuted: true });
  assert.equal(pose(game(""), proof("x", "loss")).solver, "White");
});

test("any move that keeps the value is right, and so is the file's unless it is proven not to", () => {
  const problem = pose(WIN, estimate("x", "draw"));
  assert.ok(keepsGoal(problem, [], proof("x", "win"), proof("a", "win")));
  assert.ok(keepsGoal(problem, [], estimate("a", "loss"), estimate("x", "draw")));
  assert.ok(!keepsGoal(problem, [], estimate("x", "draw"), estimate("x", "draw")));
  assert.ok(!keepsGoal(problem, [], proof("a", "draw"), proof("x", "win")));
  assert.ok(!keepsGoal(problem, ["x", "y"], proof("z", "draw"), proof("w", "win")));
});

test("the defence is the file's unless that is proven worse", () => {
  assert.equal(bestPlay({ best: proof("x", "loss"), tried: proof("b", "loss") }).move, "b");
  assert.equal(bestPlay({ best: proof("x", "draw"), tried: proof("b", "loss") }).move, "x");
});

test("a problem lasts as long as its solution, and a draw with none for ten moves", () => {
  const lasts = (problem) => [...Array(40).keys()].find((plies) => isSolved(problem, Array(plies).fill("x")));
  const problems = [pose(WIN, proof("a", "win")), pose(game(""), proof("a", "draw")), pose(game(""), proof("a", "win"))];
  assert.deepEqual(problems.map(lasts), [3, 20, undefined]);
});

test("a mistake comes back until it is answered rightly twice running", () => {
  const drill = { opening: { start: "B", moves: ["a"] }, side: "White" };
  const path = { start: "B", moves: ["a", "b", "c"] };
  const afterAnswers = (...answers) => answers.reduce((owed, isRight) => answered(owed, path, "White", isRight), []);
  for (const answers of [[false], [false, true], [false, true, false, true]]) assert.equal(nextLine(afterAnswers(...answers), drill), path);
  for (const answers of [[true], [false, true, true]]) assert.equal(nextLine(afterAnswers(...answers), drill), drill.opening);
  assert.equal(nextLine(afterAnswers(false), { ...drill, side: "Black" }), drill.opening);
});

test("the book tries each of its sound moves, and no other", () => {
  const book = [{ move: "a", sound: true }, { move: "b", sound: true }, { move: "c", sound: false }];
  assert.deepEqual([0, 0.99].map((random) => tryFrom(book, random).move), ["a", "b"]);
});
