// Playing a draft by hand. This tab keeps the moves, and the server plays them all again each time.
import { uuid } from "../../web/api.js";
import { on } from "../../web/dom.js";
import { showFaults } from "../../web/faults.js";
import { read } from "../../web/forms.js";
import { ask } from "../../web/organiser.js";
import { complain, home, id, the, withToken } from "./page.js";

/** @typedef {{seat: string, dice: string, moves: object[]}} Play */

const KEY = `watchkeeper:rehearsal:${id}`;
/** @returns {Play} */
const fresh = () => ({ seat: "umpire", dice: uuid(), moves: [] });
/** @type {Play} */
let play = JSON.parse(sessionStorage.getItem(KEY) ?? "null") ?? fresh();

/** @param {Partial<Play>} change @param {HTMLElement} [source] What makes its last move, if that is new. */
async function go(change, source) {
  const [next, stage] = [{ ...play, ...change }, the("#stage")];
  if (stage.inert) return;
  stage.inert = true;
  const { ok, html, refusals, faults } = await ask(`${home}/${id}/moves`, JSON.stringify(next));
  stage.inert = false;
  const why = ok ? source && refusals[refusals.length - 1] : undefined;
  if (why && source instanceof HTMLFormElement) return showFaults(source, [{ field: "", message: why }]);
  if (why || !ok) return complain(why ? [why] : faults);
  const dropped = refusals.filter(Boolean);
  complain(
    dropped.map((/** @type {string} */ each) => `The draft has changed, so a move is dropped. ${each}`),
  );
  play = { ...next, moves: next.moves.filter((_, number) => !refusals[number]) };
  sessionStorage.setItem(KEY, JSON.stringify(play));
  stage.innerHTML = html;
  the("#undo").disabled = !play.moves.length;
  document.dispatchEvent(new Event("refreshed"));
}

/** @param {HTMLElement} source */
function move(source) {
  const { action: type, for: seat = the("#seat").value } = source.dataset;
  go({ moves: [...play.moves, { seat, type, data: read(source) }] }, source);
}

on("click", "button[data-action]", move);
on("submit", "form[data-action]", move);
on("change", "#seat", ({ value }) => go({ seat: value }));
on("click", "#undo", () => go({ moves: play.moves.slice(0, -1) }));
on("click", "#again", () => go(fresh()));
withToken(() => go({}));
