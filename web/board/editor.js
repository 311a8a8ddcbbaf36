/** Setting up a position. The server says whether it is one. */

import { SIDE } from "#shared/board.js";
import { button, find, findAs, svgElement } from "#shared/dom.js";
import { START, fenOf, piecesOf, turnOf } from "#shared/notation.js";
import { control } from "./controls.js";
import { gameFrom, studyOf } from "./model/study.js";
import { sentence } from "./notices.js";
import { Latest, Refusal } from "./server.js";
import { board, seat } from "./stage.js";
import { keep, restore } from "./store.js";
import { readTyped } from "./typed.js";

const KINDS = ["black-man", "black-king", "white-man", "white-king"];

const field = findAs(HTMLInputElement, "#editor-fen");
const checks = new Latest();
let isOpen = false;
/** What was on the board when the page was last open. */
let kept = START;
let brush = "black-man";
/** What the pointer leaves on the squares that it passes while it is down. @type {{ kind?: string } | undefined} */
let stroke;

/** @param {string} fen */
function draw(fen) {
  board.show(fen);
  keep("editor", { fen });
  findAs(HTMLInputElement, `[name=turn][value=${fen.charAt(0)}]`).checked = true;
}

/** @param {string} fen */
async function setUp(fen) {
  field.value = fen;
  draw(fen);
  await check();
}

/** Shows the position in the field, or what is wrong with it. */
async function check() {
  let fault = "";
  try {
    draw((await readTyped(field.value, checks.renew())).fen);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    fault = sentence(error.message);
  }
  find("#editor-fault").textContent = fault;
  control("accept").disabled = control("playFromHere").disabled = fault !== "";
}

/** @param {PointerEvent} event */
function paint(event) {
  const square = board.squareAt(board.pointOf(event));
  const pieces = piecesOf(board.fen);
  if (!isOpen || !square || event.buttons !== 1) return;
  if (event.type === "pointerdown") stroke = { kind: pieces.get(square) === brush ? undefined : brush };
  if (!stroke || pieces.get(square) === stroke.kind) return;
  if (stroke.kind) pieces.set(square, stroke.kind);
  else pieces.delete(square);
  void setUp(fenOf(turnOf(board.fen), pieces));
}

/** @param {string} kind */
function brushButton(kind) {
  const picture = svgElement("svg", { viewBox: `0 0 ${SIDE} ${SIDE}` });
  picture.append(svgElement("use", { href: `#${kind}` }));
  const choose = () => {
    brush = kind;
    for (const other of find("#palette").children) other.ariaChecked = `${other === made}`;
  };
  const made = button("", choose, picture);
  return Object.assign(made, { role: "radio", ariaLabel: sentence(kind.replace("-", " ")), ariaChecked: `${kind === brush}` });
}

/** @type {import("./main.js").Mode} */
export const editor = {
  restore: () => restore("editor", (/** @type {{ fen: string }} */ { fen }) => (kept = fen)),

  async enter() {
    isOpen = true;
    seat({ Black: { name: "Black" }, White: { name: "White" } });
    await setUp(board.fen || kept);
  },

  leave() {
    isOpen = false;
    checks.renew();
  },

  study: () => studyOf(gameFrom(board.fen)),

  actions: {
    empty: () => setUp(fenOf(turnOf(board.fen), new Map())),
    usual: () => setUp(START),
  },
};

find("#palette").append(...KINDS.map(brushButton));
field.addEventListener("input", check);
for (const turn of ["B", "W"]) {
  find(`[name=turn][value=${turn}]`).addEventListener("change", () => setUp(turn + board.fen.slice(1)));
}
board.picture.addEventListener("pointerdown", paint);
board.picture.addEventListener("pointermove", paint);
addEventListener("pointerup", () => (stroke = undefined));
