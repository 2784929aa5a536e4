"""The lesson's scenes: jump to one, write its captions, and add, update, reorder or delete."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QListWidget, QPlainTextEdit

from losslab.core.i18n.language import tr
from losslab.core.scenes.lesson import turns
from losslab.gui.state.lecture import LESSON_TITLE, Lecture
from losslab.gui.widgets.buttons import Button, Dropdown
from losslab.gui.widgets.card import Drawer, Strip
from losslab.gui.widgets.text import Text
from losslab.gui.window.caption_editor import CaptionEditor


class _OnceButton(Button):
    """A button that takes a double click as one, lest the second act on another scene."""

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
        self.notes = QPlainTextEdit()
        reveals = {
            "never": tr("Never reveal what is hidden"),
            "run": tr("Reveal it with the run"),
            "answer": tr("Reveal it with the answer"),
        }
        self.reveal = Dropdown(tr("What the scene hides"), lecture.reveal_at, reveals.items())
        self.by_update = QCheckBox(tr("One update at each click"))
        self.by_update.clicked.connect(lecture.step_by_update)
        self.verdict = QCheckBox(tr("Show the run’s verdict"))
        self.verdict.clicked.connect(lecture.show_verdict)
        self._labels: dict[QLineEdit | QPlainTextEdit, Text] = {}
        self.lesson_title = QLineEdit(placeholderText=tr("Lesson’s title"))
        self.lesson_title.setAccessibleName(self.lesson_title.placeholderText())
        CaptionEditor(self.lesson_title, LESSON_TITLE, lecture)
        self.box.addWidget(Strip(Text(tr("Scenes"), bold=True, hug=True), self.lesson_title, 1))
        self.box.addWidget(self.list, 1)
        update, *others = self.tools.values()
        self.box.addWidget(Strip(self.add, update, None, spacing=6))
        self.box.addWidget(Strip(*others, None, spacing=6))
        for field, part, name in (
            (self.title, "title", tr("Title")),
            (self.question, "question", tr("Question")),
            (self.answer, "answer", tr("Answer")),
            (self.notes, "notes", tr("Speaker’s notes")),
        ):
            field.setAccessibleName(name)
            CaptionEditor(field, part, lecture)
            self._labels[field] = Text(name, "small", "muted")
            self.box.addWidget(self._labels[field])
            self.box.addWidget(field)
        self.box.addWidget(self.reveal)
        for check in (self.by_update, self.verdict):
            check.setAccessibleName(check.text())
            check.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            self.box.addWidget(check)
        lecture.changed.connect(self._show_lecture)
        self._show_lecture()

    def restyle(self) -> None:
        super().restyle()
        self.box.setSpacing(self.theme.px(5))
        self.list.setMinimumHeight(self.theme.px(180))
        self.list.setStyleSheet(f"QListView::item {{ padding: {self.theme.px(3)}px; }}")
        line, edges = max(13, self.theme.small) * 1.25, self.theme.px(14) + 10
        for editor, lines in ((self.question, 2), (self.answer, 3), (self.notes, 3)):
            editor.setMinimumHeight(round(line) + edges)
            editor.setMaximumHeight(round(line * lines) + edges)
        self._show_lecture()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.list.scrollTo(self.list.currentIndex())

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
        self.list.scrollTo(self.list.currentIndex())
        for button in self.tools.values():
            button.setEnabled(bool(lecture.scenes))
        scene = lecture.current if lecture.scenes else None
        self.reveal.setVisible(bool(scene and scene.view.hidden))
        self.reveal.select(scene and scene.reveal)
        self.by_update.setEnabled(bool(scene and not turns(scene)))
        self.by_update.setChecked(bool(scene and scene.by_update))
        self.verdict.setEnabled(scene is not None)
        self.verdict.setChecked(bool(scene and scene.shows_verdict))
        # While presenting on one screen, the class reads this drawer too.
        for field, secret in ((self.answer, lecture.answer_to_come), (self.notes, True)):
            for widget in (field, self._labels[field]):
                widget.setVisible(not (secret and self.theme.presenting))
