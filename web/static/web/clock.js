// Everything on a page that depends on the time. It counts by itself, from the server's clock.
import { all } from "./dom.js";

let ahead = 0; // Of the server, in milliseconds.

export const now = () => Date.now() + ahead;

/** @param {string | null | undefined} serverTime */
export function setBy(serverTime) {
  if (serverTime) ahead = Date.parse(serverTime) - Date.now();
}

/** @param {number} seconds */
export function spelt(seconds) {
  const whole = Math.max(0, Math.ceil(seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

export function tick() {
  for (const element of all("[data-deadline], [data-seconds]")) {
    const { deadline, seconds } = element.dataset;
    const left = deadline ? (Date.parse(deadline) - now()) / 1000 : Number(seconds);
    if (element.textContent !== spelt(left)) element.textContent = spelt(left);
    element.classList.toggle("soon", Boolean(deadline) && left <= 300);
  }
  // A page that has lost the network must still change what it asks when the bell's time comes.
  for (const element of all("[data-from], [data-until]")) {
    const { from, until } = element.dataset;
    element.hidden = now() < Date.parse(from ?? "") || now() >= Date.parse(until ?? "");
  }
  for (const element of all("time:empty")) {
    const weekday = "day" in element.dataset ? "long" : undefined;
    const time = new Date(element.getAttribute("datetime") ?? "");
    element.textContent = time.toLocaleString([], {
      weekday,
      hour: "2-digit",
      minute: "2-digit",
      hourCycle: "h23",
    });
  }
}
