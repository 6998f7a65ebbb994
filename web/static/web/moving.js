// A browser keeps its storage by address. So this page opens the new laptop's, and hands it all that it holds.
import { base, campaign, link, OWN } from "./api.js";
import { on, one } from "./dom.js";
import { showFaults } from "./faults.js";

const GAME = `watchkeeper:${campaign}:`;
const PATIENCE_MILLISECONDS = 20_000;
const keys = () => Object.keys(localStorage).filter((key) => key.startsWith(GAME));

const keepPass = () => localStorage.setItem(`${OWN}pass`, one("#moment")?.dataset.pass ?? "");
document.addEventListener("refreshed", keepPass);
keepPass();

on("click", "#move", () => {
  const dialog = /** @type {HTMLDialogElement} */ (one("#moving"));
  one("input", dialog)?.setAttribute("placeholder", `It was ${location.host}`);
  dialog.showModal();
});

/** @param {string} typed */
function originOf(typed) {
  try {
    const { origin, protocol } = new URL(typed.includes("://") ? typed : `${location.protocol}//${typed}`);
    return protocol.startsWith("http") && !/\s/.test(typed) ? origin : "";
  } catch {
    return "";
  }
}

/** What has gone over is not sent from here too. The new stamp tells the old laptop, should it wake.
 * @param {string[]} seats @param {string} stamp */
function leave(seats, stamp) {
  for (const seat of seats) {
    for (const key of keys()) if (key.startsWith(`${GAME}${seat}:tap:`)) localStorage.removeItem(key);
    localStorage.setItem(`${GAME}${seat}:stamp`, stamp);
  }
  link.up = true; // So that nothing warns against leaving.
}

on("submit", "#new-address", (form, event) => {
  event.preventDefault();
  const origin = originOf(form.elements.address.value.trim());
  const done = new AbortController();
  /** @param {string} message */
  const fail = (message) => {
    done.abort();
    showFaults(form, [{ field: "", message }]);
  };
  if (!origin) return fail("That is not an address. It looks like 192.168.1.5:8000.");
  if (origin === location.origin) return fail("That is this page's own address, which it keeps trying.");
  const opened = open(`${origin}${base}arrive`);
  if (!opened) return fail("The browser would not open it. Allow pop-ups for this page, and try again.");
  showFaults(form, [
    { field: "", message: `Trying ${origin}. If its tab shows an error, check the address.` },
  ]);
  const silent = `Nothing answered at ${origin}. Check the address, with the number after its colon.`;
  const timer = setTimeout(fail, PATIENCE_MILLISECONDS, silent);
  done.signal.addEventListener("abort", () => {
    clearTimeout(timer);
    opened.close();
  });
  /** @param {MessageEvent} message */
  const hear = ({ origin: from, data }) => {
    if (from !== origin) return;
    if (data.ready)
      opened.postMessage(Object.fromEntries(keys().map((key) => [key, localStorage[key]])), origin);
    else if (data.fault) fail(data.fault);
    else {
      leave(data.seats, data.stamp);
      done.abort();
      location.replace(origin + base);
    }
  };
  addEventListener("message", hear, { signal: done.signal });
});
