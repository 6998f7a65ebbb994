// Keeps a page on the screen: awake where the browser allows it, and not given up while it could not be had again.
import { link } from "./api.js";
import { make, on, one } from "./dom.js";
import { survivesReload } from "./keeping.js";
import { sheet } from "./sheet.js";

const wouldBeLost = () => !link.up && !survivesReload();

addEventListener("beforeunload", (event) => wouldBeLost() && event.preventDefault());

// Not every phone asks before it leaves a page.
on("click", "a[href]:not([download])", (anchor, event) => {
  if (!wouldBeLost() || anchor.origin !== location.origin || event.defaultPrevented) return;
  event.preventDefault();
  const told = "That page needs a connection. Stay on this one: it still takes your taps.";
  one("#sheet-body")?.replaceChildren(make("p", { className: "notice bad" }, told));
  if (!sheet.open) sheet.showModal();
});

const stayAwake = () => document.hidden || navigator.wakeLock?.request("screen").catch(() => {});
document.addEventListener("visibilitychange", stayAwake);
addEventListener("pointerup", stayAwake, { once: true }); // Safari wants a touch first.
stayAwake();
