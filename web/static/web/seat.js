// Ties a seat's page together.
import { api, request } from "./api.js";
import { ring } from "./bell.js";
import { tick } from "./clock.js";
import { all, make, on, one } from "./dom.js";
import { follow, showAge } from "./live.js";
import { flush } from "./outbox.js";
import { markRepeats, pageShows } from "./taps.js";
import { showTray } from "./tray.js";
import { takeUpTrials } from "./trial.js";
import "./ruling.js";

on("click", "[data-print]", () => print());

on("click", "[data-download]", async (button) => {
  const response = await api(button.dataset.download, { signal: new AbortController().signal });
  const download = response.headers.get("Content-Disposition")?.split('"')[1];
  if (download) make("a", { href: URL.createObjectURL(await response.blob()), download }).click();
});

async function watchTicks() {
  const warning = one("#ticks-stopped");
  const health = warning && (await request("/api/v1/health").then((response) => response.json()));
  if (!health) return;
  warning.hidden = health.status === "ok" || health.disk_full;
  one("#disk-full")?.toggleAttribute("hidden", !health.disk_full);
}

function keepTime() {
  tick();
  showAge();
  showTray();
  markRepeats();
}

function takeUpPage() {
  pageShows(JSON.parse(one("#moment")?.dataset.checkpoint ?? "").seq);
  takeUpTrials();
  keepTime();
}

for (const link of all("nav a")) {
  if (link instanceof HTMLAnchorElement && link.pathname === location.pathname)
    link.setAttribute("aria-current", "page");
}
document.addEventListener("refreshed", takeUpPage);
addEventListener("online", flush);
follow((event) => event.type === "bell_rang" && ring());
takeUpPage();
flush();
setInterval(keepTime, 250);
setInterval(flush, 2000);
setInterval(() => watchTicks().catch(() => {}), 5000);
