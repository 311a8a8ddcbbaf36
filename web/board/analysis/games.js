/** The list of the open collection's games, with its filters. */

import { button, element, find, findAs } from "#shared/dom.js";
import { counted, facts } from "#shared/notation.js";
import { collection } from "../collection.js";
import { control } from "../controls.js";
import { sentence } from "../notices.js";
import { Latest, ask } from "../server.js";

/** @import { Order, Row, Selection } from "#shared/api.js" */

const PAGE_ROWS = 50;

export class GameList {
  #form = findAs(HTMLFormElement, "#games form");
  #questions = new Latest();
  #fen = "";
  /** The number of the game on the board. @type {number | undefined} */
  #current;
  /** What the rows on show are the answer to. */
  #shown = "";
  #rows = PAGE_ROWS;
  #choose;

  /** @param {(number: number, ply: number) => unknown} choose */
  constructor(choose) {
    this.#choose = choose;
    this.#form.addEventListener("submit", (event) => event.preventDefault());
    this.#form.addEventListener("input", () => {
      this.#rows = PAGE_ROWS;
      find("#rows").scrollTop = 0;
      void this.#list();
    });
  }

  /**
   * @param {string} fen The position on show.
   * @param {number | undefined} current
   */
  async show(fen, current) {
    this.#fen = fen;
    this.#current = current;
    const { open, size, editCount } = collection;
    find("#games").dataset.open = `${Boolean(open)}`;
    find("#collection-name").textContent = facts(open?.name, editCount > 0 && `${editCount} edited`);
    control("addGame").hidden = current !== undefined;
    control("tabGames").textContent = open ? `Games (${size.toLocaleString("en")})` : "Games";
    if (open) await this.#list();
    else this.outdate();
  }

  /** Makes the next `show` ask again, since a game has changed. */
  outdate() {
    this.#shown = "";
  }

  /** @returns {Selection} */
  get #selection() {
    const fields = new FormData(this.#form);
    return {
      words: `${fields.get("words")}`,
      result: `${fields.get("result")}` || null,
      reaching: fields.has("here") ? this.#fen : null,
      eitherColour: fields.has("eitherColour"),
      unique: fields.has("unique"),
      problems: false,
      order: /** @type {Order} */ (fields.get("order")),
      skip: 0,
      count: this.#rows,
    };
  }

  async #list() {
    const selection = this.#selection;
    const wanted = JSON.stringify([collection.open?.id, selection, this.#current]);
    const signal = this.#questions.renew();
    findAs(HTMLInputElement, "[name=eitherColour]").disabled = selection.reaching === null;
    if (wanted === this.#shown) return;
    const { total, rows } = await collection.ask((open) => ask("games", { collection: open, selection }, signal));
    this.#shown = wanted;
    const more = () => {
      this.#rows += 4 * PAGE_ROWS;
      return this.#list();
    };
    const rest = total > rows.length ? [button("plain", more, `Show more of the ${counted(total, "game")}`)] : [];
    find("#found").textContent = total === collection.size ? "" : `${total.toLocaleString("en")} found`;
    find("#rows").replaceChildren(...rows.map((row) => this.#row(row)), ...rest);
  }

  /** @param {Row} row */
  #row({ number, black, white, event, date, result, plies, ply, edited, fault }) {
    const count = element("span", "count", `${number}`);
    if (fault) return element("div", "", count, element("span", "fault", sentence(fault)));
    const players = (black || white) && `${black || "?"} – ${white || "?"}`;
    const about = element("small", "", facts(players && event, date, `${plies}\u00a0${plies === 1 ? "ply" : "plies"}`, edited && "edited"));
    const title = element("span", "", players || event || `Game ${number}`, about);
    const made = button("", () => this.#choose(number, ply), count, title, element("b", "", result.replaceAll("1/2", "½")));
    return Object.assign(made, { ariaCurrent: number === this.#current ? "true" : null });
  }
}
