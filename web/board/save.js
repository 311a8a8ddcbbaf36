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
  const dialog = findAs(HTMLDialogElement, "#save");
  for (const [name, text] of Object.entries({ link: linkTo(pathTo(currentOf(study))), fen: currentOf(study).fen, pdn })) {
    Object.assign(find(`#save [name=${name}]`), { value: text });
    // Over plain HTTP a page may not use the clipboard.
    find(`#copy-${name}`).hidden = !navigator.clipboard;
    find(`#copy-${name}`).onclick = async () => {
      await navigator.clipboard.writeText(text);
      dialog.close();
      say("Copied.");
    };
  }
  find("#download").onclick = () => {
    download(pdn, gameFileName(study.game, new Date()));
    dialog.close();
  };
  dialog.showModal();
}
