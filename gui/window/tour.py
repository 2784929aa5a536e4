"""The manual's tour, beside the panels that it describes."""

import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent
from PySide6.QtGui import (
    QKeyEvent,
    QKeySequence,
    QTextBlockFormat,
    QTextCursor,
    QTextDocument,
)
from PySide6.QtWidgets import QFrame, QTextBrowser

from losslab.core.i18n.keys import key_name
from losslab.core.i18n.language import current_language, tr
from losslab.gui.widgets.buttons import Button
from losslab.gui.widgets.card import Card, Strip

FOLDER = Path(__file__).parents[2] / "docs" / "tour"
_PICTURE = re.compile(r"^!\[.*", re.MULTILINE)
_KEY = re.compile(r"(?<=\*\*)(Ctrl\+\w+|Shift\+↓|Home|End|F5|PgDn)(?=\*\*)")


def tour_text() -> str:
    """Return the tour in the window's language, with its keys in the system's own words."""
    text = (FOLDER / f"{current_language()}.md").read_text(encoding="utf-8")
    return _KEY.sub(lambda key: key_name(key[0].replace("PgDn", "PgDown")), text)


def _wrap_code(document: QTextDocument) -> None:
    wrapping, everything = QTextBlockFormat(), QTextCursor(document)
    wrapping.setNonBreakableLines(False)
    everything.select(QTextCursor.SelectionType.Document)
    everything.mergeBlockFormat(wrapping)


class Tour(Card):
    """A column beside the stage, so that it covers nothing and the window keeps its keys."""

    def __init__(self, close: Callable[[], object]) -> None:
        super().__init__()
        self.close_button = Button(tr("Close"), close, "small")
        self.page = QTextBrowser()
        self.page.setFrameShape(QFrame.Shape.NoFrame)
        self.page.setAccessibleName(tr("A ten-minute tour"))
        self.page.setMarkdown(_PICTURE.sub("", tour_text()))  # The window itself is beside it.
        _wrap_code(self.page.document())
        self.box.addWidget(self.page, 1)
        self.box.addWidget(Strip(None, self.close_button))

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
