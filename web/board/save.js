/** Games and positions going out. */

import { find, findAs } from "#shared/dom.js";
import { pathTo } from "#shared/tree.js";
import { collection } from "./collection.js";
import { linkTo } from "./link.js";
import { collectionFileName, gameFileName } from "./model/names.js";
import { currentOf } from "./model/study.js";
import { say } from "./notices.js";
import { ask } from "./server.js";

/** @import { Study } from "./model/study.js" */

/**
 * @param {BlobPart} pdn
 * @param {string} name
 */
function download(pdn, name) {
  const href = URL.createObjectURL(new Blob([pdn], { type: "application/x-draughts-pdn" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

export async function saveCollection() {
  const name = collection.open?.name ?? "";
  const { base64, pdn } = await collection.ask((open) => ask("export", open));
  const text = atob(base64);
  download(new Uint8Array(text.length).map((_, at) => text.charCodeAt(at)), pdn ? collectionFileName(name) : name);
}

/** @param {Study} study */
export async function showSaving(study) {
  const { pdn } = await ask("save", study.game);
  const { fen } = currentOf(study);
  findAs(HTMLInputElement, "#save input").value = fen;
  findAs(HTMLTextAreaElement, "#save textarea").value = pdn;
  const dialog = findAs(HTMLDialogElement, "#save");
  const copy = async (/** @type {string} */ text) => {
    await navigator.clipboard.writeText(text);
    dialog.close();
    say("Copied.");
  };
  find("#copy-link").onclick = () => copy(linkTo(pathTo(currentOf(study))));
  find("#copy-fen").onclick = () => copy(fen);
  find("#copy-pdn").onclick = () => copy(pdn);
  find("#download").onclick = () => {
    download(pdn, gameFileName(study.game, new Date()));
    dialog.close();
  };
  dialog.showModal();
}
