// Taps wait in the browser's storage until the server has answered them. Sending one twice is safe.
import { actingFor, api, campaign, seat, uuid } from "./api.js";
import { keep } from "./checkpoint.js";
import { now } from "./clock.js";
import { make, on, one } from "./dom.js";

/**
 * @typedef {object} Tap
 * @property {number} order
 * @property {string} label
 * @property {{id: string, type: string, data: object, on_behalf_of?: string}} action
 * @property {"waiting" | "accepted" | "refused"} status
 * @property {boolean} [tried]
 * @property {string} [detail]
 * @property {number} [until] When it leaves the tray.
 */

// One key for each tap, so that two tabs never overwrite each other's.
const PREFIX = `watchkeeper:${campaign}:${seat}:tap:`;
const TAKE_BACK_MILLISECONDS = 120_000;
const GLANCE_MILLISECONDS = 10_000;

/** @returns {Tap[]} */
const taps = () =>
  Object.keys(localStorage)
    .filter((key) => key.startsWith(PREFIX))
    .map((key) => JSON.parse(localStorage.getItem(key) ?? ""))
    .sort((one, other) => one.order - other.order);

/** @param {Tap} tap */
const store = (tap) => localStorage.setItem(PREFIX + tap.action.id, JSON.stringify(tap));

/** @param {string} label @param {string} type @param {object} data @param {number[]} [dice] */
export function send(label, type, data, dice = []) {
  const on_behalf_of = type === "take_back" ? undefined : actingFor;
  const { hour, bell = "" } = one("#moment")?.dataset ?? {};
  const tapped = {
    hour: Number(hour) + Number(now() > Date.parse(bell) + 2000),
    occurred_at: new Date().toISOString(),
  };
  const action = { id: uuid(), type, data, dice, on_behalf_of, ...tapped };
  for (const earlier of accepted()) forget(earlier.action.id);
  store({ order: (taps().pop()?.order ?? 0) + 1, label, action, status: "waiting" });
  show();
  return flush();
}

let flushing = false;

export async function flush() {
  if (flushing || (!navigator.onLine && location.hostname !== "127.0.0.1")) return show();
  flushing = true;
  try {
    for (let tap = waiting(); tap && (await deliver(tap)); tap = waiting()) show();
  } catch {
    // The network is down. The tap stays where it is, and the next flush tries again.
  } finally {
    flushing = false;
    show();
  }
}

const accepted = () => taps().filter((tap) => tap.status === "accepted");
const waiting = () => taps().find((tap) => tap.status === "waiting");

/** @param {Tap} tap @returns {Promise<boolean>} Whether it got its final answer. */
async function deliver(tap) {
  store({ ...tap, tried: true }); // From here on it may have arrived, so it can no longer be cancelled.
  const response = await api("actions/batch", {
    method: "POST",
    body: JSON.stringify({ actions: [tap.action] }),
  });
  if ([401, 429].includes(response.status) || response.status >= 500) return false;
  const body = await response.json();
  const answer = response.ok ? body.receipts[0] : body;
  if (answer.status !== "accepted") {
    store({ ...tap, status: "refused", detail: `${answer.detail} ${answer.rule ? `(${answer.rule})` : ""}` });
    return true;
  }
  keep(answer.checkpoint);
  for (const earlier of accepted()) store({ ...earlier, until: now() + GLANCE_MILLISECONDS });
  /** @type {{audience: string, text: string, dice?: unknown[]}[]} */
  const events = answer.events;
  const telling = events.find((event) => event.dice?.length && event.audience === "everyone") ?? events[0];
  const detail = telling?.audience === "everyone" ? telling.text : undefined;
  store({ ...tap, status: "accepted", detail, until: now() + TAKE_BACK_MILLISECONDS });
  document.dispatchEvent(new CustomEvent("accepted", { detail: answer }));
  return true;
}

/** @param {string} id */
const forget = (id) => localStorage.removeItem(PREFIX + id);

let shown = "";

export function show() {
  for (const tap of taps()) if (tap.until && tap.until < now()) forget(tap.action.id);
  const [all, undoable] = [taps(), one("#moment")?.dataset.takeBack];
  const queued = all.filter((tap) => tap.status === "waiting").map((tap) => JSON.stringify(tap.action.data));
  for (const button of document.querySelectorAll("[data-once]")) {
    const data = JSON.stringify(JSON.parse(button.getAttribute("data-json") ?? ""));
    button.toggleAttribute("disabled", queued.includes(data));
  }
  if (shown === JSON.stringify([all, undoable])) return;
  shown = JSON.stringify([all, undoable]);
  one("#outbox")?.replaceChildren(...all.map((tap) => row(tap, tap.action.id === undoable)));
}

/** @param {Tap} tap @param {boolean} undoable */
function row({ label, status, detail, action, tried }, undoable) {
  const text = status === "refused" ? `${label}: ${detail}` : (detail ?? label);
  const item = make("li", { className: status }, make("span", {}, make("b", {}, `${status} `), text));
  if (undoable) item.append(make("button", { name: "take-back", value: action.id }, "Take back"));
  if (status === "waiting" && !tried) item.append(make("button", { value: action.id }, "Cancel"));
  if (status !== "waiting")
    item.append(make("button", { name: "dismiss", value: action.id, ariaLabel: "Dismiss" }, "×"));
  return item;
}

on("click", "#outbox button", (button) => {
  forget(button.value);
  if (button.name === "take-back") send("Take back", "take_back", { action: button.value });
  show();
});
