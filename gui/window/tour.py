"""The manual's tour, in a window that stays open beside the one that it describes."""

import re
from pathlib import Path

from PySide6.QtGui import QTextCursor, QTextDocument, QTextImageFormat, QTextLength
from PySide6.QtWidgets import QDialogButtonBox, QTextBrowser, QWidget

from losslab.core.i18n.keys import key_name
from losslab.core.i18n.language import current_language, tr
from losslab.gui.widgets.dialog import Dialog

FOLDER = Path(__file__).parents[2] / "docs" / "tour"
_PICTURE = "\N{OBJECT REPLACEMENT CHARACTER}"  # which holds its place in a document's text
_KEY = re.compile(r"(?<=\*\*)(Ctrl\+\w+|Shift\+↓|Home|End|F5|PgDn)(?=\*\*)")


def tour_text() -> str:
    """Return the tour in the window's language, with its keys in the system's own words."""
    text = (FOLDER / f"{current_language()}.md").read_text(encoding="utf-8")
    return _KEY.sub(lambda key: key_name(key[0].replace("PgDn", "PgDown")), text)


def _fit_pictures(document: QTextDocument) -> None:
    """Markdown cannot say that a picture should be no wider than the page."""
    narrowed = QTextImageFormat()
    narrowed.setMaximumWidth(QTextLength(QTextLength.Type.PercentageLength, 100))
    picture = QTextCursor(document)
    while not (picture := document.find(_PICTURE, picture)).isNull():
        picture.mergeCharFormat(narrowed)


class Tour(Dialog):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window, tr("A ten-minute tour"))
        self.page = QTextBrowser()
        self.page.setAccessibleName(self.windowTitle())
        self.page.setSearchPaths([str(FOLDER)])
        self.page.setMarkdown(tour_text())
        self.page.document().setDocumentMargin(self.theme.padding)
        _fit_pictures(self.page.document())
        self.box.addWidget(self.page, 1)
        self.buttons.addButton(tr("Close"), QDialogButtonBox.ButtonRole.RejectRole)
        self.box.addWidget(self.buttons)
        self.resize(max(620, self.theme.px(860)), round(0.8 * window.height()))
        self.move(
            window.geometry().right() - self.width(), window.geometry().bottom() - self.height()
        )


def show_tour(window: QWidget) -> None:
    for earlier in window.findChildren(Tour):
        earlier.close()
    Tour(window).show()
