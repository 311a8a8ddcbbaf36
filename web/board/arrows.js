/** Arrows over the board. */

import { svgElement } from "#shared/dom.js";
import { routeOf } from "#shared/notation.js";

/** @import { Board } from "#shared/board.js" */

const HEAD = "M-19 -12L2 0L-19 12z";
/** The shaft ends under the head. */
const SHAFT_SHORT_BY = 17;

/**
 * An arrow along every hop of a move.
 * @param {Board} board
 * @param {string} move
 * @param {string} className
 */
export function arrow(board, move, className) {
  const points = routeOf(move).map((square) => board.centre(square));
  const tip = points.pop();
  const before = points.at(-1);
  const group = svgElement("g", { class: className });
  if (!tip || !before) return group;
  const angle = Math.atan2(tip.y - before.y, tip.x - before.x);
  points.push({ x: tip.x - SHAFT_SHORT_BY * Math.cos(angle), y: tip.y - SHAFT_SHORT_BY * Math.sin(angle) });
  group.append(
    svgElement("polyline", { points: points.map(({ x, y }) => `${x},${y}`).join(" ") }),
    svgElement("path", { d: HEAD, transform: `translate(${tip.x} ${tip.y}) rotate(${(angle * 180) / Math.PI})` }),
  );
  return group;
}
