// Drawing the map: placing, moving and linking areas, and the picture behind them.
import { all, make, on, one } from "../../web/dom.js";
import { showFaults } from "../../web/faults.js";
import { slug } from "../../web/forms.js";
import { ask } from "../../web/organiser.js";
import { areaOf, mount } from "../map.js";
import { edit, rowsOf } from "./draft.js";
import { complain, the } from "./page.js";

/** @typedef {import("./draft.js").Row} Row */

const form = the("#area");
/** @type {Row | undefined} */
let picked;
let pickedAs = "";
/** @type {{from: HTMLElement, x: number, y: number} | undefined} */
let drag;

/** @param {HTMLElement | undefined} drawn */
const rowOf = (drawn) =>
  drawn && rowsOf("areas").find(({ name = "" }) => name.replace(/\s+/g, " ").trim() === drawn.dataset.name);
const drawnOf = (/** @type {Row | undefined} */ row) =>
  all(".map .area").find((each) => row && rowOf(each) === row);
/** @param {string | undefined} one @param {string | undefined} other */
const same = (one = "", other = "") => slug(one) === slug(other) && (slug(one) !== "" || one === other);
const isGrid = () => rowsOf("areas").some((row) => row.grid);

/** As X and Y. @param {{x: number, y: number}} point */
function placeOf({ x, y }) {
  const { left, top, width, height } = the(".map .paper").getBoundingClientRect();
  const hundredths = (/** @type {number} */ part) => String(Math.round(1000 * part) / 10);
  return { x: hundredths((x - left) / width), y: hundredths((y - top) / height) };
}

/** Areas that were laid out for the organiser stay where they are shown. @param {() => unknown} change */
function redraw(change) {
  edit(() => {
    for (const drawn of all(".map .area")) {
      const [row, [x, y]] = [rowOf(drawn), drawn.dataset.given?.split(",") ?? []];
      if (row && !(row.x && row.y)) Object.assign(row, { x, y });
    }
    change();
  });
}

/** @param {string} sheet @param {Row} row */
function append(sheet, row) {
  const rows = rowsOf(sheet);
  while (rows.length > 1 && !Object.values(rows[rows.length - 1]).some(Boolean)) rows.pop();
  rows.push(row);
}

/** @param {Row | undefined} row */
export function pick(row) {
  [picked, pickedAs, form.hidden] = [row, row?.name ?? "", !row];
  for (const each of all(".map .area")) each.classList.toggle("picked", Boolean(row) && rowOf(each) === row);
  if (!row) return;
  const sides = new Set(
    ["", ...rowsOf("sides").map(({ name }) => name), row.owner].filter((name) => name !== undefined),
  );
  form.elements.owner.replaceChildren(
    ...[...sides].map((value) => make("option", { value }, value || "Nobody")),
  );
  [form.elements.title.value, form.elements.owner.value] = [row.name, row.owner ?? ""];
  showFaults(form, []);
}

/** @param {string} html */
export function showSketch(html) {
  the("#sketch").innerHTML = html;
  mount();
  for (const each of isGrid() ? [] : all(".map :is(.area, .chip)")) each.classList.add("panzoom-exclude");
  drawnOf(picked)?.classList.add("picked");
  the("#remove-picture").hidden = !rowsOf("campaign")[0]?.picture;
}

/** @param {Element | null} element */
function areaAt(element) {
  const found = /** @type {HTMLElement | null | undefined} */ (element?.closest(".area, .chip"));
  return found ? areaOf(found.dataset.area ?? found.dataset.in ?? "") : undefined;
}

on("tapped", ".map-frame", (_, event) => {
  const { area, x, y } = /** @type {CustomEvent} */ (event).detail;
  if (isGrid())
    return complain(["This map is a grid. To change one of its areas, add a row with its name to Areas."]);
  if (area) return pick(rowOf(areaOf(area)));
  let number = 1;
  while (rowsOf("areas").some(({ name }) => same(name, `Area ${number}`))) number++;
  const row = { name: `Area ${number}`, ...placeOf({ x, y }) };
  redraw(() => append("areas", row));
  pick(row);
  form.elements.title.focus({ preventScroll: true });
  form.elements.title.select();
});

on("pointerdown", ".map .panzoom-exclude", (element, event) => {
  const [from, { x, y }] = [areaAt(element), /** @type {PointerEvent} */ (event)];
  drag = from && { from, x, y };
});

addEventListener("pointermove", ({ x, y }) => {
  if (!drag) return;
  const [paper, place] = [the(".map .paper"), placeOf({ x, y })];
  const tip = [
    (Number(place.x) * paper.width.baseVal.value) / 100,
    (Number(place.y) * paper.height.baseVal.value) / 100,
  ];
  the(".map .route").setAttribute("points", `${drag.from.dataset.at} ${tip}`);
});

addEventListener("pointerup", ({ x, y }) => {
  const [began, under] = [drag, document.elementFromPoint(x, y)];
  drag = undefined;
  one(".map .route")?.removeAttribute("points");
  const [from, to] = [rowOf(began?.from), rowOf(areaAt(under))];
  if (!began || !from || Math.hypot(x - began.x, y - began.y) <= 8 || !under?.closest(".map-frame")) return;
  if (!to || to === from) return redraw(() => Object.assign(from, placeOf({ x, y })));
  const joins = (/** @type {Row} */ link) =>
    [from, to].every(({ name }) => same(link.from, name) || same(link.to, name));
  const old = rowsOf("links").findIndex(joins);
  redraw(() =>
    old < 0 ? append("links", { from: from.name, to: to.name }) : rowsOf("links").splice(old, 1),
  );
});

/** The cells that name it, in the columns that are for areas, such as a side's Home. @param {Row} area */
function mentions(area) {
  const names = new Set(["", ...rowsOf("areas").map(({ name = "" }) => slug(name))]);
  const isForAreas = (/** @type {Row[]} */ rows, /** @type {string} */ key) =>
    ["from", "to", "area"].includes(key) ||
    (!["name", "table"].includes(key) && rows.every((row) => names.has(slug(row[key] ?? ""))));
  return ["sides", "areas", "links", "forces"].map(rowsOf).flatMap((rows) =>
    rows.flatMap((row) =>
      Object.keys(row)
        .filter((key) => same(row[key], area.name) && isForAreas(rows, key))
        .map((key) => ({ row, key })),
    ),
  );
}

// While what is typed cannot be used, the area has its old name.
on("input", "#area [name=title]", ({ value }) => {
  const [row, typed] = [picked, value.replace(/\s+/g, " ").trim()];
  if (!row) return;
  const taken = rowsOf("areas").some((other) => other !== row && same(other.name, typed));
  const name = typed && !taken ? typed : pickedAs;
  showFaults(form, typed && taken ? [{ field: "", message: "Another area has that name." }] : []);
  edit(
    () => {
      for (const cell of mentions(row)) cell.row[cell.key] = name;
      drawnOf(row)?.setAttribute("data-name", name);
      row.name = name;
    },
    `name ${rowsOf("areas").indexOf(row)}`,
  );
});

on("change", "#area [name=owner]", ({ value }) => edit(() => Object.assign(picked ?? {}, { owner: value })));
on("submit", "#area", () => one(".fault", form) || pick(undefined));

on("click", "#remove-area", () => {
  const gone = picked?.name;
  edit(() => {
    for (const [sheet, keys] of Object.entries({ areas: ["name"], links: ["from", "to"] })) {
      const rows = rowsOf(sheet);
      rows.splice(0, rows.length, ...rows.filter((row) => !keys.some((key) => same(row[key], gone))));
    }
  });
  pick(undefined);
});

/** @param {string} picture */
const setPicture = (picture) =>
  edit(() => rowsOf("campaign").splice(0, 1, { ...rowsOf("campaign")[0], picture }));

/** @param {File | undefined} file */
async function usePicture(file) {
  if (!file) return;
  const { ok, hash, width, height, faults } = await ask("/api/v1/pictures", file);
  complain(faults?.map((/** @type {string} */ fault) => `${file.name}: ${fault.replace(/^file: /, "")}`));
  if (ok) setPicture(`${hash}-${width}x${height}`);
  the("#picture").value = "";
}

on("change", "#picture", ({ files }) => usePicture(files[0]));
on("click", "#remove-picture", () => setPicture(""));
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  usePicture(event.dataTransfer.files[0]);
});
