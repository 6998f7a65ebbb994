// What an umpire is told of the server itself.
import { request } from "./api.js";
import { all, one } from "./dom.js";

/** @type {number | null} When the copy last held everything. It ages by itself if the server falls silent. */
let copiedAt = null;
// One bad answer is no alarm: a server that has just started or woken has not swept yet.
const WAS_UNWELL = "watchkeeper:unwell"; // Stored, so that the alarm outlasts a reload.

async function watchServer() {
  const warning = one("#ticks-stopped");
  const health = warning && (await request("/api/v1/health").then((response) => response.json()));
  if (!health) return;
  const well = health.status === "ok" || health.disk_full;
  warning.hidden = well || !sessionStorage.getItem(WAS_UNWELL);
  sessionStorage.setItem(WAS_UNWELL, well ? "" : "yes");
  one("#disk-full")?.toggleAttribute("hidden", !health.disk_full);
  takeUpCopy(health.running_copy);
}

/** @param {{state: string, age_seconds: number | null} | null} copy */
function takeUpCopy(copy) {
  for (const alarm of all("[data-copy]")) alarm.hidden = alarm.dataset.copy !== copy?.state;
  const age = copy?.age_seconds ?? null;
  copiedAt = age === null ? null : Date.now() - age * 1000;
  showCopysAge();
}

function showCopysAge() {
  const seconds = copiedAt === null ? null : Math.max(1, Math.round((Date.now() - copiedAt) / 1000));
  const age = seconds && (seconds < 120 ? `${seconds} s old` : `${Math.floor(seconds / 60)} min old`);
  one("#copy-age")?.replaceChildren(age || "none yet");
}

const look = () => watchServer().catch(() => copiedAt && showCopysAge());
setInterval(look, 5000);
look();
