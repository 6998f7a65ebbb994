// Requests to the API as this page's seat, whose token stays in a cookie that scripts cannot read.

export const { campaign = "", seat = "", for: actingFor } = document.body.dataset;

/** A fetch that gives up: on bad wifi, one can otherwise hang for minutes.
 * @param {string} url @param {RequestInit} [options] */
export function request(url, options = {}) {
  const giveUp = new AbortController();
  if (!options.signal) setTimeout(() => giveUp.abort(), 20_000);
  return fetch(url, { signal: giveUp.signal, ...options });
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
