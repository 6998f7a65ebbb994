// The staff's steppers and their running total.
import { all, on, one } from "../web/dom.js";
import { changed } from "../web/forms.js";

const inputs = () => /** @type {HTMLInputElement[]} */ (all("[data-sector]"));

function total() {
  const form = one("[data-squadrons]");
  if (!form) return;
  const [has, placed] = [
    Number(form.dataset.squadrons),
    inputs().reduce((sum, { value }) => sum + Number(value), 0),
  ];
  const rest = placed < has ? `, ${has - placed} to place` : placed > has ? `, ${placed - has} too many` : "";
  one("output", form)?.replaceChildren(`${placed} of ${has}${rest}`);
  one(".primary", form)?.toggleAttribute("disabled", placed !== has);
}

on("click", "[data-repeat]", (button) => {
  const last = new Map(Object.entries(JSON.parse(button.dataset.repeat)));
  for (const input of inputs())
    changed(Object.assign(input, { value: last.get(input.dataset.sector ?? "") ?? 0 }));
});

on("input", "[data-sector]", total);
document.addEventListener("refreshed", total);
total();
