/**
 * Keeps the page for use offline.
 *
 * Each version has its files in a folder of its own, so a new one can take over at once: a tab that
 * is still open goes on getting those of its own version.
 */

// `web.mjs` fills these in.
const FOLDER = "";
/** @type {string[]} */
const FILES = [];

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const HOME = worker.registration.scope;
const PREFIX = `whilter page ${HOME} `;
/** This version and those before it that open tabs may still run. */
const KEPT_VERSIONS = 3;

async function install() {
  const page = await fetch(HOME + "index.html", { cache: "reload" });
  const html = await page.text();
  if (!html.includes(FOLDER)) throw new Error("the host is in the midst of an update");
  try {
    const cache = await caches.open(PREFIX + FOLDER);
    await cache.addAll(FILES);
    await cache.put(HOME, new Response(html, { headers: { "content-type": "text/html; charset=utf-8" } }));
  } catch (error) {
    await caches.delete(PREFIX + FOLDER);
    const tabs = await worker.clients.matchAll({ includeUncontrolled: true });
    if (/** @type {Error} */ (error).name === "QuotaExceededError") tabs.forEach((tab) => tab.postMessage("full"));
    throw error;
  }
  await worker.skipWaiting();
}

async function activate() {
  const others = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== PREFIX + FOLDER);
  await Promise.all(others.slice(0, 1 - KEPT_VERSIONS).map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {Request} request */
async function answer(request) {
  const isPage = [HOME, HOME + "index.html"].includes(request.url.replace(/[?#].*/, ""));
  const kept = isPage ? caches.match(HOME, { cacheName: PREFIX + FOLDER }) : caches.match(request, { ignoreVary: true });
  return (await kept.catch(() => undefined)) ?? fetch(request);
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (event) => {
  const { method, url } = event.request;
  // The page keeps the large files itself, and must be able to replace a damaged one.
  if (method === "GET" && url.startsWith(HOME) && !url.endsWith(".bin")) event.respondWith(answer(event.request));
});
