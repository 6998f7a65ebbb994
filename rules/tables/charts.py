"""A table's odds as an SVG chart: a bar for each column, with the best result at its foot.

So the top of a band is the chance of that result or a better one, and on a sound table it never steps down.
"""

from colorsys import hls_to_rgb
from xml.etree.ElementTree import Element, SubElement, tostring

from rules.tables.audits import audit
from rules.tables.odds_sheets import Place, readings_at
from rules.tables.readings import Reading
from rules.tables.table import NO_EFFECT, Table

LEFT, RIGHT, TOP, HEIGHT, LEAST_WIDTH = 48, 14, 62, 252, 400
LETTER = 7  # About the width of one, at this size.
INK, SOFT, BAD, PAPER = "#16212b", "#55636f", "#a82318", "#ffffff"


def chart(table: Table, modifier: int = 0) -> str:
    """It has no style sheet or script, so it looks the same as a file and in a page."""
    readings = readings_at(table, Place(modifier=modifier))
    warps = audit(table).warps
    warped = {warp.column for warp in warps if (warp.kind, warp.modifier) == ("column", modifier)}
    longest = max(map(len, (*table.columns, *table.results)))
    pitch = max(LEAST_WIDTH // len(readings), LETTER * longest + 10)
    width = max(LEFT + pitch * len(readings) + RIGHT, LEFT + 9 * len(table.title))
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", role="img")
    svg.attrib |= {"font-family": "system-ui, sans-serif", "font-size": "12", "fill": INK}
    _add(svg, "title", f"{table.title}: the chance of each result, by column")
    _add(svg, "rect", width="100%", height="100%", fill=PAPER)
    _add(svg, "text", table.title, x=LEFT, y=24, font_size=16, font_weight=600)
    ours = "Watchkeeper's stand-in. " if table.stand_in else ""
    modified = f" at modifier {modifier:+}" if modifier else ""
    _add(svg, "text", f"{ours}Chances on {table.dice}{modified}.", x=LEFT, y=44, fill=SOFT)
    for quarter in range(5):
        y = TOP + HEIGHT - HEIGHT * quarter // 4
        _add(svg, "text", f"{25 * quarter}%", x=LEFT - 6, y=y + 4, text_anchor="end", fill=SOFT)
        _add(svg, "path", d=f"M{LEFT - 3} {y}h{pitch * len(readings) + 3}", stroke="#d2d9e0")
    for number, reading in enumerate(readings):
        _bar(svg, reading, LEFT + number * pitch, pitch, warped=reading.column.heading in warped)
    bottom = _key(svg, table, width, TOP + HEIGHT + 44)
    if warped:
        bottom += 22
        _add(svg, "text", "▼ Worse odds than a weaker column", x=LEFT, y=bottom, fill=BAD)
    svg.attrib |= {"width": str(width), "height": str(bottom + 14), "viewBox": f"0 0 {width} {bottom + 14}"}
    return tostring(svg, encoding="unicode")


def _bar(svg: Element, reading: Reading, x: int, pitch: int, *, warped: bool) -> None:
    y, middle, heading = float(TOP), x + pitch / 2, reading.column.heading
    for result, chance in reading.chances().items():
        height, (fill, ink) = float(HEIGHT * chance), _colours(reading.table, result)
        band = _add(svg, "rect", x=x + 1, y=y, width=pitch - 2, height=height, fill=fill, stroke=PAPER)
        _add(band, "title", f"Column {heading}, {result}: {chance}")
        if height >= 14 and result != NO_EFFECT:
            _add(svg, "text", result, x=middle, y=y + height / 2 + 4, text_anchor="middle", fill=ink)
        y += height
    _add(svg, "text", heading, x=middle, y=y + 17, text_anchor="middle", fill=BAD if warped else INK)
    if warped:
        _add(svg, "text", "▼", x=middle, y=TOP - 3, text_anchor="middle", fill=BAD)
        _add(
            svg,
            "rect",
            x=x + 1,
            y=TOP,
            width=pitch - 2,
            height=HEIGHT,
            fill="none",
            stroke=BAD,
            stroke_width=2,
        )


def _key(svg: Element, table: Table, width: int, y: int) -> int:
    """Returns where its last line stands."""
    x = LEFT
    for result in table.results:
        label = "no effect" if result == NO_EFFECT else result
        if x + (room := 32 + LETTER * len(label)) > width:
            x, y = LEFT, y + 20
        _add(svg, "rect", x=x, y=y - 11, width=13, height=13, fill=_colours(table, result)[0])
        _add(svg, "text", label, x=x + 18, y=y)
        x += room
    return y


def _colours(table: Table, result: str) -> tuple[str, str]:
    """A band's and its label's. Results darken away from no effect: orange for worse, blue for better."""
    if result == NO_EFFECT:
        return "#e4e8ec", INK
    rank, neutral = table.ranks[result], table.ranks.get(NO_EFFECT, -1)
    hue, span = (0.57, len(table.results) - 1 - neutral) if rank > neutral else (0.06, neutral)
    lightness = 0.88 - 0.58 * abs(rank - neutral) / span
    fill = "#" + "".join(f"{round(255 * part):02x}" for part in hls_to_rgb(hue, lightness, 0.6))
    return fill, PAPER if lightness < 0.48 else INK


def _add(parent: Element, tag: str, text: str | None = None, **attributes: object) -> Element:
    element = SubElement(
        parent, tag, {name.replace("_", "-"): str(each) for name, each in attributes.items()}
    )
    element.text = text
    return element
