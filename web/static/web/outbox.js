// Taps wait in the browser's storage until the server has answered them. Sending one twice is safe.
import { actingFor, api, campaign, link, request, seat, uuid } from "./api.js";
import { keep } from "./checkpoint.js";
import { now, nowBetween } from "./clock.js";
import { one } from "./dom.js";

/**
 * @typedef {object} Tap
 * @property {number} order
 * @property {string} label
 * @property {{id: string, type: string, data: object, dice?: number[], total?: number, on_behalf_of?: string}} action
 * @property {"waiting" | "accepted" | "refused"} status
 * @property {number} [madeAt]
 * @property {boolean} [tried]
 * @property {boolean} [again] It was tapped again while it waited, which may or may not have been meant.
 * @property {string} [detail]
 * @property {string} [code]
 * @property {import("./faults.js").Fault[]} [faults]
 * @property {number} [seq] Once the page has got this far, it shows what came of the tap.
 * @property {number} [shownAt] When it did.
 * @property {number} [until] When it leaves the tray.
 */

// One key for each tap, so that two tabs never overwrite each other's.
const PREFIX = `watchkeeper:${campaign}:${seat}:tap:`;
const TAKE_BACK_MILLISECONDS = 120_000;
const GLANCE_MILLISECONDS = 10_000;
const TAPS_A_BATCH = 100;

/** @param {Tap["status"]} [status] @returns {Tap[]} */
export const taps = (status) =>
  Object.keys(localStorage)
    .filter((key) => key.startsWith(PREFIX))
    .map((key) => JSON.parse(localStorage.getItem(key) ?? ""))
    .filter((tap) => !status || tap.status === status)
    .sort((one, other) => one.order - other.order);

const announce = () => document.dispatchEvent(new Event("taps"));

/** @param {Tap} tap */
export function store(tap) {
  localStorage.setItem(PREFIX + tap.action.id, JSON.stringify(tap));
  announce();
}

/** @param {Tap} tap */
export function forget(tap) {
  localStorage.removeItem(PREFIX + tap.action.id);
  announce();
}

/** The tap as it stands after one try. It is undefined if it was cancelled meanwhile.
 * @param {string} label @param {string} type @param {object} data @param {object} [more] Such as `dice`. */
export async function send(label, type, data, more = {}) {
  const action = {
    id: uuid(),
    type,
    data,
    on_behalf_of: type === "take_back" ? undefined : actingFor,
    hour: Number(one("#moment")?.dataset.hour),
    tapped_between: nowBetween(),
    occurred_at: new Date().toISOString(),
    accepts: [],
    ...more,
  };
  store({ order: (taps().pop()?.order ?? 0) + 1, label, action, status: "waiting", madeAt: now() });
  await flush();
  return taps().find((tap) => tap.action.id === action.id);
}

/** @type {Promise<void> | undefined} */
let flushing;

/** If the network is down, the taps stay where they are, and the next flush tries again. */
export function flush() {
  flushing ??= drain()
    .catch(() => {})
    .finally(() => {
      flushing = undefined;
    });
  return flushing;
}

async function drain() {
  while (taps("waiting").length) {
    // A tap that has been tried may have arrived, and cannot be cancelled. So something else goes first.
    if (!link.up) await request(new URL("icon.svg", import.meta.url), { cache: "no-store" });
    const batch = taps("waiting").slice(0, TAPS_A_BATCH);
    for (const tap of batch) store({ ...tap, tried: true });
    const actions = batch.map((tap) => tap.action);
    const response = await api("actions/batch", { method: "POST", body: JSON.stringify({ actions }) });
    if ([401, 429].includes(response.status) || response.status >= 500) return;
    const body = await response.json();
    const again = new Set(taps().flatMap((tap) => (tap.again ? [tap.action.id] : [])));
    for (const [index, tap] of batch.entries())
      settle({ ...tap, again: again.has(tap.action.id) }, response.ok ? body.receipts[index] : body);
  }
}

/** @param {Tap} tap @param {Record<string, any>} answer */
function settle(tap, answer) {
  if (answer.status !== "accepted") {
    /** @type {import("./faults.js").Fault[]} */
    const faults = answer.faults ?? [{ field: "", message: answer.detail }];
    if (answer.rule) faults[0].message += ` (${answer.rule})`;
    const detail = faults.map((fault) => fault.message).join(" ");
    return store({ ...tap, status: "refused", code: answer.code, faults, detail });
  }
  keep(answer.checkpoint);
  for (const earlier of taps("accepted"))
    store({ ...earlier, until: Math.min(earlier.until ?? 0, now() + GLANCE_MILLISECONDS) });
  /** @type {{type: string, audience: string, text: string, dice?: unknown[]}[]} */
  const events = answer.events;
  const telling = events.find((event) => event.dice?.length && event.audience === "everyone") ?? events[0];
  const detail =
    telling?.audience === "everyone" || telling?.type === "dice_rolled" ? telling.text : undefined;
  const until = now() + TAKE_BACK_MILLISECONDS;
  store({ ...tap, status: "accepted", detail, seq: answer.checkpoint.seq, until });
  document.dispatchEvent(new CustomEvent("accepted", { detail: answer }));
}
