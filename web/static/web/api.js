// Requests to the API as this page's seat, whose token stays in a cookie that scripts cannot read.

export const { campaign = "", seat = "", base = "", for: actingFor } = document.body.dataset;

/** By the latest request. `navigator.onLine` is no guide: it can be false on a hall's own network. */
export const link = { up: true };
addEventListener("offline", () => Object.assign(link, { up: false }));

/** A fetch that gives up: on bad wifi, one can otherwise hang for minutes.
 * @param {string | URL} url @param {RequestInit} [options] */
export async function request(url, options = {}) {
  const giveUp = new AbortController();
  if (!options.signal) setTimeout(() => giveUp.abort(), 20_000);
  try {
    const response = await fetch(url, { signal: giveUp.signal, ...options });
    link.up = true;
    return response;
  } catch (error) {
    link.up = false;
    throw error;
  }
}

/** @param {string} route @param {RequestInit} [options] */
export const api = (route, options = {}) =>
  request(`/api/v1/campaigns/${campaign}/${route}`, { ...options, headers: { "Watchkeeper-Seat": seat } });

/** `crypto.randomUUID` is not there over plain HTTP. */
export function uuid() {
  const hex = [...crypto.getRandomValues(new Uint8Array(16))].map((byte) =>
    byte.toString(16).padStart(2, "0"),
  );
  return hex.join("").replace(/(.{8})(.{4}).(.{3}).(.{3})(.{12})/, "$1-$2-4$3-8$4-$5");
}
