/** Games written as short text. The page knows no rules, so a position is just the moves that reach it. */

import { currentOf, goTo, rootOf, studyOf } from "../board/model/study.js";
import { follow } from "#shared/tree.js";

const FIRST = "B:";

export const after = (fen, move) => `${fen.startsWith("B") ? "W" : "B"}${fen.slice(1)} ${move}`;

/** Reads such as `a b? {note} (c d) (> e)`, where `(>` goes on from a move instead of replacing it. */
export function game(text, tags = {}) {
  const outer = [];
  let line = { before: FIRST, fen: FIRST };
  const items = (text.match(/\{[^}]*\}|\(>|[()]|[^\s()]+/g) ?? []).map((word) => {
    if (word.startsWith("{")) return { kind: "comment", text: word.slice(1, -1) };
    if (word === ")") {
      line = outer.pop();
      return { kind: "close" };
    }
    if (word.startsWith("(")) {
      const start = word === "(>" ? line.fen : line.before;
      outer.push(line);
      line = { before: start, fen: start };
      return { kind: "open", start };
    }
    const [, move, mark] = word.match(/^([^!?]+)(.*)$/);
    line = { before: line.fen, fen: after(line.fen, move) };
    return { kind: "move", move, fen: line.fen, mark, judged: null };
  });
  return { tags: Object.entries(tags), start: FIRST, items };
}

export function text({ game: { items } }) {
  let last;
  const words = items.map((item) => {
    if (item.kind === "move") last = item.fen;
    if (item.kind === "open") return item.start === last ? "(> " : "(";
    return { move: `${item.move}${item.mark} `, comment: `{${item.text}} `, close: ") " }[item.kind];
  });
  return words.join("").replaceAll(" )", ")").trim();
}

/** A study that shows the step after some moves. */
export function study(written, moves = "", tags = {}) {
  const opened = studyOf(game(written, tags));
  return goTo(opened, follow(rootOf(opened), moves.split(" ")).at(-1));
}

/** Moves from the step on show. */
export function line(from, moves) {
  let { fen } = currentOf(from);
  return moves.split(" ").map((move) => ({ move, fen: (fen = after(fen, move)) }));
}
