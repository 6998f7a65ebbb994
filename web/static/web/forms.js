// A form as JSON: its `data-json`, with each input's value at its `data-path`, under the rows and groups around it.
import { all, on, one } from "./dom.js";

/** @typedef {Record<string, any>} Json */
/** @typedef {(string | number | null)[]} Path */

/** @type {Record<string, string>} */
const LETTERS = { ø: "o", æ: "ae", œ: "oe", ß: "ss", ł: "l", đ: "d", ð: "d", þ: "th" };

/** `tromso`, from `Tromsø`. @param {string} name */
export const slug = (name) =>
  name
    .toLowerCase()
    .normalize("NFKD")
    .replace(/[^\0-~]/g, (letter) => LETTERS[letter] ?? (/\p{M}/u.test(letter) ? "" : " "))
    .replace(/[^a-z0-9]+/g, " ")
    .trim()
    .replaceAll(" ", "-");

/** @param {string} text */
const items = (text) =>
  text
    .split(",")
    .map((item) => item.trim())
    .filter(Boolean);

/** `+01:00`, for this device's time zone on that day. @param {Date} time */
function offsetAt(time) {
  const minutes = -time.getTimezoneOffset();
  return (minutes < 0 ? "-" : "+") + new Date(Math.abs(minutes) * 60_000).toISOString().slice(11, 16);
}

/** @type {Record<string, (text: string) => unknown>} */
export const READERS = {
  text: (text) => text,
  id: slug,
  capitals: (text) => text.replace(/\s/g, "").toUpperCase(),
  number: Number,
  minutes: (text) => Math.round(60 * Number(text)),
  json: JSON.parse,
  instant: (text) => text + offsetAt(new Date(text)),
  texts: items,
  numbers: (text) => items(text.replace(/\s+/g, ",")).map(Number),
};

/** A name that is among the input's suggestions stands for its ID. @param {any} input */
function contentOf({ list, value, dataset }) {
  const named = [...(list?.options ?? [])].find((each) => slug(each.value) === slug(value) && slug(value));
  const exact = [...(list?.options ?? [])].find((each) => each.value === value);
  return (exact ?? named)?.dataset.id ?? READERS[dataset.kind ?? "text"](value);
}

/** @param {HTMLElement} row @returns {Path} */
function placeOf(row) {
  const keys = all("[data-key]", row).filter((key) => key.closest("[data-row]") === row);
  if (keys.length) return keys.map((key) => (/** @type {any} */ (key).value ? contentOf(key) : ""));
  return [all(":scope > [data-row]", row.parentElement ?? row).indexOf(row)];
}

/** @param {HTMLElement} element @param {HTMLElement} root @returns {Path} */
export function pathOf(element, root) {
  const path = JSON.parse(element.dataset.path ?? "[]");
  for (let node = element; node !== root && node.parentElement; node = node.parentElement) {
    path.unshift(...("row" in node.dataset ? placeOf(node) : JSON.parse(node.dataset.at ?? "[]")));
  }
  return path;
}

/** @param {HTMLElement} form @returns {Json} */
export function read(form) {
  const data = JSON.parse(form.dataset.json ?? "{}");
  for (const input of /** @type {HTMLInputElement[]} */ (all("[data-path]:enabled", form))) {
    if (!input.value.trim() || (["checkbox", "radio"].includes(input.type) && !input.checked)) continue;
    place(data, pathOf(input, form), contentOf(input));
  }
  return data;
}

/** A step of null adds to the end of a list. @param {any} data @param {Path} path @param {unknown} value */
function place(data, [key, ...rest], value) {
  const at = key ?? data.length;
  if (at === "__proto__") return;
  if (!rest.length) {
    data[at] = value;
    return;
  }
  if (!Object.keys(data).includes(String(at))) data[at] = typeof rest[0] === "string" ? {} : [];
  place(data[at], rest, value);
}

/** As if it had been typed in. @param {Element} element */
export function changed(element) {
  for (const type of ["input", "change"]) element.dispatchEvent(new Event(type, { bubbles: true }));
}

/** One row would overwrite another with the same keys. @param {HTMLElement} rows */
function forbidRepeats(rows) {
  const seen = new Set();
  for (const row of all(":scope > [data-row]", rows)) {
    const place = placeOf(row).join();
    const key = /** @type {HTMLInputElement | undefined} */ (all("[data-key]", row).pop());
    key?.setCustomValidity(key.value && seen.has(place) ? "This is in two rows. Keep one." : "");
    seen.add(place);
  }
}

on("input", "form", (form, { target }) => {
  for (let node = /** @type {any} */ (target); form.contains(node); node = node.parentElement) {
    if (node.matches("form, .field")) node.dataset.touched = "";
  }
  all("[data-rows]", form).forEach(forbidRepeats);
});

on("click", "[data-step]", (button) => {
  const input = button.parentElement.querySelector("input");
  const [least, most] = [input.min || -Infinity, input.max || Infinity].map(Number);
  input.value = Math.min(most, Math.max(least, Number(input.value) + Number(button.dataset.step)));
  changed(input);
});

on("click", "[data-add]", (button) => {
  const template = button.closest("[data-rows]").querySelector(":scope > template");
  template.before(template.content.cloneNode(true));
  one("input:not([type=hidden]), select", template.previousElementSibling)?.focus();
  changed(button);
});

on("click", "[data-remove]", (button) => {
  const rows = button.closest("[data-rows]");
  button.closest("[data-row]").remove();
  changed(rows);
});

on("input", "[data-switch]", (radio) => {
  const modes = radio.closest("[data-modes]");
  for (const part of all("[data-mode]", modes).filter((each) => each.closest("[data-modes]") === modes))
    part.toggleAttribute("disabled", part.dataset.mode !== radio.value);
});

// Enter in a box must never load the page again, and so lose what was typed.
on("submit", "form:not([action], [method])", (_, event) => event.preventDefault());
