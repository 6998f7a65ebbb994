// Requests to the API as this page's seat, whose token stays in a cookie that scripts cannot read.
import { patiently } from "./patience.js";

export const { campaign = "", seat = "", base = "", for: actingFor } = document.body.dataset;

/** By the latest request. `navigator.onLine` is no guide: it can be false on a hall's own network. */
export const link = { up: true, held: false };
addEventListener("offline", () => Object.assign(link, { up: false }));

/** A fetch that gives up: on bad wifi, one can otherwise hang for minutes.
 * @param {string | URL} url @param {RequestInit} [options] */
export async function request(url, options = {}) {
  try {
    const response = await patiently(() => {
      const giveUp = new AbortController();
      if (!options.signal) setTimeout(() => giveUp.abort(), 20_000);
      return fetch(url, { signal: giveUp.signal, ...options });
    });
    link.up = ![502, 504].includes(response.status); // Those are a proxy's, with no server behind it.
    return response;
  } catch (error) {
    link.up = false;
    throw error;
  }
}

/** Where the browser's storage has what is this seat's. */
export const OWN = `watchkeeper:${campaign}:${seat}:`;
export const STAMP = "Watchkeeper-Stamp";

/** Says how far this browser has read, so that a server with another history answers 409 and does nothing.
 * @param {string} url @param {RequestInit} [options] */
export async function stamped(url, options = {}) {
  const held = () => localStorage.getItem(`${OWN}stamp`);
  const sent = held();
  const headers = { ...options.headers, "Watchkeeper-Seat": seat, ...(sent && { [STAMP]: sent }) };
  const response = await request(url, { ...options, headers });
  const stamp = response.headers.get(STAMP) ?? "";
  if (Number.parseInt(stamp, 10) > Number.parseInt(held() ?? "0", 10) && !url.endsWith("/lost"))
    localStorage.setItem(`${OWN}stamp`, stamp);
  if ([401, 409].includes(response.status) && !url.endsWith("/lost"))
    document.dispatchEvent(new Event("diverged"));
  return response;
}

/** @param {string} route @param {RequestInit} [options] */
export const api = (route, options) => stamped(`/api/v1/campaigns/${campaign}/${route}`, options);

/** `crypto.randomUUID` is not there over plain HTTP. */
export function uuid() {
  const hex = [...crypto.getRandomValues(new Uint8Array(16))].map((byte) =>
    byte.toString(16).padStart(2, "0"),
  );
  return hex.join("").replace(/(.{8})(.{4}).(.{3}).(.{3})(.{12})/, "$1-$2-4$3-8$4-$5");
}
