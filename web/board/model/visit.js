/** One tab's work on a kept game: the step on show, a line that it is only trying, and what it can undo. */

import { follow, stepsFrom, trailTo, wayOf } from "#shared/tree.js";
import { play, withoutAccuracy } from "./edits.js";
import * as history from "./history.js";
import { isSame, merge } from "./merge.js";
import { currentOf, goTo, goToTwin, rootOf, studyOf } from "./study.js";

/**
 * @import { Game } from "#shared/api.js"
 * @import { Step } from "#shared/tree.js"
 * @import { Change, KeptGame } from "./kept.js"
 * @import { Study } from "./study.js"
 *
 * @typedef {{ move?: string, fen: string }[]} Trial Moves that are only tried.
 * @typedef {{ game: Game, step: Step }} Moment
 */

export class Visit {
  kept;
  /** What is on show: the game, with the trial line. */
  study;
  /** From the start of the game. @type {Trial} */
  trial;
  /** The game that `study` was made from. */
  #seen;
  /** @type {history.History<{ before: Moment, after: Moment } | null>} */
  #edits = history.begin(null);

  /**
   * @param {KeptGame} kept
   * @param {{ place?: number, trial?: Trial }} [view]
   */
  constructor(kept, { place = 0, trial = [] } = {}) {
    this.kept = kept;
    this.trial = trial;
    this.#seen = kept.game;
    this.study = { ...play(studyOf(kept.game), trial), place };
  }

  get current() {
    return currentOf(this.study);
  }

  /** The steps on show that are not the game's. */
  get tried() {
    const ways = this.trial.map(wayOf);
    return follow(rootOf(this.study), ways).slice(follow(rootOf(this.kept), ways).length);
  }

  get isTrying() {
    return this.tried.includes(this.current);
  }

  /** What an edit starts from, and what is saved: it has the trial line only while that is on the board. */
  get working() {
    return this.isTrying ? this.study : goToTwin(studyOf(this.kept.game), this.current);
  }

  get canUndo() {
    return this.#edits.past.length > 0;
  }

  get canRedo() {
    return this.#edits.future.length > 0;
  }

  /** @param {Step | undefined} step */
  goTo(step) {
    this.study = goTo(this.study, step);
  }

  /** @param {Trial} moves To be shown, with no change to the game. */
  look(moves, from = this.current) {
    const further = play(goTo(this.study, from), moves);
    if (further.game === this.study.game) return void (this.study = further);
    this.trial = trailTo(currentOf(further)).map(({ move, fen }) => ({ move, fen }));
    this.#show(currentOf(further));
  }

  /** Takes in what others have changed. */
  catchUp() {
    if (this.kept.game !== this.#seen) this.#show(this.current);
  }

  /** @param {(study: Study) => Study} edit */
  edit(edit) {
    this.beginEdit()(edit);
  }

  /** Gives what ends an edit of the game as it is now, whatever has happened to it by then. */
  beginEdit() {
    const { working, kept: { game: base } } = this;
    return (/** @type {(study: Study) => Study} */ edit) => {
      const edited = edit(working);
      if (edited.game !== base) this.trial = [];
      this.#change((game) => merge(base, edited.game, game), currentOf(edited));
    };
  }

  /** Gives the game to review, and what takes the review in. */
  beginReview() {
    this.edit((same) => same);
    const { game: sent } = this.kept;
    const end = (/** @type {Game} */ reviewed) => this.#change((game) => withReview(sent, game, reviewed), this.current);
    return { sent, end };
  }

  /** Makes it as its file has it. */
  putBack() {
    const { original } = this.kept;
    this.trial = [];
    this.#change((game) => original ?? game, this.current);
  }

  /** It takes back this tab's own edit, and leaves those that others have made since. */
  undo() {
    const edit = this.#edits.present;
    this.#edits = history.undo(this.#edits);
    if (edit) this.#travel(edit.after, edit.before);
  }

  redo() {
    if (!this.canRedo) return;
    this.#edits = history.redo(this.#edits);
    const edit = this.#edits.present;
    if (edit) this.#travel(edit.before, edit.after);
  }

  /**
   * @param {Moment} from
   * @param {Moment} to
   */
  #travel(from, to) {
    this.trial = [];
    this.kept.apply((game) => merge(from.game, to.game, game));
    this.#show(to.step);
  }

  /**
   * @param {Change} change
   * @param {Step} step To show afterwards.
   */
  #change(change, step) {
    const before = { game: this.kept.game, step: this.current };
    if (!isSame(change(before.game), before.game)) {
      this.kept.apply(change);
      this.#edits = history.record(this.#edits, { before, after: { game: this.kept.game, step } });
    }
    this.#show(step);
  }

  /** @param {Step} twin */
  #show(twin) {
    this.#seen = this.kept.game;
    this.study = goToTwin(play(studyOf(this.kept.game), this.trial), twin);
  }
}

/**
 * The user's edits come before the review's, whose accuracies hold only for the line that it judged.
 * @param {Game} sent
 * @param {Game} game
 * @param {Game} reviewed
 */
function withReview(sent, game, reviewed) {
  const mainLine = stepsFrom(rootOf({ game }));
  const isStillMain = stepsFrom(rootOf({ game: sent })).every(({ fen }, ply) => fen === mainLine[ply]?.fen);
  return merge(sent, game, isStillMain ? reviewed : { ...reviewed, tags: withoutAccuracy(reviewed.tags) }, { yields: true });
}
