// The map by keyboard. One hex at a time can have the focus, so Tab passes the map in one step.
import { all, on, one } from "../web/dom.js";
import { hexes } from "./marks.js";

/** In a hex's number. @type {Record<string, number>} */
const STEPS = { ArrowUp: -1, ArrowDown: 1, ArrowLeft: -100, ArrowRight: 100 };

/** @type {HTMLElement | undefined} */
let cursor;

/** Says what is in the hex now, for a screen reader. */
export function describeCursor() {
  const { hex, terrain } = cursor?.dataset ?? {};
  const within = all(`[data-stack="${hex}"]`).map((line) => line.textContent);
  const reach = one(`[data-reach="${hex}"]`) && "Within reach";
  cursor?.setAttribute("aria-label", [`${hex}, ${terrain}`, ...within, reach].filter(Boolean).join(". "));
}

/** @param {string} [hex] */
export function placeCursor(hex) {
  const next = hexes.get(hex);
  if (!next || next === cursor) return;
  const [last, hadFocus] = [cursor, cursor === document.activeElement];
  cursor = next;
  next.setAttribute("role", "button");
  next.setAttribute("tabindex", "0");
  describeCursor();
  if (hadFocus) focusCursor();
  for (const name of ["role", "tabindex", "aria-label"]) last?.removeAttribute(name);
  one("#cursor")?.setAttribute("transform", next.getAttribute("transform") ?? "");
}

export const focusCursor = () => cursor?.focus({ preventScroll: true });

on("keydown", "[data-hex]", (hex, event) => {
  const { key, repeat, altKey, metaKey } = /** @type {KeyboardEvent} */ (event);
  if (altKey || metaKey || !(key in STEPS || ["Enter", " "].includes(key))) return;
  event.preventDefault();
  if (key in STEPS) {
    placeCursor(String(Number(hex.dataset.hex) + STEPS[key]).padStart(4, "0"));
    cursor?.scrollIntoView({ block: "nearest", inline: "nearest" });
  } else if (!repeat) hex.dispatchEvent(new MouseEvent("click", { bubbles: true }));
});
