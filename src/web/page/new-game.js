/** The terms of a new game, and the dialog that asks for them. */

import { find, findAs } from "../../analysis/report/dom.js";
import { facts, readPath } from "./files.js";
import { sentence } from "./notices.js";
import { Latest, ask } from "./server.js";
import { START, opponentOf } from "./stage.js";

/** @typedef {import("./play-view.js").Match} Match */

const dialog = findAs(HTMLDialogElement, "#new-game");
const form = findAs(HTMLFormElement, "#new-game form");
const ballotList = findAs(HTMLSelectElement, "[name=ballot]");
const decks = new Latest();
/** @type {(import("./server.js").Path & { name: string, opening: string })[]} */
let ballots = [];

/** @param {number} bound */
const randomBelow = (bound) => Math.floor(Math.random() * bound);

/** @param {string} name */
const chosen = (name) => String(new FormData(form).get(name) ?? "");

const chosenDeck = () => (["usual", "position"].includes(chosen("start")) ? undefined : chosen("start"));

/**
 * A game on these terms, with full clocks and today's date.
 * @param {Omit<Match, "times" | "date">} terms
 * @returns {Match}
 */
function newGame(terms) {
  const [base, now] = [terms.clock?.base ?? 0, new Date()];
  const date = [now.getFullYear(), now.getMonth() + 1, now.getDate()].map((part) => String(part).padStart(2, "0"));
  return { ...terms, times: { Black: base, White: base, turn: 0 }, date: date.join(".") };
}

/**
 * The first game of a match on the terms in the dialog.
 * @param {import("./server.js").Path} opening
 */
export function freshMatch(opening = { start: START, moves: [] }) {
  const laws = chosen("rules") === "laws";
  const [minutes = 0, seconds = 0] = chosen("clock").split("+").map(Number);
  const color = /** @type {const} */ (["Black", "White"]).find((side) => side === chosen("color")) ?? null;
  return newGame({
    sheet: { opening, laws, color, lot: randomBelow(2 ** 32), round: 0, deeds: [] },
    opponent: chosen("opponent"),
    skill: Number(chosen("skill")),
    deck: chosen("ballot") ? undefined : chosenDeck(),
    clock: minutes > 0 && !laws ? { base: minutes * 60_000, increment: seconds * 1000 } : null,
    points: 0,
  });
}

/**
 * The next game of a match. A ballot that was drawn at random is played once with each colour.
 * @param {Match} match
 * @param {number} points The first player's so far.
 * @param {AbortSignal} signal
 */
export async function nextGame(match, points, signal) {
  const { deck, sheet } = match;
  const [color, round] = [sheet.color && opponentOf(sheet.color), sheet.round + 1];
  const drawn = deck && round % 2 === 0 ? openingAmong(await ask("ballots", { deck }, signal)) : undefined;
  return newGame({ ...match, points, sheet: { ...sheet, opening: drawn ?? sheet.opening, color, round, deeds: [] } });
}

/** @param {import("./server.js").Path[]} deck */
function openingAmong(deck, index = randomBelow(deck.length)) {
  const ballot = deck[index];
  return ballot && { start: ballot.start, moves: ballot.moves };
}

/** Shows only the fields that the other choices leave open. */
function showFields() {
  const [laws, start, skill] = [chosen("rules") === "laws", chosen("start"), Number(chosen("skill"))];
  const fields = {
    skill: chosen("opponent") !== "friend",
    colors: !laws && chosen("opponent") !== "itself",
    clock: !laws,
    ballot: Boolean(chosenDeck()),
    position: start === "position",
  };
  for (const [name, isShown] of Object.entries(fields)) {
    find(`#new-game [name=${name}]`).closest(".field, fieldset")?.toggleAttribute("hidden", !isShown);
  }
  find("#about-laws").hidden = !laws;
  find("#new-game output").textContent = `${skill} of 20${{ 0: ", the gentlest", 20: ", full strength" }[skill] ?? ""}`;
  find("#new-game .fault").replaceChildren();
}

async function listBallots() {
  const [deck, signal] = [chosenDeck(), decks.renew()];
  ballots = [];
  ballotList.replaceChildren(new Option("Drawn at random", ""));
  if (!deck) return;
  ballots = await ask("ballots", { deck }, signal);
  ballotList.append(...ballots.map(({ name, opening }, index) => new Option(facts(name, opening), `${index}`)));
}

async function chosenOpening() {
  if (chosen("start") === "usual") return undefined;
  if (chosen("start") === "position") return readPath(chosen("position"));
  if (ballots.length === 0) await listBallots();
  return openingAmong(ballots, chosen("ballot") ? Number(chosen("ballot")) : undefined);
}

/**
 * A path as a FEN or as PDN, for the user to see and change.
 * @param {import("./server.js").Path} path
 */
function pathInWords({ start, moves }) {
  if (moves.length === 0) return start;
  return (start === START ? moves : [`[FEN "${start}"]`, ...moves]).join(" ");
}

/**
 * @param {(match: Match) => void} begin
 * @param {import("./server.js").Path} [path] A game to go on from.
 */
export function askForGame(begin, path) {
  if (path) {
    findAs(HTMLSelectElement, "[name=start]").value = "position";
    findAs(HTMLInputElement, "[name=position]").value = pathInWords(path);
  }
  form.onsubmit = async (event) => {
    event.preventDefault();
    try {
      begin(freshMatch(await chosenOpening()));
      dialog.close();
    } catch (error) {
      find("#new-game .fault").textContent = sentence(error instanceof Error ? error.message : `${error}`);
    }
  };
  showFields();
  dialog.showModal();
}

form.addEventListener("input", showFields);
find("[name=start]").addEventListener("change", listBallots);
