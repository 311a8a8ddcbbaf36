/** The terms of a new match, and the dialog that asks for them. */

import { find, findAs } from "#shared/dom.js";
import { START, opponentOf, piecesOf, turnOf } from "#shared/notation.js";
import { BallotPicker } from "../ballots.js";
import { newGame } from "../model/match.js";
import { showingFault } from "../notices.js";
import { Latest, Refusal, ask } from "../server.js";
import { keep, restore } from "../store.js";
import { readTyped } from "../typed.js";

/**
 * @import { Path } from "#shared/api.js"
 * @import { Match } from "../model/match.js"
 */

const USUAL_START = { start: START, moves: [] };

const dialog = findAs(HTMLDialogElement, "#new-game");
const form = findAs(HTMLFormElement, "#new-game form");
const ballots = new BallotPicker(findAs(HTMLInputElement, "#new-game [type=search]"), findAs(HTMLSelectElement, "#new-game .ballot"));
const questions = new Latest();
/** Those of the last game that was started, by the names of their fields. @type {Record<string, string>} */
let lastTerms = {};

/** From the weakest up. @type {import("#shared/api.js").About["levels"]} */
let levels = [];

/** @param {string} name */
const chosen = (name) => String(new FormData(form).get(name) ?? "");

const chosenDeck = () => (["usual", "position"].includes(chosen("start")) ? undefined : chosen("start"));

/** @param {Record<string, string>} terms By the names of their fields. */
function fill(terms) {
  for (const [name, value] of Object.entries(terms)) Object.assign(form.elements.namedItem(name) ?? {}, { value });
}

export async function restoreTerms() {
  ({ levels } = await ask("about", null));
  Object.assign(find("#new-game [name=skill]"), { min: levels[0]?.skill, max: levels.at(-1)?.skill });
  await restore("terms", (/** @type {typeof lastTerms} */ terms) => fill((lastTerms = terms)));
}

/**
 * The first game of a match on the terms in the dialog.
 * @param {Path} opening
 */
export function freshMatch(opening = USUAL_START) {
  const laws = chosen("rules") === "laws";
  const [minutes = 0, seconds = 0] = chosen("clock").split("+").map(Number);
  const color = /** @type {const} */ (["Black", "White"]).find((side) => side === chosen("color")) ?? null;
  const terms = {
    sheet: { opening, laws, color, lot: Math.floor(Math.random() * 2 ** 32), round: 0, deeds: [] },
    opponent: chosen("opponent"),
    skill: Number(chosen("skill")),
    deck: ballots.isRandom ? chosenDeck() : undefined,
    clock: minutes > 0 && !laws ? { base: minutes * 60_000, increment: seconds * 1000 } : null,
    points: 0,
  };
  return newGame(terms, new Date());
}

/**
 * How the next game of a match starts. A ballot that was drawn at random is played once with each colour.
 * @param {Match} match
 * @param {AbortSignal} signal
 */
export async function nextOpening({ deck, sheet }, signal) {
  const drawn = deck && sheet.round % 2 === 1 ? await ask("ballots", { deck }, signal) : [];
  return drawn[Math.floor(Math.random() * drawn.length)]?.path ?? sheet.opening;
}

/** @param {number} skill */
function levelInWords(skill) {
  const level = levels.find((each) => each.skill === skill);
  if (!level || level === levels[0]) return `${skill}: it moves at random`;
  return `${skill}${level === levels.at(-1) ? ", full strength" : ""}: rated about ${Math.round(level.elo / 10) * 10} among programs`;
}

/** Shows only the fields that the other choices leave open. */
function showFields() {
  const laws = chosen("rules") === "laws";
  const skill = Number(chosen("skill"));
  const deck = chosenDeck();
  const fields = {
    "[name=skill]": chosen("opponent") !== "friend",
    "[name=color]": !laws && chosen("opponent") !== "itself",
    "[name=clock]": !laws,
    ".ballot": Boolean(deck),
    "[name=position]": chosen("start") === "position",
  };
  for (const [field, isShown] of Object.entries(fields)) {
    find(`#new-game ${field}`).closest(".field, fieldset")?.toggleAttribute("hidden", !isShown);
  }
  find("#about-laws").hidden = !laws;
  find("#new-game output").textContent = levelInWords(skill);
  find("#new-game .fault").replaceChildren();
  if (deck) void ballots.load(deck, deck === lastTerms.start ? lastTerms.ballot : "");
}

/** @param {AbortSignal} signal */
async function chosenOpening(signal) {
  const deck = chosenDeck();
  if (deck) await ballots.load(deck);
  if (chosen("start") !== "position") return deck ? ballots.pick()?.path : USUAL_START;
  const { fen, path } = await readTyped(chosen("position"), signal);
  const { outcome } = await ask("position", path, signal);
  if (outcome) throw new Refusal(`That game is over already. ${outcome}.`);
  const bare = ["Black", "White"].find((color) => ![...piecesOf(fen).values()].some((kind) => kind.startsWith(color.toLowerCase())));
  if (bare) throw new Refusal(`That game is over already. ${bare} has no pieces left.`);
  return path;
}

/**
 * Fills in a game to go on from, as a FEN or as PDN, with the user to move.
 * @param {Path} path
 */
function startFrom({ start, moves }) {
  const words = moves.length === 0 ? [start] : start === START ? moves : [`[FEN "${start}"]`, ...moves];
  const color = moves.length % 2 === 0 ? turnOf(start) : opponentOf(turnOf(start));
  fill({ start: "position", position: words.join(" "), color });
}

/**
 * @param {Path | undefined} path A game to go on from.
 * @param {(match: Match) => Promise<boolean>} begin Gives whether it has begun.
 */
export function askForGame(path, begin) {
  form.reset();
  fill(lastTerms);
  ballots.forget();
  if (path) startFrom(path);
  const submit = async () => {
    const signal = questions.renew();
    const opening = await chosenOpening(signal);
    signal.throwIfAborted();
    if (!(await begin(freshMatch(opening)))) return;
    const terms = Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, `${value}`]));
    // The position and the side of "Play on" are for this game alone.
    const { start = "usual", position = "", color = "Black" } = lastTerms;
    lastTerms = { ...terms, ...(path && { start, position, color }) };
    keep("terms", lastTerms);
    dialog.close();
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    void showingFault(find("#new-game .fault"), submit);
  };
  showFields();
  dialog.showModal();
  // Start has the focus, which on a low screen would hide the first choices.
  dialog.scrollTop = 0;
}

form.addEventListener("input", showFields);
// Cancel also calls off a Start that is waiting for the server.
dialog.addEventListener("close", () => questions.renew());
