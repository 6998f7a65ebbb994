// Any button or form with `data-action` sends that action: once for each time that it was meant.
import { link } from "./api.js";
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

/** Where the finger last came down, and where it did for the last tap that was sent, until the reader moves on.
 * @type {({x: number, y: number} | null)[]} */
let [finger, aimedAt] = [null, null];
/** The label of what has come to be there, as when a counterattack's Roll takes the attack's place. */
let underTheFinger = "";

on("click", "*", (_, event) => {
  const { detail, x, y } = /** @type {MouseEvent} */ (event);
  finger = detail ? { x, y } : null;
});
for (const type of ["scroll", "input"]) {
  addEventListener(type, () => {
    aimedAt = null;
  });
}

function lookUnderTheFinger() {
  const there = aimedAt && document.elementFromPoint(aimedAt.x, aimedAt.y)?.closest("[data-action]");
  if (there instanceof HTMLElement) underTheFinger = labelOf(there);
}

/** @param {HTMLElement} source */
const buttonOf = (source) =>
  source instanceof HTMLFormElement ? all("button:not([type=button])", source).pop() : source;

/** The tap that another one here would only repeat: it is unanswered, or its answer is not yet seen.
 * @param {import("./outbox.js").Tap[]} known @param {HTMLElement} source @param {object} data */
const repeated = (known, source, data) =>
  known.find(({ action, label, status, madeAt = 0, shownAt = Infinity }) => {
    const [alike, beneath] = [action.type === source.dataset.action, labelOf(source) === underTheFinger];
    if (status === "accepted")
      return now() < shownAt + REST_MILLISECONDS && (beneath || (alike && label === labelOf(source)));
    // With no network nobody waits for an answer, and a later tap is for a later loss, or a later hour.
    const awaited = status === "waiting" && (link.up || now() < madeAt + 2 * REST_MILLISECONDS);
    return awaited && (beneath || (alike && JSON.stringify(action.data) === JSON.stringify(data)));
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

/** The refusals that forms are showing. @type {Map<HTMLElement, import("./outbox.js").Tap>} */
const toldIn = new Map();

// If play takes such a form off the page, as the bell does an allocation, the tray tells the refusal instead.
document.addEventListener("refreshed", () => {
  for (const [form, tap] of toldIn) {
    if (!form.isConnected && form.closest("[data-live]")) store(tap);
    if (!form.isConnected) toldIn.delete(form);
  }
});

/** The form stays as it is until the answer comes, and a refusal is shown in it.
 * @param {HTMLElement} form @param {string} label @param {string} type @param {object} data @param {object} more */
export async function submit(form, label, type, data, more) {
  if (form.hasAttribute("aria-busy")) return undefined;
  clearFaults(form);
  toldIn.delete(form);
  form.setAttribute("aria-busy", "true");
  form.dataset.touched = "";
  const tap = await send(label, type, data, more);
  form.removeAttribute("aria-busy");
  markRepeats();
  if (tap?.status !== "refused") {
    clearDice(form);
    letGo(form);
    if (sheet.contains(form)) sheet.close();
    lookUnderTheFinger();
    form.dispatchEvent(new CustomEvent("sent", { detail: tap, bubbles: true }));
  } else if (form.offsetParent) {
    forget(tap);
    toldIn.set(form, tap);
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
  [aimedAt, underTheFinger] = [finger, ""];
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
  const unseen = taps().filter((tap) => tap.status !== "refused" && !tap.shownAt);
  if (unseen.length) lookUnderTheFinger(); // The stream can bring the change before the receipt comes.
  for (const tap of unseen) if (tap.seq && tap.seq <= seq) store({ ...tap, shownAt: now() });
}

document.addEventListener("accepted", refresh);
document.addEventListener("taps", markRepeats);
document.addEventListener("htmx:afterSwap", markRepeats);
