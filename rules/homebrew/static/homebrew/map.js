// Pans and zooms the map, and says where it is tapped. It stays as it was put when the map is drawn again.
import { on, one } from "../web/dom.js";

const NAME_SIZE = 20; // In the map's units, as map.css has it.
const [LEGIBLE, TOO_SMALL] = [12, 7]; // In pixels.

/** @type {{frame: HTMLElement, sheet: HTMLElement, panzoom: any} | undefined} */
let mounted;
let pressedAt = { x: 0, y: 0 };

/** @param {string} key */
export const areaOf = (key) => one(`.map [data-area="${key}"]`);

/** How large a name is just now, in pixels. */
function nameSize() {
  const paper = one(".map .paper");
  return paper ? (NAME_SIZE * paper.getBoundingClientRect().width) / Number(paper.getAttribute("width")) : 0;
}

function fit() {
  if (!mounted) return;
  const { frame, sheet, panzoom } = mounted;
  frame.classList.toggle("far", nameSize() < TOO_SMALL);
  // While all of it shows, a finger on the map scrolls the page.
  const touchAction = panzoom.getScale() > 1.01 || one("#builder") ? "none" : "pan-y";
  if (sheet.style.touchAction !== touchAction) panzoom.setOptions({ touchAction });
}

/** Near enough to read, with this in the middle. @param {Element | undefined} thing */
export function show(thing) {
  if (!mounted || !thing || nameSize() * 1.3 > LEGIBLE * mounted.panzoom.getScale()) return;
  const { frame, panzoom } = mounted;
  const [scale, pan] = [panzoom.getScale(), panzoom.getPan()];
  const [box, middle] = [thing, frame].map((each) => each.getBoundingClientRect());
  const x = pan.x + (middle.x + middle.width / 2 - box.x - box.width / 2) / scale;
  const y = pan.y + (middle.y + middle.height / 2 - box.y - box.height / 2) / scale;
  panzoom.zoom(Math.max(scale, (scale * LEGIBLE) / nameSize()));
  requestAnimationFrame(() => panzoom.pan(x, y));
}

/** Call it whenever the map may have been drawn again. */
export function mount() {
  const frame = one(".map-frame");
  const sheet = frame && one(".map-sheet", frame);
  if (!frame || !sheet) return;
  if (!mounted) {
    const options = { contain: "outside", minScale: 1, maxScale: 40, step: 0.5, handleStartEvent() {} };
    const panzoom = /** @type {any} */ (window).Panzoom(sheet, options);
    mounted = { frame, sheet, panzoom };
    sheet.addEventListener("panzoomchange", fit);
    frame.addEventListener("wheel", (event) => event.ctrlKey && panzoom.zoomWithWheel(event));
    setTimeout(() => show(one(".map .chip.own")));
  } else if (frame !== mounted.frame) {
    mounted.sheet.replaceChildren(...sheet.childNodes);
    frame.replaceWith(mounted.frame);
  }
  fit();
}

on("click", "[data-zoom]", ({ dataset }) =>
  mounted?.panzoom[dataset.zoom === "in" ? "zoomIn" : "zoomOut"]({ animate: false }),
);

on("pointerdown", ".map-frame", (_, event) => {
  pressedAt = /** @type {PointerEvent} */ (event);
});

on("click", ".map-frame", (frame, event) => {
  const { x, y, target } = /** @type {MouseEvent & {target: Element}} */ (event);
  if (Math.hypot(x - pressedAt.x, y - pressedAt.y) > 8) return; // It was a drag.
  const { dataset } = /** @type {HTMLElement | null} */ (target.closest(".area, .chip")) ?? {};
  const area = dataset?.area ?? dataset?.in;
  one(".map-told")?.replaceChildren((area && areaOf(area)?.textContent) ?? "");
  const detail = { area, forces: dataset?.forces?.split(" ") ?? [], x, y };
  frame.dispatchEvent(new CustomEvent("tapped", { detail, bubbles: true }));
});

// A workbook from another installation may name a picture that is not here.
on("error", ".map image", (image) => {
  image.remove();
  one(".map-told")?.replaceChildren("The map's picture is not on this server.");
});

addEventListener("resize", fit);
document.addEventListener("refreshed", mount);
mount();
