// The ruling sheet: choose what to do, see the preview, make exceptions, and issue exactly what was shown.
import { all, on, one } from "./dom.js";
import { read } from "./forms.js";
import { draw } from "./parts.js";

/** The later actions that the umpire has singled out, each with the list that it goes into.
 * @type {Map<string, string>} */
const exceptions = new Map();

/** @param {HTMLFormElement} form */
async function preview(form) {
  const [orders, shown] = [read(form), one("#preview", form)];
  if (!orders || !shown) return;
  for (const [action, list] of exceptions) orders[list] = [...(orders[list] ?? []), action];
  await draw(shown, form.dataset.preview ?? "", orders);
  shown.scrollIntoView({ block: "nearest" });
}

on("submit", "[data-preview]", (form, event) => {
  event.preventDefault();
  exceptions.clear();
  preview(form);
});

on("click", "[data-except]", (button) => {
  exceptions.set(button.value, button.dataset.except);
  preview(button.form);
});

on("input", "[data-preview]", (form) => {
  one("#preview", form)?.replaceChildren();
  for (const part of all("[data-mode]", form))
    part.toggleAttribute("disabled", part.dataset.mode !== form.elements.mode.value);
});
