"""What only the lecturer sees, on the laptop: the time, the notes, and what comes next."""

from PySide6.QtCore import QElapsedTimer, Qt, QTime, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QLabel, QScrollArea, QVBoxLayout, QWidget

from losslab.core.i18n.language import tr
from losslab.gui.state.lecture import Lecture
from losslab.gui.widgets.card import Drawer, Strip
from losslab.gui.widgets.dialog import plain_label
from losslab.gui.widgets.text import RIGHT, Text


class Prompter(Drawer):
    def __init__(self, lecture: Lecture, clock: QElapsedTimer) -> None:
        super().__init__()
        self._lecture, self._clock = lecture, clock
        self.time, self.elapsed = Text(size="key", bold=True), Text(colour="muted", align=RIGHT)
        self.answer, self.notes, self.next = plain_label(), plain_label(), plain_label()
        self.blanked = Text(tr("The projector is blank."), colour="alarm", bold=True)
        inside, self._scroll = QWidget(), QScrollArea()
        self._column = QVBoxLayout(inside)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._headings: dict[QLabel, Text] = {}
        for label in (self.answer, self.notes, self.next):
            self._headings[label] = Text(size="small", colour="muted", bold=True)
            self._column.addWidget(self._headings[label])
            self._column.addWidget(label)
        self._column.addStretch(1)
        self._scroll.setWidget(inside)
        self._scroll.setWidgetResizable(True)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # a drawer with the focus takes keys
        self.box.addWidget(Strip(self.time, 2, self.elapsed, 3))
        self.box.addWidget(self.blanked)
        self.box.addWidget(self._scroll, 1)
        self._ticker = QTimer(self, interval=1000)
        self._ticker.timeout.connect(self._show_time)
        lecture.changed.connect(self._show_lecture)
        self._show_lecture()

    def restyle(self) -> None:
        super().restyle()
        theme = self.theme
        self._column.setSpacing(theme.px(3))
        for label in self._headings:
            colour = theme.colours.accent if label is self.answer else theme.colours.ink
            label.setStyleSheet(f"font-size: {max(14, theme.body)}px; color: {colour}")
            label.setContentsMargins(0, 0, 0, theme.px(18))

    def showEvent(self, event: QShowEvent) -> None:
        self._show_time()
        self._ticker.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._ticker.stop()

    def _show_time(self) -> None:
        self.time.show_text(QTime.currentTime().toString("HH:mm"))
        self.elapsed.show_text(tr("{count} min so far", count=self._clock.elapsed() // 60_000))

    def _show_lecture(self) -> None:
        lecture, answer, notes, coming = self._lecture, "", "", ""
        if lecture.scenes:
            caption, number = lecture.current.caption, lecture.place.scene + 2
            answer, notes = caption.answer if lecture.answer_to_come else "", caption.notes
            coming = tr("None: this is the last.")
            if number <= len(lecture.scenes):
                following = lecture.scenes[number - 1].caption
                coming = f"{number}. {following.title}\n{following.question}".strip()
        for label, heading, text in (
            (self.answer, tr("The answer to come"), answer),
            (self.notes, tr("Speaker’s notes"), notes),
            (self.next, tr("Next scene"), coming),
        ):
            if text != label.text():
                self._scroll.verticalScrollBar().setValue(0)
            label.setText(text)
            self._headings[label].show_text(heading)
            for widget in (label, self._headings[label]):
                widget.setVisible(bool(text))
