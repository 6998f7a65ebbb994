// Keeps the page current: a stream says when the log has grown, and the parts that differ are replaced.
import { api, request } from "./api.js";
import { keep } from "./checkpoint.js";
import { now, setBy, spelt, tick } from "./clock.js";
import { all, one, pause } from "./dom.js";

const SILENCE_MILLISECONDS = 25_000; // The server sends something every ten seconds.
const CONTROLS = "a, button, input, summary";

/** Each part as the server last drew it. */
const drawn = new Map(all("[data-live]").map((part) => [part.id, part.outerHTML]));
let [seq, heardAt, connected, reissued] = [0, 0, true, false];
let [stale, refreshing, pressedUntil] = [false, false, 0];

/** @param {HTMLElement | undefined} moment */
function arrive(moment) {
  const checkpoint = JSON.parse(moment?.dataset.checkpoint ?? "");
  setBy(moment?.dataset.serverTime);
  keep(checkpoint);
  [seq, heardAt] = [checkpoint.seq, now()];
}

/** The page's own address, with whatever its filters say now. A slider at its end follows the present. */
function address() {
  const [url, looking] = [new URL(location.href), one("#looking")];
  const slider = /** @type {HTMLInputElement | undefined} */ (one("#slider"));
  if (looking instanceof HTMLFormElement) {
    for (const [name, value] of new FormData(looking)) url.searchParams.set(name, String(value));
  }
  if (slider && slider.value === slider.max) url.searchParams.delete("as_of");
  return url.href;
}

export async function refresh() {
  stale = true;
  if (refreshing) return;
  refreshing = true;
  try {
    while (stale) {
      stale = false;
      const response = await request(address());
      if (!response.ok) throw new Error(response.statusText);
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      const moment = one("#moment", page);
      arrive(moment);
      while (performance.now() < pressedUntil) await pause(50); // Never from under a finger.
      if (moment) one("#moment")?.replaceWith(moment);
      for (const part of all("[data-live]", page)) replace(part);
      extendSlider();
      tick();
      document.dispatchEvent(new Event("refreshed"));
      await pause(200);
    }
  } catch {
    stale = true;
  } finally {
    refreshing = false;
  }
}

function extendSlider() {
  const slider = /** @type {HTMLInputElement | undefined} */ (one("#slider"));
  if (slider) Object.assign(slider, { max: seq, value: slider.value === slider.max ? seq : slider.value });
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
  drawn.set(part.id, part.outerHTML);
  const restore = remember(old);
  old.replaceWith(part);
  restore();
  /** @type {any} */ (window).htmx.process(part);
}

/** What the reader has opened, typed and focused in a part, to be put back into its successor.
 * @param {HTMLElement} part */
export function remember(part) {
  const opened = all("details[id]", part).map(
    (each) => /** @type {const} */ ([each.id, each.hasAttribute("open")]),
  );
  const typed = /** @type {HTMLInputElement[]} */ (all("[id][data-touched]", part));
  const focused = all(CONTROLS, part).indexOf(/** @type {HTMLElement} */ (document.activeElement));
  return () => {
    for (const [id, open] of opened) document.getElementById(id)?.toggleAttribute("open", open);
    for (const { id, value, checked } of typed) {
      const input = document.getElementById(id);
      if (input) Object.assign(input, { value, checked }).dataset.touched = "";
    }
    const successor = document.getElementById(part.id);
    if (focused < 0 || !successor) return;
    const controls = all(CONTROLS, successor);
    const inTurn = [...controls.slice(focused), ...controls.slice(0, focused).reverse()];
    inTurn.find((each) => each.offsetParent && !each.matches(":disabled"))?.focus({ preventScroll: true });
  };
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
    if (response.status === 409) location.reload();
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
  banner.textContent = reissued
    ? "This seat has been reissued. Ask the umpire for its new code; your waiting taps are kept."
    : `No connection. This page is ${spelt((now() - heardAt) / 1000)} old, and your taps will wait.`;
}

/** @param {(event: Record<string, any>) => void} hear */
export async function follow(hear) {
  arrive(one("#moment"));
  addEventListener("pointerdown", () => {
    pressedUntil = performance.now() + 2000;
  });
  addEventListener("pointerup", () => {
    pressedUntil = performance.now() + 80;
  });
  addEventListener(
    "input",
    ({ target }) => target instanceof HTMLElement && target.toggleAttribute("data-touched", true),
  );
  for (;;) {
    if (!unwatched()) await listen(hear).catch(() => {});
    connected = unwatched();
    await pause(reissued ? 10_000 : 1000);
  }
}
