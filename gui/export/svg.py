"""This module turns what Qt paints into an SVG that looks the same in other people's viewers."""

import html
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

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
    """Qt writes a widget's clip without the widget's position, which would hide its text."""
    for definitions in drawing.findall("defs", _PATHS):
        for clip in definitions.findall("clipPath", _PATHS):
            definitions.remove(clip)
    for element in drawing.iter():
        element.attrib.pop("clip-path", None)


def _hold_width(text: Element) -> None:
    """In a viewer without our font, a wider one would run into the text beside it."""
    face = metrics(
        round(float(text.attrib["font-size"])),
        bold=int(text.attrib["font-weight"]) >= _BOLD_WEIGHT,
        italic=text.attrib["font-style"] == "italic",
    )
    text.set("textLength", f"{face.horizontalAdvance(text.text or ''):.2f}")
    text.set("lengthAdjust", "spacingAndGlyphs")


class Shapes:
    """Shapes are pieces of inline SVG, each kept once, of which many pictures are made."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._written: dict[object, str] = {}  # by what the element holds, since writing is slow

    @property
    def markup(self) -> list[str]:
        return list(self._numbers)

    def add(self, layers: Layers) -> list[int]:
        """Return the numbers of a picture's shapes, in order."""
        # A screen reader is given the words of the cards, and is spared the ticks of the axes.
        pieces = [*self._pieces(layers.widgets), '<g aria-hidden="true">']
        pieces += [*self._pieces(layers.plots), "</g>"]
        return list(map(self._number, pieces))

    def _number(self, markup: str) -> int:
        return self._numbers.setdefault(markup, len(self._numbers))

    def _pieces(self, drawing: Element) -> Iterator[str]:
        # Qt names the clips of every picture alike, and a page shows several pictures at once.
        links = {}
        for definition in drawing.iterfind(".//defs/*[@id]", _PATHS):
            old = definition.attrib.pop("id")
            definition.set("id", f"shape-{self._number(_inline(definition, {}))}")
            links[f"url(#{old})"] = f"url(#{definition.get('id')})"
            yield _inline(definition, {})
        for top in drawing.iterfind("g", _PATHS):
            yield _opening(top, links)
            yield from (self._write(group, links) for group in top if _draws(group))
            yield "</g>"

    def _write(self, group: Element, links: dict[str, str]) -> str:
        held = [(each.tag, each.text, *each.items()) for each in group.iter()]
        key = (*held, *links.items())
        if key not in self._written:
            self._written[key] = _inline(group, links)
        return self._written[key]


def _draws(element: Element) -> bool:
    """Qt writes a group at each change of pen, and most of them are empty."""
    return any(not each.tag.endswith("}g") for each in element.iter())


def _name(qualified: str) -> str:
    return qualified.rpartition("}")[2]


def _opening(element: Element, links: dict[str, str]) -> str:
    is_text, attributes = element.tag.endswith("}text"), []
    for name, value in element.items():
        if name == "font-family":  # the only other font is that of code
            value = f"{FONT},sans-serif" if value == FONT else "monospace"
        if is_text or not name.startswith("font-"):
            attributes.append(f' {_name(name)}="{html.escape(links.get(value, value))}"')
    return f"<{_name(element.tag)}{''.join(attributes)}>"


def _inline(element: Element, links: dict[str, str]) -> str:
    inside = "".join(_inline(child, links) for child in element) or html.escape(element.text or "")
    return f"{_opening(element, links)}{inside}</{_name(element.tag)}>"
