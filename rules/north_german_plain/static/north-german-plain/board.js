// Taps on the board become questions to the server, and its answers become marks and buttons. No rule is here.
import { all, on, one } from "../web/dom.js";
import { read } from "../web/forms.js";
import { draw } from "../web/parts.js";
import { centreOn, showFacings, showReach, zoom } from "./marks.js";

const orders = /** @type {HTMLElement} */ (one("#orders"));
const phase = () => one("#phase")?.dataset ?? {};

/** @type {{question: string, data: Record<string, any>} | null} */
let asked = null;
let moment = "";

/** @returns {Record<string, import("./marks.js").Route>} */
const routes = () => JSON.parse(one("#routes")?.dataset.routes ?? "{}");

/** @param {string} question @param {Record<string, any>} data */
async function ask(question, data) {
  const mine = { question, data };
  const dice = /** @type {HTMLInputElement | undefined} */ (one("[name=dice]", orders))?.value;
  asked = mine;
  await draw(orders, `${orders.dataset.ask}${question}?${orders.dataset.acting}`, data);
  if (!asked) orders.replaceChildren();
  if (asked !== mine) return;
  Object.assign(one("[name=dice]", orders) ?? {}, { value: dice ?? "" });
  showReach(routes(), one("#routes")?.dataset.origin ?? data.hex);
  const [only, ...others] = Object.keys(routes());
  if (only && !others.length) choose(only);
}

/** On a phone the orders are under the board, where a roll that is due would be missed.
 * @param {string} due */
function reveal(due) {
  if (one(due, orders)) orders.scrollIntoView({ block: "nearest" });
}

function forget() {
  asked = null;
  orders.replaceChildren();
  showReach({});
}

/** Counters hide each other, so a tap that gives no order lists the stack. @param {string} hex */
function inspect(hex) {
  forget();
  orders.append(...all(`[data-stack="${hex}"]`).map((line) => line.cloneNode(true)));
}

/** Fills the path in on the six buttons that send the order. @param {string} hex */
function choose(hex) {
  const [panel, route] = [/** @type {HTMLElement} */ (one("#routes")), routes()[hex]];
  for (const button of all("[data-facing]", panel)) {
    const path = button.dataset.action === "advance_unit" ? {} : { path: route.path };
    button.dataset.json = JSON.stringify({ ...JSON.parse(button.dataset.json ?? ""), ...path });
  }
  Object.assign(one("b", panel) ?? {}, {
    textContent: route.cost ? `${hex}, for ${route.cost} MP.` : `${hex}.`,
  });
  panel.hidden = false;
  showFacings([panel.dataset.origin ?? "", ...route.path]);
}

/** The units with something to do, from the top of a stack down. @param {string} [hex] */
const ready = (hex) =>
  all("[data-ready]")
    .filter((counter) => !hex || counter.dataset.in === hex)
    .map((counter) => counter.dataset.unit)
    .reverse();

/** Whenever the game moves on: keep the selection if it still applies, or open what a combat waits for. */
function follow() {
  const { stage, combat, targets = "", moment: now = "" } = phase();
  if (now === moment) return;
  moment = now;
  if (combat) centreOn(combat);
  if (stage === "defence") ask("attack_odds", { hex: combat }).then(() => reveal("form"));
  else if (stage && asked && ready().includes(asked.data.unit)) ask(asked.question, asked.data);
  else if (combat && ready().length) ask("reachable", { unit: ready()[0] });
  else if (!(asked?.data.hex && targets.includes(asked.data.hex))) forget();
}

on("click", "[data-hex]", ({ dataset: { hex } }) => {
  const { stage, combat, targets = "" } = phase();
  if (hex in routes()) choose(hex);
  else if (stage && ready(hex).length)
    ask("reachable", { unit: ready(hex)[0] }).then(() => reveal("[data-action=disengage]"));
  else if (targets.includes(hex)) ask("attack_odds", { hex }).then(() => reveal("form"));
  else if (stage === "defence") ask("attack_odds", { hex: combat });
  else if (!(combat && asked)) inspect(hex);
});

on("click", "[data-handle]", (handle) => one(`[data-facing=${handle.dataset.handle}]`)?.click());
// Later than the listener that sends the order, which needs its button still in the page.
on("click", "[data-facing], [data-cancel]", () => setTimeout(forget));
on("click", "[data-pick]", ({ dataset }) =>
  ask("reachable", { unit: dataset.pick, partner: dataset.partner }),
);
on("click", "[data-zoom]", (button) => zoom(Number(button.dataset.zoom)));

on("change", "#combat-plan [data-path]", (input) => {
  const { hex, units, support } = read(input.form) ?? {};
  if (input.type === "checkbox" && !units && !phase().combat)
    input.checked = true; // Somebody has to attack.
  else ask("attack_odds", { hex, units, support }).then(() => document.getElementById(input.id)?.focus());
});

document.addEventListener("refreshed", follow);
centreOn(one("[data-ready]")?.dataset.in ?? one("[data-unit]")?.dataset.in);
follow();
