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

/** @param {HTMLFormElement} form */
function showOdds(form) {
  compose(form);
  const [old, data] = [one(".odds", form), read(form)];
  if (!old || !data) return;
  const filled = (/** @type {string} */ field) => field in data;
  const complete = (form.dataset.needs ?? "").split(" ").every((either) => either.split("|").some(filled));
  const ready = complete && form.checkValidity();
  one(".commit button", form)?.toggleAttribute("disabled", !complete);
  if (ready) return draw(old, one("#desk")?.dataset.odds ?? "", { action: form.dataset.action, data });
  // A new element, so that an answer still on its way has nowhere to land.
  old.replaceWith(old.cloneNode());
  one(".odds", form)?.append(
    make("p", { className: "soft" }, "Fill this in to see the odds. Nothing is rolled yet."),
  );
}

function showDesk() {
  const tab = /** @type {HTMLInputElement | undefined} */ (one("[name=tab]:checked"));
  for (const form of /** @type {HTMLFormElement[]} */ (all("#desk form"))) {
    form.hidden = form.dataset.action !== tab?.value;
    if (!form.hidden) showOdds(form);
  }
}

on("input", "#desk [data-field]", (counter) => {
  if (!("many" in counter.dataset)) {
    for (const rival of counters(counter.form))
      if (rival.dataset.field === counter.dataset.field) chosen.delete(rival.id);
  }
  if (counter.checked) chosen.add(counter.id);
  else chosen.delete(counter.id);
});
on("input", "#desk :is(input, select):not([name=dice])", showDesk);
// A refused order keeps its counters, to be put right. One that was rolled must not be sent again by a slip.
let sent = /** @type {string[]} */ ([]);
on("submit", "#desk form", (form) => {
  sent = counters(form).map((counter) => counter.id);
});
document.addEventListener("accepted", () => {
  for (const id of sent.splice(0)) chosen.delete(id);
  showDesk();
});
document.addEventListener("refreshed", showDesk);
showDesk();

on("input", "[data-errata]", (input) => {
  const found = one("#errata");
  if (found) draw(found, input.dataset.errata, { search: input.value });
});
