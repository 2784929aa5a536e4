"""The card with a scene's title, question and answer, which wrap and are never cut."""

from PySide6.QtGui import QResizeEvent

from losslab.core.i18n.language import whole
from losslab.core.scenes.lesson import Slide
from losslab.gui.widgets.card import Card
from losslab.gui.widgets.text import RIGHT, Text

_LEAST_SIZE = 5


class CaptionCard(Card):
    def __init__(self) -> None:
        super().__init__()
        self.question = Text(size="large", bold=True)
        self.title = Text(size="small", colour="muted", align=RIGHT)
        self.answer = Text(size="large", colour="accent", bold=True)
        for text in (self.question, self.title, self.answer):
            text.setParent(self)
            text.least = _LEAST_SIZE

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

    def height_for(self, width: int) -> int:
        return sum(self._sizes(width)[2:]) + 2 * self.theme.px(10)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def restyle(self) -> None:
        self._arrange()

    def _arrange(self) -> None:
        """Place the texts, which shrink their type if the card is lower than it asked to be."""
        question, title, first, second = self._sizes(self.width())
        side, top = self.theme.padding, self.theme.px(10)
        inside, room = self.width() - 2 * side, self.height() - 2 * top
        if first + second > room:
            first = max(round(room * first / (first + second)), min(first, room // 4))
        self.question.setGeometry(side, top, question, first)
        self.title.setGeometry(self.width() - side - title, top, title, first)
        self.answer.setGeometry(side, top + first, inside, room - first)
