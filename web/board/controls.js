/** Buttons and keys. A button names its action in `data-action`, and its key in `data-key`. */

import { element, find, findAs } from "#shared/dom.js";
import { isStray } from "./model/echo.js";
import { hush } from "./notices.js";

/** @import { Press } from "./model/echo.js" */

/** The keys that have no button. @type {Record<string, string>} */
const KEYS = { ArrowUp: "above", ArrowDown: "below", " ": "playBest" };
/** Those with Ctrl or Command. @type {Record<string, string>} */
const COMMAND_KEYS = { z: "undo", Z: "redo", y: "redo" };
/** @type {Record<string, string>} */
const KEY_FACES = { ArrowLeft: "←", ArrowRight: "→", Escape: "Esc" };

/** @param {string} action */
export function control(action) {
  return findAs(HTMLButtonElement, `[data-action="${action}"]`);
}

/** The buttons on show that have a key. */
function keyedButtons() {
  const buttons = [...document.querySelectorAll("button")];
  return buttons.filter((button) => button.dataset.key && !button.closest("[hidden]"));
}

export function showKeys() {
  const rows = keyedButtons().flatMap(({ dataset: { key = "" }, ariaLabel, textContent }) => [
    element("dt", "", element("kbd", "", KEY_FACES[key] ?? key)),
    element("dd", "", ariaLabel ?? textContent),
  ]);
  find("#help dl").replaceChildren(...rows);
  findAs(HTMLDialogElement, "#help").showModal();
}

/**
 * @param {KeyboardEvent} event
 * @param {(name: string) => (() => unknown) | undefined} actionFor
 */
function pressKey(event, actionFor) {
  const { key, target } = event;
  if (event.altKey || document.querySelector("dialog[open]")) return;
  const typed = findAs(HTMLInputElement, "#typed");
  // The box for moves passes keys on while it is empty, so that the keyboard never has to leave it.
  if (target === typed ? typed.value : target instanceof Element && target.matches("input, select")) return;
  const isCommand = event.ctrlKey || event.metaKey;
  if (/^\d$/.test(key) && !isCommand) return typed.focus();
  if (key === " " && target instanceof HTMLButtonElement) return;
  const button = keyedButtons().find(({ dataset }) => !isCommand && dataset.key?.toLowerCase() === key.toLowerCase());
  const name = isCommand ? COMMAND_KEYS[event.shiftKey ? key.toUpperCase() : key.toLowerCase()] : KEYS[key];
  const action = button ? () => button.click() : actionFor(name ?? "");
  if (!action) return;
  event.preventDefault();
  // A key that is held down may step through a game, but not eat it.
  if (event.repeat && !key.startsWith("Arrow")) return;
  hush();
  action();
}

/** Swallows the second half of a double click if something else has come under the pointer. */
function guardDoubleClicks() {
  /** @type {Press | undefined} */
  let last;
  let isSuspect = false;
  const swallow = (/** @type {Event} */ event) => {
    event.stopImmediatePropagation();
    event.preventDefault();
  };
  const onPress = (/** @type {PointerEvent} */ event) => {
    const target = event.target instanceof Element ? event.target.closest("#board, button, label") : null;
    const press = { time: performance.now(), x: event.clientX, y: event.clientY, target, isOnce: target?.hasAttribute("data-once") };
    isSuspect = isStray(last, press);
    if (!isSuspect) {
      last = press;
      hush();
    } else if (target?.id === "board") {
      swallow(event);
    }
  };
  addEventListener("pointerdown", onPress, { capture: true });
  // A click says whether it is the second of two, but a press does not, and not every browser counts taps.
  const isSecond = (/** @type {PointerEvent} */ click) => click.detail > 1 || click.pointerType === "touch";
  addEventListener("click", (event) => isSuspect && isSecond(event) && swallow(event), { capture: true });
}

/** @param {(name: string) => (() => unknown) | undefined} actionFor */
export function listen(actionFor) {
  guardDoubleClicks();
  addEventListener("keydown", (event) => pressKey(event, actionFor));
  addEventListener("click", ({ target, detail }) => {
    const button = target instanceof Element ? target.closest("button") : null;
    if (!button) return;
    // After a mouse click, the space bar should not press the button again.
    if (detail > 0) button.blur();
    if ("close" in button.dataset) button.closest("dialog")?.close();
    actionFor(button.dataset.action ?? "")?.();
  });
  for (const button of document.querySelectorAll("button")) {
    const { key } = button.dataset;
    if (key) button.title = `${button.title || (button.ariaLabel ?? button.textContent)} (${KEY_FACES[key] ?? key})`;
  }
}
