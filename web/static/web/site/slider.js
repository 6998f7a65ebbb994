// Shows the board as each hour or turn ended. It is no module, since a browser loads none from a folder.
document.getElementById("slider")?.addEventListener("input", ({ target }) => {
  const slider = /** @type {HTMLInputElement} */ (target);
  const frame = /** @type {HTMLTemplateElement} */ (
    document.querySelectorAll("main > template")[slider.valueAsNumber - 1]
  );
  slider.ariaValueText = frame.dataset.title ?? "";
  document.getElementById("when")?.replaceChildren(slider.ariaValueText);
  document.getElementById("board")?.replaceChildren(frame.content.cloneNode(true));
});
