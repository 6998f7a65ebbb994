// When the server's history is not the one that this page knew: hands in the receipts, and says how they stand.
import { link, OWN } from "./api.js";
import { one } from "./dom.js";
import { forget, settle, store, taps } from "./outbox.js";
import { handIn, keepReceipt, put } from "./receipts.js";

const TELL_MILLISECONDS = 60_000;
const TOLD_UNTIL = `${OWN}told-until`; // Stored, since the page that hands in may not be the one that tells.
const WHOLE = "It has all that this phone was told is accepted.";
let [busy, superseded] = [false, false];
let stale = false; // The log has grown while a hand-in was under way, whose answer may be from before.

/** @param {import("./receipts.js").Kept} kept @param {import("./receipts.js").Standing} standing */
function hear({ label, action }, standing) {
  const tap = { order: 0, label, action, status: /** @type {const} */ ("lost") };
  const shown = taps().find((each) => each.action.id === action.id);
  if (standing.status === "waiting") return store(tap);
  if (standing.status === "refused" || standing.receipt) keepReceipt(tap, standing.receipt?.proof);
  if (standing.status === "refused" || (shown && standing.receipt)) settle(tap, standing.receipt ?? standing);
  else if (shown) forget(shown);
}

/** It answers whether the server took them. @param {string[]} [only] */
export async function bringBack(only) {
  if (busy) return false;
  busy = true;
  const status = await handIn(hear, only).catch(() => 0);
  [busy, superseded] = [false, status === 409];
  if (status === 200 && !only) put(TOLD_UNTIL, `${Date.now() + TELL_MILLISECONDS}`);
  if (stale) askAfterLost();
  return status === 200;
}

function askAfterLost() {
  const lost = taps("lost").map((tap) => tap.action.id);
  stale = busy;
  if (lost.length) bringBack(lost);
}

export function showRestore() {
  const [banner, { length }] = [one("#restored"), taps("lost")];
  const yours = length === 1 ? "One of your actions was" : `${length} of your actions were`;
  const text = superseded
    ? "This is the old laptop, and the game has moved on from it. Nothing is sent to it. Tell the umpire."
    : length
      ? `The game was restored from a backup. ${yours} lost, and handed in for the umpire to recover.`
      : link.held
        ? "The game was restored from a backup. New taps wait until what it lost has been recovered."
        : Date.now() < Number(localStorage.getItem(TOLD_UNTIL))
          ? `The game was restored from a backup. ${taps("refused").length ? "See what was refused." : WHOLE}`
          : "";
  if (banner && banner.textContent !== text) Object.assign(banner, { hidden: !text, textContent: text });
}

document.addEventListener("diverged", async () => {
  if (await bringBack()) document.dispatchEvent(new Event("restored"));
});

document.addEventListener("refreshed", () => {
  superseded = false;
  askAfterLost();
});
