// Lets a page take taps once all its scripts have run, and loads it again when one that failed can be had.
// It is no module and imports nothing, so that it runs whatever else is missing.
{
  let whole = true;

  addEventListener(
    "error",
    ({ target }) => {
      if (!(target instanceof HTMLScriptElement) || !whole) return;
      whole = false;
      document.documentElement.classList.add("stalled");
      const again = () => fetch(target.src).then(() => location.reload());
      setInterval(() => again().catch(() => {}), 5000);
    },
    true,
  );

  // By then every module has run, and htmx has taken up its buttons.
  addEventListener("DOMContentLoaded", () => {
    if (whole) document.querySelector("main")?.removeAttribute("data-loading");
  });
}
