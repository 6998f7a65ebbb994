// A fresh copy of this page. The server sends only what is unfolded here, and only the lines that have changed.
import { stamped } from "./api.js";
import { all } from "./dom.js";

const VERSION = "Watchkeeper-Version";
const MOST_FOLDS = 60;
let held = { version: "none", lines: [""] };

/** @param {string} address */
export async function fetchPage(address) {
  const folds = all(".tree details[open]").map((fold) => encodeURIComponent(fold.id));
  const asking = { [VERSION]: held.version, "Watchkeeper-Unfolded": folds.slice(-MOST_FOLDS).join() };
  const response = await stamped(address, { headers: asking });
  const [answered, headers] = [Date.now(), new Headers(response.headers)];
  if (!response.ok) throw new Error(response.statusText);
  /** @type {(string | [number, number])[]} */
  const runs = /json/.test(`${headers.get("Content-Type")}`)
    ? await response.json()
    : (await response.text()).split("\n");
  const lines = runs.flatMap((run) => (typeof run === "string" ? run : held.lines.slice(...run)));
  held = { version: headers.get(VERSION) ?? "none", lines };
  headers.set("Content-Type", "text/html; charset=utf-8");
  return { html: lines.join("\n"), headers, answered };
}
