// The set-up page's rows of aircraft, which become one card for each model.
import { all, on } from "../web/dom.js";

on("click", "[data-another]", (button) => {
  const row = button.parentElement.previousElementSibling.cloneNode(true);
  button.parentElement.before(row);
  Object.assign(row.children[1], { value: "" }).focus();
});

on("composing", "#campaign", (form, event) => {
  const { sides } = /** @type {CustomEvent} */ (event).detail.scenario;
  for (const section of all("[data-side]", form)) {
    const side = section.dataset.side ?? "";
    const cards = all(".air-card", section).flatMap((row) => {
      const [count, name, role] = /** @type {HTMLInputElement[]} */ ([...row.children]).map(({ value }) =>
        value.trim(),
      );
      return Array.from({ length: name ? Number(count) : 0 }, () => ({ name, role }));
    });
    sides[side].air_cards = cards.map((card, index) => ({ id: `${side}-${index + 1}`, ...card }));
  }
});
