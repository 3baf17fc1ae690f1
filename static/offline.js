// The service worker, which lets the page open with no network once it has been visited.
//
// Only the page itself is ever asked of the network first, so a reload takes up a new release at
// once. Every file of code that it names has a name of that release's own, and so cannot be stale.
// scripts/stamp-release fills in the first two constants.

const RELEASE = "@RELEASE@";
const FILES = "@FILES@".trim().split(" ");
const PAGE = "./index.html";

// A network that takes longer than this over the page counts as absent.
const PATIENCE_MILLIS = 4000;

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

// Several copies of the site may share one host, each in a folder of its own.
const CACHE_PREFIX = `offerlab ${worker.registration.scope} `;
const CACHE = CACHE_PREFIX + RELEASE;

/** @param {string} file */
const isEngine = (file) => file.includes("/engine-");

// The engine is left for later, so that it stays out of a first visit's download.
async function keepThePage() {
  const page = await fetch("./", { cache: "no-cache" });
  if (!(await page.clone().text()).includes(RELEASE)) {
    throw new Error("The site has moved on to another release.");
  }
  const cache = await caches.open(CACHE);
  await cache.addAll(FILES.filter((file) => file !== PAGE && !isEngine(file)));
  await cache.put(PAGE, page);
  await worker.skipWaiting();
}

// A tab of the previous release may still be open, and may yet start a worker.
async function forgetOldReleases() {
  const others = (await caches.keys()).filter((name) => name.startsWith(CACHE_PREFIX) && name !== CACHE);
  await Promise.all(others.slice(0, -1).map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {Request} request */
async function freshPage(request) {
  const kept = await caches.match(PAGE, { cacheName: CACHE });
  if (!kept) return fetch(request);
  try {
    const page = await fetch(request.url, { cache: "no-cache", redirect: "manual", signal: AbortSignal.timeout(PATIENCE_MILLIS) });
    return page.status >= 500 ? kept : page;
  } catch {
    return kept;
  }
}

/** @param {Request} request */
async function keptFile(request) {
  const kept = (await caches.match(request, { cacheName: CACHE })) ?? (await caches.match(request));
  if (kept) return kept;
  const response = await fetch(request);
  if (response.ok && request.url.includes(RELEASE)) {
    const copy = response.clone();
    void caches.open(CACHE).then((cache) => cache.put(request, copy));
  }
  return response;
}

worker.addEventListener("install", (event) => event.waitUntil(keepThePage()));
worker.addEventListener("activate", (event) => event.waitUntil(forgetOldReleases()));

// The page's one message says that it has been open long enough to be worth the engine.
worker.addEventListener("message", (event) => {
  event.waitUntil(Promise.allSettled(FILES.filter(isEngine).map((file) => keptFile(new Request(file)))));
});

worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const file = new URL(request.url).pathname.slice(new URL(worker.registration.scope).pathname.length);
  if (request.mode !== "navigate") {
    event.respondWith(keptFile(request));
  } else if (file === "" || file === "index.html") {
    event.respondWith(freshPage(request));
  }
});
