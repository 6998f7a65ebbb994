// Draws the board's hexes, which the server sends as one letter each. It is no module, so that it runs at once.
{
  /** The last that was drawn, since a page that is refreshed has the same again. */
  let [drawnFrom, drawn] = ["", document.createDocumentFragment().firstChild];

  /** @param {string} tag @param {Record<string, string>} attributes @param {(Node | string)[]} children */
  const shape = (tag, attributes, ...children) => {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.append(...children);
    return element;
  };

  /** @param {string} hex @param {string} at @param {{name: string, look: string}} terrain */
  const hexagon = (hex, at, { name, look }) =>
    shape(
      "g",
      { "data-hex": hex, "data-terrain": name, class: look, transform: `translate(${at})` },
      shape("use", { href: "#hexagon", class: "ground" }),
      ["open", "water"].includes(look) ? "" : shape("use", { href: `#look-${look}`, class: "feature" }),
      shape("text", { y: "-18" }, hex),
    );

  /** @param {string} text */
  const groundFrom = (text) => {
    /** @type {{top: [string, number, number][], step: number, rows: string[], terrain: Record<string, any>}} */
    const { top, step, rows, terrain } = JSON.parse(text);
    const ground = shape("g", {});
    for (const [row, letters] of rows.entries())
      for (const [column, letter] of [...letters].entries()) {
        const [first, x, y] = top[column];
        const hex = String(Number(first) + row).padStart(4, "0");
        ground.append(hexagon(hex, `${x.toFixed(1)} ${(y + row * step).toFixed(1)}`, terrain[letter]));
      }
    return ground;
  };

  const draw = () => {
    for (const place of document.querySelectorAll("[data-ground]:empty")) {
      const text = place.getAttribute("data-ground") ?? "";
      if (text !== drawnFrom || !drawn) [drawnFrom, drawn] = [text, groundFrom(text)];
      place.append(drawn);
    }
  };

  draw();
  document.addEventListener("refreshed", draw);
}
