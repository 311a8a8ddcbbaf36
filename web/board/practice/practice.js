/** Practice: the choice between problems and a drill. */

import { find, findAs } from "#shared/dom.js";
import { START, counted, facts } from "#shared/notation.js";
import { stepsFrom } from "#shared/tree.js";
import { BallotPicker } from "../ballots.js";
import { collection } from "../collection.js";
import { watchHomes } from "../database.js";
import { owedIn } from "../model/drill.js";
import { rootOf } from "../model/study.js";
import { keep, keptElsewhere, restore } from "../store.js";
import { Desk } from "./desk.js";
import { Drilling } from "./drilling.js";
import { openClassicEndings } from "./sets.js";
import { Solving } from "./solving.js";

/**
 * @typedef {"solving" | "drilling" | ""} Exercise
 * @typedef {{ doing: Exercise, solving: Solving["kept"], drilling: Drilling["kept"] }} Kept
 * @typedef {(change?: () => unknown) => void} Save
 */

const desk = new Desk();
const solving = new Solving(desk, save);
const drilling = new Drilling(desk, save);
const ballots = new BallotPicker(findAs(HTMLInputElement, "#exercises [type=search]"), findAs(HTMLSelectElement, "#exercises .ballot"), owedNote);
/** @type {Exercise} */
let doing = "";
let isOpen = false;

/** @param {import("#shared/api.js").Ballot} ballot */
function owedNote({ path }) {
  return facts(.../** @type {const} */ (["Black", "White"]).map((side) => {
    const owed = owedIn(drilling.kept.mistakes, { opening: path, side }).length;
    return owed > 0 && `${counted(owed, "mistake")} as ${side}`;
  }));
}

/**
 * Each tab has its own place, but all share what is solved and what is owed. So a change to those
 * is made after taking in what other tabs have done.
 * @type {Save}
 */
function save(change) {
  const theirs = /** @type {Kept | undefined} */ (keptElsewhere("practice"));
  if (theirs) {
    solving.takeIn(theirs.solving);
    drilling.kept.mistakes = theirs.drilling.mistakes;
  }
  change?.();
  keep("practice", { doing, solving: solving.kept, drilling: drilling.kept });
}

/** @param {Exercise} next */
async function start(next) {
  doing = next === "solving" && !collection.open ? "" : next;
  desk.stop();
  save();
  find("#exercises").hidden = doing !== "";
  for (const part of ["#exercise", "#moves", "#steps", "#practice-tools"]) find(part).hidden = doing === "";
  for (const part of ["#jump", "#unread"]) find(part).hidden = true;
  // On a phone, the button that led here may be far down the page.
  scrollTo(0, 0);
  if (doing) return { solving, drilling }[doing].resume();
  desk.setUp(START, "Black", "");
  const { open } = collection;
  find("#problem-file").textContent = open ? `${open.name} is open, with ${counted(collection.size, "game")}.` : "";
  find("[data-action=solveProblems]").hidden = !open;
  ballots.forget();
  await ballots.load("three-move-all");
}

/** @type {import("../main.js").Mode} */
export const practice = {
  restore: () =>
    restore("practice", (/** @type {Kept} */ kept) => {
      doing = kept.doing;
      solving.kept = kept.solving;
      drilling.kept = kept.drilling;
    }),

  enter() {
    isOpen = true;
    return start(doing);
  },

  leave() {
    isOpen = false;
    desk.stop();
  },

  study: () => desk.study,

  actions: {
    first: () => desk.show(rootOf(desk.study)),
    back: () => desk.show(desk.shown?.previous),
    forward: () => desk.show(desk.shown?.next),
    last: () => desk.show(stepsFrom(rootOf(desk.study)).at(-1)),
    solveProblems: () => start("solving"),
    classicEndings: () => openClassicEndings().then(() => (isOpen ? start("solving") : undefined)),
    stopPractice: () => start(""),

    drill() {
      const ballot = ballots.pick();
      if (!ballot) return undefined;
      const side = findAs(HTMLInputElement, "[name=side][value=Black]").checked ? "Black" : "White";
      drilling.kept.drill = { name: ballot.opening || ballot.name, opening: ballot.path, side };
      return start("drilling");
    },
  },
};

watchHomes(({ isGone }) => isGone && isOpen && !collection.open && doing !== "drilling" && start(""));
