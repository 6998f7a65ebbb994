// What is drawn over the board while an order is being given.
import { all, one } from "../web/dom.js";

/** @typedef {{path: string[], cost: number}} Route */

const HANDLE_DISTANCE = 38;
const SMALLEST_WIDTH = 320;
const [layer, viewport] = /** @type {HTMLElement[]} */ ([one("#marks"), one("#viewport")]);
export const hexes = new Map(all("[data-hex]").map((hex) => [hex.dataset.hex, hex]));

/** @param {string} hex @returns {number[]} */
const centreOf = (hex) =>
  (
    hexes
      .get(hex)
      ?.getAttribute("transform")
      ?.match(/[\d.]+/g) ?? []
  ).map(Number);

/** @param {string} tag @param {Record<string, string | number>} attributes @param {string} [text] */
function mark(tag, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.textContent = text;
  layer.append(element);
}

/** @param {Record<string, Route>} routes @param {string} [selected] */
export function showReach(routes, selected) {
  layer.replaceChildren();
  for (const [hex, { cost }] of Object.entries(routes)) {
    const [x, y] = centreOf(hex);
    if (hex !== selected) mark("use", { href: "#zone", class: "reach", "data-reach": hex, x, y });
    if (cost) mark("text", { class: "cost", x, y: y + 5 }, String(cost));
  }
  const [x, y] = centreOf(selected ?? "");
  if (selected) mark("use", { href: "#hexagon", class: "selected", x, y });
}

/** The path, and at its end a handle on each vertex. @param {string[]} path */
export function showFacings(path) {
  for (const old of all(".plan", layer)) old.remove();
  const points = path.map(centreOf);
  const [x, y] = points[points.length - 1];
  mark("polyline", { class: "plan path", points: points.join(" ") });
  all("[data-facing]").forEach(({ dataset: { facing = "" } }, turn) => {
    const transform = `translate(${x} ${y}) rotate(${30 + 60 * turn}) translate(0 -${HANDLE_DISTANCE})`;
    mark("circle", { class: "plan handle", r: 15, transform, "data-handle": facing });
    mark("path", { class: "plan arrow", d: "M0-11 7-1H2.5V10h-5V-1H-7Z", transform });
  });
}

/** @param {string} [hex] */
export function centreOn(hex) {
  const [place, frame] = [hexes.get(hex)?.getBoundingClientRect(), viewport.getBoundingClientRect()];
  if (!place) return;
  viewport.scrollBy(
    place.x + place.width / 2 - (frame.x + frame.width / 2),
    place.y + place.height / 2 - (frame.y + frame.height / 2),
  );
}

/** About the middle of what is shown. @param {number} factor */
export function zoom(factor) {
  const board = /** @type {SVGSVGElement} */ (viewport.querySelector("svg"));
  const before = board.getBoundingClientRect().width;
  const after = Math.min(Math.max(before * factor, SMALLEST_WIDTH), 3 * board.viewBox.baseVal.width);
  const [across, down] = [viewport.clientWidth / 2, viewport.clientHeight / 2];
  const [x, y] = [viewport.scrollLeft + across, viewport.scrollTop + down];
  board.style.width = `${after}px`;
  viewport.scrollTo((x * after) / before - across, (y * after) / before - down);
}
