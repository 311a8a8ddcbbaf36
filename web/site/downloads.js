/** The large files. Each is kept once it is known to be whole, under a name that changes with its content. */

import { download, unpack } from "../engine/host.js";
import { report } from "./status.js";

const FIRST_RETRY_MILLISECONDS = 2000;
const LAST_RETRY_MILLISECONDS = 60_000;

/** A site that is not secure has no store, and several sites may share one origin. */
const store = Promise.resolve(globalThis.caches?.open(`whilter files ${new URL(".", location.href)}`)).catch(() => undefined);

/** @param {string} url */
const keptCopy = async (url) => (await store)?.match(url).catch(() => undefined);

/** @param {string} url */
export const isKept = async (url) => Boolean(await keptCopy(url));

export function reportFullStore() {
  report("store", "This browser has no room to keep Whilter, so it will not work offline. Save the games that you want to keep.");
}

/** @param {number} milliseconds */
function retryTime(milliseconds) {
  return new Promise((resolve) => {
    setTimeout(resolve, milliseconds);
    addEventListener("online", resolve, { once: true });
  });
}

/**
 * Gives a file unpacked, however many tries that takes.
 * @param {string} url
 * @param {string} title
 * @param {string} comfort What the user can do without it.
 */
export async function fetchKept(url, title, comfort) {
  const kept = await (await keptCopy(url))?.blob().then(unpack).catch(() => undefined);
  if (kept) return kept;
  report(url, `Fetching ${title}… ${comfort}`);
  for (let wait = FIRST_RETRY_MILLISECONDS; ; wait = Math.min(2 * wait, LAST_RETRY_MILLISECONDS)) {
    try {
      const packed = await download(new URL(url, location.href), wait > FIRST_RETRY_MILLISECONDS ? "reload" : "default");
      const file = await unpack(packed);
      await (await store)?.put(url, new Response(packed)).catch(reportFullStore);
      report(url, "");
      return file;
    } catch (error) {
      const cause = error instanceof TypeError ? "there is no connection" : /** @type {Error} */ (error).message;
      report(url, `Whilter could not fetch ${title}: ${cause}. It will try again. ${comfort}`, { reload: !(error instanceof TypeError) });
      await retryTime(wait);
    }
  }
}
