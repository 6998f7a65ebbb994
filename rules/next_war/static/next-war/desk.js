// The combat desk: tap counters, see the odds change, and roll. Also the search of the errata register.
import { all, make, on, one } from "../web/dom.js";
import { read } from "../web/forms.js";
import { draw } from "../web/parts.js";

/** The IDs of the chosen counters in the order tapped, which is the order in which they take losses.
 * @type {Set<string>} */
const chosen = new Set();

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

/** @param {HTMLFormElement} form @param {string} oddsUrl */
function showForm(form, oddsUrl) {
  compose(form);
  const [odds, data] = [one(".odds", form), read(form) ?? {}];
  const needs = (form.dataset.needs ?? "").split(" ");
  const complete = needs.every((either) => either.split("|").some((field) => field in data));
  one(".commit button", form)?.toggleAttribute("disabled", !complete);
  if (!odds) return;
  if (complete && form.checkValidity()) return draw(odds, oddsUrl, { action: form.dataset.action, data });
  // A new element, so that an answer still on its way has nowhere to land.
  odds.replaceWith(odds.cloneNode());
  one(".odds", form)?.append(make("p", { className: "soft" }, "Fill this in to see the odds."));
}

function showDesk() {
  for (const desk of all(".desk")) {
    const tab = one("[data-tab]:checked", desk)?.getAttribute("value");
    for (const form of /** @type {HTMLFormElement[]} */ (all("form", desk))) {
      form.hidden = form.dataset.action !== tab;
      if (!form.hidden) showForm(form, desk.dataset.odds ?? "");
    }
  }
}

on("input", ".desk [data-field]", (counter) => {
  if (!("many" in counter.dataset)) {
    for (const rival of counters(counter.form))
      if (rival.dataset.field === counter.dataset.field) chosen.delete(rival.id);
  }
  if (counter.checked) chosen.add(counter.id);
  else chosen.delete(counter.id);
});
on("input", ".desk :is(input, select):not([name=dice])", showDesk);

/** A refused order stays as it was, to be put right. An accepted one must not carry over into the next.
 * @type {HTMLFormElement | undefined} */
let sent;
on("submit", ".desk form", (form) => {
  sent = form;
});
document.addEventListener("accepted", (accepted) => {
  const result = sent?.parentElement && one(".result", sent.parentElement);
  if (result) {
    /** @type {{text?: string}[]} */
    const events = /** @type {CustomEvent} */ (accepted).detail.events;
    result.replaceChildren(...events.flatMap(({ text }) => (text ? make("p", {}, text) : [])));
    result.hidden = false;
    result.scrollIntoView({ block: "center" });
  }
  for (const counter of sent ? counters(sent) : []) chosen.delete(counter.id);
  sent?.reset();
  sent = undefined;
  showDesk();
});
document.addEventListener("refreshed", showDesk);
showDesk();

on("input", "[data-errata]", (input) => {
  const found = one("#errata");
  if (found) draw(found, input.dataset.errata, { search: input.value });
});
