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
/** @type {string[]} */
const LARGE_FILES = [];

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const HOME = worker.registration.scope;
const PREFIX = `whilter page ${HOME} `;
/** The page fills this store on a first visit, in `downloads.js`. */
const LARGE_STORE = `whilter files ${HOME}`;
/** This version and those before it that open tabs may still run. */
const KEPT_VERSIONS = 3;

/** An update takes over only when it has all that it needs, since the next visit may be offline. */
async function fetchLargeFiles() {
  const store = await caches.open(LARGE_STORE);
  for (const name of LARGE_FILES) {
    if (await store.match(name)) continue;
    const response = await fetch(name, { cache: "reload" });
    const file = await response.blob();
    // This fails on anything but a whole file.
    await file.stream().pipeThrough(new DecompressionStream("gzip")).pipeTo(new WritableStream());
    await store.put(name, new Response(file));
  }
}

/** A tab that still runs another version has that one's in its memory. */
async function dropOtherLargeFiles() {
  const store = await caches.open(LARGE_STORE);
  for (const { url } of await store.keys()) if (!LARGE_FILES.some((name) => url === HOME + name)) await store.delete(url);
}

async function install() {
  const page = await fetch(HOME + "index.html", { cache: "reload" });
  const html = await page.text();
  if (!html.includes(FOLDER)) throw new Error("the host is in the midst of an update");
  try {
    if (worker.registration.active) await fetchLargeFiles();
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
  await dropOtherLargeFiles();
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
