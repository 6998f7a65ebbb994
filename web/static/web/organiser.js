// The organiser's token, which this browser keeps, and the games that it opens.
import { make, on, one } from "./dom.js";
import { clearFaults, sentencesOf, showFaults } from "./faults.js";
import { patiently } from "./patience.js";

const KEY = "watchkeeper:organiser";
const form = /** @type {HTMLElement} */ (one("#key"));

/** Null if the server does not answer. @param {string} url @param {BodyInit} [body] @param {RequestInit} [more] */
export async function call(url, body, more) {
  const token = localStorage.getItem(KEY) ?? "";
  const headers = { Authorization: `Bearer ${encodeURIComponent(token)}` };
  const response = await patiently(() =>
    fetch(url, { method: body ? "POST" : "GET", headers, body, ...more }),
  ).catch(() => null);
  if (!response) return null;
  form.hidden = ![401, 403].includes(response.status);
  const message = token ? "That is not this server's token." : "Give the token first.";
  if (form.hidden) clearFaults(form);
  else showFaults(form, [{ field: "", message }]);
  return response;
}

/** The JSON that the server answers. If it is not `ok`, `faults` says why, in sentences.
 * @param {string} url @param {BodyInit} [body] @param {RequestInit} [more] @returns {Promise<Record<string, any>>} */
export async function ask(url, body, more) {
  const response = await call(url, body, more);
  const answer = (await response?.json().catch(() => null)) ?? { detail: "The server does not answer." };
  return { ...(response?.ok ? {} : { faults: sentencesOf(answer) }), ...answer, ok: response?.ok };
}

/** Hands the browser a file that takes the token. @param {string} url @param {BodyInit} [body] */
export async function download(url, body) {
  const response = await call(url, body);
  if (response?.ok) await save(response);
  return response?.ok;
}

/** @param {Response} response */
export async function save(response) {
  const name = response.headers.get("Content-Disposition")?.split('"')[1];
  make("a", { href: URL.createObjectURL(await response.blob()), download: name }).click();
}

/** Goes to the seat cards of a campaign that has just been created. @param {Record<string, any>} created */
export function enter({ seats }, page = "seats") {
  location.assign(`/join/${Object.values(seats).find((seat) => seat.role === "umpire").join_code}?${page}`);
}

async function listCampaigns() {
  const response = await call("/api/v1/campaigns");
  if (!response) showFaults(form, [{ field: "", message: "The server does not answer." }]);
  /** @type {Record<string, string>[]} */
  const campaigns = response?.ok ? (await response.json()).campaigns : [];
  const links = campaigns.map(({ name, umpire_code, created_at }) => {
    const label = `${name}, ${new Date(created_at).toLocaleString()}`;
    return make("a", { className: "button", href: `/join/${umpire_code}` }, label);
  });
  one("#existing")?.toggleAttribute("hidden", !links.length);
  one("#existing .row")?.replaceChildren(...links);
}

on("submit", "#key", ({ elements }) => {
  localStorage.setItem(KEY, elements.token.value.trim().replace(/.*#/, "")); // The whole link will do.
  listCampaigns();
  document.dispatchEvent(new Event("organiser"));
});

if (location.hash) {
  localStorage.setItem(KEY, location.hash.slice(1));
  history.replaceState(null, "", location.pathname);
}
if (localStorage.getItem(KEY)) listCampaigns();
else form.hidden = false;
