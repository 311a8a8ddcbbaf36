/** The dialogs for writing: a move's mark and comments, and a game's tags. */

import { element, find, findAs } from "#shared/dom.js";
import { numbered } from "#shared/tree.js";
import { isDerived, signOf } from "../model/edits.js";

/**
 * @import { Game } from "#shared/api.js"
 * @import { Note, Step } from "#shared/tree.js"
 */

const SIGNS = { "": "No mark", "!": "Good", "!!": "Brilliant", "!?": "Interesting", "?!": "Dubious", "?": "A mistake", "??": "A blunder", "*": "The only move" };
const USUAL_TAGS = ["Event", "Site", "Date", "Round", "Black", "White", "Result"];
const RESULTS = { "": "None", "*": "Unfinished", "1-0": "Black won", "1/2-1/2": "Drawn", "0-1": "White won" };

/**
 * Shows a dialog, and calls `done` if its form is sent.
 * @param {string} id
 * @param {(fields: FormData) => void} done
 */
function showForm(id, done) {
  const form = findAs(HTMLFormElement, `${id} form`);
  form.onsubmit = () => done(new FormData(form));
  form.onkeydown = (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) ? form.requestSubmit() : undefined;
  findAs(HTMLDialogElement, id).showModal();
}

/**
 * @param {string} name
 * @param {string} value
 * @param {string} label
 */
function commentBox(name, value, label) {
  return Object.assign(document.createElement("textarea"), { name, value, rows: 3, ariaLabel: label, placeholder: label });
}

/**
 * A box for each comment, with the variations between them in their places.
 * @param {Note[]} notes
 * @param {string} name
 * @param {string} label
 */
function boxesFor(notes, name, label) {
  const places = notes.some((note) => typeof note === "string") ? notes : ["", ...notes];
  return places.map((note) => (typeof note === "string" ? commentBox(name, note, label) : element("p", "", `(${numbered(note)} …)`)));
}

/**
 * @param {Step} step
 * @param {() => string | undefined} verdict The engine's, as it is when it is wanted.
 * @param {(notes: { sign: string, before: string[], after: string[] }) => void} done
 */
export function askForNotes(step, verdict, done) {
  const current = signOf(step.mark);
  const radios = Object.entries({ [current]: "As written", ...SIGNS }).map(([value, title]) => {
    const radio = Object.assign(document.createElement("input"), { type: "radio", name: "sign", value, checked: value === current, ariaLabel: title });
    return { value, label: Object.assign(element("label", "", radio, value || "–"), { title }) };
  });
  const order = Object.keys(SIGNS);
  radios.sort((a, b) => order.indexOf(a.value) - order.indexOf(b.value));
  find("#signs").replaceChildren(...radios.map(({ label }) => label));
  find("#signs").hidden = !step.move;
  find("#comment-title").textContent = step.move ? `Notes on ${numbered({ ...step, mark: "" })}` : "Notes on this position";

  const opensVariation = step.previous && step.previous.next !== step;
  const after = boxesFor(step.notes, "after", "Comment");
  find("#comments").replaceChildren(...(opensVariation ? boxesFor(step.preface, "before", "Before the move") : []), ...after);
  const last = after.findLast((box) => box instanceof HTMLTextAreaElement);
  const addVerdict = findAs(HTMLButtonElement, "#add-verdict");
  addVerdict.disabled = !verdict();
  addVerdict.onclick = () => last && (last.value = `${last.value} ${verdict()}`.trim());

  const texts = (/** @type {FormData} */ fields, /** @type {string} */ name) => fields.getAll(name).map((text) => `${text}`.replaceAll("\r\n", "\n"));
  showForm("#comment", (fields) => done({ sign: `${fields.get("sign")}`, before: texts(fields, "before"), after: texts(fields, "after") }));
  last?.focus();
}

/** @param {string} value It stays a choice, even if it is none of the usual ones. */
function resultBox(value) {
  const box = document.createElement("select");
  box.append(...Object.entries({ [value]: value, ...RESULTS }).map(([result, words]) => new Option(words, result)));
  return box;
}

/**
 * @param {string} name
 * @param {string} value
 */
function tagRow(name, value) {
  const rule = { pattern: "[A-Za-z][A-Za-z0-9_]*", title: "Letters, digits and _, with a letter first" };
  const nameBox = Object.assign(document.createElement("input"), name ? { readOnly: true, tabIndex: -1 } : rule);
  const valueBox = name.toLowerCase() === "result" ? resultBox(value) : document.createElement("input");
  Object.assign(valueBox, { name: "value", value, ariaLabel: name || "Value" });
  valueBox.oninput = () => (nameBox.required = valueBox.value !== "");
  nameBox.oninput = () => nameBox.setCustomValidity(isDerived(nameBox.value) || /^result$/i.test(nameBox.value) ? "That tag cannot be added." : "");
  const row = [Object.assign(nameBox, { name: "name", value: name, ariaLabel: "Name of a tag", placeholder: "Name" }), valueBox];
  for (const box of row) box.hidden = isDerived(name);
  return row;
}

/**
 * @param {Game["tags"]} tags
 * @param {(tags: Game["tags"]) => void} done
 */
export function askForTags(tags, done) {
  const missing = USUAL_TAGS.filter((usual) => !tags.some(([name]) => name === usual));
  const rows = find("#tag-rows");
  rows.replaceChildren(...tags.flatMap(([name, value]) => tagRow(name, value)), ...missing.flatMap((name) => tagRow(name, "")));
  find("#add-tag").onclick = () => {
    const row = tagRow("", "");
    rows.append(...row);
    row[0]?.focus();
  };
  showForm("#tags", (fields) => {
    const values = fields.getAll("value");
    /** @type {Game["tags"]} */
    const written = fields.getAll("name").map((name, index) => [`${name}`, `${values[index]}`]);
    // A tag goes when its value is cleared, but one that came empty stays.
    done(written.filter(([, value], index) => value !== "" || tags[index]?.[1] === ""));
  });
  find("#tag-rows [name=value]:not([hidden])").focus();
}
