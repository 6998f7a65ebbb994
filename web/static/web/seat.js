// Ties a seat's page together. Any button or form with `data-action` sends that action.
import { api, request } from "./api.js";
import { ring } from "./bell.js";
import { tick } from "./clock.js";
import { all, make, on, one } from "./dom.js";
import { read } from "./forms.js";
import { follow, refresh, remember, showAge } from "./live.js";
import { flush, send, show } from "./outbox.js";
import "./ruling.js";

const sheet = /** @type {HTMLDialogElement} */ (one("#sheet"));
let last = { what: "", at: 0 };

/** @param {HTMLElement} source @param {object | null} data */
function act(source, data) {
  const { action = "", label = source.textContent ?? "" } = source.dataset;
  const what = JSON.stringify([action, data]);
  if (!data || (what === last.what && performance.now() - last.at < 400)) return; // A bounce, not a second tap.
  last = { what, at: performance.now() };
  const dice = /** @type {HTMLInputElement | undefined} */ (
    one("[name=dice]", source.closest("form") ?? source)
  );
  send(label.trim(), action, data, [...(dice?.value.match(/\d/g) ?? [])].map(Number));
  if (dice) dice.value = "";
  source.closest("details.twice")?.removeAttribute("open");
  if (sheet.contains(source)) sheet.close();
}

on("click", "button[data-action]", (button) => act(button, JSON.parse(button.dataset.json)));

on("submit", "form[data-action]:not([data-preview])", (form, event) => {
  event.preventDefault();
  /** @type {HTMLElement} */ (document.activeElement).blur();
  act(form, read(form));
});

on("click", "[data-print]", () => print());

on("click", "[data-download]", async (button) => {
  const response = await api(button.dataset.download, { signal: new AbortController().signal });
  const download = response.headers.get("Content-Disposition")?.split('"')[1];
  if (download) make("a", { href: URL.createObjectURL(await response.blob()), download }).click();
});

let restore = () => {};
on("htmx:oobBeforeSwap", "[data-live]", (part) => {
  restore = remember(part);
});
on("htmx:oobAfterSwap", "*", () => {
  restore();
  tick();
});
on("htmx:afterSwap", "#sheet-body", () => {
  tick();
  if (!sheet.open) sheet.showModal();
});
on("htmx:sendError", "[hx-target='#sheet-body']", () => {
  one("#sheet-body")?.replaceChildren(make("p", { className: "notice bad" }, "This needs a connection."));
  if (!sheet.open) sheet.showModal();
});

async function watchTicks() {
  const warning = one("#ticks-stopped");
  const health =
    warning && navigator.onLine && (await request("/api/v1/health").then((response) => response.json()));
  if (!health) return;
  warning.hidden = health.status === "ok" || health.disk_full;
  one("#disk-full")?.toggleAttribute("hidden", !health.disk_full);
}

for (const link of all("nav a")) {
  if (link instanceof HTMLAnchorElement && link.pathname === location.pathname)
    link.setAttribute("aria-current", "page");
}
document.addEventListener("accepted", refresh);
document.addEventListener("refreshed", show);
addEventListener("online", flush);
follow((event) => event.type === "bell_rang" && ring());
tick();
flush();
setInterval(() => {
  tick();
  showAge();
}, 250);
setInterval(flush, 2000);
setInterval(() => watchTicks().catch(() => {}), 5000);
