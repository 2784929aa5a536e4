"""The caption gives a scene's title, question and answer. They wrap, and are never cut."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from losslab.core.i18n.language import whole
from losslab.core.scenes.lesson import Slide
from losslab.gui.widgets.card import Card
from losslab.gui.widgets.text import RIGHT, Text
from losslab.gui.widgets.theme import Themed

_LEAST_SIZE = 5


class CaptionRow(QWidget, Themed):
    """A row of controls may stand under the question."""

    def height_for(self, width: int) -> int:
        return 0


class CaptionCard(Card):
    def __init__(self) -> None:
        super().__init__()
        self.question = Text(size="large", bold=True)
        self.title = Text(size="small", colour="muted", align=RIGHT)
        self.answer = Text(size="large", colour="accent", bold=True)
        self._row: CaptionRow | None = None
        for text in (self.question, self.title, self.answer):
            text.setParent(self)
            text.least = _LEAST_SIZE

    def add_row(self, row: CaptionRow) -> None:
        self._row = row
        row.setParent(self)

    def show_slide(self, slide: Slide) -> None:
        place = f"{whole(slide.number)}/{whole(slide.total)}"
        self.title.show_text(" · ".join(filter(None, (slide.caption.title, place))))
        self.answer.show_text(slide.caption.answer if slide.answered else "")
        # Once the answer has come it leads, and the question only reminds.
        self.question.size_name = "small" if self.answer.text else "large"
        self.question.show_text(slide.caption.question, "muted" if self.answer.text else "ink")
        self._arrange()

    def _sizes(self, width: int) -> tuple[int, int, int, int]:
        """Return the widths of the question and the title, and the heights of the two rows."""
        inside = width - 2 * self.theme.padding
        title = min(self.title.sizeHint().width(), round(0.3 * inside))
        question = inside - title - self.theme.padding
        first = max(self.question.height_for(question), self.title.height_for(title))
        second = self.answer.height_for(inside) + self.theme.px(4) if self.answer.text else 0
        return question, title, first, second

    def _row_height(self, width: int) -> int:
        """It includes the gap above the row."""
        height = self._row.height_for(width - 2 * self.theme.padding) if self._row else 0
        return height + self.theme.px(6) if height else 0

    def height_for(self, width: int) -> int:
        return sum(self._sizes(width)[2:]) + self._row_height(width) + 2 * self.theme.px(10)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def restyle(self) -> None:
        self._arrange()

    def _arrange(self) -> None:
        """Given less height than it asks for, each row shrinks its type."""
        question, title, first, second = self._sizes(self.width())
        side, top = self.theme.padding, self.theme.px(10)
        row, inside = self._row_height(self.width()), self.width() - 2 * side
        room = self.height() - 2 * top - row
        if first + second > room:
            first = max(round(room * first / (first + second)), min(first, room // 4))
        self.question.setGeometry(side, top, question, first)
        self.title.setGeometry(self.width() - side - title, top, title, first)
        self.answer.setGeometry(side, top + first, inside, room - first)
        if self._row and row:
            self._row.setGeometry(
                side, top + room + self.theme.px(6), inside, row - self.theme.px(6)
            )
