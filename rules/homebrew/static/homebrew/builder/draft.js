// The draft. An edit is in this tab's storage at once, and stays there until the server has it.
import { uuid } from "../../web/api.js";
import { on, pause } from "../../web/dom.js";
import { ask } from "../../web/organiser.js";
import { complain, home, id, the } from "./page.js";

/** @typedef {Record<string, string>} Row */
/** @typedef {{sheet: string, row: number | null, column: string | null, message: string}} Fault */

const [KEY, ADDRESS] = [`watchkeeper:draft:${id}`, `${home}/${id}/sheets`];
const [SETTLE_MILLISECONDS, MOST_UNDONE] = [250, 100];

/** `after` are the revisions that this tab has made or read. The server takes a save only on top of one.
 * @type {{sheets: Record<string, Row[]>, after: string[], faults: Fault[]}} */
export const draft = { sheets: {}, after: [], faults: [] };
/** @type {string[]} */
const earlier = [];
/** @type {Promise<void> | undefined} */
let saving;
let [unsaved, lastEdit] = [false, ""];

/** @param {string} name */
export const rowsOf = (name) => {
  draft.sheets[name] ??= [];
  return draft.sheets[name];
};

/** @param {string} type @param {unknown} [detail] */
const announce = (type, detail) => document.dispatchEvent(new CustomEvent(type, { detail }));
const hold = () => sessionStorage.setItem(KEY, JSON.stringify({ sheets: draft.sheets, after: draft.after }));

/** Edits of one `kind` in a row, such as the letters of a cell, are undone together.
 * @param {() => unknown} change @param {string} [kind] */
export function edit(change, kind = "") {
  if (!kind || kind !== lastEdit) earlier.push(JSON.stringify(draft.sheets));
  earlier.splice(0, earlier.length - MOST_UNDONE);
  lastEdit = kind;
  change();
  keep();
}

function keep() {
  unsaved = true;
  hold();
  the("#undo").disabled = !earlier.length;
  the("#saved").textContent = "Saving …";
  saving ??= save().finally(() => {
    saving = undefined;
  });
  announce("edited");
}

async function save() {
  while (unsaved && the("#conflict").hidden) {
    await pause(SETTLE_MILLISECONDS);
    const [revision, sheets] = [uuid(), JSON.stringify(draft.sheets)];
    // The first stays, since after a long time with no answer it is the one that the server has.
    draft.after = [...draft.after.slice(0, 400), ...draft.after.slice(400).slice(-90), revision];
    hold();
    const answer = await ask(ADDRESS, JSON.stringify({ after: draft.after, revision, sheets: draft.sheets }));
    if (answer.ok) {
      [draft.after, unsaved] = [[revision], sheets !== JSON.stringify(draft.sheets)];
      if (unsaved) hold();
      else sessionStorage.removeItem(KEY);
      reviewed(answer);
    } else if ([404, 409].includes(answer.status)) {
      [the("#conflict").hidden, the("#saved").textContent] = [false, "Not saved"];
      the("#conflict").scrollIntoView({ block: "nearest" });
    } else {
      the("#saved").textContent = `Not saved yet, but kept in this tab. ${answer.faults[0]}`;
      await pause(2000);
    }
  }
}

/** @param {Record<string, any>} review */
function reviewed({ faults, sketch }) {
  draft.faults = faults;
  const told = faults.length
    ? `with ${faults.length} fault${faults.length > 1 ? "s" : ""}`
    : "with no faults";
  if (!unsaved) the("#saved").textContent = `Saved, ${told}`;
  announce("reviewed", sketch);
}

/** Whether the server has all of it. It does not wait for ever. */
export async function saved() {
  await Promise.race([saving, pause(15_000)]);
  if (unsaved) complain(["The draft is not saved yet."]);
  return !unsaved;
}

export async function load() {
  const [answer, held] = [await ask(ADDRESS), JSON.parse(sessionStorage.getItem(KEY) ?? "null")];
  if (!answer.ok && !held) return complain(the("#key").hidden ? answer.faults : []);
  Object.assign(draft, held ?? { sheets: answer.sheets, after: [answer.revision] });
  the("#builder").hidden = false;
  announce("replaced");
  if (answer.ok) reviewed(answer);
  if (held) keep();
}

on("click", "#undo", () => {
  [draft.sheets, lastEdit] = [JSON.parse(earlier.pop() ?? ""), ""];
  keep();
  announce("replaced");
});

/** @param {string} address */
function leaveFor(address) {
  unsaved = false;
  sessionStorage.removeItem(KEY);
  location.assign(address);
}

on("click", "#take-theirs", () => leaveFor(location.pathname));

on("click", "#keep-mine", async () => {
  const answer = await ask(`${home}/drafts`, JSON.stringify({ sheets: draft.sheets }));
  if (answer.ok) leaveFor(`${home}/${answer.id}`);
  else complain(answer.faults);
});

// Closing the tab would lose what it holds, but only a save that is held up is worth a warning.
addEventListener("beforeunload", (event) => {
  if (unsaved && the("#saved").textContent.startsWith("Not saved")) event.preventDefault();
});
addEventListener("pagehide", () => {
  if (!unsaved) return;
  const revision = uuid();
  draft.after.push(revision);
  hold();
  ask(ADDRESS, JSON.stringify({ after: draft.after, revision, sheets: draft.sheets }), { keepalive: true });
});
