// Parts of a page that the server draws from posted JSON, such as a preview or the odds of an attack.
import { request } from "./api.js";
import { make } from "./dom.js";

/** The latest request for each place, so that a slow answer never replaces a newer one. */
const latest = new WeakMap();

/** Null if there is no connection, and undefined if a newer request has overtaken it.
 * @param {HTMLElement} place @param {string} url @param {object | FormData} data */
export async function fetchPart(place, url, data) {
  const asked = request(url, {
    method: "POST",
    body: data instanceof FormData ? data : JSON.stringify(data),
    headers: { "HX-Request": "true" },
  });
  latest.set(place, asked);
  place.setAttribute("aria-busy", "true");
  const text = await asked.then((response) => response.text()).catch(() => null);
  if (latest.get(place) !== asked) return undefined;
  place.removeAttribute("aria-busy");
  return text;
}

/** @param {HTMLElement} place @param {string} url @param {object | FormData} data */
export async function draw(place, url, data) {
  const html = await fetchPart(place, url, data);
  if (html === null) place.replaceChildren(make("p", { className: "notice bad" }, "There is no connection."));
  else if (html !== undefined) place.innerHTML = html;
}
