"""Presenting a lesson, and measuring the text and lines that are painted."""

import io
import re
from contextlib import contextmanager
from functools import cache
from typing import NamedTuple
from unittest.mock import patch
from xml.etree import ElementTree

import numpy as np
import pyqtgraph as pg
import pytest
from PySide6.QtCore import QBuffer, QIODevice, QPoint, QRect
from PySide6.QtGui import QColor, QPainter, QTransform
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from losslab.gui.plotting.plot import Plot
from losslab.gui.widgets.text import Text
from losslab.gui.widgets.theme import metrics

from .driver import pixels

SVG = "{http://www.w3.org/2000/svg}"


class Words(NamedTuple):
    text: str
    size: float
    colour: str
    box: QRect


def drawing_of(widget):
    """Everything the widget paints, as SVG, with its plots painted as an export paints them."""
    buffer, generator = QBuffer(), QSvgGenerator()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    generator.setOutputDevice(buffer)
    generator.setSize(widget.size())
    generator.setResolution(widget.logicalDpiX())
    with QPainter(generator) as painter:
        with patch.object(pg.GraphicsView, "paintEvent", lambda *_: None):
            QWidget.render(widget, painter, QPoint())
        for plot in filter(
            Plot.isVisible, [*widget.findChildren(Plot), *[widget] * isinstance(widget, Plot)]
        ):
            painter.save()
            painter.translate(plot.mapTo(widget, QPoint()))
            plot.paint_as_shapes(painter)
            painter.restore()
    return ElementTree.parse(io.BytesIO(buffer.data().data()))


def _transform(group):
    return QTransform(*map(float, re.findall(r"[-+.\de]+", group.get("transform"))))


def words_in(drawing):
    """Each line of text. Qt paints a line in several pieces where the script changes."""
    found = []
    for group in drawing.iter(SVG + "g"):
        end = None
        for piece in group.findall(SVG + "text"):
            text, size = piece.text or "", float(piece.get("font-size"))
            x, y = float(piece.get("x")), float(piece.get("y"))
            font = metrics(round(size), int(piece.get("font-weight")) > 400)
            transform = _transform(group)
            box = transform.mapRect(font.tightBoundingRect(text).translated(x, y)).toRect()
            if end is not None and abs(x - end[0]) < 3 and y == end[1]:
                before = found.pop()
                text, box = before.text + text, before.box.united(box)
            end = x + font.horizontalAdvance(piece.text or ""), y
            scale = abs(transform.determinant()) ** 0.5
            found.append(Words(text, size * scale, piece.get("fill"), box))
    return [words for words in found if words.text.strip()]


def painted(widget):
    return words_in(drawing_of(widget))


def texts(widget):
    return [words.text for words in painted(widget)]


def line_widths(drawing):
    return {
        float(group.get("stroke-width")) * abs(_transform(group).determinant()) ** 0.5
        for group in drawing.iter(SVG + "g")
        if group.find(SVG + "polyline") is not None and group.get("stroke") != "none"
    }


def presenting(launch, file="lesson", size=(1280, 720), language=None):
    """Full screen is as small as the offscreen screen, so the size is given afterwards."""
    app = launch(file, present=True, language=language, size=None)
    app.resize(*size)
    app.settle()
    assert app.window.size().toTuple() == size
    return app


def click_on(app, key="PgDown"):
    """One press of the clicker, and the run that it starts."""
    app.press(key)
    app.play_out(50)


@contextmanager
def unpainted(app):
    """Spares the painting of steps that the test does not look at."""
    app.window.setUpdatesEnabled(False)
    yield
    app.window.setUpdatesEnabled(True)


def beats(app):
    """Stop at each beat of the open lesson, giving the number of its scene."""
    for _ in range(200):
        yield int(re.search(r"(\d+)/\d+$", app.stage.caption.title.text)[1])
        place = app.model.lecture.place, app.scene.cursor
        with unpainted(app):
            click_on(app)
        if (app.model.lecture.place, app.scene.cursor) == place:
            return
    pytest.fail("the lesson never ends")


def answers(app):
    return (number for number in beats(app) if app.stage.caption.answer.text)


class Sight(NamedTuple):
    words: list[Words]
    line_widths: set[float]
    cut_short: set[str]
    faint: dict


def look_at(app):
    drawing = drawing_of(app.workspace)
    words = words_in(drawing)
    labels = (text for text in app.workspace.findChildren(Text) if text.isVisible())
    cut = {each.text for each in words if each.text.endswith("…")}
    cut |= {label.text for label in labels if not label.fitting()[1]}
    return Sight(words, line_widths(drawing), cut, faint_text(app.workspace, words))


_tours = {}
touring = pytest.mark.xdist_group("tours")  # so that one process makes each tour, once


def tour(launch, size, language):
    """Each scene at its answer: English in the light theme, and Portuguese in the dark one."""
    if (size, language) not in _tours:
        sights = {}
        for lesson, first in (("lesson", 0), ("lesson-2", 100), ("lesson-3", 200)):
            app = presenting(launch, lesson, size, language)
            if language == "pt_BR" and not app.window.theme.dark:
                app.press("Ctrl+D")
            sights |= {first + number: look_at(app) for number in answers(app)}
            app.close()
        _tours[size, language] = sights
    assert list(_tours[size, language]) == [*range(1, 17), *range(101, 117), *range(201, 213)]
    return _tours[size, language]


@cache
def contrast(first, second):
    """As WCAG 2 defines it."""

    def luminance(colour):
        channels = np.array(QColor(colour).getRgbF()[:3])
        linear = np.where(
            channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4
        )
        return linear @ [0.2126, 0.7152, 0.0722]

    darker, lighter = sorted(map(luminance, (first, second)))
    return (lighter + 0.05) / (darker + 0.05)


def faint_text(widget, lines):
    """Text against the commonest other colour on screen around it."""
    screen, faint = pixels(widget), {}
    for words in lines:
        box = words.box.adjusted(-2, -2, 2, 2).intersected(widget.rect())
        around = screen[box.top() : box.bottom() + 1, box.left() : box.right() + 1]
        colours, counts = np.unique(around[around != int(words.colour[1:], 16)], return_counts=True)
        background = f"#{colours[counts.argmax()]:06x}"
        if (ratio := contrast(words.colour, background)) < 4.5:
            faint[words.colour, background] = words.text, round(float(ratio), 2)
    return faint
