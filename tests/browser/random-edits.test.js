/** Random edits, undos, reviews, saves and reopenings lose and reorder nothing. It needs no browser. */

import assert from "node:assert/strict";
import { after, test } from "node:test";
import * as edits from "../../web/board/model/edits.js";
import * as history from "../../web/board/model/history.js";
import { mergeReview } from "../../web/board/model/merge.js";
import { currentOf, gameFrom, goTo, goToTwin, rootOf, studyOf } from "../../web/board/model/study.js";
import { childrenOf, everyStep, pathTo, stepsFrom, trailTo } from "../../web/shared/tree.js";
import { Server } from "./server.mjs";

/** Endings of the built-in tables, so that a review takes no search. */
const STARTS = ["W:WK19,K23:B12,K28", "B:W21,K30:B5,K10", "B:W22,27:B6,11"];
const SIGNS = ["", "!", "?", "??", "!?", "*"];
/** The author's, though a review could have written them. */
const LOOKALIKES = ["even", "drawn", "Black wins"];
const SEEDS = Number(process.env.SEEDS ?? 12);

const server = await new Server().start();
after(() => server.stop());

async function ask(route, question) {
  const response = await fetch(`${server.url}api/${route}`, { method: "POST", body: JSON.stringify(question) });
  const text = await response.text();
  assert.ok(response.ok, text);
  return JSON.parse(text.trim().split("\n").at(-1)).answer;
}

/** The minimal standard generator of Park and Miller. */
function picker(seed) {
  let state = seed * 7919;
  return (list) => list[(state = (state * 48271) % 2147483647) % list.length];
}

const nameOf = (step) => trailTo(step).map(({ move }) => move).join(" ");
const mainLineOf = (study) => nameOf(stepsFrom(rootOf(study)).at(-1));

/** Each move and comment under the moves that lead to it, in the order in which they are written. */
function contents(note, owner = "") {
  if (typeof note === "string") return [`${owner}{${note}}`];
  return stepsFrom(note).flatMap((step) => [
    ...step.preface.flatMap((each) => contents(each, nameOf(step.previous))),
    nameOf(step),
    ...step.notes.flatMap((each) => contents(each, nameOf(step))),
  ]);
}
const contentsOf = (study) => contents(rootOf(study));

function assertKeptInOrder(wanted, study) {
  const kept = contentsOf(study).reduce((count, entry) => count + (entry === wanted[count]), 0);
  assert.equal(wanted[kept], undefined, `lost or out of order in ${contentsOf(study).join("|")}`);
}

/** What each action does, and what must hold after it. */
function actionsFor(pick) {
  let serial = 0;
  const comments = (notes) => notes.filter((note) => typeof note === "string");
  const lineFrom = async (study) => {
    const path = pathTo(currentOf(study));
    const line = [];
    for (let plies = pick([1, 1, 2, 4]); plies > 0; plies--) {
      const { moves } = await ask("position", { ...path, moves: [...path.moves, ...line.map(({ move }) => move)] });
      if (moves.length > 0) line.push(pick(moves));
    }
    return line;
  };
  const adding = (change) => async (study) => {
    const next = await change(study);
    assertKeptInOrder(contentsOf(study), next);
    assert.ok(mainLineOf(next).startsWith(mainLineOf(study)));
    return next;
  };
  const play = adding(async (study) => edits.play(study, await lineFrom(study)));
  const annotate = adding((study) => {
    const { preface, notes, previous } = currentOf(study);
    const opensVariation = previous && previous.next !== currentOf(study);
    const before = [...comments(preface), ...(opensVariation ? [`before ${serial++}`] : [])];
    return edits.annotate(study, { sign: pick(SIGNS), before, after: [...comments(notes), pick([`note ${serial++}`, ...LOOKALIKES])] });
  });

  return {
    play,
    playAgain: play,
    annotate,
    step: (study) => goTo(study, pick(everyStep(rootOf(study)))),
    addLine: adding(async (study) => edits.addLine(study, await lineFrom(study), pick(LOOKALIKES))),
    setResult: adding((study) => edits.setTags(study, [...study.game.tags.filter(([name]) => name !== "Result"), ["Result", "1-0"]])),

    promote(study) {
      const next = edits.promote(study);
      const sorted = (of) => contentsOf(of).filter((entry) => !entry.includes("{The game ended")).sort();
      assert.deepEqual(sorted(next), sorted(study));
      assert.ok(mainLineOf(next).startsWith(nameOf(currentOf(study))));
      return next;
    },

    remove(study) {
      const gone = currentOf(study);
      const next = edits.remove(study);
      if (!gone.previous) return next;
      const isSpared = (entry) => !`${entry} `.replace("{", " ").startsWith(`${nameOf(gone)} `) && !entry.includes("{before");
      assertKeptInOrder(contentsOf(study).filter(isSpared), next);
      assert.equal(childrenOf(currentOf(next)).length, childrenOf(gone.previous).length - 1);
      assert.ok(mainLineOf(study).startsWith(mainLineOf(next)));
      return next;
    },

    async review(study) {
      const { game } = await ask("review", study.game);
      const meanwhile = await pick([play, annotate, (same) => same])(study);
      const next = mergeReview(meanwhile, study.game, game);
      const isAuthors = (entry) => /\{(note|before) /.test(entry);
      const wasReviewed = study.game.tags.some(([name]) => name === "Annotator");
      assertKeptInOrder(contentsOf(meanwhile).filter((entry) => !wasReviewed || isAuthors(entry)), next);
      assert.equal(mainLineOf(next), mainLineOf(meanwhile));
      return next;
    },

    async reopen(study) {
      const { pdn } = await ask("save", study.game);
      const next = goToTwin(studyOf(await ask("read", { text: pdn })), currentOf(study));
      assert.deepEqual(contentsOf(next), contentsOf(study), pdn);
      assert.deepEqual(everyStep(rootOf(next)).map(({ mark }) => mark), everyStep(rootOf(study)).map(({ mark }) => mark));
      assert.equal((await ask("save", next.game)).pdn, pdn);
      assert.equal(nameOf(currentOf(next)), nameOf(currentOf(study)));
      return next;
    },
  };
}

for (let seed = 1; seed <= SEEDS; seed++) {
  test(`random edits from seed ${seed}`, async () => {
    const pick = picker(seed);
    const actions = Object.values(actionsFor(pick));
    let edited = history.begin(studyOf(gameFrom(pick(STARTS))));
    const snapshots = [JSON.stringify(edited.present)];
    for (let turn = 0; turn < 70; turn++) {
      const back = pick([...Array(9).fill(0), 2]);
      for (let step = 0; step < back; step++) edited = history.undo(edited);
      if (back > 0) edited = history.redo(edited);
      assert.equal(JSON.stringify(edited.present), snapshots[edited.past.length]);
      edited = history.record(edited, await pick(actions)(edited.present));
      snapshots[edited.past.length] = JSON.stringify(edited.present);
    }
  });
}
