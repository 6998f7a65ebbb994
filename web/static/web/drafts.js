// An action's form follows what is picked in it: another battlegroup has other units.
import { all, make, on, one } from "./dom.js";
import { read } from "./forms.js";
import { fetchPart } from "./parts.js";
import { tryOut } from "./trial.js";

/** What the player has set stays, unless it is now to be picked from other things. @param {HTMLElement} draft */
export async function redraw(draft) {
  const [typed, fields] = [read(draft), () => all(":scope > .field", draft)];
  const own = fields().filter((field) => "touched" in field.dataset && field.dataset.name !== "one_of");
  const data = Object.fromEntries(own.map(({ dataset: { name = "" } }) => [name, typed[name] ?? null]));
  const html = await fetchPart(draft, draft.dataset.draft ?? "", { data });
  if (html === null) for (const field of fields().filter((each) => !own.includes(each))) offerTyping(field);
  const fresh = all(":scope > .field", make("div", { innerHTML: html ?? "" }));
  for (const old of fields()) {
    const next = fresh.find((field) => field.dataset.name === old.dataset.name);
    const inUse = "touched" in old.dataset || old.contains(document.activeElement);
    if (!next || (inUse && next.dataset.basis === old.dataset.basis)) continue;
    next.append(...all(":scope > .fault", old));
    old.replaceWith(next);
  }
  const trial = one(":scope > .trial", draft.parentElement ?? draft);
  if (trial) tryOut(trial);
}

const TYPED = '"(typed)"';

/** With no server a list cannot follow what is picked above it, so it may lack the thing that is wanted.
 * @param {any} within */
function offerTyping(within) {
  for (const template of within.querySelectorAll("template")) offerTyping(template.content);
  for (const list of within.querySelectorAll("select")) {
    if ([...list.options].every(({ value }) => /^("|$)/.test(value) && value !== TYPED))
      list.add(new Option("No connection: type another", TYPED));
  }
}

on("input", "[data-draft] select", (list) => {
  if (list.value !== TYPED) return;
  const box = make("input", { ariaLabel: list.ariaLabel, required: list.required, placeholder: "Its name" });
  Object.assign(box.dataset, list.dataset, { kind: "id" });
  list.replaceWith(box);
  box.focus();
});

on("change", "[data-draft] > .field:is(.select, .text)", (field) => {
  // Those above it were read and let stand, so they are the player's choice too.
  for (let above = field; above; above = above.previousElementSibling) {
    if (!above.matches(".hidden")) above.dataset.touched = "";
  }
  redraw(field.parentElement);
});
