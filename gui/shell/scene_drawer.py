"""The lesson's scenes: jump to one, write its captions, and add, update, reorder or delete."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QPlainTextEdit

from losslab.core.i18n.language import tr
from losslab.core.scenes.lesson import MAX_TEXT
from losslab.core.scenes.scene import Caption
from losslab.gui.state.lecture import Lecture
from losslab.gui.widgets.buttons import Button
from losslab.gui.widgets.card import Strip
from losslab.gui.widgets.drawer import Drawer
from losslab.gui.widgets.text import Text


class SceneDrawer(Drawer):
    def __init__(self, lecture: Lecture) -> None:
        super().__init__()
        self._lecture = lecture
        self.list = QListWidget()
        self.list.setAccessibleName(tr("Scenes"))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentRowChanged.connect(self._jump)
        self.add = Button(
            tr("Add this view"),
            self.add_scene,
            "small",
            tr("A new scene that plays to the current epoch"),
        )
        self.tools = {
            "update": Button(
                tr("Update"), lecture.update, "small", tr("Make the scene show this view")
            ),
            "earlier": Button(tr("Move up"), partial(lecture.move, -1), "small"),
            "later": Button(tr("Move down"), partial(lecture.move, 1), "small"),
            "delete": Button(tr("Delete"), lecture.delete, "small"),
        }
        self.title, self.question, self.answer = QLineEdit(), QPlainTextEdit(), QPlainTextEdit()
        self.title.setMaxLength(MAX_TEXT)
        self.box.addWidget(Text(tr("Scenes"), bold=True))
        self.box.addWidget(self.list, 1)
        update, *others = self.tools.values()
        self.box.addWidget(Strip(self.add, update, None, spacing=6))
        self.box.addWidget(Strip(*others, None, spacing=6))
        for field, name in (
            (self.title, tr("Title")),
            (self.question, tr("Question")),
            (self.answer, tr("Answer")),
        ):
            field.setAccessibleName(name)
            field.textChanged.connect(self._retitle)
            self.box.addWidget(Text(name, "small", "muted"))
            self.box.addWidget(field)
        for editor in (self.question, self.answer):
            editor.setTabChangesFocus(True)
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
        self._lecture.add()
        self.title.setFocus()
        self.title.selectAll()

    def _jump(self, row: int) -> None:
        if row >= 0:
            self._lecture.jump(row)

    def _typed(self) -> Caption:
        texts = (self.title.text(), self.question.toPlainText(), self.answer.toPlainText())
        return Caption(*(text[:MAX_TEXT] for text in texts))

    def _retitle(self) -> None:
        self._lecture.retitle(self._typed())

    def _show_lecture(self) -> None:
        lecture = self._lecture
        titles = [
            f"{number}. {scene.caption.title}"
            for number, scene in enumerate(lecture.scenes, start=1)
        ]
        caption = lecture.current.caption if lecture.scenes else Caption()
        with (
            QSignalBlocker(self.list),
            QSignalBlocker(self.title),
            QSignalBlocker(self.question),
            QSignalBlocker(self.answer),
        ):
            if titles != [self.list.item(row).text() for row in range(self.list.count())]:
                self.list.clear()
                self.list.addItems(titles)
            self.list.setCurrentRow(lecture.place.scene)
            if caption != self._typed():
                self.title.setText(caption.title)
                self.question.setPlainText(caption.question)
                self.answer.setPlainText(caption.answer)
        for widget in (*self.tools.values(), self.title, self.question, self.answer):
            widget.setEnabled(bool(lecture.scenes))
