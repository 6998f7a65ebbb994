// The filters of a page that looks back. The address holds them, so a refresh or a link keeps the place.
import { on, one } from "./dom.js";
import { refresh } from "./live.js";

const slider = /** @type {HTMLInputElement | undefined} */ (one("#slider"));

/** @param {URL} url */
function go(url) {
  for (const [name, value] of [...url.searchParams]) if (!value) url.searchParams.delete(name);
  history.replaceState(null, "", url);
  refresh();
}

on("input", "#looking [name]", (input) => {
  const url = new URL(location.href);
  for (const paging of ["before", "after"]) url.searchParams.delete(paging);
  // At its end the slider follows the present. Picking an hour moves it to the end of that hour.
  const atEnd = input === slider && input.value === input.max;
  url.searchParams.set(input.name, atEnd ? "" : input.value);
  if (input.name === "hour") url.searchParams.delete("as_of");
  if (input === slider) {
    url.searchParams.delete("hour");
    Object.assign(one("#looking [name=hour]") ?? {}, { value: "" });
  }
  go(url);
});

document.addEventListener("refreshed", (event) => {
  const drawn = /** @type {HTMLInputElement} */ (one("#slider", /** @type {CustomEvent} */ (event).detail));
  if (slider) Object.assign(slider, { max: drawn.max, value: drawn.value });
});
