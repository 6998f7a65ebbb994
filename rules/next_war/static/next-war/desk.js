// The combat desk: tap counters, see the odds change, and roll. Also the search of the errata register.
import { all, make, on, one } from "../web/dom.js";
import { read } from "../web/forms.js";
import { draw } from "../web/parts.js";
import { tryOut } from "../web/trial.js";

/** The IDs of the chosen counters in the order tapped, which is the order in which they take losses.
 * @type {Set<string>} */
const chosen = new Set();

/** What came of each action that this page has sent, by its ID. @type {Map<string, string[]>} */
const outcomes = new Map();

/** @param {HTMLElement} form */
const counters = (form) => /** @type {HTMLInputElement[]} */ (all("[data-field]", form));

/** Shows the choice on the counters, which may have just been redrawn, and puts it in the form's JSON.
 * @param {HTMLElement} form */
function compose(form) {
  /** @type {Record<string, any>} */
  const data = {};
  const byId = new Map(counters(form).map((counter) => [counter.id, counter]));
  for (const counter of byId.values()) {
    counter.checked = chosen.has(counter.id);
    counter.parentElement?.removeAttribute("data-order");
  }
  for (const counter of [...chosen].flatMap((id) => byId.get(id) ?? [])) {
    const { field = "", many } = counter.dataset;
    data[field] = many === undefined ? counter.value : [...(data[field] ?? []), counter.value];
    if (many !== undefined) counter.parentElement?.setAttribute("data-order", data[field].length);
  }
  form.dataset.json = JSON.stringify(data);
}

/** @param {HTMLElement} form @param {string} oddsUrl */
function showForm(form, oddsUrl) {
  compose(form);
  const [odds, data] = [one(".odds", form), read(form)];
  const needs = form.dataset.needs?.match(/\S+/g) ?? [];
  const picked = needs.every((either) => either.split("|").some((field) => field in data));
  one(".commit", form)?.toggleAttribute("disabled", !picked);
  if (!odds) return;
  if (picked && form.matches(":valid")) return draw(odds, oddsUrl, { action: form.dataset.action, data });
  // A new element, so that an answer still on its way has nowhere to land.
  const blank = /** @type {HTMLElement} */ (odds.cloneNode());
  const missing = picked ? "Fill in the boxes" : "Tap the counters";
  blank.removeAttribute("aria-busy");
  blank.append(make("p", { className: "soft" }, `${missing} to see the odds.`));
  odds.replaceWith(blank);
}

/** @param {HTMLElement} desk */
function showDesk(desk) {
  const tab = one("[data-tab]:checked", desk)?.getAttribute("value");
  for (const form of all("form", desk)) {
    form.hidden = form.dataset.action !== tab;
    if (!form.hidden) showForm(form, desk.dataset.odds ?? "");
  }
}

/** The odds and the dice hang on the game as well as on the form, so both are asked for again.
 * @param {HTMLElement} desk */
function renew(desk) {
  showDesk(desk);
  all("form:not([hidden]) .trial", desk).forEach(tryOut);
}

function showOutcomes() {
  for (const result of all(".desk .result[hidden]")) {
    const texts = outcomes.get(result.dataset.of ?? "");
    if (!texts) continue;
    result.replaceChildren(...texts.map((text) => make("p", {}, text)));
    result.hidden = false;
    result.scrollIntoView({ block: "nearest" });
  }
}

/** Now, or once it is answered. The last one goes, so that it is not taken for the next order's.
 * @param {HTMLElement} desk @param {string} action */
function showOutcomeOf(desk, action) {
  const result = /** @type {HTMLElement} */ (one(".result", desk));
  [result.dataset.of, result.hidden] = [action, true];
  showOutcomes();
}

// A click comes before its input event, so whoever reads the form on that finds the counter in it.
on("click", ".desk [data-field]", (counter) => {
  if (!("many" in counter.dataset)) {
    for (const rival of counters(counter.form))
      if (rival.dataset.field === counter.dataset.field) chosen.delete(rival.id);
  }
  if (counter.checked) chosen.add(counter.id);
  else chosen.delete(counter.id);
  compose(counter.form);
});

on("input", ".desk", (desk, { target }) => {
  const control = /** @type {HTMLElement} */ (target);
  showOutcomeOf(desk, "");
  if (!control.closest("form")) renew(desk);
  else if (!control.closest(".trial")) showDesk(desk);
});

// A refused order stays as it was, to be put right. One that has gone must not carry over into the next.
on("sent", ".desk form", (form, sent) => {
  const desk = form.closest(".desk");
  for (const counter of counters(form)) chosen.delete(counter.id);
  form.reset();
  renew(desk);
  showOutcomeOf(desk, /** @type {CustomEvent} */ (sent).detail?.action.id);
});

document.addEventListener("accepted", (accepted) => {
  /** @type {{id: string, events: {text?: string}[]}} */
  const { id, events } = /** @type {CustomEvent} */ (accepted).detail;
  outcomes.set(
    id,
    events.flatMap(({ text }) => text ?? []),
  );
  showOutcomes();
});
document.addEventListener("refreshed", () => all(".desk").forEach(renew));
all(".desk").forEach(showDesk);

on("input", "[data-errata]", (input) => {
  const found = one("#errata");
  if (found) draw(found, input.dataset.errata, { search: input.value });
});
