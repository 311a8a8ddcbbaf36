import assert from "node:assert/strict";
import { test } from "node:test";
import { readTree } from "#shared/tree.js";
import { findBallots } from "../board/model/ballots.js";
import { answered, nextLine, tryFrom } from "../board/model/drill.js";
import { mistakesOf } from "../board/model/mistakes.js";
import { bestPlay, briefing, captionOf, isSolved, judge, pose, wordsFor } from "../board/model/problem.js";

const estimate = (move, value) => ({ move, value, evaluation: { proven: false } });
const proof = (move, value) => ({ move, value, evaluation: { proven: true } });
const posed = (value, solution = [], more = {}) => ({ start: "B:", claim: { value, best: solution.slice(0, 1), avoid: [], solution, ...more } });
const WIN = posed("win", ["a", "b", "c"]);
const ruled = (...given) => Object.values(judge(...given)).join(" by ");

test("a problem's claim stands unless it is proven wrong", () => {
  const summary = (...given) => Object.values(pose(...given)).flat().join(" ");
  assert.equal(summary(WIN, estimate("x", "draw")), "Black win file false a a b c");
  assert.equal(summary(WIN, proof("x", "draw")), "Black draw proof true");
  assert.equal(summary(posed("loss"), estimate("x", "draw")), "White win file false");
  assert.equal(summary(posed(null), proof("x", "loss")), "White win proof false");
  assert.equal(summary(posed(null, ["a"]), estimate("x", "loss")), "Black draw estimate false a a");
});

test("a proof counts first, then the file, and then the search", () => {
  const problem = pose(posed("win", ["a", "b", "c"], { avoid: ["n"] }), estimate("x", "draw"));
  assert.equal(ruled(problem, [], proof("x", "win"), proof("a", "win")), "keeps by proof");
  assert.equal(ruled(problem, [], proof("a", "draw"), proof("x", "win")), "fails by proof");
  assert.equal(ruled(problem, [], estimate("a", "loss"), estimate("x", "draw")), "keeps by file");
  assert.equal(ruled(problem, [], estimate("n", "win"), estimate("x", "win")), "fails by file");
  assert.equal(ruled(problem, [], estimate("x", "win"), estimate("a", "win")), "keeps by estimate");
  assert.equal(ruled(problem, [], estimate("x", "draw"), estimate("a", "win")), "fails by estimate");
});

test("a drawing move never keeps a win, even if the search sees none", () => {
  for (const problem of [WIN, posed("win")].map((each) => pose(each, estimate("x", "draw")))) {
    for (const moves of [[], ["x", "y"]]) {
      const tried = estimate("z", "draw");
      const ruling = judge(problem, moves, tried, estimate("w", "draw"));
      assert.equal(wordsFor(ruling, "win", tried), "Whilter cannot tell whether z keeps the win.");
      assert.equal(ruled(problem, moves, proof("z", "draw"), estimate("w", "draw")), "fails by proof");
      assert.equal(ruled(problem, moves, tried, proof("w", "draw")), "gone by proof");
    }
  }
});

test("a search that sees no loss does not overrule the key to a draw", () => {
  const problem = pose(posed("draw", ["a"]), estimate("x", "draw"));
  assert.equal(ruled(problem, [], estimate("x", "draw"), estimate("x", "draw")), "unsure by estimate");
});

test("the defence is the file's unless that is proven worse", () => {
  assert.equal(bestPlay({ best: proof("x", "loss"), tried: proof("b", "loss") }).move, "b");
  assert.equal(bestPlay({ best: proof("x", "draw"), tried: proof("b", "loss") }).move, "x");
});

test("a problem lasts as long as its solution, and longer if only the search speaks for the moves", () => {
  const lasts = (claim, value, outcome, ground) => [...Array(40).keys()].find((plies) => isSolved(pose(claim, proof("a", value)), Array(plies).fill("x"), { outcome, ground }));
  assert.equal(lasts(WIN, "win", "keeps", "proof"), 3);
  assert.equal(lasts(WIN, "win", "keeps", "estimate"), undefined);
  assert.equal(lasts(posed("win"), "win", "keeps", "proof"), undefined);
  assert.equal(lasts(posed("win", [], { best: ["a", "b"] }), "win", "keeps", "file"), 1);
  assert.equal(lasts(posed("draw"), "draw", "keeps", "estimate"), 20);
  assert.equal(lasts(posed("draw", ["a"]), "draw", "unsure", "estimate"), undefined);
});

test("a move to avoid asks for one better move, and a title gives no move away", () => {
  const avoiding = posed(null, [], { avoid: ["a"] });
  const problem = pose(avoiding, estimate("b", "loss"));
  assert.deepEqual([problem.solver, problem.goal], ["Black", "draw"]);
  assert.match(briefing(problem, avoiding), /^Find a better move than a\. .*estimate/);
  const solves = (move) => isSolved(problem, [move], judge(problem, [], estimate(move, "draw"), estimate("b", "draw")));
  assert.deepEqual(["a", "c"].map(solves), [false, true]);
  assert.deepEqual(["No. 3; bm 23-27", "I am Ada"].map(captionOf), ["No. 3", "I am Ada"]);
});

test("each mistake that threw something away is a problem", () => {
  const move = (name, fen, verdict, black) => ({ kind: "move", move: name, fen, judged: { verdict, blame: null, evaluation: { black } } });
  const items = [move("a", "W:1", "inaccuracy", 0.4), move("b", "B:2", "good", 0.4), move("c", "W:3", "blunder", 0.2), move("d", "B:4", "mistake", 0.24), move("e", "W:5", "mistake", 0)];
  const problems = mistakesOf(readTree({ start: "B:0", items }));
  assert.deepEqual(problems.map((pdn) => pdn.match(/Move (\d).*am (\w)"[^]*FEN "(.*)"/).slice(1).join(" ")), ["2 c B:2", "2 d W:3"]);
});

test("the ballot that is just what was typed comes first", () => {
  const ballots = [["9-14 23-19 11-15", "Double Cross, ballot 1"], ["11-15 23-19 8-11", "Cross Choice, ballot 2"], ["11-15 23-18 8-11", "Cross, ballot 12"]]
    .map(([name, opening]) => ({ name, opening, path: { moves: name.split(" ") } }));
  const found = (search) => findBallots(ballots, search).map(({ index }) => index);
  assert.deepEqual(["11-15, 23-19", "1. 11-15 23-19", "cross", "ballot 1", ""].map(found), [[1, 0], [1, 0], [2, 1, 0], [0], [0, 1, 2]]);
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
