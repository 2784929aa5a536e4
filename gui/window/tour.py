"""The manual's tour, beside the panels that it describes."""

import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent
from PySide6.QtGui import (
    QKeyEvent,
    QKeySequence,
    QTextCursor,
    QTextDocument,
    QTextImageFormat,
    QTextLength,
)
from PySide6.QtWidgets import QFrame, QTextBrowser

from losslab.core.i18n.keys import key_name
from losslab.core.i18n.language import current_language, tr
from losslab.gui.widgets.buttons import Button
from losslab.gui.widgets.card import Card, Strip
from losslab.gui.widgets.text import Text

FOLDER = Path(__file__).parents[2] / "docs" / "tour"
_PICTURE = "\N{OBJECT REPLACEMENT CHARACTER}"  # which holds its place in a document's text
_KEY = re.compile(r"(?<=\*\*)(Ctrl\+\w+|Shift\+↓|Home|End|F5|PgDn)(?=\*\*)")


def tour_text() -> str:
    """Return the tour in the window's language, with its keys in the system's own words."""
    text = (FOLDER / f"{current_language()}.md").read_text(encoding="utf-8")
    return _KEY.sub(lambda key: key_name(key[0].replace("PgDn", "PgDown")), text)


def _fit_pictures(document: QTextDocument) -> None:
    """Make each picture no wider than the page, which Markdown cannot say."""
    narrowed = QTextImageFormat()
    narrowed.setMaximumWidth(QTextLength(QTextLength.Type.PercentageLength, 100))
    picture = QTextCursor(document)
    while not (picture := document.find(_PICTURE, picture)).isNull():
        picture.mergeCharFormat(narrowed)


class Tour(Card):
    """A column beside the stage, so that it covers nothing and the window keeps its keys."""

    def __init__(self, close: Callable[[], object]) -> None:
        super().__init__()
        title = Text(tr("A ten-minute tour"), "small", "muted")
        self.close_button = Button(tr("Close"), close, "small")
        self.page = QTextBrowser(frameShape=QFrame.Shape.NoFrame)
        self.page.setAccessibleName(title.text)
        self.page.setSearchPaths([str(FOLDER)])
        self.page.setMarkdown(tour_text())
        _fit_pictures(self.page.document())
        self.box.addWidget(Strip(title, 1, self.close_button))
        self.box.addWidget(self.page, 1)

    def restyle(self) -> None:
        super().restyle()
        self.setFixedWidth(max(280, self.theme.px(480)))

    def event(self, event: QEvent) -> bool:
        """Let the copy key take the selected code, and not a picture of the window."""
        asks = event.type() == QEvent.Type.ShortcutOverride
        if isinstance(event, QKeyEvent) and asks and event.matches(QKeySequence.StandardKey.Copy):
            event.accept()
            return True
        return super().event(event)
