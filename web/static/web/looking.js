// The filters of a page that looks back. The address holds them, so a refresh or a link keeps the place.
import { on, one } from "./dom.js";
import { refresh } from "./live.js";

const slider = /** @type {HTMLInputElement | undefined} */ (one("#slider"));

/** Where the reader is going. Some browsers allow only a few changes of address a second. @type {URL | null} */
let next = null;

function go() {
  for (const [name, value] of [...(next?.searchParams ?? [])]) if (!value) next?.searchParams.delete(name);
  history.replaceState(null, "", next);
  next = null;
  refresh();
}

on("input", "#looking [name]", (input) => {
  if (!input.checkValidity()) return;
  if (!next) setTimeout(go, 300);
  next ??= new URL(location.href);
  const query = next.searchParams;
  query.delete("before");
  // At its end the slider follows the present. Picking an hour moves it to the end of that hour.
  query.set(input.name, input === slider && input.value === input.max ? "" : input.value);
  if (input.name === "hour") query.delete("as_of");
  if (input === slider) {
    query.delete("hour");
    Object.assign(one("#looking [name=hour]") ?? {}, { value: "" });
  }
});

document.addEventListener("refreshed", (event) => {
  const drawn = /** @type {HTMLInputElement} */ (one("#slider", /** @type {CustomEvent} */ (event).detail));
  if (slider && !next) Object.assign(slider, { max: drawn.max, value: drawn.value });
});
