/** Ways to tell the user something, or to ask. */

import { element, find, findAs } from "#shared/dom.js";

const NOTICE_MILLISECONDS = 6000;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let timer;

/**
 * Shows a few words until the user does something else, or for a few seconds.
 * @param {string} words
 */
export function say(words) {
  find("#notice").textContent = sentence(words);
  clearTimeout(timer);
  timer = setTimeout(hush, NOTICE_MILLISECONDS);
}

export function hush() {
  find("#notice").replaceChildren();
}

/**
 * The server words its faults to follow "error:".
 * @param {string} words
 */
export function sentence(words) {
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/**
 * Shows in `fault` why `work` failed, unless it was only called off.
 * @param {HTMLElement} fault
 * @param {() => unknown} work
 */
export async function showingFault(fault, work) {
  fault.replaceChildren();
  try {
    await work();
  } catch (error) {
    if (!(error instanceof Error)) throw error;
    if (error.name !== "AbortError") fault.textContent = sentence(error.message);
  }
}

/** @type {Promise<unknown>} */
let lastAnswer = Promise.resolve();

/**
 * Gives the answer chosen, or nothing. The focus is on the harmless one, in case of a stray key.
 * @template {string} Answer
 * @param {string} question
 * @param {Answer[]} answers
 * @returns {Promise<Answer | undefined>}
 */
export async function choose(question, answers, refusal = "Cancel") {
  const dialog = findAs(HTMLDialogElement, "#question");
  // A dialog tells of its closing a frame late, which must not pass for the next answer.
  if (!dialog.open) await lastAnswer;
  // A paste can raise a question while another is open, and one answer must not serve for both.
  if (dialog.open) return undefined;
  find("#question-title").textContent = question;
  const buttons = [refusal, ...answers].map((value) => Object.assign(element("button", value === refusal ? "" : "primary", value), { value }));
  find("#question form").replaceChildren(...buttons);
  dialog.returnValue = "";
  dialog.showModal();
  lastAnswer = new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true }));
  const given = await lastAnswer;
  return answers.find((answer) => answer === given);
}

/** @param {string} question */
export async function isConfirmed(question) {
  return Boolean(await choose(question, ["Yes"], "No"));
}
