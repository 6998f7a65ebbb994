// The sheet that opens over a page. Live updates never touch it, so nothing typed is lost.
import { base, link, request } from "./api.js";
import { tick } from "./clock.js";
import { make, on, one } from "./dom.js";
import { showFaults } from "./faults.js";
import { keptForm, OPENER } from "./kept_forms.js";
import { forget } from "./outbox.js";
import { draw } from "./parts.js";
import { takeUpTrials } from "./trial.js";

const PATIENCE_MILLISECONDS = 4000;

export const sheet = /** @type {HTMLDialogElement} */ (one("#sheet"));
const body = /** @type {HTMLElement} */ (one("#sheet-body"));
function show() {
  tick();
  takeUpTrials();
  if (!sheet.open) sheet.showModal();
}

/** Opens a refused tap as a form, with all that it held. @param {import("./outbox.js").Tap} tap */
export async function mend(tap) {
  const { type, data, on_behalf_of, dice = [], total } = tap.action;
  await draw(body, `${base}form/${type}?${on_behalf_of ? `for=${on_behalf_of}` : ""}`, { data });
  show();
  const form = one("form", body);
  if (!form) return;
  forget(tap);
  form.dataset.for = on_behalf_of ?? "";
  for (const face of dice) one(`[data-face="${face}"]`, form)?.click();
  if (total) one("[data-total]", form)?.append(new Option(`${total}`, `${total}`, false, true));
  if (tap.code !== "has_cost") showFaults(form, tap.faults ?? []); // The form shows the cost itself.
}

on("htmx:afterSwap", "#sheet-body", show);

/** @param {HTMLElement} opener */
function showKept(opener) {
  body.innerHTML = keptForm(opener) ?? '<p class="notice bad">This needs a connection.</p>';
  show();
}

for (const failure of ["sendError", "timeout"]) on(`htmx:${failure}`, OPENER, showKept);
on("htmx:responseError", OPENER, async (opener, event) => {
  /** @type {XMLHttpRequest} */
  const xhr = /** @type {CustomEvent} */ (event).detail.xhr;
  if (xhr.status !== 503) return showKept(opener);
  const waiting = make("p", { className: "soft" }, "Waiting for the server…");
  body.replaceChildren(waiting);
  show();
  const answer = await request(xhr.responseURL, { headers: { "HX-Request": "true" } }).catch(() => null);
  const html = await answer?.text();
  if (!(sheet.open && waiting.isConnected)) return;
  if (!html) return showKept(opener);
  body.innerHTML = html;
  /** @type {any} */ (window).htmx.process(body);
  show();
});
on("htmx:configRequest", OPENER, (opener, event) => {
  if (!keptForm(opener)) return;
  /** @type {CustomEvent} */ (event).detail.timeout = PATIENCE_MILLISECONDS;
  if (link.up) return;
  event.preventDefault();
  showKept(opener);
});

// What a form showed no longer holds once the form has changed.
on("input", "#sheet form", (form) => one("[data-outcome]", form)?.remove());
