// Answers for a seat's page and its files when the server does not, from the copies that keeping.js has made.

const worker = /** @type {any} */ (self);
const PATIENCE_MILLISECONDS = 4000;
/** A page that has just come from its copy takes its files from theirs, without waiting again for each. */
let awayUntil = 0;

/** @param {Request} request */
async function answer(request) {
  const isPage = request.mode === "navigate";
  const copy = await caches.match(request.url.replace(/\?$/, ""), { ignoreVary: true });
  if (copy && !isPage && Date.now() < awayUntil) return copy;
  const tooLong = new Promise((done) => copy && setTimeout(done, PATIENCE_MILLISECONDS));
  const response = await Promise.race([fetch(request).catch(() => undefined), tooLong]);
  if (response && ![502, 504].includes(response.status)) return response;
  awayUntil = Date.now() + PATIENCE_MILLISECONDS;
  const play = new URL("./", request.url).href;
  if (!copy && isPage && (await caches.match(play))) return Response.redirect(play);
  return copy ?? response ?? Response.error();
}

worker.addEventListener("install", () => worker.skipWaiting());
worker.addEventListener("activate", (/** @type {any} */ event) => event.waitUntil(worker.clients.claim()));
worker.addEventListener("fetch", (/** @type {any} */ event) => {
  const { url, mode, method, destination } = event.request;
  const ours = mode === "navigate" ? /\/c\// : /\/(static|pictures)\//;
  if (method === "GET" && destination && ours.test(url)) event.respondWith(answer(event.request));
});
