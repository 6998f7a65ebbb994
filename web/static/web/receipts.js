// Each accepted action with its proof, kept in the browser's storage in case a restore loses it.
import { api, OWN, STAMP } from "./api.js";

/** @typedef {{at: number, label: string, action: import("./outbox.js").Tap["action"], proof: string}} Kept */
/** @typedef {{id: string, status: string, receipt?: Record<string, any>}} Standing */

const PREFIX = `${OWN}receipt:`;
const CHARACTERS_A_REQUEST = 200_000;
const RECEIPTS_A_REQUEST = 200;

/** @param {string} prefix */
export const stored = (prefix) =>
  Object.keys(localStorage)
    .filter((key) => key.startsWith(prefix))
    .map((key) => JSON.parse(localStorage.getItem(key) ?? ""));

/** When the storage is full, the oldest receipts of any game make room. @param {string} key @param {string} text */
export function put(key, text) {
  try {
    localStorage.setItem(key, text);
  } catch (full) {
    const keys = Object.keys(localStorage).filter((each) => each.includes(":receipt:"));
    if (!keys.length) throw full;
    const ages = new Map(keys.map((each) => [each, JSON.parse(localStorage.getItem(each) ?? "").at]));
    keys.sort((one, other) => ages.get(one) - ages.get(other));
    for (const old of keys.slice(0, Math.ceil(keys.length / 10))) localStorage.removeItem(old);
    put(key, text);
  }
}

/** @param {{label: string, action: Kept["action"]}} tap @param {string} [proof] */
export function keepReceipt({ label, action }, proof) {
  if (proof) put(PREFIX + action.id, JSON.stringify({ at: Date.now(), label, action, proof }));
  else localStorage.removeItem(PREFIX + action.id);
}

/** Tells `hear` how each stands. It answers the status, which is 409 from a server that the game has left.
 * @param {(kept: Kept, standing: Standing) => void} hear @param {string[]} [only] By ID. */
export async function handIn(hear, only) {
  /** @type {Kept[]} */
  const left = stored(PREFIX).filter((kept) => !only || only.includes(kept.action.id));
  left.sort((one, other) => other.at - one.at);
  for (;;) {
    let size = 0;
    const tooMany = left.findIndex((kept) => {
      size += JSON.stringify(kept).length;
      return size > CHARACTERS_A_REQUEST;
    });
    const some = left.splice(0, Math.min(tooMany < 0 ? Infinity : tooMany || 1, RECEIPTS_A_REQUEST));
    const actions = some.map(({ action, proof }) => ({ action, receipt: { proof } }));
    const response = await api("lost", { method: "POST", body: JSON.stringify({ actions }) });
    if (!response.ok) return response.status;
    for (const [index, standing] of (await response.json()).actions.entries()) hear(some[index], standing);
    if (left.length) continue;
    // Only now does this browser belong to the new history: until then, nothing else is taken from it.
    if (!only) localStorage.setItem(`${OWN}stamp`, response.headers.get(STAMP) ?? "");
    return response.status;
  }
}
