/** A game on paper: its moves as running text, with a diagram before each fault. */

import { occasion, players } from "#report/heading.js";
import { Board } from "#shared/board.js";
import { element, findAs } from "#shared/dom.js";
import { START, turnOf } from "#shared/notation.js";
import { Review, isFault } from "#shared/review.js";
import { numbered, readTree, stepsFrom } from "#shared/tree.js";

/**
 * @import { Game } from "#shared/api.js"
 * @import { Note, Step } from "#shared/tree.js"
 */

/** Copied before the report's own board takes the picture over. */
const blank = findAs(SVGSVGElement, "#board svg").cloneNode(true);

/**
 * @param {string} fen
 * @param {string} caption
 */
function diagram(fen, caption) {
  const picture = /** @type {SVGSVGElement} */ (blank.cloneNode(true));
  new Board(picture).show(fen);
  return element("figure", "", picture, element("figcaption", "", caption));
}

/**
 * @param {Step} step
 * @param {boolean} isFirst In its paragraph or variation.
 */
function moveText(step, isFirst) {
  if (!step.move) return step.previous ? `New position: ${step.fen}` : "";
  const needsNumber = isFirst || turnOf(step.fen) === "White" || step.previous?.notes.length;
  return needsNumber ? numbered(step) : step.move + step.mark;
}

/**
 * @param {Note} note
 * @returns {(Node | string)[]}
 */
function noteText(note) {
  if (typeof note === "string") return [element("i", "", note), " "];
  const parts = stepsFrom(note).flatMap((step) => [
    ...step.preface.flatMap(noteText),
    element("span", "move", moveText(step, step === note)),
    " ",
    ...step.notes.flatMap(noteText),
  ]);
  return ["(", ...parts.slice(0, -1), ") "];
}

/** @param {Step} root */
function gameText(root) {
  const text = element("div", "text");
  if (root.fen !== START) text.append(diagram(root.fen, `${turnOf(root.fen)} to move`));
  let paragraph = text.appendChild(element("p", ""));
  for (const step of stepsFrom(root)) {
    if (step.previous && (isFault(step) || step.judged?.blame)) {
      text.append(diagram(step.previous.fen, `Before ${numbered(step)}`));
      paragraph = text.appendChild(element("p", ""));
    }
    const move = element("b", step.move ? "move" : "", moveText(step, !paragraph.hasChildNodes()));
    paragraph.append(move, " ", ...step.notes.flatMap(noteText));
  }
  return text;
}

/** @param {Game} game */
export function printed(game) {
  const root = readTree(game);
  const summary = element("div", "review");
  new Review(summary, () => {}).write(game, root);
  return element("article", "", element("h1", "", players(game)), element("p", "", occasion(game)), summary, gameText(root));
}
