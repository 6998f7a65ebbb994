// What an umpire is told of the server itself.
import { request } from "./api.js";
import { one } from "./dom.js";

async function watchTicks() {
  const warning = one("#ticks-stopped");
  const health = warning && (await request("/api/v1/health").then((response) => response.json()));
  if (!health) return;
  warning.hidden = health.status === "ok" || health.disk_full;
  one("#disk-full")?.toggleAttribute("hidden", !health.disk_full);
}

setInterval(() => watchTicks().catch(() => {}), 5000);
