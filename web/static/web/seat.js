// Ties a seat's page together.
import { ring } from "./bell.js";
import { tick } from "./clock.js";
import { showUnread } from "./desk.js";
import { all, on, one } from "./dom.js";
import { follow, showAge } from "./live.js";
import { flush } from "./outbox.js";
import { showRestore } from "./restored.js";
import { markRepeats, pageShows } from "./taps.js";
import { showTray } from "./tray.js";
import { takeUpTrials } from "./trial.js";
import "./moving.js";
import "./offline.js";
import "./recover.js";
import "./ruling.js";

on("click", "[data-print]", () => print());

function keepTime() {
  tick();
  showAge();
  showRestore();
  showTray();
  markRepeats();
}

function takeUpPage() {
  takeUpTrials(); // These first, since they move the buttons.
  showUnread();
  pageShows(JSON.parse(one("#moment")?.dataset.checkpoint ?? "").seq);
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
