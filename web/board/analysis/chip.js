/** A score in a small space. */

import { element } from "#shared/dom.js";

/** @import { Evaluation } from "#shared/api.js" */

/**
 * Such as `B +0.35`, in the colour of the side that leads. A proven result is framed and ticked.
 * @param {Evaluation} evaluation
 */
export function chip({ words, leader, proven }) {
  const text = leader ? words.replace(leader, leader.charAt(0)) : proven ? "draw" : "0.00";
  const made = element("span", `chip ${leader?.toLowerCase() ?? ""} ${proven ? "proven" : ""}`, text);
  made.title = `${words}: ${proven ? "proven" : "an estimate"}`;
  return made;
}
