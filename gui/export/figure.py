"""Off-screen painting of frames with the window's own cards, as pixels or as vectors."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import (
    QBuffer,
    QCoreApplication,
    QEvent,
    QIODevice,
    QMarginsF,
    QPoint,
    QSize,
    QSizeF,
    Qt,
)
from PySide6.QtGui import QColor, QImage, QPageSize, QPainter, QPaintEvent, QPdfWriter, QRegion
from PySide6.QtWidgets import QVBoxLayout, QWidget

from losslab.core.scenes.frame import Frame
from losslab.core.scenes.lesson import Slide
from losslab.core.scenes.panels import WHOLE_VIEW
from losslab.core.scenes.worksheet import Step
from losslab.gui.export.svg import Layers, layers_of
from losslab.gui.panels.stage import Stage, card_for
from losslab.gui.panels.status import StatusLine
from losslab.gui.plotting.plot import Plot
from losslab.gui.state.intents import Intents
from losslab.gui.widgets.theme import Theme, Themed, apply_theme


class Sheet(NamedTuple):
    """One picture to paint: a frame, with its caption and any table of updates."""

    frame: Frame
    slide: Slide | None
    steps: Sequence[Step] = ()  # for a table, which lists the first of so many `updates`
    updates: int = 0
    with_verdict: bool = True  # for a sheet whose slide is printed apart


def without_verdicts(frame: Frame) -> Frame:
    return replace(frame, traces=tuple(replace(trace, verdict=None) for trace in frame.traces))


class Figure(QWidget, Themed):
    """An off-screen widget that shows one panel or the whole stage. Call `deleteLater` after use.

    With a `bare_scale` it is drawn at that scale, with no margin and no status line.
    """

    def __init__(
        self,
        panel: str,
        size: tuple[int, int],
        dark: bool,
        on_paper: bool = False,
        bare_scale: float | None = None,
    ) -> None:
        super().__init__()
        self._on_paper, self._whole = on_paper, panel == WHOLE_VIEW
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.content = card_for(panel, Intents(self))
        self.status = StatusLine(Intents(self))
        scale = bare_scale or Theme.scale_for(*size, zoom=1.0 if self._whole else 1.5)
        theme = Theme(scale, dark, presenting=True, exporting=True)
        box = QVBoxLayout(self)
        box.setSizeConstraint(QVBoxLayout.SizeConstraint.SetNoConstraint)
        box.setContentsMargins(*[1 if on_paper or bare_scale else theme.gap] * 4)
        box.setSpacing(theme.gap)
        box.addWidget(self.content, 1)
        box.addWidget(self.status)
        self.status.setVisible(self._whole and not bare_scale)
        apply_theme(self, theme)
        self.setFixedSize(*size)

    @property
    def plots(self) -> list[Plot]:
        return [plot for plot in self.findChildren(Plot) if plot.isVisibleTo(self)]

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = self.theme.colours
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colours.card if self._on_paper else colours.page))

    def paint(self, painter: QPainter, page: Sheet) -> None:
        self._lay_out(page)
        self._paint_widgets(painter)
        self._paint_plots(painter)

    def _lay_out(self, page: Sheet) -> None:
        self.show()  # only now, since the offscreen platform complains of a change of height
        if isinstance(self.content, Stage):
            self.content.show_slide(page.slide)
        self.content.draw(page.frame)
        withheld = not (page.slide or page).with_verdict
        self.status.draw(without_verdicts(page.frame) if withheld else page.frame)
        if self._on_paper:
            self.status.setVisible(self._whole and bool(self.status.text.text))
        elif page.slide is not None:
            self.status.setVisible(self._whole and not withheld)
        for _ in range(3):  # a layout that changes asks the one around it to follow
            QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)

    def _paint_widgets(self, painter: QPainter) -> None:
        self.render(painter, QPoint(), QRegion(), QWidget.RenderFlag.DrawChildren)

    def _paint_plots(self, painter: QPainter) -> None:
        for plot in self.plots:
            painter.save()
            painter.translate(plot.mapTo(self, QPoint()))
            plot.paint_as_shapes(painter)
            painter.restore()

    def image(self, page: Sheet) -> QImage:
        # With an alpha channel, text is smoothed in greys rather than for one kind of monitor.
        image = QImage(self.size(), QImage.Format.Format_ARGB32_Premultiplied)
        with QPainter(image) as painter:
            self.paint(painter, page)
        return image

    def layers(self, page: Sheet) -> Layers:
        self._lay_out(page)
        return layers_of(self, self._paint_widgets, self._paint_plots)

    def pdf(self, pages: list[Sheet], title: str) -> Iterator[bytes | None]:
        """Paint the pages, as a job that yields after each."""
        inches = QSizeF(QSize(self.size())) / self.logicalDpiX()
        size = QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch)
        buffer, writer = pdf_writer(size, self.logicalDpiX(), title)
        with QPainter(writer) as painter:
            for index, page in enumerate(pages):
                if index:
                    writer.newPage()
                self.paint(painter, page)
                yield None
        yield bytes(buffer.data().data())


def pdf_writer(size: QPageSize, dots_per_inch: int, title: str) -> tuple[QBuffer, QPdfWriter]:
    """Return a buffer and a PDF writer into it, on which a figure's pixel is one dot."""
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setResolution(dots_per_inch)
    writer.setPageSize(size)
    writer.setPageMargins(QMarginsF())
    writer.setTitle(title)
    writer.setCreator("LossLab")
    return buffer, writer
