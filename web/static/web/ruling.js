// The ruling sheet: choose what to do, see the preview, make exceptions, and issue exactly what was shown.
import { make, on, one } from "./dom.js";
import { showFaults } from "./faults.js";
import { read } from "./forms.js";
import { draw } from "./parts.js";
import { submit } from "./taps.js";
import { entered } from "./trial.js";

/** By form: the later actions that the umpire has singled out, each with the list that it goes into.
 * @type {WeakMap<HTMLElement, Map<string, string>>} */
const exceptions = new WeakMap();

/** @param {HTMLFormElement} form */
function ordersOf(form) {
  const [orders, { dice }] = [read(form), entered(form)];
  if (dice.length && orders.insert) orders.insert[0].dice = dice;
  else if (dice.length) orders.dice = { [form.dataset.target ?? ""]: dice };
  for (const [action, list] of exceptions.get(form) ?? []) orders[list] = [...(orders[list] ?? []), action];
  return orders;
}

/** @param {HTMLFormElement} form */
async function preview(form) {
  const shown = /** @type {HTMLElement} */ (one("#preview", form));
  await draw(shown, form.dataset.preview ?? "", ordersOf(form));
  showFaults(form, JSON.parse(one("[data-faults]", shown)?.dataset.faults ?? "[]"));
  if (exceptions.get(form)?.size)
    shown.append(
      make("button", { type: "button", className: "quiet", name: "afresh" }, "Drop my exceptions"),
    );
  if (!one(".fault", form)) shown.scrollIntoView({ block: "nearest" });
  return shown;
}

on("submit", "[data-preview]", preview);

on("click", "[data-except]", ({ form, value, dataset }) => {
  exceptions.set(form, new Map(exceptions.get(form)).set(value, dataset.except));
  preview(form);
});

on("click", "[name=afresh]", ({ form }) => {
  exceptions.delete(form);
  preview(form);
});

// The reason has no bearing on the preview. The exceptions outlast all but another kind of ruling.
on("input", "[data-preview]", (form, { target }) => {
  const input = /** @type {HTMLElement} */ (target);
  if (input.matches("[name=mode]")) exceptions.delete(form);
  if (!input.matches("[data-aside]")) one("#preview", form)?.replaceChildren();
});

on("click", "[data-issue]", async ({ form, dataset }) => {
  if (!form.reportValidity()) return;
  const tap = await submit(form, "Ruling", "issue_ruling", { ...ordersOf(form), preview: dataset.issue }, {});
  if (tap?.code !== "stale_preview") return;
  const notice = "Play has changed the result since your preview. This is how it stands now.";
  (await preview(form)).prepend(make("p", { className: "notice bad" }, notice));
});
