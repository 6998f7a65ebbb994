// The hall screen cannot scroll, so its schematic is drawn at the largest size at which all of it shows.
import { one } from "../web/dom.js";

/** @param {number} size As a share of the full size. */
function fitsAt(size) {
  document.body.style.setProperty("--fit", `${size}`); // Not on the board, which is replaced in play.
  const board = one("#board:has(.theatre)");
  return !board || board.scrollHeight <= board.clientHeight;
}

function fit() {
  if (fitsAt(1)) return;
  let size = 0;
  for (let step = 1 / 2; step > 1 / 100; step /= 2) if (fitsAt(size + step)) size += step;
  fitsAt(size);
}

document.addEventListener("refreshed", fit);
new ResizeObserver(fit).observe(/** @type {HTMLElement} */ (one("main")));
