// A form as JSON: its `data-json`, with each input's value at its `data-path`.
import { all } from "./dom.js";

/** @typedef {Record<string, any>} Json */

/** @param {string} text */
const items = (text) =>
  text
    .split(",")
    .map((item) => item.trim())
    .filter(Boolean);

/** `JSON.parse` would keep the last of two values for one key. @param {string} text */
function strictJson(text) {
  const value = JSON.parse(text);
  /** @type {Set<string>[]} */
  const open = [];
  for (const [token, key] of text.matchAll(/("(?:[^"\\]|\\.)*")\s*:|"(?:[^"\\]|\\.)*"|[{}]/g)) {
    if (token === "{") open.unshift(new Set());
    else if (token === "}") open.shift();
    else if (key && open[0].has(key)) throw new RangeError(`${key} is given twice. Keep one.`);
    else if (key) open[0].add(key);
  }
  return value;
}

/** @type {Record<string, (text: string) => unknown>} */
const READERS = {
  text: (text) => text,
  id: (text) => text.trim().toLowerCase().replace(/\s+/g, "-"),
  number: Number,
  minutes: (text) => Math.round(60 * Number(text)),
  json: strictJson,
  texts: items,
  numbers: (text) => items(text.replace(/\s+/g, ",")).map(Number),
};

/** Null if something in it cannot be read, which the browser then points out.
 * @param {HTMLElement} form @returns {Json | null} */
export function read(form) {
  const data = JSON.parse(form.dataset.json ?? "{}");
  for (const input of /** @type {HTMLInputElement[]} */ (all("[data-path]:enabled", form))) {
    if (!input.value.trim() || (["checkbox", "radio"].includes(input.type) && !input.checked)) continue;
    try {
      place(data, JSON.parse(input.dataset.path ?? ""), READERS[input.dataset.kind ?? "text"](input.value));
    } catch (error) {
      input.setCustomValidity(error instanceof RangeError ? error.message : "This is not valid JSON.");
      input.reportValidity();
      input.addEventListener("input", () => input.setCustomValidity(""), { once: true });
      return null;
    }
  }
  return data;
}

/** A step of null adds to the end of a list.
 * @param {any} data @param {(string | number | null)[]} path @param {unknown} value */
function place(data, [key, ...rest], value) {
  const at = key ?? data.length;
  if (!rest.length) {
    data[at] = value;
    return;
  }
  if (!Object.keys(data).includes(String(at))) data[at] = typeof rest[0] === "string" ? {} : [];
  place(data[at], rest, value);
}
