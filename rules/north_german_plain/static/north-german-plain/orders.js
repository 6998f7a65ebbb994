// The panel beside the board, which shows the server's answer to a question. Asking again loses nothing.
import { all, make, one, pause } from "../web/dom.js";
import { fetchPart } from "../web/parts.js";
import { markRepeats } from "../web/taps.js";
import { takeUpTrials, tryOut } from "../web/trial.js";
import { focusCursor } from "./cursor.js";
import { showFacings, showReach } from "./marks.js";

const NO_CONNECTION = '<p class="notice bad" role="alert">There is no connection.</p>';
const CONTROLS = "button, input, select, summary, form";

export const orders = /** @type {HTMLElement} */ (one("#orders"));

/** @type {{question: string, data: Record<string, any>} | null} */
export let asked = null;
/** The unit or the hex that the panel is about, and where the player has said that the unit goes. */
let [subject, chosen] = ["", ""];

/** @returns {Record<string, import("./marks.js").Route>} */
export const routes = () => JSON.parse(one("#routes")?.dataset.routes ?? "{}");

export const sending = () => Boolean(one("form[aria-busy]", orders));

/** @param {string} question @param {Record<string, any>} data */
export async function ask(question, data) {
  const mine = { question, data };
  asked = mine;
  const html = await fetchPart(orders, `${orders.dataset.ask}${question}?${orders.dataset.acting}`, data);
  while (sending()) await pause(50);
  if (asked !== mine) return;
  const [fresh, about] = [
    make("div", { innerHTML: html ?? NO_CONNECTION }),
    question + (data.unit ?? data.hex),
  ];
  if (about !== subject) empty();
  if (!one("form", fresh)) return fail(fresh);
  subject = about;
  const focused = all(CONTROLS, orders).indexOf(/** @type {HTMLElement} */ (document.activeElement));
  swapIn(fresh);
  const [hexes, ways] = [Object.keys(routes()), Object.values(routes())];
  showReach(routes(), one("#routes")?.dataset.origin ?? data.hex);
  one("[data-via]")?.toggleAttribute("hidden", !ways.some(({ path }) => path.length > 1));
  if (hexes.includes(chosen) || hexes.length === 1) plan(hexes.length === 1 ? hexes[0] : chosen);
  if (focused >= 0) all(CONTROLS, orders)[focused]?.focus({ preventScroll: true });
  if (focused >= 0 && !orders.contains(document.activeElement)) focusCursor();
  await Promise.all(all("#combat-plan .trial").map(tryOut));
}

/** What was chosen stays, under the reason why there is no answer. @param {HTMLElement} reason */
function fail(reason) {
  for (const old of all(":scope > [role=alert]", orders)) old.remove();
  orders.prepend(...reason.children);
  const drawnFor = one("[data-via]")?.dataset.via;
  if (asked && drawnFor) asked.data = JSON.parse(drawnFor);
}

/** The dice that were tapped and the last refusal both stay. @param {HTMLElement} fresh */
function swapIn(fresh) {
  for (const form of all("form", fresh)) {
    const old = all("form", orders).find(({ dataset }) => dataset.json === form.dataset.json);
    const trial = old && one(".trial", old);
    if (trial) one(".trial", form)?.replaceWith(trial);
  }
  orders.replaceChildren(...all("form .fault", orders), ...fresh.children);
  takeUpTrials();
  markRepeats();
}

/** @param {Node[]} left */
function empty(...left) {
  if (orders.contains(document.activeElement)) focusCursor();
  [subject, chosen] = ["", ""];
  orders.replaceChildren(...left);
  showReach({});
}

/** @param {Node[]} left What the panel shows in place of an order. */
export function forget(...left) {
  asked = null;
  empty(...left);
}

/** @param {string} hex */
export function choose(hex) {
  chosen = hex;
  plan(hex);
}

/** Fills the path in, and asks for the facing that sends the order. @param {string} hex */
function plan(hex) {
  const [form, { path, cost }] = [/** @type {HTMLFormElement} */ (one("#routes")), routes()[hex]];
  const passed = path
    .slice(0, -1)
    .map((each) => one(`[data-objective][data-stack="${each}"] b`)?.textContent ?? each);
  const parts = [hex, passed.length && `through ${passed.join(", ")}`, cost && `for ${cost} MP`];
  one("b", form)?.replaceChildren(`${parts.filter(Boolean).join(", ")}.`);
  form.path.value = JSON.stringify(path);
  form.hidden = false;
  showFacings([form.dataset.origin ?? "", ...path]);
}

/** The tray can appear or grow over the button that rolls, and the dice can push that under it. */
function uncover() {
  const tray = one("#outbox")?.getBoundingClientRect();
  for (const button of all("button.primary", orders)) {
    const { top, bottom, right } = button.getBoundingClientRect();
    if (tray?.height && bottom > tray.top && top < innerHeight && right > tray.left)
      button.scrollIntoView({ block: "nearest" });
  }
}

const resizes = new ResizeObserver(uncover);
for (const part of all("#orders, #outbox")) resizes.observe(part);
