/** Games and positions coming in: the Open dialog, and anything pasted or dropped on the page. */

import { button, element, find, findAs } from "#shared/dom.js";
import { counted, facts, tagOf } from "#shared/notation.js";
import { collection } from "./collection.js";
import { allFiles, removeFile, removeGame, storedIn } from "./database.js";
import { LOOSE } from "./model/kept.js";
import { isSame } from "./model/merge.js";
import { titleOf } from "./model/names.js";
import { studyAt } from "./model/study.js";
import { isConfirmed, say, showingFault } from "./notices.js";
import { Latest, ask } from "./server.js";

/**
 * @import { KeptFile } from "./database.js"
 * @import { Home, Stored } from "./model/kept.js"
 * @import { Study } from "./model/study.js"
 *
 * @typedef {object} Receiver
 * @property {(study: Study) => void} analyse
 * @property {(home: Home) => Promise<void>} analyseKept
 * @property {() => unknown} showCollection
 * @property {() => boolean} wantsCollection Even of a single game.
 */

const dialog = findAs(HTMLDialogElement, "#open");
const pasted = findAs(HTMLTextAreaElement, "#open textarea");
const chooser = findAs(HTMLInputElement, "#open [type=file]");
const readings = new Latest();
/** @type {Receiver} */
let receiver;

/**
 * @param {Blob} file
 * @param {string} name
 */
async function read(file, name) {
  const fault = find("#open .fault");
  await showingFault(fault, async () => {
    const { largestFileMebibytes: limit } = await ask("about", null);
    // A server that cuts an upload short looks like one that is gone.
    if (file.size > limit * 2 ** 20) throw new Error(`${name} is larger than the limit of ${limit} MiB.`);
    if (!dialog.open) say("Reading…");
    dialog.ariaBusy = "true";
    const { id, games, only, ply, warnings } = await ask("collect", file, readings.renew()).finally(() => (dialog.ariaBusy = null));
    say(warnings.join(" "));
    if (only && !receiver.wantsCollection()) {
      receiver.analyse(studyAt(only, ply));
    } else {
      await collection.add({ id, name, games, file });
      receiver.showCollection();
    }
    pasted.value = "";
    dialog.close();
  });
  if (fault.hasChildNodes() && !dialog.open) {
    say("");
    dialog.showModal();
  }
}

/** @param {string} text */
const readText = (text) => read(new Blob([text]), "Pasted games");

/**
 * Takes a copy at once: an upload that cannot read its file looks like a server that is gone.
 * @param {File | undefined} file
 */
async function readFile(file) {
  const bytes = await file?.arrayBuffer().catch(() => say(`${file.name} cannot be read as a file.`));
  if (file && bytes) await read(new Blob([bytes]), file.name);
}

/**
 * @param {{ name: string, about: string, use: () => Promise<unknown>, question: string, remove: () => Promise<void> }} kept
 */
function keptRow({ name, about, use, question, remove }) {
  const choose = () => use().then(() => dialog.close());
  const forget = async () => (await isConfirmed(question)) && remove().then(listKept);
  return element("div", "", button("", choose, name, element("small", "", about)), button("plain", forget, "Remove"));
}

/** @param {KeptFile} file */
async function fileRow(file) {
  const edits = (await storedIn(file.id)).length;
  return keptRow({
    name: file.name,
    about: facts(counted(file.games, "game"), edits > 0 && `${edits} edited`),
    use: () => collection.use(file).then(receiver.showCollection),
    question: `Remove the browser's copy of ${file.name}${edits > 0 ? `, and your edits to ${counted(edits, "game")}` : ""}?`,
    remove: () => removeFile(file.id),
  });
}

/** @param {Stored} stored */
function gameRow({ number, game }) {
  const count = (/** @type {string} */ wanted) => game.items.filter(({ kind }) => kind === wanted).length;
  return keptRow({
    name: titleOf(game),
    about: facts(tagOf(game, "Date"), counted(count("move"), "move"), count("comment") > 0 && counted(count("comment"), "comment")),
    use: () => receiver.analyseKept({ id: LOOSE, number }),
    question: `Remove your analysis of ${titleOf(game)}?`,
    remove: () => removeGame({ id: LOOSE, number }),
  });
}

async function listKept() {
  const files = await Promise.all((await allFiles()).map(fileRow));
  const loose = new Map((await storedIn(LOOSE)).map((stored) => [stored.number, stored]));
  for (const { home, game, original } of collection.unsavedIn(LOOSE)) loose.set(home.number, { number: home.number, game, original });
  const games = [...loose.values()].filter(({ game, original }) => !isSame(game, original)).reverse().map(gameRow);
  const under = (/** @type {string} */ heading, /** @type {HTMLElement[]} */ rows) => (rows.length > 0 ? [element("h3", "", heading), ...rows] : []);
  find("#kept").replaceChildren(...under("Collections kept in this browser", files), ...under("Analyses kept in this browser", games));
}

/** What is pasted or dropped must not replace the game that another dialog is about. */
const isBusy = () => Boolean(document.querySelector("dialog[open]:not(#open)"));

export async function showPicker() {
  find("#open .fault").replaceChildren();
  await listKept();
  dialog.showModal();
}

/** @param {Receiver} given */
export function acceptFiles(given) {
  receiver = given;
  dialog.addEventListener("close", () => readings.renew());
  find("#choose-file").addEventListener("click", () => chooser.click());
  find("#read-text").addEventListener("click", () => readText(pasted.value));
  chooser.addEventListener("change", () => readFile(chooser.files?.[0]).finally(() => (chooser.value = "")));
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    if (!isBusy()) void readFile(event.dataTransfer.files[0]);
  });
  addEventListener("paste", (event) => {
    const text = event.clipboardData?.getData("text");
    if (text && !isBusy() && !document.activeElement?.matches("input, textarea")) void readText(text);
  });
}
