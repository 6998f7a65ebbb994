// What the builder's pages share.
import { one } from "../../web/dom.js";
import { faultList } from "../../web/faults.js";

export const { home, draft: id } = document.body.dataset;

/** @param {string[]} [faults] */
export function complain(faults = []) {
  const list = faultList(faults);
  one("#trouble")?.replaceChildren(...(faults.length ? [list] : []));
  if (faults.length) list.scrollIntoView({ block: "nearest" });
}

/** Now, and again when the organiser's token has been given. @param {() => unknown} load */
export function withToken(load) {
  document.addEventListener("organiser", load);
  load();
}

/** An element that the page is sure to have. @param {string} selector @returns {any} */
export const the = (selector) => one(selector);
