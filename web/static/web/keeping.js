// Copies from which the service worker answers when the server does not. A browser allows them only over HTTPS.

const shelf = isSecureContext ? window.caches?.open("watchkeeper") : undefined;
let kept = Boolean(document.querySelector("[data-kept-between]"));

export const survivesReload = () => kept && Boolean(navigator.serviceWorker?.controller);

/** @param {string} address @param {string} text @param {Headers} [headers] */
export async function keepText(address, text, headers) {
  await (await shelf)?.put(address.replace(/\?$/, ""), new Response(text, { headers }));
}

/** @param {string} address */
export const keptText = async (address) => (await (await shelf)?.match(address))?.text();

/** With its scripts, styles and pictures. @param {string} address @param {string} html @param {Headers} headers */
export async function keepPage(address, html, headers) {
  if (!shelf) return;
  try {
    const loaded = performance.getEntriesByType("resource").map(({ name }) => name);
    if (!kept)
      await (await shelf).addAll([...new Set(loaded.filter((url) => /\/(static|pictures)\//.test(url)))]);
    await keepText(address, html, headers);
    kept = true;
  } catch {
    // There is no room, or the connection has gone again. The next refresh tries once more.
  }
}

if (shelf) navigator.serviceWorker?.register("/service-worker.js").catch(() => {});
