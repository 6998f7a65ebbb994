// The form under the map: tap a force and an area, and see the route.
import { all, on, one } from "../web/dom.js";
import { changed } from "../web/forms.js";
import { areaOf, show } from "./map.js";
import { plan } from "./routes.js";

/** @returns {any} */
const fields = () => /** @type {HTMLFormElement | undefined} */ (one("[data-on-map]"))?.elements;
/** @param {HTMLSelectElement} select @param {string} key */
const optionOf = (select, key) => [...select.options].find(({ value }) => value === key);
/** @returns {string[]} */
const stops = () => JSON.parse(fields().via.value || "[]");

/** @param {HTMLInputElement} field @param {string} value */
function fill(field, value) {
  field.value = value;
  changed(field);
}

/** @param {import("./routes.js").Route | undefined} route @param {number | undefined} speed */
function told(route, speed) {
  if (!route) return "There is no open way there.";
  const names = route.areas.map((key) => optionOf(fields().area, key)?.text);
  if (names.length === 1) return `Stay at ${names[0]}.`;
  const bells = speed ? Math.max(1, Math.ceil(route.cost / speed - 0.001)) : 0;
  const takes = bells
    ? `: ${bells} bell${bells > 1 ? "s" : ""}`
    : speed === 0
      ? ", but it has no speed now"
      : "";
  return `${names.join(" → ")}${takes}.`;
}

function trace() {
  const { force, area, via, onward, afresh } = fields() ?? {};
  for (const chip of all(".map .chip"))
    chip.classList.toggle("picked", Boolean(chip.dataset.forces?.split(" ").includes(force?.value)));
  for (const each of all(".map .area.picked")) each.classList.remove("picked");
  areaOf(area?.value)?.classList.add("picked");
  one(".map .route")?.removeAttribute("points");
  if (!via) return;
  const { links, forces } = JSON.parse(one("#ways")?.dataset.json ?? "");
  const [marcher, output] = [forces[force.value], via.form.querySelector("output")];
  const asked = Boolean(marcher && area.value);
  const route = asked ? plan(links, marcher, [...stops(), area.value]) : undefined;
  output.dataset.hint ??= output.textContent;
  output.textContent = asked
    ? told(route, marcher.speed)
    : via.value
      ? "Tap the next area."
      : output.dataset.hint;
  [onward.hidden, afresh.hidden] = [!route || route.areas.length < 2, !via.value];
  if (route && route.areas.length > 1)
    one(".map .route")?.setAttribute("points", route.areas.map((key) => areaOf(key)?.dataset.at).join(" "));
}

// A tap on a chip of several forces picks each in turn. On the only one that is picked, it means its area.
on("tapped", ".map-frame", (_, event) => {
  const [{ force, area }, { detail }] = [fields() ?? {}, /** @type {CustomEvent} */ (event)];
  if (!force || !detail.area) return;
  const own = detail.forces.filter((/** @type {string} */ key) => optionOf(force, key));
  const next = own[(own.indexOf(force.value) + 1) % own.length];
  if (next && next !== force.value) fill(force, next);
  else if (force.value) fill(area, detail.area);
});

on("change", "[data-on-map] [name=force]", ({ value }, { isTrusted }) => {
  const { area, via } = fields();
  area.value = "";
  if (via) via.value = "";
  if (isTrusted) show(one(`.map .chip[data-forces~="${value}"]`));
});

on("click", "[name=onward]", () => {
  fields().via.value = JSON.stringify([...stops(), fields().area.value]);
  fill(fields().area, "");
});

on("click", "[name=afresh]", () => {
  fields().via.value = "";
  fill(fields().area, "");
});

on("change", "[data-on-map]", trace);
document.addEventListener("refreshed", trace);
trace();
