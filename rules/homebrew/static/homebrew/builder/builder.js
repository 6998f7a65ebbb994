// Ties the builder together: its tabs, the recipes, the bots, and starting the campaign.
import { all, on } from "../../web/dom.js";
import { slug } from "../../web/forms.js";
import { ask, download, enter } from "../../web/organiser.js";
import { mount } from "../map.js";
import { draft, edit, load, rowsOf, saved } from "./draft.js";
import { guide, markFaults, open } from "./grid.js";
import { complain, home, id, the, withToken } from "./page.js";
import { pick, showSketch } from "./sketch.js";

/** @typedef {import("./draft.js").Row} Row */

const TAB = `watchkeeper:tab:${id}`;
/** The column by which a sheet's row is known, if that is not its name. @type {Record<string, string>} */
const KNOWN_BY = { rules: "id", tables: "table", decks: "deck" };

function showTab(tab = sessionStorage.getItem(TAB) ?? "map") {
  sessionStorage.setItem(TAB, tab);
  for (const each of all("[data-tab]")) each.setAttribute("aria-current", String(each.dataset.tab === tab));
  for (const panel of all("[data-panel]"))
    panel.hidden = panel.id !== `${tab in guide.sheets ? "sheet" : tab}-panel`;
  pick(undefined);
  if (tab in guide.sheets) open(tab);
  else mount();
}

/** Those of a recipe that the draft lacks, by sheet. A row with no ID goes with the one above it.
 * @param {string} title @returns {[string, Row][]} */
function missing(title) {
  return Object.entries(guide.recipes[title]).flatMap(([sheet, rows]) => {
    const known = (/** @type {Row} */ row) => slug(`${row[KNOWN_BY[sheet] ?? "name"] ?? ""} ${row.of ?? ""}`);
    let lacking = false;
    return (Array.isArray(rows) ? rows : []).flatMap((row) => {
      if (known(row)) lacking = !rowsOf(sheet).some((own) => known(own) === known(row));
      return lacking ? [/** @type {[string, Row]} */ ([sheet, row])] : [];
    });
  });
}

function showEdits() {
  the("#name").textContent = rowsOf("campaign")[0]?.name || "A campaign with no name";
  for (const button of all("[data-recipe]")) {
    const added = !missing(button.dataset.recipe ?? "").length;
    Object.assign(button, { disabled: added, textContent: added ? "Added" : "Add" });
  }
}

/** If it is not, the first fault is shown. */
async function isSound() {
  if (!(await saved())) return false;
  complain(draft.faults.length ? ["Mend the faults first. Each sheet's tab says how many it has."] : []);
  if (draft.faults.length) showTab(draft.faults[0].sheet);
  return !draft.faults.length;
}

on("click", "[data-tab]", ({ dataset }) => {
  complain();
  showTab(dataset.tab);
});

on("click", "[data-recipe]", ({ dataset }) =>
  edit(() => missing(dataset.recipe).map(([sheet, row]) => rowsOf(sheet).push({ ...row }))),
);

on("click", "#download", async () => {
  if ((await saved()) && !(await download(`${home}/${id}/file`))) complain(["The server does not answer."]);
});

on("click", "#start", async (button) => {
  button.disabled = true;
  if (await isSound()) {
    const { ok, faults, ...campaign } = await ask(`${home}/${id}/campaign`);
    const created = ok ? await ask("/api/v1/campaigns", JSON.stringify(campaign)) : { faults };
    if (!created.faults) return enter(created);
    complain(created.faults);
  }
  button.disabled = false;
});

on("click", "#by-hand", async () => (await isSound()) && location.assign(`${home}/${id}/rehearsal`));

// One game for each request, so that it can be stopped and holds up nobody for long.
on("submit", "#bots", async (form) => {
  const [{ runs, bells, stop }, progress] = [form.elements, the("#bots progress")];
  if (!stop.hidden || !(await isSound())) return;
  const run = { bells: Number(bells.value), tally: undefined };
  Object.assign(progress, { hidden: false, max: runs.value, value: 0 });
  for (stop.hidden = false; !stop.hidden && progress.value < progress.max; progress.value++) {
    const { ok, html, tally, faults } = await ask(`${home}/${id}/bots`, JSON.stringify(run));
    complain(faults);
    if (!ok) break;
    [the("#tally").innerHTML, run.tally] = [html, tally];
  }
  stop.hidden = progress.hidden = true;
});

on("click", "#bots [name=stop]", (stop) => Object.assign(stop, { hidden: true }));

document.addEventListener("edited", showEdits);
document.addEventListener("replaced", () => {
  showEdits();
  showTab();
});
document.addEventListener("reviewed", (event) => {
  for (const badge of all("[data-tab] .badge")) {
    const { length } = draft.faults.filter(({ sheet }) => sheet === badge.parentElement?.dataset.tab);
    Object.assign(badge, { hidden: !length, textContent: length });
  }
  markFaults();
  showSketch(/** @type {CustomEvent} */ (event).detail);
});

withToken(load);
