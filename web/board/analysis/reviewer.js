/** The review that is running. It goes on in any mode, through any edit, and after its game has left the board. */

import { find, findAs } from "#shared/dom.js";
import { control } from "../controls.js";
import { titleOf } from "../model/names.js";
import { say } from "../notices.js";
import { Latest, ask } from "../server.js";
import { keepHere, restore } from "../store.js";

/** @import { Visit } from "../model/visit.js" */

export class Reviewer {
  /** The game that is being reviewed. @type {Visit | undefined} */
  visit;
  #reviews = new Latest();

  async restore() {
    await restore("review", (/** @type {{ title?: string }} */ { title }) => title && say(`The reload stopped the review of ${title}.`));
    keepHere("review", {});
  }

  stop() {
    this.#reviews.renew();
    say("The review is stopped, and has changed nothing.");
  }

  /** @param {Visit} visit */
  async review(visit) {
    const { sent, end } = visit.beginReview();
    const showProgress = (/** @type {{ done: number }} */ { done }) => {
      control("review").textContent = `Stop ${Math.floor(100 * done)}%`;
      findAs(HTMLProgressElement, "#reviewing progress").value = done;
    };
    find("#reviewing").hidden = false;
    this.visit = visit;
    keepHere("review", { title: titleOf(sent) });
    showProgress({ done: 0 });
    try {
      const { game } = await ask("review", sent, this.#reviews.renew(), showProgress);
      if (!game) throw new Error("the review was cut short, and has changed nothing");
      end(game);
    } finally {
      this.visit = undefined;
      keepHere("review", {});
      control("review").textContent = "Review";
      find("#reviewing").hidden = true;
    }
  }
}
