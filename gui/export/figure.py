"""Painting frames off screen, with the same cards as the window, as pixels or as true vectors."""

from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import (
    QBuffer,
    QCoreApplication,
    QEvent,
    QIODevice,
    QMarginsF,
    QPoint,
    QRect,
    QSize,
    QSizeF,
    Qt,
)
from PySide6.QtGui import QColor, QImage, QPageSize, QPainter, QPaintEvent, QPdfWriter, QRegion
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QVBoxLayout, QWidget

from core.frame import Frame
from core.language import tr
from gui.controls.status import StatusLine
from gui.intents import Intents
from gui.panels.boundary import BoundaryCard
from gui.panels.caption import Slide
from gui.panels.penalty import PenaltyCard
from gui.panels.plot import Plot
from gui.panels.side import SideCard
from gui.panels.stage import Stage
from gui.theme import FONT, Theme, Themed, apply_theme

_CARDS: dict[str, type[Stage | BoundaryCard | PenaltyCard | SideCard]] = {
    "all": Stage,
    "boundary": BoundaryCard,
    "penalty": PenaltyCard,
}


class Page(NamedTuple):
    frame: Frame
    slide: Slide | None


class Figure(QWidget, Themed):
    """Whoever makes one calls `deleteLater` on it."""

    def __init__(self, panel: str, size: tuple[int, int], dark: bool) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.content = _CARDS.get(panel, SideCard)(Intents(self))
        self._status = StatusLine()
        scale = Theme.scale_for(*size, zoom=1.0 if panel == "all" else 1.5)
        theme = Theme(scale, dark, presenting=True, exporting=True)
        box = QVBoxLayout(self)
        box.setSizeConstraint(QVBoxLayout.SizeConstraint.SetNoConstraint)
        box.setContentsMargins(*[theme.gap] * 4)
        box.setSpacing(theme.gap)
        box.addWidget(self.content, 1)
        box.addWidget(self._status)
        self._status.setVisible(panel == "all")
        apply_theme(self, theme)
        self.setFixedSize(*size)
        self.show()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(self.theme.colours.page))

    def paint(self, painter: QPainter, page: Page) -> None:
        if isinstance(self.content, Stage):
            self.content.show_slide(page.slide)
        self.content.draw(page.frame)
        self._status.draw(page.frame)
        for _ in range(3):  # a layout that changes asks the one around it to follow
            QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        self.render(painter, QPoint(), QRegion(), QWidget.RenderFlag.DrawChildren)
        for plot in filter(Plot.isVisible, self.findChildren(Plot)):
            painter.save()
            painter.translate(plot.mapTo(self, QPoint()))
            plot.paint_whole(painter)
            painter.restore()

    def image(self, page: Page) -> QImage:
        # With an alpha channel, text is smoothed in greys rather than for one kind of monitor.
        image = QImage(self.size(), QImage.Format.Format_ARGB32_Premultiplied)
        with QPainter(image) as painter:
            self.paint(painter, page)
        return image

    def svg(self, page: Page) -> bytes:
        buffer, generator = _buffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        generator.setOutputDevice(buffer)
        generator.setSize(self.size())
        generator.setViewBox(QRect(QPoint(), self.size()))
        generator.setResolution(self.logicalDpiX())
        generator.setTitle("LossLab")
        generator.setDescription(tr("One training recipe, with the cost function swapped."))
        with QPainter(generator) as painter:
            self.paint(painter, page)
        # A viewer without our font should fall back on one of much the same width.
        families = f'font-family="{FONT}, Helvetica, Arial, sans-serif"'
        return _content(buffer).replace(f'font-family="{FONT}"'.encode(), families.encode())

    def pdf(self, pages: list[Page]) -> Iterator[bytes | None]:
        """A job that yields after each page."""
        buffer = _buffer()
        writer = QPdfWriter(buffer)
        writer.setResolution(self.logicalDpiX())  # at any other, text and shapes disagree
        inches = QSizeF(QSize(self.size())) / self.logicalDpiX()
        writer.setPageSize(
            QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch)
        )
        writer.setPageMargins(QMarginsF())
        writer.setCreator("LossLab")
        with QPainter(writer) as painter:
            for index, page in enumerate(pages):
                if index:
                    writer.newPage()
                self.paint(painter, page)
                yield None
        yield _content(buffer)


def _buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    return buffer


def _content(buffer: QBuffer) -> bytes:
    return bytes(buffer.data().data())
