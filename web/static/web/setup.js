// The set-up page. It reads rosters and creates campaigns through the API, with the organiser's token.
import { make, on, one } from "./dom.js";
import "./faults.js";
import { read } from "./forms.js";

const KEY = "watchkeeper:organiser";
const form = /** @type {HTMLFormElement} */ (one("#campaign"));
/** What the roster gave. Null while the chosen file has faults. @type {object | null} */
let roster = {};

/** @param {string} route @param {BodyInit} [body] @returns {Promise<any>} */
async function call(route, body) {
  const headers = { Authorization: `Bearer ${encodeURI(localStorage.getItem(KEY) ?? "")}` };
  try {
    const response = await fetch(`/api/v1/${route}`, { method: body ? "POST" : "GET", headers, body });
    one("#key")?.toggleAttribute("hidden", ![401, 403].includes(response.status));
    return { ok: response.ok, answer: await response.json() };
  } catch {
    return {
      ok: false,
      answer: { detail: "The server does not answer, or the file has changed since it was chosen." },
    };
  }
}

/** @param {string} selector @param {boolean} good @param {string[]} lines */
function tell(selector, good, lines) {
  const list = make(
    "ul",
    { className: good ? "notice" : "notice bad" },
    ...lines.map((line) => make("li", {}, line)),
  );
  one(selector)?.replaceChildren(list);
}

/** @param {{detail: string, errors?: {field: string, message: string, of?: string}[]}} problem */
const faults = ({ detail, errors }) =>
  errors?.map(({ field, message, of }) => `${field}${of ? ` (${of})` : ""}: ${message}.`) ?? [detail];

/** Its name, and those of all that it holds. @param {{name: string}} thing */
function names(thing) {
  const held = Object.values(thing).flatMap((part) => (Array.isArray(part) ? part : []));
  const under = held.map((each) => each?.name).filter(Boolean);
  return under.length ? `${thing.name}: ${under.join(", ")}` : thing.name;
}

/** @param {BodyInit} campaign @param {string} selector */
async function create(campaign, selector) {
  const { ok, answer } = await call("campaigns", campaign);
  if (!ok) return tell(selector, false, faults(answer));
  const umpire = Object.values(answer.seats).find((seat) => seat.role === "umpire");
  location.assign(`/join/${umpire.join_code}?seats`);
}

async function listCampaigns() {
  const { ok, answer } = localStorage.getItem(KEY) ? await call("campaigns") : { ok: false, answer: {} };
  one("#key")?.toggleAttribute("hidden", ok);
  one("#existing")?.toggleAttribute("hidden", !ok || !answer.campaigns.length);
  for (const { name, umpire_code, created_at } of ok ? answer.campaigns : []) {
    const label = `${name}, ${new Date(created_at).toLocaleString()}`;
    one("#existing .row")?.append(make("a", { className: "button", href: `/join/${umpire_code}` }, label));
  }
}

on("submit", "#key", (key, event) => {
  event.preventDefault();
  localStorage.setItem(KEY, key.elements.token.value.trim());
  listCampaigns();
});

// Choosing the same file again, once it is mended, must count as a change.
on("click", "[type=file]", (input) => {
  input.value = "";
});

on("change", "#roster", async ({ files: [file] }) => {
  if (!file) return;
  const { ok, answer } = await call(`rulesets/${read(form)?.ruleset}/roster`, file);
  roster = ok ? answer : null;
  if (!ok) return tell("#roster-result", false, ["Nothing was imported.", ...faults(answer)]);
  const found = Object.entries(answer).flatMap(([kind, list]) => [
    `${list.length} ${kind}, with their names as read:`,
    ...list.map(names),
  ]);
  const check = "The log keeps names for good. If a letter is wrong, save the roster as xlsx or CSV UTF-8.";
  tell("#roster-result", true, [check, ...found]);
});

on("change", "#own", ({ files: [file] }) => file && create(file, "#own-result"));

on("submit", "#campaign", async (_, event) => {
  event.preventDefault();
  const campaign = read(form);
  if (!campaign || form.inert) return;
  if (!roster)
    return tell("#result", false, ["Mend the roster first, or reload the page to use the sample's forces."]);
  Object.assign(campaign.scenario, roster);
  form.dispatchEvent(new CustomEvent("composing", { detail: campaign, bubbles: true })); // For a ruleset's own script.
  form.inert = true;
  await create(JSON.stringify(campaign), "#result");
  form.inert = false;
});

if (location.hash) {
  localStorage.setItem(KEY, location.hash.slice(1));
  history.replaceState(null, "", location.pathname);
}
listCampaigns();
