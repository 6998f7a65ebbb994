// Taps on the board become questions to the server, and its answers become marks and buttons. No rule is here.
import { all, on, one } from "../web/dom.js";
import { clearFaults } from "../web/faults.js";
import { read } from "../web/forms.js";
import { describeCursor, focusCursor, placeCursor } from "./cursor.js";
import { centreOn, zoom } from "./marks.js";
import { ask, asked, choose, forget, orders, routes, sending } from "./orders.js";

const phase = () => one("#phase")?.dataset ?? {};
/** @returns {(string | undefined)[]} */
const targets = () => phase().targets?.match(/\d+/g) ?? [];

/** The log's length when the panel was last brought up to date, and what a combat then waited for. */
let [moment, due] = ["", ""];

/** The units with something to do, from the top of a stack down. @param {string} [hex] */
const ready = (hex) =>
  all("[data-ready]")
    .filter((counter) => phase().stage && (!hex || counter.dataset.in === hex))
    .map((counter) => counter.dataset.unit)
    .reverse();

/** @param {string} [unit] */
const hexOf = (unit) => one(`[data-unit="${unit}"]`)?.dataset.in;

/** @param {string} [hex] */
function goTo(hex) {
  centreOn(hex);
  placeCursor(hex);
}

/** On a phone the orders are under the board, where a roll that is due would be missed. */
function revealRoll() {
  if (!one("button.primary", orders)) return;
  orders.scrollIntoView({ block: "nearest" });
  one("button.primary", orders)?.scrollIntoView({ block: "nearest" });
  if (one("[data-hex]:focus-visible")) orders.focus({ preventScroll: true });
}

/** @param {string} [unit] */
const pick = (unit) => ask("reachable", { unit }).then(revealRoll);

/** @param {string} [hex] */
const aim = (hex) =>
  ask("attack_odds", asked?.data.hex === hex ? (asked?.data ?? {}) : { hex }).then(revealRoll);

/** Whenever the game moves on: ask again what still applies, or open what a combat waits for. */
function follow() {
  const { stage, combat, moment: now = "" } = phase();
  if (now === moment || sending()) return;
  const [waits, before] = [combat ? [combat, stage, ready()].join() : "", due];
  [moment, due] = [now, waits];
  const { unit, hex } = asked?.data ?? {};
  const applies =
    ready().includes(unit) || targets().includes(hex) || (stage === "defence" && hex === combat);
  if (asked && applies && due === before) ask(asked.question, asked.data);
  else forget(...all("form .fault", orders));
  describeCursor();
  if (!combat || asked) return;
  if (stage === "defence") aim(combat);
  else if (ready().length) pick(ready()[0]);
  if (due === before) return;
  goTo(hexOf(ready()[0]) ?? combat);
  if (stage && stage !== "defence") one("#phase")?.scrollIntoView({ block: "start" });
}

on("click", "[data-hex]", ({ dataset: { hex } }) => {
  const [{ stage, combat }, detour] = [phase(), one("[data-via][aria-pressed=true]")];
  if (sending()) return;
  placeCursor(hex);
  focusCursor();
  if (detour) {
    const data = JSON.parse(detour.dataset.via ?? "");
    ask("reachable", { ...data, via: [...(data.via ?? []), hex] });
  } else if (hex in routes()) {
    choose(hex);
    if (one("[data-hex]:focus-visible")) one("#routes")?.focus();
  } else if (ready(hex).length) pick(ready(hex)[0]);
  else if (targets().includes(hex)) aim(hex);
  else if (stage === "defence") aim(combat);
  // Counters hide each other, so a tap that gives no order lists the stack.
  else if (!(combat && asked)) forget(...all(`[data-stack="${hex}"]`).map((line) => line.cloneNode(true)));
});

on("click", "[data-next]", () => {
  const [units, { unit, hex }] = [ready(), asked?.data ?? {}];
  const among = units.length ? units : targets();
  const next = among[(among.indexOf(unit ?? hex) + 1) % among.length];
  if (!next || sending()) return;
  goTo(units.length ? hexOf(next) : next);
  focusCursor();
  (units.length ? pick : aim)(next);
});

on("click", "[data-via]", (button) => {
  button.setAttribute("aria-pressed", String(button.getAttribute("aria-pressed") !== "true"));
  one("#viewport")?.scrollIntoView({ block: "nearest" });
  focusCursor();
});

on("click", "[data-facing], [data-handle]", ({ dataset }) => {
  const form = /** @type {HTMLFormElement} */ (one("#routes"));
  form.facing.value = dataset.facing ?? dataset.handle;
  form.requestSubmit();
});

on("click", "[data-pick]", ({ dataset }) =>
  ask("reachable", { unit: dataset.pick, partner: dataset.partner }),
);
on("click", "[data-cancel]", () => forget());
on("click", "[data-zoom]", (button) => zoom(Number(button.dataset.zoom)));

on("keydown", ".battle", (_, event) => {
  if (/** @type {KeyboardEvent} */ (event).key !== "Escape") return;
  focusCursor();
  if (!phase().combat) forget();
});

on("change", "#combat-plan [data-path]", (input) => {
  const { hex, units, support } = read(input.form);
  // Somebody has to attack.
  if (input.type === "checkbox" && !units && !phase().combat) input.checked = true;
  else ask("attack_odds", { hex, units, support });
});

on("toggle", "#orders .dice", (fold) => fold.open && revealRoll());
on("submit", "#orders form", () => clearFaults(orders));
on("sent", "#orders form", (form) => {
  if (document.activeElement === document.body) focusCursor();
  // A unit that has rolled to disengage stays picked.
  if (form.matches(".roll")) form.remove();
  else forget();
});

document.addEventListener("refreshed", follow);
document.addEventListener("taps", () => setTimeout(follow)); // The game may have moved on while one was sent.
goTo(hexOf(ready().pop()) ?? one("[data-unit]")?.dataset.in ?? one("[data-hex]")?.dataset.hex);
follow();
