/** Links that carry a position and its moves. They hold it after the `#`, which a browser sends nowhere. */

import { studyAt } from "./model/study.js";
import { say } from "./notices.js";
import { Refusal, ask } from "./server.js";

/** @param {import("#shared/api.js").Path} path */
export function linkTo({ start, moves }) {
  const line = moves.length > 0 ? `&moves=${moves.join("+")}` : "";
  return `${location.href.replace(/#.*/, "")}#fen=${start}${line}`;
}

/**
 * Opens the link that the page was reached by, and any that it is sent to later.
 * @param {(study: import("./model/study.js").Study) => unknown} analyse
 */
export async function followLinks(analyse) {
  const follow = async () => {
    const link = new URLSearchParams(location.hash.slice(1));
    const [fen, moves] = [link.get("fen"), link.get("moves")];
    if (!fen && !moves) return;
    try {
      const game = await ask("read", { text: `${fen || "startpos"}${moves ? ` moves ${moves}` : ""}` });
      await analyse(studyAt(game, game.items.filter((item) => item.kind === "move").length));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      say(`The link cannot be opened: ${error.message}`);
    }
    // Otherwise a reload would open it again, in place of what the user has made of it.
    history.replaceState(null, "", location.pathname + location.search);
  };
  addEventListener("hashchange", follow);
  await follow();
}
