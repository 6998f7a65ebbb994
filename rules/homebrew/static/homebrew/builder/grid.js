// One sheet of the draft as a grid, with each fault under its row.
import { all, make, on } from "../../web/dom.js";
import { showFaults } from "../../web/faults.js";
import { slug } from "../../web/forms.js";
import { draft, edit, rowsOf } from "./draft.js";
import { the } from "./page.js";

const SPARE_ROWS = 5;
const WIDTHS = { text: 300, if: 240, do: 320, formula: 340, only_if: 200, asks: 240, over: 220, name: 170 };
/** The sheet whose names a column takes. @type {Record<string, string>} */
const NAMES = { side: "sides", owner: "sides", allies: "sides", area: "areas", from: "areas", to: "areas" };
export const guide = JSON.parse(the("#builder").dataset.guide);

/** @type {any} */
let table;
/** @type {string[]} */
let columns = [];
let [sheet, at] = ["", { row: 0, column: "" }];

/** @param {string} key */
const titleOf = (key) =>
  guide.sheets[sheet].columns[key] ??
  (sheet === "tables" ? key : key.replaceAll("_", " ").replace(/./, (first) => first.toUpperCase()));
/** @param {string} text */
const oneLine = (text) => text.replace(/[\p{Cc}\p{Cs}]+/gu, " ");
/** @param {number} n */
const dataOf = (n) => ({ n, ...columns.map((key) => rowsOf(sheet)[n]?.[key] ?? "") });
const height = () =>
  Math.max(rowsOf(sheet).length, Math.min(guide.sheets[sheet].most_rows, rowsOf(sheet).length + SPARE_ROWS));

/** @param {number} row @param {string} key @param {string} text */
function put(row, key, text) {
  const rows = rowsOf(sheet);
  while (rows.length <= row) rows.push({});
  rows[row][key] = oneLine(text);
}

/** @param {string} key @returns {string[]} */
function choicesFor(key) {
  const names = (/** @type {string} */ name, column = "name") => rowsOf(name).map((row) => row[column]);
  const triggers =
    key === "when" ? [...names("buttons"), ...names("decks", "card"), ...names("contests")] : [];
  const things = NAMES[key] && sheet !== "tables" ? names(NAMES[key]) : [];
  return [...(guide.sheets[sheet].choices[key] ?? []), ...triggers, ...things].filter(Boolean);
}

/** Each letter goes into the draft as it is typed. A block from a spreadsheet fills the cells that it covers.
 * @param {any} cell @param {(then: () => void) => void} onRendered @param {(text: string) => void} done */
function editor(cell, onRendered, done) {
  const [row, first, was] = [cell.getData().n, Number(cell.getField()), cell.getValue()];
  const [name, key] = [sheet, columns[first]];
  const input = /** @type {HTMLInputElement} */ (make("input", { value: was, ariaLabel: titleOf(key) }));
  const take = () => edit(() => put(row, key, input.value), `${name} ${row} ${key}`);
  at = { row, column: key };
  the("#delete-column").hidden = key in guide.sheets[sheet].columns;
  for (const each of all(".current")) each.classList.remove("current");
  cell.getRow().getElement().classList.add("current");
  the("#choices").replaceChildren(...choicesFor(key).map((value) => make("option", { value })));
  input.setAttribute("list", "choices");
  input.addEventListener("input", take);
  input.addEventListener("blur", () => done(input.value));
  input.addEventListener("keydown", (event) => {
    if (event.key.startsWith("Arrow") || ["Home", "End"].includes(event.key)) event.stopPropagation();
    if (event.key === "Escape") {
      input.value = was;
      take();
    }
    if (event.key === "Escape" || (event.key === "Enter" && !cell.navigateDown())) input.blur();
  });
  input.addEventListener("paste", (event) => {
    const lines = (event.clipboardData?.getData("text") ?? "").replace(/\r?\n$/, "").split(/\r?\n/);
    if (lines.length === 1 && !lines[0].includes("\t")) return;
    event.preventDefault();
    edit(() => {
      for (const [down, line] of lines.entries())
        for (const [across, text] of line
          .split("\t")
          .slice(0, columns.length - first)
          .entries())
          put(row + down, columns[first + across], text);
    });
    open(sheet);
  });
  onRendered(() => input.focus());
  return input;
}

/** @param {any} row */
function mark(row) {
  const own = draft.faults.filter((each) => each.sheet === sheet && each.row === row.getData().n);
  for (const old of all(".cell-fault", row.getElement())) old.remove();
  for (const cell of row.getCells()) {
    const faulty = own.some(({ column }) => column === columns[cell.getField()]);
    cell.getElement().classList.toggle("faulty", faulty);
  }
  for (const { column, message } of own) {
    const line = make("p", { className: "cell-fault" }, `${column ? `${titleOf(column)}: ` : ""}${message}.`);
    line.setAttribute("role", "gridcell");
    row.getElement().append(line);
  }
}

export function markFaults() {
  const whole = draft.faults.filter((each) => each.sheet === sheet && each.row === null);
  the("#sheet-faults").hidden = !whole.length;
  the("#sheet-faults").replaceChildren(
    ...whole.map(({ message }) => make("li", {}, `This sheet: ${message}.`)),
  );
  if (!table?.initialized) return;
  for (const row of table.getRows())
    if (row.getElement().isConnected || row.getElement().firstChild) mark(row);
}

/** @param {string} name */
export function open(name) {
  const [layout, scrolled] = [guide.sheets[name], name === sheet ? at.row : 0];
  table?.destroy();
  [sheet, at] = [name, { row: scrolled, column: "" }];
  const keys = new Set([...Object.keys(layout.columns), ...rowsOf(name).flatMap(Object.keys)]);
  columns = [...keys].filter((key) => name !== "campaign" || key !== "picture");
  the("#help").textContent = layout.help;
  [the("#new-column").hidden, the("#delete-column").hidden] = [!layout.takes_more, true];
  table = new /** @type {any} */ (window).Tabulator(the("#grid"), {
    data: Array.from({ length: height() }, (_, n) => dataOf(n)),
    index: "n",
    maxHeight: "62vh",
    layout: "fitDataFill",
    rowFormatter: mark,
    columnDefaults: { headerSort: false, titleFormatter: "plaintext", formatter: "textarea", editor },
    columns: columns.map((key, field) => ({
      title: titleOf(key),
      field: String(field),
      width: /** @type {Record<string, number>} */ (WIDTHS)[key] ?? 120,
    })),
  });
  table.on(
    "tableBuilt",
    () => scrolled && scrolled < height() && table.scrollToRow(scrolled, "center", false),
  );
  table.on("cellEdited", () => {
    for (let n = table.getDataCount(); n < height(); n++) table.addRow(dataOf(n));
  });
  markFaults();
}

/** @param {() => unknown} change */
function reshape(change) {
  edit(change);
  open(sheet);
}

on("click", "#insert-row", () => reshape(() => rowsOf(sheet).splice(at.row, 0, {})));
on("click", "#delete-row", () => reshape(() => rowsOf(sheet).splice(at.row, 1)));
on("click", "#delete-column", () => reshape(() => rowsOf(sheet).map((row) => delete row[at.column])));

on("submit", "#new-column", (form) => {
  const typed = oneLine(form.elements.heading.value).trim();
  const key = sheet === "tables" ? typed : slug(typed).replaceAll("-", "_");
  if (!key || key === "__proto__" || columns.includes(key))
    return showFaults(form, [{ field: "", message: "Give it a name that no other column has." }]);
  form.reset();
  showFaults(form, []);
  reshape(() => put(0, key, ""));
});
