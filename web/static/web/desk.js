// Which messages this browser has not read, the quick rolls, and the parts that change with no entry in the log.
import { actingFor, campaign, seat } from "./api.js";
import { chime } from "./bell.js";
import { all, on, one } from "./dom.js";
import { refresh } from "./live.js";

const REMEMBERED = 400;
const me = actingFor ?? seat;

/** Those that have been told of, by a sound or by being there when the page opened. @type {Set<string> | undefined} */
let heard;
/** Those that were unread when this page showed them. */
const fresh = new Set();

/** @param {string} reader */
const keyOf = (reader) => `watchkeeper:${campaign}:${reader}:read`;

/** @param {string} reader @returns {string[]} */
const readBy = (reader) => JSON.parse(localStorage.getItem(keyOf(reader)) ?? "[]");

/** @param {string[]} messages */
const markRead = (messages) =>
  localStorage.setItem(keyOf(me), JSON.stringify([...readBy(me), ...messages].slice(-REMEMBERED)));

/** @param {HTMLElement} badge @returns {string[]} */
function unreadOf({ dataset: { reader = "", received = "[]" } }) {
  const read = readBy(reader);
  return JSON.parse(received).filter((/** @type {string} */ id) => !read.includes(id));
}

export function showUnread() {
  const [badges, own] = [all("[data-received]"), one("#unread [data-received]")];
  const every = badges.flatMap(unreadOf);
  if (heard && every.some((id) => !heard?.has(id))) chime();
  heard = new Set([...(heard ?? []), ...every]);
  if (own && one("#threads") && !document.hidden) {
    const drawn = all("[data-message]").map((each) => each.dataset.message); // Not while someone is typing.
    const seen = unreadOf(own).filter((id) => drawn.includes(id));
    for (const id of seen) fresh.add(id);
    markRead(seen);
  }
  for (const badge of badges) {
    const { length } = unreadOf(badge);
    Object.assign(badge, { textContent: length, hidden: !length, title: "Unread" });
  }
  for (const letter of all("#threads [data-message]"))
    letter.classList.toggle("new", fresh.has(letter.dataset.message));
  const [unread, notices] = [own ? unreadOf(own) : [], all("#notices [data-message]")];
  const waiting = notices.filter((each) => unread.includes(each.dataset.message ?? ""));
  const newest = waiting.find((each) => !each.matches(".announcement"));
  const shown = waiting.filter(
    (each) => each === newest || each.matches(".announcement, :has([data-touched])"),
  );
  for (const notice of notices) notice.hidden = !shown.includes(notice);
}

/** @param {HTMLElement} within */
function dismiss(within) {
  const notice = /** @type {HTMLElement | null} */ (within.closest("#notices [data-message]"));
  if (!notice) return;
  markRead([notice.dataset.message ?? ""]);
  notice.querySelector("form")?.reset();
  showUnread();
}

on("click", "[data-read]", dismiss);

on("sent", ".reply", (form) => {
  form.reset();
  dismiss(form);
});

on("click", "[data-roll]", ({ form, dataset }) => {
  form.elements.roll.value = dataset.roll;
  form.requestSubmit();
});

if (one("[data-polled]")) setInterval(() => document.hidden || refresh(), 4000);
