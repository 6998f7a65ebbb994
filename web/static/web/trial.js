// A form's real dice and its costs. The server says which dice the rule rolls, and nothing is ever guessed.
import { all, make, on, one } from "./dom.js";
import { changed, READERS, read } from "./forms.js";
import { fetchPart } from "./parts.js";

/** @typedef {{dice: number, sides?: number, purpose: string, name?: string, read: "faces" | "total" | "digits"}} Throw */

/** Without `throws`, it is not known what the action rolls.
 * @param {HTMLElement} trial @returns {{throws?: Throw[], costs?: string[]}} */
const found = (trial) => JSON.parse(trial.dataset.found || "{}");

/** @param {HTMLElement} trial */
const faces = (trial) => (trial.dataset.faces?.match(/\d+/g) ?? []).map(Number);

/** @param {HTMLElement} trial */
const totalBox = (trial) => /** @type {HTMLSelectElement | undefined} */ (one("[data-total]", trial));

/** @param {HTMLElement} within */
const trialIn = (within) => all(".trial", within).find((trial) => !trial.closest(":disabled"));

/** What goes into the request beside `data`. @param {HTMLElement} within */
export function entered(within) {
  const trial = trialIn(within);
  const typed = /** @type {HTMLInputElement | undefined} */ (one("[data-dice]", within))?.value ?? "";
  if (!trial) return { dice: /** @type {number[]} */ (READERS.numbers(typed)), accepts: [] };
  const total = Number(totalBox(trial)?.value) || undefined;
  return { dice: faces(trial), total, accepts: found(trial).costs ?? [] };
}

/** @param {HTMLElement} within */
export function clearDice(within) {
  for (const trial of all(".trial", within)) {
    Object.assign(totalBox(trial) ?? {}, { value: "" });
    trial.dataset.faces = "";
    paint(trial);
  }
}

/** @param {Throw} thrown @param {number[]} shown */
function slots({ dice, purpose, name, read }, shown) {
  const boxes = Array.from({ length: dice }, (_, die) =>
    make("b", { className: "die" }, `${shown[die] ?? ""}`),
  );
  const what =
    purpose.replace(/[-_]/g, " ") +
    (name ? ` for ${name}` : "") +
    (read === "digits" ? ": tens, then units" : "");
  return make("span", { className: "row" }, make("small", {}, what), ...boxes);
}

/** A key for each face of the next die. @param {HTMLElement} trial @param {number} sides */
function fitPad(trial, sides) {
  const keys = all(".pad button", trial);
  for (const spare of keys.slice(sides)) spare.remove();
  for (let face = keys.length + 1; face <= sides; face++) {
    const key = make("button", { type: "button" }, `${face}`);
    key.dataset.face = `${face}`;
    key.setAttribute("aria-label", `A die shows ${face}`);
    one(".pad", trial)?.append(key);
  }
}

/** @param {HTMLElement} trial */
function paint(trial) {
  const [{ throws, costs = [] }, left, box] = [found(trial), faces(trial), totalBox(trial)];
  one(".costs", trial)?.replaceChildren(...costs.map((cost) => make("li", {}, cost)));
  one(".costs", trial)?.toggleAttribute("hidden", !costs.length);
  if (!box?.parentElement) return;
  const [count, free] = [left.length, !trial.dataset.trial || "unheard" in trial.dataset];
  const rows = (throws ?? []).map((thrown, _, every) => {
    const shared = every.some((each) => each.purpose === thrown.purpose && each.name !== thrown.name);
    return slots({ ...thrown, name: shared ? thrown.name : "" }, left.splice(0, thrown.dice));
  });
  const rest = throws ? "more than it rolls" : "in the order that the rule rolls them";
  if (left.length) rows.push(slots({ dice: left.length, purpose: rest, read: "faces" }, left));
  one(".throws", trial)?.replaceChildren(...rows);
  const wanted = throws && !free ? throws.reduce((sum, { dice }) => sum + dice, 0) : 100;
  const sides = (throws ?? []).flatMap((thrown) => Array(thrown.dice).fill(thrown.sides));
  fitPad(trial, sides[Math.min(count, sides.length - 1)] ?? 6);
  for (const key of all(".pad button", trial)) key.toggleAttribute("disabled", count >= wanted);

  const [first, total] = [throws?.[0], box.value];
  const dice = first?.read === "total" && first.dice > 1 && !("facesOnly" in trial.dataset) ? first.dice : 0;
  const totals =
    dice && throws?.length === 1 ? Array.from({ length: (sides[0] - 1) * dice + 1 }, (_, n) => dice + n) : [];
  if (throws && box.options.length !== totals.length + 1 && (totals.length || !total))
    box.replaceChildren(
      ...["", ...totals].map((each) => new Option(`${each}`, `${each}`, false, `${each}` === total)),
    );
  box.parentElement.hidden = box.options.length < 2;

  const given = box.value ? `total ${box.value}` : faces(trial).join(" ");
  one("summary small", trial)?.replaceChildren(given || "or let the server roll");
  one(".dice", trial)?.toggleAttribute("hidden", !(free || given || throws?.length));
}

/** @param {HTMLElement} trial */
export async function tryOut(trial) {
  const beside = trial.previousElementSibling;
  const form = /** @type {HTMLElement} */ (beside?.matches("[data-draft]") ? beside : trial.closest("form"));
  if (!trial.dataset.trial || !form) return;
  const answer = await fetchPart(trial, trial.dataset.trial, { data: read(form), dice: faces(trial) });
  if (answer === undefined) return;
  const heard = answer?.startsWith("{");
  if (heard) trial.dataset.found = answer ?? "";
  trial.toggleAttribute("data-unheard", !heard && !found(trial).throws);
  paint(trial);
}

/** For those that have just come onto the page. */
export function takeUpTrials() {
  for (const trial of all(".trial:not([data-faces])")) {
    trial.dataset.faces = "";
    paint(trial);
    if (trial.closest("dialog")) tryOut(trial);
  }
}

on("click", "[data-face]", (key) => {
  const trial = key.closest(".trial");
  trial.dataset.faces = key.dataset.face && `${trial.dataset.faces} ${key.dataset.face}`;
  Object.assign(totalBox(trial) ?? {}, { value: "" });
  paint(trial);
  changed(trial);
});

on("input", "[data-total]", (box) => {
  box.closest(".trial").dataset.faces = "";
  paint(box.closest(".trial"));
});

// A later throw may hang on an earlier one, so each die is tried too.
on("input", "form", (form) => {
  const trial = trialIn(form);
  if (trial) tryOut(trial);
});

on("toggle", ".dice", (fold) => fold.open && fold.closest("form")?.setAttribute("data-touched", ""));
