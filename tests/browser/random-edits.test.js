/**
 * Random edits, undos, reviews, saves and reopenings lose and reorder nothing: in one tab, and in two
 * that share a game while dialogs are open and reviews run. It needs no browser.
 */

import assert from "node:assert/strict";
import { after, test } from "node:test";
import * as edits from "../../web/board/model/edits.js";
import { KeptGame } from "../../web/board/model/kept.js";
import { currentOf, gameFrom, goTo, goToTwin, rootOf, studyOf } from "../../web/board/model/study.js";
import { Visit } from "../../web/board/model/visit.js";
import { Homes } from "../../web/tests/homes.js";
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

const comments = (notes) => notes.filter((note) => typeof note === "string");
const visitTo = (game, homes) => new Visit(new KeptGame({ home: { id: "club", number: 1 }, original: game, stored: game }, homes.update));

async function randomLine(study, pick) {
  const path = pathTo(currentOf(study));
  const line = [];
  for (let plies = pick([1, 1, 2, 4]); plies > 0; plies--) {
    const { moves } = await ask("position", { ...path, moves: [...path.moves, ...line.map(({ move }) => move)] });
    if (moves.length > 0) line.push(pick(moves));
  }
  return line;
}

/** What each action does, and what must hold after it. */
function actionsFor(pick) {
  let serial = 0;
  const lineFrom = (study) => randomLine(study, pick);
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
      const visit = visitTo(study.game, new Homes());
      const { sent, end } = visit.beginReview();
      const { game } = await ask("review", sent);
      const meanwhile = await pick([play, annotate, (same) => same])(study);
      visit.edit(() => meanwhile);
      end(game);
      const next = visit.study;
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

/** What a tab may do to a game that another shares. `written` has the comments that must be there in the end. */
function sharedActionsFor(pick, written) {
  let serial = 0;
  const commentsOf = (game) => game.items.flatMap(({ text }) => text ?? []);
  /** Whatever leaves a tab's own copy by its user's wish may be gone. */
  const removing = (action) => (tab) => {
    const before = commentsOf(tab.visit.kept.game);
    action(tab.visit);
    for (const text of before) if (!commentsOf(tab.visit.kept.game).includes(text)) written.delete(text);
  };
  const play = async ({ visit }) => {
    const line = await randomLine(visit.study, pick);
    visit.edit((study) => edits.play(study, line));
  };
  const comment = (tab) => {
    const [end, text] = [tab.visit.beginEdit(), `note ${serial++}`];
    tab.dialog = () => {
      end((study) => edits.annotate(study, { sign: pick(SIGNS), before: comments(currentOf(study).preface), after: [...comments(currentOf(study).notes), text] }));
      written.add(text);
    };
  };
  return {
    play,
    playAgain: play,
    comment,
    commentAgain: comment,
    step: ({ visit }) => visit.goTo(pick(everyStep(rootOf(visit.study)))),
    promote: ({ visit }) => visit.edit(edits.promote),
    remove: removing((visit) => visit.edit(edits.remove)),
    undo: removing((visit) => visit.undo()),
    redo: removing((visit) => visit.redo()),

    async look({ visit }) {
      const { game } = visit.kept;
      visit.look(await randomLine(visit.study, pick));
      assert.equal(visit.kept.game, game);
    },

    tags(tab) {
      const [end, name] = [tab.visit.beginEdit(), `Tag${serial++}`];
      tab.dialog = () => {
        end((study) => edits.setTags(study, [...study.game.tags, [name, "x"]]));
        assert.ok(tab.visit.kept.game.tags.some(([each]) => each === name));
      };
    },

    async review(tab) {
      if (tab.review) return;
      const { sent, end } = tab.visit.beginReview();
      const { game } = await ask("review", sent);
      tab.review = () => end(game);
    },
  };
}

for (let seed = 1; seed <= SEEDS; seed++) {
  test(`random edits from seed ${seed}`, async () => {
    const pick = picker(seed);
    const actions = Object.values(actionsFor(pick));
    const visit = visitTo(gameFrom(pick(STARTS)), new Homes());
    const snapshots = [visit.kept.game];
    for (let turn = 0; turn < 70; turn++) {
      if (snapshots.length > 2 && pick([...Array(9).fill(false), true])) {
        for (const step of ["undo", "undo", "redo"]) visit[step]();
        snapshots.pop();
      }
      assert.deepEqual(visit.kept.game, snapshots.at(-1));
      const next = await pick(actions)(visit.study);
      visit.edit(() => next);
      if (visit.kept.game !== snapshots.at(-1)) snapshots.push(visit.kept.game);
    }
  });

  test(`random edits in two tabs from seed ${seed}`, async () => {
    const pick = picker(seed);
    const [homes, written, original] = [new Homes(), new Set(), gameFrom(pick(STARTS))];
    const actions = Object.values(sharedActionsFor(pick, written));
    const tabs = [0, 1].map(() => ({ visit: visitTo(original, homes) }));
    const finish = (tab, what) => {
      tab[what]?.();
      delete tab[what];
    };
    const sync = ({ visit }) => visit.kept.sync().then(() => visit.catchUp());
    for (let turn = 0; turn < 120; turn++) {
      const tab = pick(tabs);
      if (pick([true, false, false])) finish(tab, "review");
      if (!tab.dialog) await pick(actions)(tab);
      else if (pick([true, false])) finish(tab, "dialog");
      // A tab may make several changes before it hears of the other's.
      if (pick([true, false])) await sync(tab);
    }
    for (const tab of tabs) ["dialog", "review"].forEach((what) => finish(tab, what));
    for (const tab of [...tabs, ...tabs]) await sync(tab);

    const [{ game }, other] = tabs.map(({ visit }) => visit.kept);
    assert.deepEqual(other.game, game);
    const { pdn } = await ask("save", game);
    assert.deepEqual([...written].filter((text) => !pdn.replaceAll("\n", " ").includes(`{${text}}`)), [], pdn);
    assert.deepEqual(contentsOf(studyOf(await ask("read", { text: pdn }))), contentsOf(studyOf(game)), pdn);
    tabs[0].visit.putBack();
    await sync(tabs[0]);
    assert.equal(homes.stored.size, 0);
  });
}
