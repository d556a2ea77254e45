"""What all figures share: their style, their mark, and SVG that a page can hold."""

import io
import textwrap
import unicodedata
import warnings
from collections.abc import Callable
from xml.etree import ElementTree

import matplotlib.style
from matplotlib.figure import Figure

# The palette of Okabe and Ito, with their yellow last, since it is faint on white.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#000000", "#e69f00", "#56b4e9", "#f0e442")
MARKERS = "os^DvPX*"
_STYLE = {
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 10,
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
    "font.size": 9,
    "grid.color": "#e6e8ee",
    "svg.fonttype": "none",
    "text.parse_math": False,
}
_MARK_COLOUR = "#ad2525"
# Without these, the same data gives the same file.
_NO_METADATA = dict.fromkeys(("Creator", "Date", "Format", "Type"))


def drawn(name: str, title: str, mark: str, draw: Callable[[Figure], None]) -> str:
    """What `draw` puts on an empty figure, as an SVG element with `mark` above it."""
    style = matplotlib.style.context(["default", _STYLE | {"svg.hashsalt": name}])
    with style, warnings.catch_warnings():
        # The SVG holds text as text, so the reader's own fonts draw what Matplotlib's lacks.
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        figure = Figure(figsize=(8, 3.5), layout="constrained")
        draw(figure)
        if mark:
            figure.suptitle(mark, fontsize=8, color=_MARK_COLOUR)
        svg = io.StringIO()
        figure.savefig(svg, format="svg", metadata=_NO_METADATA)
    return _for_embedding(svg.getvalue(), title)


def width_of(text: str) -> int:
    """In narrow characters. A Chinese one takes the room of two."""
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)


def wrapped(text: str, width: int) -> str:
    characters = width * len(text) // width_of(text) if text else width
    return textwrap.fill(text, characters, max_lines=3, placeholder="…")


def _for_embedding(svg: str, title: str) -> str:
    """The SVG with attributes in place of styles, and without the ids of its groups.

    The admin pages allow no inline styles, and several charts share one page's ids.
    """
    root = ElementTree.fromstring(svg)
    for element in list(root.iter()):
        element.tag = element.tag.rpartition("}")[2]
        element[:] = [child for child in element if not child.tag.endswith("style")]
        for rule in filter(str.strip, element.attrib.pop("style", "").split(";")):
            name, value = rule.split(":", 1)
            element.set(name.strip(), value.strip())
        if target := element.attrib.pop("{http://www.w3.org/1999/xlink}href", None):
            element.set("href", target)
        if element.tag == "g":
            element.attrib.pop("id", None)
    root.attrib |= {"xmlns": "http://www.w3.org/2000/svg", "role": "img", "aria-label": title}
    return ElementTree.tostring(root, encoding="unicode")
