"""A scene's title and question, and its answer once that is due."""

from losslab.core.i18n.language import whole
from losslab.core.scenes.lesson import Slide
from losslab.gui.widgets.card import Card, Strip
from losslab.gui.widgets.text import RIGHT, Text


class CaptionCard(Card):
    def __init__(self) -> None:
        super().__init__()
        self.question = Text(size="large", bold=True)
        self.title = Text(size="small", colour="muted", align=RIGHT)
        self.answer = Text(colour="accent")
        self.box.addWidget(Strip(self.question, 7, self.title, 3, spacing=20), 1)
        self.box.addWidget(self.answer, 1)

    def show_slide(self, slide: Slide) -> None:
        place = f"{whole(slide.number)}/{whole(slide.total)}"
        self.title.show_text(" · ".join(filter(None, (slide.caption.title, place))))
        self.question.show_text(slide.caption.question)
        self.answer.show_text(slide.caption.answer if slide.answered else "")
