// Taps wait in the browser's storage until the server has answered them. Sending one twice is safe.
import { actingFor, api, link, OWN, request, uuid } from "./api.js";
import { keep } from "./checkpoint.js";
import { now, nowBetween } from "./clock.js";
import { one } from "./dom.js";
import { keepReceipt, put, stored } from "./receipts.js";

/**
 * @typedef {object} Tap
 * @property {number} order
 * @property {string} label
 * @property {{id: string, type: string, data: object, dice?: number[], total?: number, on_behalf_of?: string}} action
 * @property {"waiting" | "accepted" | "refused" | "asked" | "lost"} status An asked one may have been entered by
 * the umpire already. A lost one was accepted by a server that has been replaced since.
 * @property {number} [madeAt]
 * @property {boolean} [tried]
 * @property {boolean} [again] It was tapped again while it waited, which may or may not have been meant.
 * @property {string} [detail]
 * @property {string} [code]
 * @property {import("./faults.js").Fault[]} [faults]
 * @property {number} [askedAt] The question tells of nothing that was logged after this entry.
 * @property {number} [seq] Once the page has got this far, it shows what came of the tap.
 * @property {number} [shownAt] When it did.
 * @property {number} [until] When it leaves the tray.
 */

// One key for each tap, so that two tabs never overwrite each other's.
const PREFIX = `${OWN}tap:`;
const TAKE_BACK_MILLISECONDS = 120_000;
const GLANCE_MILLISECONDS = 10_000;
const TAPS_A_BATCH = 100;

/** @param {Tap["status"]} [status] @returns {Tap[]} */
export const taps = (status) =>
  stored(PREFIX)
    .filter((tap) => !status || tap.status === status)
    .sort((one, other) => one.order - other.order);

const announce = () => document.dispatchEvent(new Event("taps"));

/** @param {Tap} tap */
export function store(tap) {
  put(PREFIX + tap.action.id, JSON.stringify(tap));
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
  const own = type === "take_back" || ("on_behalf_of" in more && !more.on_behalf_of);
  const paper = actingFor && !own ? one("#paper") : undefined; // What is typed in there was played earlier.
  const action = {
    id: uuid(),
    type,
    data,
    on_behalf_of: own ? undefined : actingFor,
    hour: Number((paper ?? one("#moment"))?.dataset.hour),
    ...(paper ? { if_entered: "ask" } : { tapped_between: nowBetween() }),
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
    const body = await response.json();
    link.held = body.code === "recovery_waits";
    if ([401, 409, 429].includes(response.status) || response.status >= 500) return;
    const again = new Set(taps().flatMap((tap) => (tap.again ? [tap.action.id] : [])));
    for (const [index, tap] of batch.entries())
      settle({ ...tap, again: again.has(tap.action.id) }, response.ok ? body.receipts[index] : body);
  }
}

/** @param {Tap} tap @param {Record<string, any>} answer */
export function settle(tap, answer) {
  if (answer.status !== "accepted") {
    /** @type {import("./faults.js").Fault[]} */
    const faults = answer.faults ?? [{ field: "", message: answer.detail }];
    if (answer.rule) faults[0].message += ` (${answer.rule})`;
    const detail = faults.map((fault) => fault.message).join(" ");
    const status = answer.code === "already_entered" ? "asked" : "refused";
    return store({ ...tap, status, code: answer.code, faults, detail, askedAt: answer.checkpoint?.seq });
  }
  keep(answer.checkpoint);
  keepReceipt(tap, answer.proof);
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
