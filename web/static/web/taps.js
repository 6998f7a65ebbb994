// Any button or form with `data-action` sends that action: once for each time that it was meant.
import { now } from "./clock.js";
import { all, on, one } from "./dom.js";
import { redraw } from "./drafts.js";
import { clearFaults, showFaults } from "./faults.js";
import { read } from "./forms.js";
import { letGo, refresh } from "./live.js";
import { forget, send, store, taps } from "./outbox.js";
import { mend, sheet } from "./sheet.js";
import { clearDice, entered, tryOut } from "./trial.js";

// A finger that comes down this soon after the page has changed was aimed at the page as it was.
const REST_MILLISECONDS = 1000;

/** @param {HTMLElement} source */
const labelOf = (source) => (source.dataset.label ?? source.textContent ?? "").trim();

/** Where the finger last came down, and where it did for the last tap that was sent.
 * @type {({x: number, y: number} | null)[]} */
let [finger, aimedAt] = [null, null];
addEventListener(
  "click",
  ({ detail, x, y }) => {
    finger = detail ? { x, y } : null;
  },
  true,
);

/** @param {HTMLElement} source */
const buttonOf = (source) =>
  source instanceof HTMLFormElement ? all("button:not([type=button])", source).pop() : source;

/** Whatever has come to be there, as when a counterattack's Roll takes the attack's place.
 * @param {HTMLElement} source */
function underTheFinger(source) {
  const box = aimedAt && buttonOf(source)?.getBoundingClientRect();
  if (!aimedAt || !box) return false;
  return box.left <= aimedAt.x && aimedAt.x <= box.right && box.top <= aimedAt.y && aimedAt.y <= box.bottom;
}

/** The tap that another one here would only repeat: it is unanswered, or its answer is not yet seen.
 * @param {import("./outbox.js").Tap[]} known @param {HTMLElement} source @param {object} data */
const repeated = (known, source, data) =>
  known.find(({ action, label, status, shownAt = Infinity }) => {
    const alike = action.type === source.dataset.action;
    if (status === "waiting") return alike && JSON.stringify(action.data) === JSON.stringify(data);
    const resting = status === "accepted" && now() < shownAt + REST_MILLISECONDS;
    return resting && ((alike && label === labelOf(source)) || underTheFinger(source));
  });

export function markRepeats() {
  const known = taps();
  for (const source of all("[data-action]")) {
    const data = source instanceof HTMLFormElement ? {} : JSON.parse(source.dataset.json ?? "{}");
    if (source.hasAttribute("aria-busy") || repeated(known, source, data))
      buttonOf(source)?.setAttribute("aria-disabled", "true");
    else buttonOf(source)?.removeAttribute("aria-disabled");
  }
}

/** The form stays as it is until the answer comes, and a refusal is shown in it.
 * @param {HTMLElement} form @param {string} label @param {string} type @param {object} data @param {object} more */
export async function submit(form, label, type, data, more) {
  if (form.hasAttribute("aria-busy")) return undefined;
  clearFaults(form);
  form.setAttribute("aria-busy", "true");
  form.dataset.touched = "";
  const tap = await send(label, type, data, more);
  form.removeAttribute("aria-busy");
  markRepeats();
  if (tap?.status !== "refused") {
    clearDice(form);
    letGo(form);
    if (sheet.contains(form)) sheet.close();
    form.dispatchEvent(new CustomEvent("sent", { detail: tap, bubbles: true }));
  } else if (form.offsetParent) {
    forget(tap);
    if (tap.code !== "has_cost") showFaults(form, tap.faults ?? []); // The trial shows the cost.
    all("[data-draft]", form).forEach(redraw);
    all(".trial", form).forEach(tryOut);
  }
  return tap;
}

/** @param {HTMLElement} source @param {object} data */
async function act(source, data) {
  const [type, label, form] = [source.dataset.action ?? "", labelOf(source), source.closest("form")];
  const earlier = repeated(taps(), source, data);
  if (earlier) return earlier.status === "waiting" && store({ ...earlier, again: true });
  aimedAt = finger;
  const more = {
    ...(form && entered(form)),
    ...("for" in source.dataset && { on_behalf_of: source.dataset.for || undefined }),
  };
  if (source === form) return submit(form, label, type, data, more);
  source.closest("details.twice")?.removeAttribute("open");
  if (sheet.contains(source)) sheet.close();
  const tap = await send(label, type, data, more);
  if (form && tap?.status !== "refused") clearDice(form);
  if (tap?.code === "has_cost" || tap?.code === "unclear_hour") mend(tap);
}

on("click", "button[data-action]", (button) => act(button, JSON.parse(button.dataset.json)));

on("submit", "form[data-action]", (form) => {
  one(":focus", form)?.blur();
  act(form, read(form));
});

/** @param {number} seq */
export function pageShows(seq) {
  for (const tap of taps("accepted")) {
    if (!tap.shownAt && (tap.seq ?? 0) <= seq) store({ ...tap, shownAt: now() });
  }
}

document.addEventListener("accepted", refresh);
document.addEventListener("taps", markRepeats);
