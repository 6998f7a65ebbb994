// The table workshop: whenever its form changes, the server draws the bench again.
import { all, on, one } from "./dom.js";
import { draw } from "./parts.js";

const form = /** @type {HTMLFormElement} */ (one("#workshop"));
const bench = /** @type {HTMLElement} */ (one("#bench"));
/** A copy, because a browser refuses to send a file again once it has been edited. @type {File | null} */
let file = null;

/** @param {HTMLInputElement} changed */
async function redraw(changed) {
  const isSource = "source" in changed.dataset;
  if (isSource) {
    for (const other of /** @type {HTMLInputElement[]} */ (all("[data-source]"))) {
      if (other !== changed) other.value = "";
    }
    const chosen = changed.files?.[0];
    file = chosen ? new File([await chosen.arrayBuffer()], chosen.name) : null;
  }
  const data = new FormData(form);
  if (file) data.set("file", file);
  await draw(bench, "/tables/bench", data);
  if (isSource) bench.scrollIntoView({ block: "nearest" });
}

on("change", "#workshop [name]", redraw);
on("paste", "[name=pasted]", (box) => setTimeout(() => redraw(box)));
on("submit", "#workshop", (_, event) => event.preventDefault());

// Choosing the same file again, once it is mended, must count as a change.
on("click", "[type=file]", (input) => {
  input.value = "";
});

on("click", "#try", () => {
  const box = /** @type {HTMLInputElement} */ (one("[name=pasted]"));
  box.value = one("#example")?.textContent ?? "";
  redraw(box);
});
