// The forms that this page can open, fetched ahead, so that they open with no connection too.
import { actingFor, base, link, request } from "./api.js";
import { all, one } from "./dom.js";
import { keepText, keptText } from "./keeping.js";

export const OPENER = "[hx-target='#sheet-body']";
const FRESH_MILLISECONDS = 60_000;
const LONGEST_QUERY = 6000;
const SHELF = `${location.pathname}~forms-${actingFor ?? ""}`;

/** @type {Record<string, string>} */
let forms = {};
let [drawnFor, drawnAt, behind, busy] = ["", 0, true, false];

/** @param {HTMLElement} opener */
const sheetOf = (opener) => opener.getAttribute("hx-get")?.slice(base.length) ?? "";

/** @param {HTMLElement} opener @returns {string | undefined} */
export const keptForm = (opener) => forms[sheetOf(opener)];

/** Soon after the hour, the phase or the buttons have changed, and otherwise only now and then. */
async function fetchAhead() {
  if (busy || !behind || document.hidden || !link.up) return;
  const sheets = [...new Set(all(OPENER).map(sheetOf))].filter((each) => /^(form\/|roll|dispute)/.test(each));
  const { hour, phase } = one("#moment")?.dataset ?? {};
  const wanted = JSON.stringify([hour, phase, sheets.filter((each) => each.startsWith("form/")).sort()]);
  if (!sheets.length || (wanted === drawnFor && Date.now() < drawnAt + FRESH_MILLISECONDS)) return;
  const query = new URLSearchParams(actingFor ? { for: actingFor } : {});
  for (const sheet of sheets) if (`${query}`.length < LONGEST_QUERY) query.append("sheet", sheet);
  [busy, behind] = [true, false];
  try {
    forms = await (await request(`${base}forms?${query}`)).json();
    [drawnFor, drawnAt] = [wanted, Date.now()];
    document.body.dataset.formsKept = "";
    await keepText(SHELF, JSON.stringify(forms));
  } catch {
    behind = true;
  }
  busy = false;
}

document.addEventListener("refreshed", () => {
  behind = true;
});
keptText(SHELF).then((text) => {
  forms = { ...JSON.parse(text ?? "{}"), ...forms };
});
setInterval(fetchAhead, 2000);
