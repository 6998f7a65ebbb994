// Keeps "Ready for the day?" current, and adds the check that only a browser can make.
import { now } from "./clock.js";
import { one } from "./dom.js";
import { refresh } from "./live.js";

function compareClocks() {
  const minutes = Math.round(Math.abs(now() - Date.now()) / 60_000);
  const apart = minutes < 120 ? `${minutes} minutes` : `${Math.round(minutes / 60)} hours`;
  one("#clocks-differ")?.toggleAttribute("hidden", minutes < 2);
  one("#clocks-differ b")?.replaceChildren(apart);
}

compareClocks();
document.addEventListener("refreshed", compareClocks);
setInterval(() => document.hidden || refresh(), 5000); // Joining a seat adds nothing to the log.
