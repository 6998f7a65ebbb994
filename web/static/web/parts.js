// Parts of a page that the server draws from posted JSON, such as a preview or the odds of an attack.
import { request } from "./api.js";
import { make } from "./dom.js";

/** The latest request for each place, so that a slow answer never replaces a newer one. */
const latest = new WeakMap();

/** @param {HTMLElement} place @param {string} url @param {object | FormData} data */
export async function draw(place, url, data) {
  const asked = request(url, {
    method: "POST",
    body: data instanceof FormData ? data : JSON.stringify(data),
    headers: { "HX-Request": "true" },
  });
  latest.set(place, asked);
  const html = await asked.then((response) => response.text()).catch(() => null);
  if (latest.get(place) !== asked) return;
  if (html === null) place.replaceChildren(make("p", { className: "notice bad" }, "There is no connection."));
  else place.innerHTML = html;
}
