"""The lesson's scenes: jump to one, write its captions, and add, update, reorder or delete."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QLineEdit, QListWidget, QPlainTextEdit

from losslab.core.i18n.language import tr
from losslab.gui.shell.caption_editor import CaptionEditor
from losslab.gui.state.lecture import Lecture
from losslab.gui.widgets.buttons import Button
from losslab.gui.widgets.card import Strip
from losslab.gui.widgets.drawer import Drawer
from losslab.gui.widgets.text import Text


class _OnceButton(Button):
    """A double click is one click, for a button whose second would act on another scene."""

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        event.accept()


class SceneDrawer(Drawer):
    def __init__(self, lecture: Lecture) -> None:
        super().__init__()
        self._lecture = lecture
        self.list = QListWidget()
        self.list.setAccessibleName(tr("Scenes"))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentRowChanged.connect(self._jump)
        self.add = _OnceButton(
            tr("Add this view"),
            self.add_scene,
            "small",
            tr("A new scene that plays to the current epoch"),
        )
        self.tools = {
            "update": _OnceButton(
                tr("Update"), lecture.update, "small", tr("Make the scene show this view")
            ),
            "earlier": Button(tr("Move up"), partial(lecture.move, -1), "small"),
            "later": Button(tr("Move down"), partial(lecture.move, 1), "small"),
            "delete": _OnceButton(tr("Delete"), lecture.delete, "small"),
        }
        self.title, self.question, self.answer = QLineEdit(), QPlainTextEdit(), QPlainTextEdit()
        self.box.addWidget(Text(tr("Scenes"), bold=True))
        self.box.addWidget(self.list, 1)
        update, *others = self.tools.values()
        self.box.addWidget(Strip(self.add, update, None, spacing=6))
        self.box.addWidget(Strip(*others, None, spacing=6))
        for field, part, name in (
            (self.title, "title", tr("Title")),
            (self.question, "question", tr("Question")),
            (self.answer, "answer", tr("Answer")),
        ):
            field.setAccessibleName(name)
            CaptionEditor(field, part, lecture)
            self.box.addWidget(Text(name, "small", "muted"))
            self.box.addWidget(field)
        lecture.changed.connect(self._show_lecture)
        self._show_lecture()

    def restyle(self) -> None:
        super().restyle()
        self.box.setSpacing(self.theme.px(5))
        for editor, lines in ((self.question, 2), (self.answer, 3)):
            editor.setFixedHeight(
                round(max(13, self.theme.small) * 1.25 * lines) + self.theme.px(14) + 10
            )

    def add_scene(self) -> None:
        if self._lecture.add():
            self.title.setFocus()
            self.title.selectAll()

    def _jump(self, row: int) -> None:
        if row >= 0:
            self._lecture.jump(row)

    def _show_lecture(self) -> None:
        lecture = self._lecture
        titles = [
            f"{number}. {scene.caption.title}"
            for number, scene in enumerate(lecture.scenes, start=1)
        ]
        with QSignalBlocker(self.list):
            if titles != [self.list.item(row).text() for row in range(self.list.count())]:
                self.list.clear()
                self.list.addItems(titles)
            self.list.setCurrentRow(lecture.place.scene)
        for button in self.tools.values():
            button.setEnabled(bool(lecture.scenes))
