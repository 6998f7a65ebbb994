// Keeps the page current: a stream says when the log has grown, and the parts that differ are replaced.
import { api } from "./api.js";
import { keep } from "./checkpoint.js";
import { now, setBy, spelt, tick } from "./clock.js";
import { all, on, one, pause } from "./dom.js";
import { fetchPage } from "./fetching.js";
import { keepPage, survivesReload } from "./keeping.js";

const SILENCE_MILLISECONDS = 25_000; // The server sends something every ten seconds.
const CONTROLS = "a, button, input, summary, [tabindex]";

/** Each part as the server last drew it. */
const drawn = new Map(all("[data-live]").map((part) => [part.id, part.outerHTML]));
let [seq, heardAt, connected, reissued] = [0, 0, true, false];
let [stale, refreshing, pressedUntil] = [false, false, 0];

/** @param {HTMLElement | undefined} moment @param {number} asked @param {number} answered */
function arrive(moment, asked, answered) {
  const checkpoint = JSON.parse(moment?.dataset.checkpoint ?? "");
  const { serverTime = "", keptBetween } = moment?.dataset ?? {};
  // A page that comes from this browser's own keeping is old, and says when it was asked for and answered.
  setBy(
    serverTime,
    .../** @type {[number, number]} */ (keptBetween ? JSON.parse(keptBetween) : [asked, answered]),
  );
  keep(checkpoint);
  [seq, heardAt] = [checkpoint.seq, keptBetween ? Date.parse(serverTime) : now()];
  if (keptBetween) stale = true;
}

export async function refresh() {
  stale = true;
  if (refreshing) return;
  refreshing = true;
  try {
    while (stale) {
      stale = false;
      const [asked, address] = [Date.now(), location.href];
      const { html, headers, answered } = await fetchPage(address);
      const page = new DOMParser().parseFromString(html, "text/html");
      const dated = html.replace('<div id="moment"', `$& data-kept-between="[${asked},${answered}]"`);
      keepPage(address, dated, headers);
      const moment = one("#moment", page);
      arrive(moment, asked, answered);
      while (performance.now() < pressedUntil) await pause(50); // Never from under a finger.
      if (address !== location.href) continue; // The reader has moved on, and asked for that.
      if (moment) one("#moment")?.replaceWith(moment);
      for (const part of all("[data-live]", page)) replace(part);
      tick();
      document.dispatchEvent(new CustomEvent("refreshed", { detail: page }));
      await pause(200);
    }
  } catch {
    stale = true;
  } finally {
    refreshing = false;
  }
}

/** @param {HTMLElement} part */
function replace(part) {
  const [old, focused] = [document.getElementById(part.id), document.activeElement];
  if (!old || drawn.get(part.id) === part.outerHTML) return;
  if (
    old.contains(focused) &&
    focused?.matches("input:not([type=radio], [type=checkbox]), select, textarea")
  ) {
    focused.addEventListener("blur", refresh, { once: true });
    return;
  }
  if (wouldLoseWords(old, part)) return;
  drawn.set(part.id, part.outerHTML);
  const restore = remember(old);
  old.replaceWith(part);
  restore();
  /** @type {any} */ (window).htmx.process(part);
}

/** @param {HTMLElement} old @param {HTMLElement} part */
function wouldLoseWords(old, part) {
  const kept = all("[data-keeps]", part).map((form) => form.dataset.keeps);
  return all("[data-keeps]", old).some(
    (form) => form.querySelector("textarea")?.value && !kept.includes(form.dataset.keeps),
  );
}

/** A form is the same one if it sends the same action about the same things. @param {HTMLElement} form */
const identity = (form) => JSON.stringify({ ...form.dataset, touched: undefined });

/** A form with `data-keeps` takes what was being typed into its forerunner, such as the last hour's.
 * @param {HTMLElement[]} begun @param {HTMLElement} form */
function keepTyping(begun, form) {
  const old = begun.find((each) => each.dataset.keeps === form.dataset.keeps);
  if (!old) return;
  form.dataset.touched = "";
  const typed = /** @type {HTMLInputElement[]} */ (all("input, textarea", old));
  for (const [index, input] of all("input, textarea", form).entries())
    Object.assign(input, { value: typed[index]?.value });
}

/** What the reader has opened, typed and focused in a part, to be put back into its successor.
 * @param {HTMLElement} part */
function remember(part) {
  const opened = all("details[id]", part).map(
    (each) => /** @type {const} */ ([each.id, each.hasAttribute("open")]),
  );
  const begun = new Map(all("form[data-touched]", part).map((form) => [identity(form), form]));
  const focused = all(CONTROLS, part).indexOf(/** @type {HTMLElement} */ (document.activeElement));
  return () => {
    const successor = document.getElementById(part.id);
    if (!successor) return;
    for (const form of all("form", successor)) {
      const kept = begun.get(identity(form));
      if (kept) form.replaceWith(kept);
      else if (form.dataset.keeps) keepTyping([...begun.values()], form);
      begun.delete(identity(form));
    }
    for (const [id, open] of opened) document.getElementById(id)?.toggleAttribute("open", open);
    if (focused < 0) return;
    const controls = all(CONTROLS, successor);
    const inTurn = [...controls.slice(focused), ...controls.slice(0, focused).reverse()];
    inTurn.find((each) => each.offsetParent && !each.matches(":disabled"))?.focus({ preventScroll: true });
  };
}

/** Its action is done, so the next refresh draws it afresh. @param {HTMLElement} form */
export function letGo(form) {
  form.removeAttribute("data-touched");
  drawn.delete(form.closest("[data-live]")?.id ?? "");
}

/** @param {(event: Record<string, any>) => void} hear */
async function listen(hear) {
  const hangUp = new AbortController();
  const close = () => hangUp.abort();
  let silence = setTimeout(close, SILENCE_MILLISECONDS);
  // A browser allows six connections to a host, so a tab that nobody is looking at gives its own up.
  const ending = { signal: hangUp.signal };
  document.addEventListener("visibilitychange", () => unwatched() && close(), ending);
  addEventListener("offline", close, ending);
  try {
    const response = await api(`stream?after=${seq}`, ending);
    reissued = response.status === 401;
    if (response.status === 409) refresh(); // It gives a cursor that is this log's.
    if (!response.ok || !response.body) return;
    const [reader, decoder] = [response.body.getReader(), new TextDecoder()];
    let text = "";
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      clearTimeout(silence);
      silence = setTimeout(close, SILENCE_MILLISECONDS);
      connected = true;
      if (!stale) heardAt = now();
      const lines = (text + decoder.decode(chunk.value, { stream: true })).split("\n");
      text = lines.pop() ?? "";
      const events = lines
        .filter((line) => line.startsWith("data: "))
        .map((line) => JSON.parse(line.slice(6)));
      events.forEach(hear);
      if (stale || events.some((event) => event.seq > seq)) refresh();
    }
  } finally {
    close();
  }
}

const unwatched = () => document.hidden && !one("#sound");

export function showAge() {
  const banner = one("#offline");
  if (!banner) return;
  banner.hidden = connected;
  one("#away")?.toggleAttribute("hidden", connected || reissued);
  const warning = survivesReload() ? "" : " Do not reload it.";
  document.body.classList.toggle("offline", !connected);
  banner.textContent = reissued
    ? "This seat has been reissued or removed. Ask the umpire for its new code; your waiting taps are kept."
    : `No connection. This page is ${spelt((now() - heardAt) / 1000)} old, and your taps will wait.${warning}`;
}

/** @param {(event: Record<string, any>) => void} hear */
export async function follow(hear) {
  const [load] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  const began = Date.now() - performance.now();
  arrive(one("#moment"), began + load.requestStart, began + load.responseStart);
  document.addEventListener("restored", refresh);
  on("toggle", "[data-unsent]", (fold) => fold.open && refresh());
  if (isSecureContext) refresh(); // So that there is a copy to keep.
  addEventListener("pointerdown", ({ target }) => {
    if (target !== one("#slider")) pressedUntil = performance.now() + 2000;
  });
  addEventListener("pointerup", () => {
    pressedUntil = performance.now() + 80;
  });
  for (;;) {
    if (!unwatched()) await listen(hear).catch(() => {});
    connected = unwatched();
    await pause(reissued ? 10_000 : 1000);
  }
}
