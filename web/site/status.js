/** What the site has to say of its downloads, its storage and its updates. It stays until it is no longer so. */

import { button, element, find } from "#shared/dom.js";

/** @type {Map<string, HTMLElement>} */
const lines = new Map();

/**
 * @param {string} topic
 * @param {string} words They replace the last on that topic.
 */
export function report(topic, words, { reload = false } = {}) {
  lines.get(topic)?.remove();
  if (!words) return;
  const actions = [...(reload ? [button("plain", () => location.reload(), "Reload")] : []), button("plain", () => report(topic, ""), "Hide")];
  const line = element("p", "", element("span", "", words), ...actions);
  lines.set(topic, line);
  find("#site-status").append(line);
}
