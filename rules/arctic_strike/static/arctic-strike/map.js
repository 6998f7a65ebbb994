// The set-up page's map. Whatever picks a table remembers its row, and so follows it through a change of name.
import { all, make, on, one } from "../web/dom.js";
import { clearFaults } from "../web/faults.js";
import { slug } from "../web/forms.js";

/** @typedef {ReturnType<typeof tableIn>} Table */

const [FEWEST_TABLES, MOST_TABLES, MOST_SECTORS] = [3, 50, 8];
const LEFT_OUT = "left out";
const map = /** @type {HTMLElement} */ (one("#map"));
/** @param {string} selector @param {HTMLElement} within */
const controls = (selector, within) => /** @type {HTMLInputElement[]} */ (all(selector, within));

let added = 0;
/** The kind of table that was set last, which is where a missing kind is told. @type {unknown} */
let lastKind;
/** Tables that are next to each other, by their rows' keys. @param {unknown[]} keys */
const pair = (...keys) => keys.sort().join();
const pairs = new Set(
  all("[data-table]", map).flatMap(({ dataset: { table, adjacent = "" } }) =>
    adjacent.split(" ").map((other) => pair(table, other)),
  ),
);

/** @param {HTMLInputElement} box */
const nameIn = (box) => box.value.trim().replace(/\s+/g, " ");
/** @param {HTMLInputElement} box */
const idBeside = (box) => /** @type {HTMLInputElement} */ (box.nextElementSibling);

/** @param {HTMLElement} row */
function tableIn(row) {
  row.dataset.table ||= `added ${++added}`;
  const [[box, ...sectors], [kind]] = [controls("[data-id]", row), controls("[data-rear]", row)];
  const name = nameIn(box) || "A new table";
  return { row, key: row.dataset.table, box, sectors, kind, name, id: idBeside(box).value };
}

/** An ID follows its name, or a roster would still find a table under the name that it had.
 * @param {HTMLInputElement[]} boxes */
function giveIds(boxes) {
  const [ids, spelt] = [new Map(), boxes.map((box) => slug(box.value))];
  for (const box of boxes) {
    const [name, ours] = [nameIn(box), box.value === box.defaultValue && box.dataset.id];
    const stem = ours && !spelt.includes(ours) ? ours : slug(slug(name || "unnamed").slice(0, 60)) || "place";
    let id = ids.get(name) ?? stem;
    for (let n = 2; !ids.has(name) && [...ids.values()].includes(id); n++) id = `${stem}-${n}`;
    ids.set(name, id);
    idBeside(box).value = id;
  }
}

/** It is told when the form is sent, and goes once it is mended, from whichever field.
 * @param {HTMLInputElement} control @param {string | false | undefined} fault */
function judge(control, fault) {
  if (control.validationMessage !== (fault || "")) clearFaults(control.closest("label") ?? control);
  control.setCustomValidity(fault || "");
}

/** A roster heeds no case, accent or punctuation, so those do not tell two names apart.
 * @param {HTMLInputElement} box */
const said = ({ value }) =>
  value.toLowerCase().replace(/./gu, (each) => slug(each) || each.replace(/\P{L}/u, ""));

/** Those whose name an earlier one has. @param {HTMLInputElement[]} boxes */
const repeats = (boxes) =>
  boxes.map(said).flatMap((name, at, names) => (names.indexOf(name) < at ? [boxes[at]] : []));

/** @param {Table[]} tables */
function judgeNames(tables) {
  const names = repeats(tables.map(({ box }) => box));
  const skies = repeats(tables.flatMap(({ box, sectors }) => (sectors.length ? sectors : [box])));
  for (const box of controls("[data-id]", map)) {
    const other = names.includes(box) ? "Another table" : skies.includes(box) && "Another air sector";
    judge(box, nameIn(box) ? other && `${other} has this name.` : "Fill this in.");
  }
}

/** @param {Table[]} tables */
function judgeKinds(tables) {
  const kinds = tables.map(({ kind }) => kind);
  const missing = controls("option", kinds[0])
    .filter(({ value }) => kinds.every((kind) => kind.value !== value))
    .map(({ value, textContent }) => (value ? `a ${textContent} table` : "a main table"));
  const blamed = kinds.find((kind) => kind === lastKind) ?? kinds[0];
  for (const kind of kinds)
    judge(kind, kind === blamed && missing.length > 0 && `The map needs ${missing.join(" and ")}.`);
}

/** @param {HTMLElement} select @param {{key: string, id: string, name: string}[]} tables */
function offer(select, tables) {
  const options = tables.map(({ key, id, name }) => {
    const option = new Option(name, id, false, key === select.dataset.chosen);
    option.dataset.choice = key;
    return option;
  });
  select.replaceChildren(...options);
}

/** @param {Table} table @param {Table[]} tables */
function drawTable({ row, key, name, kind, sectors }, tables) {
  const facts = [one(":checked", kind)?.textContent, sectors.map(nameIn).filter(Boolean).join(", ")];
  one("summary span", row)?.replaceChildren(name);
  one("summary small", row)?.replaceChildren(facts.filter(Boolean).join(": "));
  one("[data-add]", row)?.toggleAttribute("disabled", sectors.length >= MOST_SECTORS);
  one(".danger", row)?.toggleAttribute("disabled", tables.length <= FEWEST_TABLES);
  one("[data-if-main]", row)?.toggleAttribute("disabled", Boolean(kind.value));
  for (const select of all("[data-falls-back]", row)) {
    const rears = tables.filter((each) => each.kind.value === select.dataset.fallsBack);
    offer(select, rears);
  }
  const neighbours = tables
    .filter((other) => other.key !== key)
    .map((other) => {
      const both = pair(key, other.key);
      const tick = make("input", { type: "checkbox", value: other.id, checked: pairs.has(both) });
      Object.assign(tick.dataset, { path: '["adjacent", null]', pair: both });
      return make("label", { className: "pick" }, tick, other.name);
    });
  one("[data-neighbours]", row)?.replaceChildren(...neighbours);
}

/** @param {Table[]} tables */
function drawStarts(tables) {
  const starts = controls("[data-starts]", map);
  for (const select of starts) {
    const open = tables.filter(({ kind }) => ["", select.dataset.starts].includes(kind.value));
    const choices = [...open, { key: LEFT_OUT, id: LEFT_OUT, name: "Leave it out of the game" }];
    const homeless = choices.every(({ key }) => key !== select.dataset.chosen);
    offer(select, homeless ? [{ key: "", id: "", name: "Choose a table" }, ...choices] : choices);
    judge(select, homeless && "Its table is gone, or is the enemy's rear. Choose another, or leave it out.");
  }
  const { length } = starts.filter(({ value }) => !value);
  one("#homeless", map)?.replaceChildren(length ? `(${length} with no table)` : "");
}

function draw() {
  giveIds(controls("[data-id]", map));
  const tables = all("[data-table]", map).map(tableIn);
  for (const table of tables) drawTable(table, tables);
  all("[data-add]", map)
    .pop()
    ?.toggleAttribute("disabled", tables.length >= MOST_TABLES);
  drawStarts(tables);
  judgeNames(tables);
  judgeKinds(tables);
}

on("input", "#map", (_, event) => {
  const target = /** @type {HTMLInputElement} */ (event.target);
  const { dataset, checked } = target;
  if ("chosen" in dataset) dataset.chosen = one(":checked", target)?.dataset.choice;
  if ("rear" in dataset) lastKind = target;
  if (!dataset.pair) return draw();
  pairs[checked ? "add" : "delete"](dataset.pair);
  for (const tick of controls(`[data-pair="${dataset.pair}"]`, map)) tick.checked = checked;
});

on("composing", "#campaign:has(#map)", (_, event) => {
  /** @type {{scenario: {battlegroups: {table: string}[]}}} */
  const { scenario } = /** @type {CustomEvent} */ (event).detail;
  scenario.battlegroups = scenario.battlegroups.filter(({ table }) => table !== LEFT_OUT);
});

draw();
