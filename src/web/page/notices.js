/** Ways to tell the user something, or to ask. */

import { find, findAs } from "../../analysis/report/dom.js";

const NOTICE_MILLISECONDS = 4500;
let timer = 0;

/**
 * Shows a few words for a few seconds.
 * @param {string} words
 */
export function say(words) {
  const notice = find("#notice");
  notice.textContent = sentence(words);
  clearTimeout(timer);
  timer = setTimeout(() => notice.replaceChildren(), NOTICE_MILLISECONDS);
}

/**
 * The server words its faults to follow "error:".
 * @param {string} words
 */
export function sentence(words) {
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/**
 * @param {string} question
 * @returns {Promise<boolean>}
 */
export function isConfirmed(question) {
  const dialog = findAs(HTMLDialogElement, "#question");
  // A paste can raise a question while another is open, and one answer must not serve for both.
  if (dialog.open) return Promise.resolve(false);
  find("#question-title").textContent = question;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}

/**
 * The button for an action. `main.js` passes its clicks, and its key, to the mode on show.
 * @param {string} action
 */
export function control(action) {
  return findAs(HTMLButtonElement, `[data-action="${action}"]`);
}
