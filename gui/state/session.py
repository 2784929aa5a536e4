"""The one scene being looked at, its undo history, and the frames that follow from it."""

from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from losslab.core.experiments.run import Cursor
from losslab.core.i18n.language import InputError
from losslab.core.scenes import edits
from losslab.core.scenes.frame import Frame, Trace
from losslab.core.scenes.scene import Scene
from losslab.gui.state.intents import Edit, Intents, Notice
from losslab.gui.state.results import Results

# Most runs reach the cursor within this, and waiting for them spares the class a flicker.
_PATIENCE_MS = 120
_UNDO_STEPS = 200


class _Step(NamedTuple):
    before: Scene
    after: Scene


class Session(QObject):
    changed = Signal()  # the scene, other than its cursor
    framed = Signal(object)  # a Frame that looks different from the last
    progressed = Signal(int)  # how many epochs every run has reached

    def __init__(self, scene: Scene, intents: Intents, parent: QObject) -> None:
        super().__init__(parent)
        self.scene, self._intents = scene, intents
        self.results = Results(self)
        self.frame = Frame(scene, caught_up=False)  # on screen
        self._latest = self.frame  # for the current scene, however far it has got
        self._done: list[_Step] = []
        self._undone: list[_Step] = []
        self._merging: str | None = None  # the kind of edit that would merge into the last step
        self._dragging = False
        self._postponed: Edit | None = None
        self._ghosts: tuple[Trace, ...] = ()
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._patience.timeout.connect(self._publish)
        self.results.advanced.connect(self._refresh)
        intents.edited.connect(self.edit)
        intents.typed.connect(self._type)
        intents.drag_began.connect(self._begin_drag)
        intents.drag_ended.connect(self._end_drag)

    @property
    def settled(self) -> bool:
        """Whether nothing is being computed or waiting to be shown."""
        return self.results.idle and not self._patience.isActive()

    @property
    def latest(self) -> Frame:
        return self._latest

    def show(self, scene: Scene) -> None:
        """Start afresh from another scene. Its captions and mark belong to the lesson."""
        self._done, self._undone, self._merging = [], [], None
        self._postponed, self._ghosts = None, ()
        self._set(replace(scene, captions={}, mark=Cursor()))

    def seek(self, cursor: Cursor) -> None:
        experiment = self.scene.experiment
        cursor = Cursor(cursor.epoch, min(cursor.update, experiment.updates_per_epoch - 1))
        cursor = max(Cursor(), min(cursor, Cursor(experiment.epochs)))
        if cursor != self.scene.cursor:
            self.scene = replace(self.scene, cursor=cursor)
            self._ghosts = self._ghosts if self._dragging else ()
            self._refresh()

    def edit(self, edit: Edit) -> None:
        if self._dragging and not self._latest.caught_up:
            # Were each move to cancel the runs in flight, the line would never move at all.
            self._postponed = edit
        else:
            self._apply(edit, "drag" if self._dragging else None)

    def _type(self, edit: Edit) -> None:
        self._apply(edit, "typing")

    def _apply(self, edit: Edit, merging: str | None) -> None:
        before = self.scene
        try:
            after = replace(edit(before), captions={}, mark=Cursor())
        except InputError as error:
            self._intents.refuse(error.message)
            self.changed.emit()  # controls go back to the value that still holds
            return
        if after.work != before.work:
            merged = merging is not None and merging == self._merging and self._done
            self._done.append(_Step(self._done.pop().before if merged else before, after))
            del self._done[:-_UNDO_STEPS]
            self._undone, self._merging = [], merging
            self._ghosts = self._ghosts if self._dragging else ()
            remark = edits.side_effect(before, after)
            if remark or not merged:
                self._intents.noticed.emit(remark and Notice(remark))
        self._set(after)

    def can_undo(self) -> bool:
        return bool(self._done)

    def can_redo(self) -> bool:
        return bool(self._undone)

    def undo(self) -> None:
        if self._done:
            self._undone.append(step := self._done.pop())
            self._return_to(step.before, step)

    def redo(self) -> None:
        if self._undone:
            self._done.append(step := self._undone.pop())
            self._return_to(step.after, step)

    def _return_to(self, scene: Scene, step: _Step) -> None:
        """The epoch and the panels stay as they are now, unless the step itself changed them."""
        kept = edits.with_runs(
            self.scene, scene.experiments, scene.chosen, linked=scene.linked, colours=scene.colours
        )
        names = [
            name
            for name, value in vars(step.before.view).items()
            if value != getattr(step.after.view, name)
        ]
        kept = edits.with_view(kept, **{name: getattr(scene.view, name) for name in names})
        self._merging, self._postponed, self._ghosts = None, None, ()
        self._intents.noticed.emit(None)
        self._set(
            kept if step.before.cursor == step.after.cursor else replace(kept, cursor=scene.cursor)
        )

    def _begin_drag(self) -> None:
        self._dragging, self._merging, self._ghosts = True, None, self.frame.traces

    def _end_drag(self) -> None:
        postponed, self._postponed = self._postponed, None
        if postponed is not None:
            self._apply(postponed, "drag")
        self._dragging, self._merging = False, None
        self._refresh()

    def _set(self, scene: Scene) -> None:
        self.scene = scene
        self._refresh()
        self.changed.emit()

    def _refresh(self) -> None:
        frame = self._latest = self.results.frame(self.scene, with_verdicts=not self._dragging)
        self.results.trainer.hurried = self._dragging and not frame.caught_up
        waiting_for_contours = (
            frame.traces and self.scene.view.panel.maps_weights and frame.surface is None
        )
        if frame.caught_up and (self._dragging or self._playing_on() or not waiting_for_contours):
            self._publish()
        elif not (self._patience.isActive() or self._dragging):
            self._patience.start()
        if self._postponed is not None and frame.caught_up:
            postponed, self._postponed = self._postponed, None
            self._apply(postponed, "drag")

    def _playing_on(self) -> bool:
        """Whether only the cursor has moved since the frame on screen."""
        new, old = self.scene, self.frame.scene
        return new.experiments is old.experiments and new.view is old.view

    def _publish(self) -> None:
        self._patience.stop()
        # The contours of a run in training stay until those that follow them are ready.
        surface = self._latest.surface or (self.frame.surface if self._playing_on() else None)
        frame = replace(self._latest, ghosts=self._ghosts, surface=surface)
        unfinished = (trace.run.epochs for trace in frame.traces if not trace.run.finished)
        self.progressed.emit(
            min(unfinished, default=self.scene.experiment.epochs * bool(frame.traces))
        )
        different, self.frame = _looks(frame) != _looks(self.frame), frame
        if different:
            self.framed.emit(frame)

    def close(self) -> None:
        self._patience.stop()
        self.results.stop()


def _looks(frame: Frame) -> object:
    """Equal for two frames that draw the same, as when a run has only grown beyond the cursor."""
    traces = [
        (t.cursor, t.at_end, t.verdict is None, t.update is None, t.wander and t.wander.ready)
        for t in frame.traces
    ]
    return frame.scene, frame.caught_up, frame.surface, frame.ghosts, traces
