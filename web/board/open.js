/** Games and positions coming in: the Open dialog, and anything pasted or dropped on the page. */

import { button, element, find, findAs } from "#shared/dom.js";
import { counted, facts } from "#shared/notation.js";
import { collection } from "./collection.js";
import { studyAt } from "./model/study.js";
import { isConfirmed, say, showingFault } from "./notices.js";
import { Latest, ask } from "./server.js";

/**
 * @import { Kept } from "./collection.js"
 * @import { Study } from "./model/study.js"
 *
 * @typedef {object} Receiver
 * @property {(study: Study) => Promise<boolean>} analyse Gives whether the game was opened.
 * @property {() => unknown} showCollection
 * @property {() => void} dropCollection The open one has been removed.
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
      if (!(await receiver.analyse(studyAt(only, ply)))) return;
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

/** @param {Kept} kept */
async function keptRow(kept) {
  const edits = (await collection.editsIn(kept.id)).length;
  const use = async () => {
    await collection.use(kept);
    dialog.close();
    receiver.showCollection();
  };
  const forget = async () => {
    const loss = edits > 0 ? `, and your edits to ${counted(edits, "game")}` : "";
    if (!(await isConfirmed(`Remove the browser's copy of ${kept.name}${loss}?`))) return;
    const wasOpen = kept.id === collection.open?.id;
    await collection.forget(kept.id);
    if (wasOpen) receiver.dropCollection();
    await listKept();
  };
  const about = element("small", "", facts(counted(kept.games, "game"), edits > 0 && `${edits} edited`));
  return element("div", "", button("", use, kept.name, about), button("plain", forget, "Remove"));
}

async function listKept() {
  const rows = await Promise.all((await collection.all()).map(keptRow));
  find("#kept").replaceChildren(...(rows.length > 0 ? [element("h3", "", "Collections kept in this browser"), ...rows] : []));
}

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
    void readFile(event.dataTransfer.files[0]);
  });
  addEventListener("paste", (event) => {
    const text = event.clipboardData?.getData("text");
    if (text && !document.activeElement?.matches("input, textarea")) void readText(text);
  });
}
