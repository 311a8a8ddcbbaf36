/** Has the service worker keep the page, and tells of a new version. */

import { isKept, reportFullStore } from "./downloads.js";
import { report } from "./status.js";

/**
 * @param {string[]} files The large ones, which the page keeps itself.
 * @param {Promise<unknown>} fetched Ends when they are all here.
 */
export async function keepForOffline(files, fetched) {
  // A site that is not secure has none.
  const workers = navigator.serviceWorker;
  if (!workers) return;
  let isServed = Boolean(workers.controller);
  workers.addEventListener("controllerchange", () => {
    if (isServed) report("update", "Whilter has been updated. Reload when you like: your games are kept.", { reload: true });
    isServed = true;
  });
  workers.addEventListener("message", reportFullStore);
  workers.startMessages();
  // This fails offline, or with a full store. Either way the next look tries again.
  const look = () => workers.register("service-worker.js").then((registration) => registration.update()).catch(() => {});
  document.addEventListener("visibilitychange", () => document.hidden || look());
  addEventListener("online", look);
  await Promise.all([look(), fetched]);
  await workers.ready;
  if ((await Promise.all(files.map(isKept))).every(Boolean)) document.body.dataset.offline = "ready";
}
