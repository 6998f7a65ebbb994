// The latest signed checkpoint, kept so that a player can later prove what the log said.
import { campaign } from "./api.js";
import { one } from "./dom.js";

const KEY = `watchkeeper:${campaign}:checkpoint`;

/** @param {{seq: number}} checkpoint */
export function keep(checkpoint) {
  // After a restore the log may be shorter, and then the older checkpoint is the evidence.
  if (checkpoint.seq > (JSON.parse(localStorage.getItem(KEY) ?? "{}").seq ?? 0)) {
    localStorage.setItem(KEY, JSON.stringify(checkpoint));
  }
  one("#checkpoint")?.setAttribute(
    "href",
    `data:application/json,${encodeURIComponent(localStorage.getItem(KEY) ?? "")}`,
  );
}
