"""This module turns what Qt paints into an SVG that looks the same in other people's viewers."""

import re
from collections.abc import Callable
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


def layered_svg(figure: QWidget, paint_widgets: Painting, paint_plots: Painting) -> bytes:
    drawing = _record(figure, paint_widgets)
    _remove_clips(drawing)
    drawing.extend(
        part
        for part in _record(figure, paint_plots)
        if not part.tag.endswith(("}title", "}desc"))  # the first layer has them
    )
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
