"""The column beside the stage in which a student answers a lesson."""

from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from losslab.core.i18n.language import tr
from losslab.core.scenes.lesson import beats_of
from losslab.gui.state.lecture import STUDENTS_ANSWER
from losslab.gui.state.model import Model
from losslab.gui.widgets.buttons import Button
from losslab.gui.widgets.card import Drawer, Strip
from losslab.gui.widgets.dialog import plain_label
from losslab.gui.widgets.text import RIGHT, Text
from losslab.gui.window.caption_editor import CaptionEditor

_LONGEST_NAME = 100
_MOST_QUESTION = 0.3  # of the sheet's height; a longer question shrinks


class AnswerSheet(Drawer):
    """The student's name, the question, the answer and the way from scene to scene."""

    def __init__(self, model: Model, class_table: QAction) -> None:
        super().__init__()
        lecture = self._lecture = model.lecture
        self._documents = model.documents
        self.to_class = Button(class_table.text(), class_table.trigger, "link")
        self.name = QLineEdit(placeholderText=tr("Your name"), maxLength=_LONGEST_NAME)
        self.name.setAccessibleName(self.name.placeholderText())
        self.name.textEdited.connect(lecture.sign)
        self.title = Text(size="small", colour="muted")
        self.question = Text(size="large", bold=True)
        self.question.least = 5
        self.reveal = Button(tr("Show what happens"), self._reveal, "run")
        self.field = QPlainTextEdit()
        self.field.setAccessibleName(tr("Student’s answer"))
        CaptionEditor(self.field, STUDENTS_ANSWER, lecture)
        self.name.returnPressed.connect(self.field.setFocus)
        self.as_set = Button(tr("As it was set"), lecture.restore, "small")
        self.changed = Button(tr("With the changes"), lecture.show_changes, "small")
        self.discard = Button("×", lecture.discard_changes, "small", tr("Discard the changes"))
        self.discard.setAccessibleName(self.discard.toolTip())
        self._versions = Strip(self.as_set, self.changed, self.discard, None, spacing=6)
        self.hand_in = plain_label()
        self.back = Button(tr("Back"), lambda: lecture.jump(lecture.place.scene - 1))
        self.next = Button(tr("Next"), lambda: lecture.jump(lecture.place.scene + 1))
        self.save = Button(tr("Save"), model.documents.save)
        self.save.mark(True)
        self.answered = Text(size="small", colour="muted", align=RIGHT)
        for widget in (self.to_class, self.name, self.title, self.question, self.reveal):
            self.box.addWidget(widget)
        self.box.addWidget(self.field, 1)
        self.box.addWidget(self._versions)
        self.box.addWidget(self.hand_in)
        self.box.addWidget(Strip(self.back, self.next, self.save, self.answered, 1, spacing=6))
        lecture.changed.connect(self._show)
        model.documents.changed.connect(self._show)

    def _reveal(self) -> None:
        self._lecture.forward()
        self.field.setFocus()  # or the next space typed would pause the run

    def restyle(self) -> None:
        super().restyle()
        self.field.setStyleSheet(f"font-size: {max(14, self.theme.body)}px")
        self._show()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_question()

    def _fit_question(self) -> None:
        wanted = self.question.height_for(self.width() - self.theme.padding - self.theme.gap)
        self.question.setFixedHeight(min(wanted, round(_MOST_QUESTION * self.height())))

    def _show(self) -> None:
        lecture = self._lecture
        if (attempt := lecture.attempt) is None:
            return
        scene, number, total = lecture.current, lecture.place.scene + 1, len(lecture.scenes)
        self.to_class.setVisible(lecture.handed_in)
        self.name.setReadOnly(lecture.handed_in)
        self.field.setReadOnly(lecture.handed_in)
        if self.name.text() != lecture.student:
            self.name.setText(lecture.student)
        self.title.show_text(" · ".join(filter(None, (f"{number}/{total}", scene.caption.title))))
        self.question.show_text(scene.caption.question)
        self._fit_question()
        for text in (self.title, self.question):
            text.setVisible(lecture.is_worksheet)  # Otherwise the stage has them, with the answer.
        beats = beats_of(scene)
        self.reveal.setVisible(len(beats) > 1)
        self.reveal.setEnabled(lecture.stepping or lecture.place.beat < beats[-1])
        self._versions.setVisible(attempt.scene is not None)
        self.as_set.mark(lecture.as_set)
        self.changed.mark(not lecture.as_set)
        self.back.setEnabled(number > 1)
        self.next.setVisible(number < total)
        for widget in (self.save, self.hand_in):
            widget.setVisible(number == total and not lecture.handed_in)
        prompt = tr("No answer") if lecture.handed_in else tr("Write your answer here")
        self.field.setPlaceholderText(prompt)
        self.hand_in.setText(self._how_to_hand_in())
        asked = [each.attempt for each in lecture.scenes if each.attempt and each.caption.question]
        count = sum(bool(each.answer.strip()) for each in asked)
        self.answered.show_text(tr("{count} of {total} answered", count=count, total=len(asked)))

    def _how_to_hand_in(self) -> str:
        path = self._documents.path
        if not self._lecture.student.strip():
            return tr("To hand in your work, write your name above, click Save and send the file.")
        if path is None or self._documents.unsaved:
            return tr("To hand in your work, click Save and send the file to your lecturer.")
        return tr(
            "Saved. To hand in your work, send your lecturer {name}, from the folder {folder}.",
            name=path.name,
            folder=path.absolute().parent.name,
        )
