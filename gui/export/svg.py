"""Conversion of what Qt paints into SVG, for a file of its own or for a web page."""

import html
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np
from PySide6.QtCore import QBuffer, QPoint, QRect
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from losslab.core.i18n.language import tr
from losslab.gui.widgets.theme import FONT, metrics

_NAMESPACE = "http://www.w3.org/2000/svg"
_PATHS = {"": _NAMESPACE}
_NOT_ALLOWED_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_BOLD_WEIGHT = 600
_LONGEST = 4000  # characters in a piece of a picture
_UNSEEN_PIXELS = 0.2
_CORNER = r"-?[\d.]+,-?[\d.]+(?= )"
# Nine corners or more, of a polyline or a path. Only an attribute ends in a quote.
_LONG_LINE = re.compile(rf'(?:(?<=points=")|(?<=M)){_CORNER}(?: L?{_CORNER}){{8,}}(?=[^<>"]*")')
_PLACED_GROUP = re.compile(r'<g([^>]* transform="matrix\([^)]*),([^,)]+),([^,)]+)\)">(.+</g>)')
# Attributes that Qt repeats on every element, and that a web page gives them all anyway.
_INHERITED = {
    ("font-family", FONT),
    ("font-style", "normal"),
    ("font-weight", "400"),
    ("stroke-opacity", "1"),
    ("vector-effect", "none"),
    ("{http://www.w3.org/XML/1998/namespace}space", "preserve"),
}

Painting = Callable[[QPainter], None]


class Layers(NamedTuple):
    widgets: Element
    plots: Element


def layers_of(figure: QWidget, paint_widgets: Painting, paint_plots: Painting) -> Layers:
    widgets = _record(figure, paint_widgets)
    _remove_clips(widgets)
    return Layers(widgets, _record(figure, paint_plots))


def svg_of(layers: Layers) -> bytes:
    drawing = layers.widgets
    # The first layer has the title and the description.
    drawing.extend(part for part in layers.plots if not part.tag.endswith(("}title", "}desc")))
    for text in drawing.iterfind(f".//text[@font-family='{FONT}']", _PATHS):
        _hold_width(text)
    for element in drawing.iterfind(f".//*[@font-family='{FONT}']"):
        element.set("font-family", f"{FONT}, Helvetica, Arial, sans-serif")
    ElementTree.register_namespace("", _NAMESPACE)
    return bytes(ElementTree.tostring(drawing, encoding="utf-8", xml_declaration=True))


def _record(figure: QWidget, paint: Painting) -> Element:
    buffer, generator = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(buffer)
    generator.setSize(figure.size())
    generator.setViewBox(QRect(QPoint(), figure.size()))
    generator.setResolution(figure.logicalDpiX())
    generator.setTitle("LossLab")
    generator.setDescription(tr("One training recipe, with the cost function swapped."))
    with QPainter(generator) as painter:
        paint(painter)
    source = bytes(buffer.data().data()).decode()
    return ElementTree.fromstring(_NOT_ALLOWED_IN_XML.sub("", source))


def _remove_clips(drawing: Element) -> None:
    """Remove the widgets' clips, which Qt writes without their positions, hiding their text."""
    for definitions in drawing.findall("defs", _PATHS):
        for clip in definitions.findall("clipPath", _PATHS):
            definitions.remove(clip)
    for element in drawing.iter():
        element.attrib.pop("clip-path", None)


def _hold_width(text: Element) -> None:
    """Fix the text's width, so that a viewer's wider font cannot run into its neighbour."""
    face = metrics(
        round(float(text.attrib["font-size"])),
        bold=int(text.attrib["font-weight"]) >= _BOLD_WEIGHT,
        italic=text.attrib["font-style"] == "italic",
    )
    text.set("textLength", f"{face.horizontalAdvance(text.text or ''):.2f}")
    text.set("lengthAdjust", "spacingAndGlyphs")


class Shapes:
    """Pieces of inline SVG, each kept once, of which many pictures are made."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._written: dict[object, str] = {}  # by what the element holds, since writing is slow

    @property
    def markup(self) -> list[str]:
        return list(self._numbers)

    def add(self, layers: Layers, title: str, description: str) -> list[int]:
        """Return the numbers of a picture's pieces, in order.

        A screen reader is given the card's words, and `description` in place of its plots.
        """
        box, title = layers.widgets.get("viewBox"), html.escape(title)
        pieces = [f'<svg viewBox="{box}" role="group" aria-label="{title}">']
        pieces += self._pieces(layers.widgets)
        if description:
            pieces += [f'<g role="img" aria-label="{html.escape(description)}">']
            pieces += [*self._pieces(layers.plots), "</g>"]
        pieces.append("</svg>")
        # A path that grows from frame to frame is cut up, so that its beginning is kept once.
        cuts = (each[at : at + _LONGEST] for each in pieces for at in range(0, len(each), _LONGEST))
        return [self._numbers.setdefault(piece, len(self._numbers)) for piece in cuts]

    def _pieces(self, drawing: Element) -> Iterator[str]:
        # Qt names the clips of every picture alike, and a page shows several pictures at once.
        links = {}
        for definition in drawing.iterfind(".//defs/*[@id]", _PATHS):
            old = definition.attrib.pop("id")
            definition.set("id", f"d{zlib.crc32(_inline(definition, {}).encode()):x}")
            links[f"url(#{old})"] = f"url(#{definition.get('id')})"
            yield _inline(definition, {})
        for top in drawing.iterfind("g", _PATHS):
            yield _opening(top, links)
            for clip, groups in groupby(filter(_draws, top), lambda each: each.get("clip-path")):
                if clip:
                    yield f'<g clip-path="{links[clip]}">'
                    yield from (self._write(g, links) for each in groups for g in each if _draws(g))
                    yield "</g>"
                else:
                    yield from (self._write(group, links) for group in groups)
            yield "</g>"

    def _write(self, group: Element, links: dict[str, str]) -> str:
        held = [(each.tag, each.text, *each.items()) for each in group.iter()]
        key = (*held, *links.items())
        if key not in self._written:
            markup = _inline(group, links)
            in_pixels = group.get("transform", "").startswith("matrix(1,0,0,1,")
            self._written[key] = _LONG_LINE.sub(_thinned, markup) if in_pixels else markup
        return self._written[key]


class Stills:
    """The uncompressed pictures of a page, which define each shape once and refer to it."""

    def __init__(self) -> None:
        self._clips: dict[str, None] = {}  # an ordered set
        self._shapes: dict[tuple[str, str], int] = {}

    @property
    def definitions(self) -> str:
        shapes = (
            f'<g id="s{number}"{opening},0,0)">{rest}'
            for (opening, rest), number in self._shapes.items()
        )
        return "".join([*self._clips, *shapes])

    def picture(self, pieces: Iterable[str]) -> str:
        """Return the markup of a picture that `Shapes` has cut into these pieces."""
        return "".join(map(self._shortened, pieces))

    def _shortened(self, piece: str) -> str:
        if piece.startswith("<clipPath") and piece.endswith("</clipPath>"):
            # A browser ignores a clip that is defined inside a picture that is folded away.
            self._clips[piece] = None
            return ""
        placed = _PLACED_GROUP.fullmatch(piece)
        if not placed or "<text" in piece:  # words stay where a screen reader finds them
            return piece
        opening, x, y, rest = placed.groups()
        number = self._shapes.setdefault((opening, rest), len(self._shapes))
        return f'<use href="#s{number}" x="{float(x):.5g}" y="{float(y):.5g}"/>'


def _thinned(line: re.Match[str]) -> str:
    """Rewrite a line to a tenth of a pixel, without the corners that nobody could see."""
    corners = np.array(re.split("[ ,L]+", line[0]), dtype=float).reshape(-1, 2) @ (1, 1j)
    for _ in range(5):  # each round can drop every other corner
        before, corner, after = corners[:-2:2], corners[1:-1:2], corners[2::2]
        via, direct = abs(corner - before) + abs(after - corner), abs(after - before)
        unseen = via**2 - direct**2 < (2 * _UNSEEN_PIXELS) ** 2
        corners = np.delete(corners, 2 * np.flatnonzero(unseen) + 1)
    return " ".join(f"{corner.real:g},{corner.imag:g}" for corner in corners.round(1).tolist())


def _draws(element: Element) -> bool:
    """Tell a shape from the empty groups that Qt writes at each change of pen."""
    return any(not each.tag.endswith("}g") for each in element.iter())


def _name(qualified: str) -> str:
    return qualified.rpartition("}")[2]


def _opening(element: Element, links: dict[str, str]) -> str:
    is_text, attributes = element.tag.endswith("}text"), []
    only_words = len(element) > 0 and all(child.tag.endswith("}text") for child in element)
    for name, value in element.items():
        unused = name.startswith(("fill", "stroke")) and only_words
        if unused or (name.startswith("font-") and not is_text) or (name, value) in _INHERITED:
            continue
        if name == "font-family":  # the only other font is that of code
            value = "monospace"
        attributes.append(f' {_name(name)}="{html.escape(links.get(value, value))}"')
    return f"<{_name(element.tag)}{''.join(attributes)}>"


def _inline(element: Element, links: dict[str, str]) -> str:
    inside = "".join(_inline(child, links) for child in element) or html.escape(element.text or "")
    return f"{_opening(element, links)}{inside}</{_name(element.tag)}>"
