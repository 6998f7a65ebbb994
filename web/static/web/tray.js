// The taps at the foot of the page. It is one row high, unless it is unfolded or something was refused.
import { uuid } from "./api.js";
import { now } from "./clock.js";
import { make, on, one } from "./dom.js";
import { flush, forget, send, store, taps } from "./outbox.js";
import { mend } from "./sheet.js";

/** @typedef {import("./outbox.js").Tap} Tap */

const tray = one("#outbox");
const URGENCY = ["asked", "refused", "waiting", "lost", "accepted"];
// These have sheets of their own, or no form at all.
const FORMLESS = [
  "issue_ruling",
  "raise_dispute",
  "withdraw_dispute",
  "take_back",
  "load_table",
  "amend_rules",
];
let [shown, unfolded] = ["", false];

/** @param {Tap} tap */
const needsAnswer = ({ status }) => status === "refused" || status === "asked";

export function showTray() {
  for (const tap of taps()) if (tap.until && tap.until < now()) forget(tap);
  const listed = taps()
    .reverse()
    .sort((one, other) => URGENCY.indexOf(one.status) - URGENCY.indexOf(other.status));
  const undoable = JSON.parse(one("#undo button:not([hidden])")?.dataset.json ?? "{}").action;
  unfolded &&= listed.length > 1;
  if (!tray || shown === JSON.stringify([listed, undoable, unfolded])) return;
  shown = JSON.stringify([listed, undoable, unfolded]);
  const rows = listed.map((tap) => row(tap, tap.action.id === undoable));
  const folded = listed.filter((tap, index) => index && !needsAnswer(tap) && !unfolded);
  for (const tap of folded) rows[listed.indexOf(tap)].hidden = true;
  if (folded.length || unfolded)
    rows[0].append(make("button", { name: "fold" }, unfolded ? "Fewer" : `${folded.length} more`));
  tray.replaceChildren(...rows);
}

/** By these, a player tells one report from another. @param {object} data */
function numbersOf(data) {
  const given = Object.entries(data)
    .flatMap(([name, value]) => (value?.constructor === Object ? Object.entries(value) : [[name, value]]))
    .filter(([name, value]) => name !== "hour" && Number.isFinite(value));
  const told = given.flatMap(([name, value]) => (value ? [`${name.replaceAll("_", " ")} ${value}`] : []));
  return told.length ? ` (${told.join(", ")})` : "";
}

/** @param {Tap} tap @param {boolean} undoable */
function row(tap, undoable) {
  const { label, status, detail, action, tried, again } = tap;
  const named = status === "asked" ? label + numbersOf(action.data) : label;
  const text = needsAnswer(tap) ? `${named}: ${detail}` : (detail ?? label);
  /** @type {[string, string, unknown][]} */
  const buttons = [
    ["take-back", "Take back", undoable],
    ["again", "Once more", again && !needsAnswer(tap) && !action.dice?.length && !action.total],
    ["cancel", "Cancel", status === "waiting" && !tried],
    ["mend", "Mend", status === "refused" && !FORMLESS.includes(action.type)],
    ["same", "Yes: the same", status === "asked"],
    ["count", "No: count it too", status === "asked"],
    ["dismiss", "×", status === "accepted" || status === "refused"],
  ];
  return make(
    "li",
    { className: status },
    make("span", { tabIndex: 0 }, make("b", {}, `${status} `), text),
    ...buttons
      .filter(([, , offered]) => offered)
      .map(([name, words]) =>
        make("button", { name, value: action.id, ariaLabel: words === "×" ? "Dismiss" : null }, words),
      ),
  );
}

on("click", "#outbox button", ({ name, value }) => {
  const tap = taps().find((each) => each.action.id === value);
  if (name === "fold") unfolded = !unfolded;
  else if (!tap) return;
  else if (name === "mend") mend(tap);
  else if (name === "again") {
    store({ ...tap, again: false });
    send(tap.label, tap.action.type, tap.action.data, { on_behalf_of: tap.action.on_behalf_of });
  } else if (name === "count") {
    const action = { ...tap.action, id: uuid(), if_entered: "count", asked_at: tap.askedAt };
    store({ order: tap.order, label: tap.label, action, status: "waiting" });
    forget(tap);
    flush();
  } else if (name !== "cancel" || !tap.tried) forget(tap);
  if (name === "take-back") send("Take back", "take_back", { action: value });
  showTray();
});

// The page keeps this much room at its foot, so that the tray never covers a control.
if (tray) {
  const room = () => document.documentElement.style.setProperty("--tray", `${tray.offsetHeight}px`);
  new ResizeObserver(room).observe(tray);
}
document.addEventListener("taps", () => queueMicrotask(showTray));
