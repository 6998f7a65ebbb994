// Everything on a page that depends on the time. It counts by itself, from the server's clock.
import { all } from "./dom.js";

let [least, most] = [0, 0]; // How far the server's clock is ahead, in milliseconds.

export const now = () => Date.now() + least;

/** The earliest and the latest that it can be now, by the server's clock. */
export const nowBetween = () => [least, most].map((ahead) => new Date(Date.now() + ahead).toISOString());

/** The server read its clock at some time between the two. A slow answer only narrows what is known.
 * @param {string} serverTime @param {number} asked @param {number} answered */
export function setBy(serverTime, asked, answered) {
  const [low, high] = [answered, asked].map((time) => Date.parse(serverTime) - time);
  const agrees = least < most && low <= most && least <= high;
  [least, most] = agrees ? [Math.max(least, low), Math.min(most, high)] : [low, high];
}

/** @param {number} seconds */
export function spelt(seconds) {
  const whole = Math.max(0, Math.ceil(seconds));
  const minutes = Math.floor(whole / 60);
  const [first, ...rest] =
    minutes < 100 ? [minutes, whole % 60] : [Math.floor(minutes / 60), minutes % 60, whole % 60];
  return [first, ...rest.map((part) => String(part).padStart(2, "0"))].join(":");
}

export function tick() {
  for (const element of all("[data-deadline], [data-seconds]")) {
    const { deadline, seconds } = element.dataset;
    const left = deadline ? (Date.parse(deadline) - now()) / 1000 : Number(seconds);
    if (element.textContent !== spelt(left)) element.textContent = spelt(left);
    element.classList.toggle("soon", Boolean(deadline) && left <= 300);
  }
  for (const element of all("[data-from], [data-until]")) {
    const { from, until } = element.dataset;
    element.hidden = now() < Date.parse(from ?? "") || now() >= Date.parse(until ?? "");
  }
  for (const input of all("[data-instant]")) {
    const time = new Date(input.dataset.instant ?? "");
    const local = new Date(time.getTime() - time.getTimezoneOffset() * 60_000);
    input.setAttribute("value", local.toISOString().slice(0, 16));
    input.removeAttribute("data-instant");
  }
  for (const element of all("time:empty")) {
    const weekday = "day" in element.dataset ? "long" : undefined;
    const time = new Date(element.getAttribute("datetime") ?? "");
    element.textContent = time.toLocaleString([], {
      weekday,
      ...("date" in element.dataset && { day: "numeric", month: "long", year: "numeric" }),
      hour: "2-digit",
      minute: "2-digit",
      hourCycle: "h23",
    });
  }
}
