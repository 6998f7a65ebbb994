// What is wrong with a form, beside the field that it is about.
import { all, make, on, one } from "./dom.js";
import { pathOf } from "./forms.js";

/** @typedef {{field: string, message: string}} Fault */

/** @param {HTMLElement} within */
export function clearFaults(within) {
  for (const fault of all(".fault", within)) fault.remove();
  for (const input of all("[aria-invalid]", within)) input.removeAttribute("aria-invalid");
}

/** The innermost field on the way to that path. @param {HTMLElement} form @param {string} field */
function holder(form, field) {
  if (["dice", "total"].includes(field)) return all(".trial", form).find((each) => each.offsetParent);
  const parts = all(".field[data-at], [data-row], [data-path]", form).filter(
    (each) => !each.matches(".hidden, [type=hidden]") && !each.closest(":disabled"),
  );
  const found = [form, ...all("[data-draft]", form)].flatMap((root) =>
    parts.filter((part) => root.contains(part)).map((part) => ({ part, at: pathOf(part, root).join(".") })),
  );
  const onTheWay = found.filter(({ at }) => at && `${field}.`.startsWith(`${at}.`));
  return onTheWay.sort((one, other) => one.at.length - other.at.length).pop()?.part;
}

/** @param {HTMLElement} form @param {HTMLElement | undefined} part @param {string} message */
function mark(form, part, message) {
  const fault = make("p", { className: "fault" }, message);
  fault.setAttribute("role", "alert");
  const [beside, button] = [
    part?.closest(".field, [data-row], .trial, label, .line") ?? part?.parentElement,
    all("button:not([type=button])", form).pop(),
  ];
  if (beside) beside.append(fault);
  else if (button) (button.closest(".row") ?? button).before(fault);
  else form.append(fault);
  if (part?.matches("input, select, textarea")) part.setAttribute("aria-invalid", "true");
  for (let fold = fault.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null)
    fold.open = true;
  one(".fault", form)?.scrollIntoView({ block: "center" });
}

/** @param {HTMLElement} form @param {Fault[]} faults */
export function showFaults(form, faults) {
  clearFaults(form);
  for (const { field, message } of faults) mark(form, holder(form, field), message);
}

/** What the API refused, in sentences. @param {{errors?: Fault[], detail: string}} problem */
export const sentencesOf = ({ errors, detail }) =>
  errors?.map(({ field, message }) => `${field}: ${message}.`) ?? [detail];

/** @param {string[]} sentences */
export const faultList = (sentences) =>
  make("ul", { className: "notice bad" }, ...sentences.map((each) => make("li", {}, each)));

/** @param {HTMLInputElement} input */
function complaint({ validity, type, min, max, tagName, placeholder, validationMessage }) {
  if (type === "datetime-local") return "Give a day and a time.";
  if (validity.badInput || validity.stepMismatch) return "This should be a whole number.";
  if (validity.valueMissing) return tagName === "SELECT" ? "Choose one." : "Fill this in.";
  if (validity.rangeOverflow) return `This should be at most ${max}.`;
  if (validity.rangeUnderflow) return `This should be at least ${min}.`;
  return validity.patternMismatch ? `This is not in the right form. ${placeholder}` : validationMessage;
}

// The browser's own bubble is gone in a moment, and tells of one field only.
on("invalid", "form :is(input, select, textarea)", (input, event) => {
  event.preventDefault();
  if (!input.hasAttribute("aria-invalid")) mark(input.form, input, complaint(input));
});

on("input", "form", (form, { target }) => {
  const around = /** @type {HTMLElement} */ (target).closest(".field, .trial, label, .line");
  clearFaults(/** @type {HTMLElement} */ (around) ?? form);
});
