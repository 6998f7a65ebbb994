// The set-up page. It creates only what it shows: while a file is being read, or has faults, it creates nothing.
import { all, make, on, one } from "./dom.js";
import { sentencesOf, showFaults } from "./faults.js";
import { read } from "./forms.js";
import { call, enter } from "./organiser.js";

/** @typedef {import("./faults.js").Fault} Fault */

const NO_ANSWER = "The server does not answer, or the file has changed since it was chosen.";
const form = () => /** @type {HTMLFormElement} */ (one("#campaign"));
const sampleForm = form();
const { ruleset } = sampleForm.dataset;

/** The file last chosen. `parts` are what it adds to the scenario, once it has been read without a fault.
 * A roster is read `against` the scenario on the page, and `again` when that changes.
 * @type {{name: string, parts?: object, refused?: boolean, roster?: File, against?: string, again?: unknown}} */
let chosen = { name: "", parts: {} };

/** The campaign that the page shows, as JSON. @param {object} [parts] */
function composed(parts) {
  const campaign = read(form());
  Object.assign(campaign.scenario, parts);
  form().dispatchEvent(new CustomEvent("composing", { detail: campaign, bubbles: true })); // For a ruleset's own script.
  return JSON.stringify(campaign);
}

/** @param {string} input The ID of the one that took the file. @param {string[]} lines */
function tell(input, lines) {
  const notice = make("ul", { className: chosen.refused ? "notice bad" : "notice" });
  notice.append(...lines.map((line) => make("li", {}, line)));
  const undo = make("button", { type: "button", name: "sample" }, "Use our sample instead");
  for (const result of all("#own-result, #roster-result")) result.replaceChildren();
  if (chosen.name) one(`#${input}-result`)?.append(notice, make("div", {}, undo));
  one("#forces")?.replaceChildren(chosen.name ? `the forces of ${chosen.name}` : "our sample's forces");
  for (const part of all("[data-sample-forces]"))
    Object.assign(part, { hidden: Boolean(chosen.name), disabled: Boolean(chosen.name) });
}

/** The name and settings that have been set by hand stay. @param {HTMLElement} next */
function switchTo(next) {
  if (next === form()) return;
  for (const field of all(".field[data-touched]:not(.field *)", form())) {
    const other = one(`.field[data-name="${field.dataset.name}"]:not(.field *)`, next);
    field.before(field.cloneNode(true)); // The sample's form may be gone back to.
    other?.replaceWith(field);
  }
  form().replaceWith(next);
}

/** Asks the server to read a scenario. @param {BodyInit} file
 * @returns {Promise<{drawn?: HTMLElement, faults: Fault[]}>} */
async function check(file) {
  const response = await call(`/setup/${ruleset}`, file);
  const page = new DOMParser().parseFromString((await response?.text()) ?? "", "text/html");
  const [drawn, faults] = [one("#campaign", page), one("[data-faults]", page)?.dataset.faults];
  const message = one(".notice", page)?.textContent ?? NO_ANSWER;
  return { drawn, faults: faults ? JSON.parse(faults) : drawn ? [] : [{ field: "", message }] };
}

/** @typedef {{faults: string[], parts?: object, lines?: string[], drawn?: HTMLElement}} Read */

/** @param {File} file @returns {Promise<Read>} */
async function readScenario(file) {
  const { drawn, faults } = await check(file);
  return { drawn, faults: faults.map(({ message }) => message), lines: ["Its map and forces will play."] };
}

/** Its name, and those of all that it holds. @param {{name: string}} thing */
function names(thing) {
  const held = Object.values(thing).flatMap((part) => (Array.isArray(part) ? part : []));
  const under = held.map((each) => each?.name).filter(Boolean);
  return under.length ? `${thing.name}: ${under.join(", ")}` : thing.name;
}

/** @param {File} file @param {string} campaign @returns {Promise<Read>} */
async function readRoster(file, campaign) {
  const files = new FormData();
  files.append("file", file);
  files.append("scenario", new Blob([campaign]));
  const response = await call(`/api/v1/rulesets/${ruleset}/roster`, files);
  const answer = (await response?.json()) ?? { detail: NO_ANSWER };
  if (!response?.ok) {
    /** @type {Fault[] | undefined} */
    const errors = answer.errors;
    if (errors?.[0].field.startsWith("scenario.")) {
      const { faults } = await check(campaign);
      const ours = faults.filter(({ field }) => errors.some((error) => error.field === field));
      return { faults: ["It will be read once this page is mended.", ...ours.map(({ message }) => message)] };
    }
    return { faults: sentencesOf(answer) };
  }
  const found = Object.entries(answer).flatMap(([kind, list]) => [
    `${list.length} ${kind}, with their names as read:`,
    ...list.map(names),
  ]);
  const advice = "The log keeps names for good. If a letter is wrong, save the roster as xlsx or CSV UTF-8.";
  return { faults: [], parts: answer, lines: [advice, ...found] };
}

// Choosing the same file again, once it is mended, must count as a change.
on("click", "[type=file]", (input) => {
  input.value = "";
});

/** @param {string} id That of the input that took it. @param {File} file */
async function take(id, file) {
  /** @type {typeof chosen} */
  const mine = { name: file.name, ...(id === "roster" && { roster: file, against: composed() }) };
  chosen = mine;
  const reading = mine.against ? readRoster(file, mine.against) : readScenario(file);
  const { faults, drawn, parts = {}, lines = [] } = await reading;
  if (chosen !== mine) return;
  Object.assign(mine, faults.length ? { refused: true } : { parts });
  if (drawn) switchTo(drawn);
  tell(
    id,
    faults.length ? [`Nothing was taken from ${file.name}.`, ...faults] : [`${file.name} is read.`, ...lines],
  );
}

on("change", "#own, #roster", ({ id, files: [file] }) => {
  if (!file) return;
  take(id, file);
  tell(id, [`Reading ${file.name} …`]);
});

/** Not while the page is half filled in. It cannot be sent like that either. */
function readAgain() {
  if (!chosen.roster || form().matches(":invalid") || chosen.against === composed()) return;
  const again = take("roster", chosen.roster);
  chosen.again = again;
}

on("change", "#campaign", readAgain);

on("click", "[name=sample]", () => {
  chosen = { name: "", parts: {} };
  switchTo(sampleForm);
  for (const input of all("[type=file]")) Object.assign(input, { value: "" });
  tell("", []);
});

/** @param {string} campaign @returns {Promise<Fault[]>} */
async function create(campaign) {
  const response = await call("/api/v1/campaigns", campaign);
  const answer = (await response?.json()) ?? { detail: NO_ANSWER };
  if (response?.ok) {
    enter(answer);
    return [];
  }
  if (!one("#key")?.hidden) return [];
  const { faults } = answer.errors ? await check(campaign) : { faults: [] };
  return faults.length ? faults : [{ field: "", message: answer.detail }];
}

on("submit", "#campaign", async (sent) => {
  if (sent.inert) return;
  readAgain();
  sent.inert = true;
  await chosen.again;
  const why = chosen.refused ? "has faults. Mend it, or use our sample instead." : "is still being read.";
  const faults = chosen.parts
    ? await create(composed(chosen.parts))
    : [{ field: "", message: `${chosen.name} ${why}` }];
  sent.inert = !faults.length && Boolean(one("#key")?.hidden); // It has been made, and its page is coming.
  showFaults(sent, faults);
});
