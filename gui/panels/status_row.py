"""The status row sits under a live stage, and decides how much room the plots leave for it.

Plots that change size are hard to follow. So the row comes with a click of the lesson, never in the
middle of play. The room that a verdict took is kept until the next click, and through a drag.
"""

from PySide6.QtCore import QRect, Signal

from losslab.core.runs.run import Cursor
from losslab.core.scenes.lesson import turns
from losslab.core.verdicts.verdict import Kind, Verdict
from losslab.gui.panels.status import StatusLine
from losslab.gui.state.model import Model


class StatusRow(StatusLine):
    room_changed = Signal()

    def __init__(self, model: Model, with_buttons: bool = True) -> None:
        super().__init__(model.intents, model.apply_fix if with_buttons else None)
        self._model, self._dragging = model, False
        self.room = self._kept = 0
        model.session.framed.connect(self.draw)
        model.session.changed.connect(self._show)
        model.session.progressed.connect(self._follow_training)
        model.lecture.changed.connect(self._start_afresh)
        model.intents.drag_began.connect(self._begin_drag)
        model.intents.drag_ended.connect(self._end_drag)
        self.draw(model.session.frame)

    def restyle(self) -> None:
        super().restyle()
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._kept = 0
        self._show()
        self._fit()

    def _begin_drag(self) -> None:
        self._dragging = True

    def _end_drag(self) -> None:
        self._dragging = False
        self._fit()

    def _follow_training(self) -> None:
        if not self.room and self._verdict_is_due():
            self._fit()

    def _verdict(self) -> Verdict | None:
        """Return the verdict to show: none that gives away a scene's answer, but any failure."""
        verdict, lecture = super()._verdict(), self._model.lecture
        if not verdict or verdict.kind is Kind.FAILED or not lecture.scenes or lecture.off_script:
            return verdict
        return verdict if lecture.current.shows_verdict and not lecture.answer_to_come else None

    def _verdict_is_due(self) -> bool:
        lecture, trace = self._model.lecture, self._model.session.latest.chosen
        if not lecture.scenes or lecture.answer_to_come or not lecture.current.shows_verdict:
            return False
        scene = lecture.current
        silent = not scene.view.shows("numbers") and scene.reveal == "never"
        if silent or (turns(scene) and scene.caption.answer):
            return False
        # A run that diverges ends early.
        last = trace.whole.epochs if trace and trace.whole.finished else scene.experiment.last_epoch
        return max(scene.cursor, scene.mark) >= Cursor(last)

    def _fit(self) -> None:
        super()._fit()
        if self._dragging:
            return
        frame, scene = self._frame, self._model.session.scene
        # The last scene's picture stays for a moment, and its verdict has no claim on this one.
        if self.heading.text and frame and frame.scene.experiments == scene.experiments:
            self._kept = max(self._kept, self.height())
        elif not self.theme.presenting or self._verdict_is_due():
            self._kept = max(self._kept, self.least_height)
        room = max(self._kept, self.height() if self.text.text else 0)
        if room != self.room:
            self.room = room
            self.room_changed.emit()

    def place(self, area: QRect) -> QRect:
        """Sit at the foot of `area`, and give back the rest of it."""
        if area.width() != self.width():
            self._kept = 0
            self.resize(area.width(), self.height())
            self._fit()
        self.move(area.left(), area.bottom() + 1 - self.room)
        self.setVisible(self.room > 0)
        return area.adjusted(0, 0, 0, -(self.room and self.room + self.theme.px(8)))
