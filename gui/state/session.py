"""The scene on screen and its lesson, with undo, and a new frame after each change."""

from collections.abc import Hashable
from dataclasses import replace

from PySide6.QtCore import QObject, QTimer, Signal

from losslab.core.i18n.language import InputError
from losslab.core.runs.run import Cursor
from losslab.core.scenes import edits
from losslab.core.scenes.frame import Frame
from losslab.core.scenes.lesson import Place, Titles
from losslab.core.scenes.scene import Scene
from losslab.core.scenes.trace import Trace
from losslab.gui.state.history import History, Moment, UndoStep
from losslab.gui.state.intents import Edit, Intents
from losslab.gui.state.results import Results

# Most runs reach the cursor within this, and waiting for them spares the class a flicker.
_PATIENCE_MS = 120


def _bare(scene: Scene) -> Scene:
    """Return the scene without what belongs to the lesson: captions, mark and attempt."""
    if scene.captions or scene.attempt or scene.mark != Cursor():
        return replace(scene, captions={}, mark=Cursor(), attempt=None)
    return scene


class Session(QObject):
    changed = Signal()  # the scene, other than its cursor
    framed = Signal(object)  # a Frame that looks different from the last
    departing = Signal(object, object, bool)  # Moments before and after; True for an edit
    undoing = Signal(object, object, bool)  # the same, for a step that is being taken back
    progressed = Signal(int)  # how many epochs every run has reached
    returned = Signal(bool)  # undo or redo changed the lesson; True if to another of its scenes

    def __init__(self, scene: Scene, intents: Intents, parent: QObject) -> None:
        super().__init__(parent)
        self.scene, self._intents = scene, intents
        self.lesson: tuple[Scene, ...] = ()
        self.place = Place()
        self.titles: Titles = {}
        self.history = History()
        self.results = Results(self)
        self.frame = Frame(scene, caught_up=False)  # on screen
        self._latest = self.frame  # for the current scene, however far it has got
        self._dragging = False
        self._behind = False  # the runs in flight are for an earlier moment of the drag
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
        """Say whether nothing is being computed or waiting to be shown."""
        return self.results.idle and not self._patience.isActive()

    @property
    def latest(self) -> Frame:
        return self._latest

    @property
    def moment(self) -> Moment:
        return Moment(self.scene, self.lesson, self.place, self.titles)

    def show(self, scene: Scene) -> None:
        """Start afresh from another scene."""
        self.begin(self.moment._replace(scene=scene))

    def begin(self, moment: Moment) -> None:
        """Start from that moment, with nothing to undo."""
        self.history = History()
        self._arrive(moment)

    def go(self, moment: Moment, merging: Hashable = None) -> None:
        """Change the lesson, or move through it. A move that loses nothing is no step to undo."""
        before, after = self.moment, moment._replace(scene=_bare(moment.scene))
        moved = after.scene is not before.scene
        rewritten = (after.lesson, after.titles) != (before.lesson, before.titles)
        if rewritten or (moved and before.off_script):
            if not self.history.record(before, after, merging):
                self._intents.notices.move_on()  # it may offer to undo an earlier step
        elif moved:
            self.history.end_step()
        if moved:
            self.departing.emit(before, after, False)
            self._arrive(after)
        else:
            self.lesson, self.place, self.titles = after.lesson, after.place, after.titles

    def _arrive(self, moment: Moment) -> None:
        self.lesson, self.place, self.titles = moment.lesson, moment.place, moment.titles
        self._ghosts = ()
        self._set(_bare(moment.scene))

    def recompute(self) -> None:
        """Train everything again, as is needed once the scenes' code has been allowed to run."""
        self.results.forget()
        self._set(self.scene)
        self._publish()

    def seek(self, cursor: Cursor) -> None:
        experiment = self.scene.experiment
        cursor = Cursor(cursor.epoch, min(cursor.update, experiment.updates_per_epoch - 1))
        cursor = max(Cursor(), min(cursor, Cursor(experiment.epochs)))
        if cursor != self.scene.cursor:
            self.scene = replace(self.scene, cursor=cursor)
            self._ghosts = self._ghosts if self._dragging else ()
            self._refresh()

    def edit(self, edit: Edit) -> None:
        self._apply(edit, "drag" if self._dragging else None)

    def _type(self, edit: Edit) -> None:
        self._apply(edit, "typing")

    def _apply(self, edit: Edit, merging: str | None) -> None:
        before = self.moment
        try:
            after = _bare(edit(before.scene))
        except InputError as error:
            self._intents.refuse(error.message)
            self.changed.emit()  # controls go back to the value that still holds
            return
        if after.work != before.scene.work:
            merged = self.history.record(before, before._replace(scene=after), merging)
            self.departing.emit(before, before._replace(scene=after), True)
            self._ghosts = self._ghosts if self._dragging else ()
            remark = edits.side_effect(before.scene, after)
            if remark or not merged:
                self._intents.notices.move_on()
            if remark:
                self._intents.notices.say(remark)
        if self._dragging and not self._latest.caught_up:
            # Were each move to cancel the runs in flight, the line would never move at all.
            self.scene, self._behind = after, True
        else:
            self._set(after)

    def can_undo(self) -> bool:
        return bool(self.history.done)

    def can_redo(self) -> bool:
        return bool(self.history.undone)

    def undo(self) -> None:
        if self.can_undo():
            step = self.history.undo()
            self.undoing.emit(self.moment, step.before, self.place == step.before.place)
            self._return_to(step.before, step)

    def redo(self) -> None:
        if self.can_redo():
            step = self.history.redo()
            self.departing.emit(self.moment, step.after, self.place == step.after.place)
            self._return_to(step.after, step)

    def _return_to(self, moment: Moment, step: UndoStep) -> None:
        now = self.moment
        scenes = {(each.place.scene, len(each.lesson)) for each in (now, step.before, step.after)}
        if len(scenes) == 1:
            place = now.place if step.before.place == step.after.place else moment.place
            moment = moment._replace(scene=self._seen_as_now(moment.scene, step), place=place)
        self._intents.notices.move_on()
        self._arrive(moment)
        if (moment.lesson, moment.place, moment.titles) != (now.lesson, now.place, now.titles):
            self.returned.emit(len(scenes) > 1)

    def _seen_as_now(self, scene: Scene, step: UndoStep) -> Scene:
        """Return the scene with the present epoch and panels, unless the step changed those."""
        before, after = step.before.scene, step.after.scene
        kept = edits.with_runs_of(self.scene, scene)
        old, new, wanted = before.view.values, after.view.values, scene.view.values
        changed = {name: wanted[name] for name in wanted if old[name] != new[name]}
        kept = edits.with_view(kept, **changed)
        return kept if before.cursor == after.cursor else replace(kept, cursor=scene.cursor)

    def _begin_drag(self) -> None:
        self.history.end_step()
        self._dragging, self._ghosts = True, self.frame.traces

    def _end_drag(self) -> None:
        self.history.end_step()
        self._dragging = False
        if self._behind:
            self._set(self.scene)
        else:
            self._refresh()

    def _set(self, scene: Scene) -> None:
        self.scene, self._behind = scene, False
        self._refresh()
        self.changed.emit()

    def _refresh(self) -> None:
        scene = self._latest.scene if self._behind else self.scene
        frame = self._latest = self.results.frame(scene, with_verdicts=not self._dragging)
        self.results.trainer.hurried = self._dragging and not frame.caught_up
        waiting_for_contours = frame.traces and scene.view.maps_weights and frame.surface is None
        if frame.caught_up and (self._dragging or self._playing_on() or not waiting_for_contours):
            self._publish()
        elif not (self._patience.isActive() or self._dragging):
            self._patience.start()
        if self._behind and frame.caught_up:
            self._set(self.scene)

    def _playing_on(self) -> bool:
        """Say whether only the cursor has moved since the frame on screen."""
        new, old = self._latest.scene, self.frame.scene
        return new.experiments is old.experiments and new.view is old.view

    def _publish(self) -> None:
        self._patience.stop()
        # The contours of a run in training stay until those that follow them are ready.
        surface = self._latest.surface or (self.frame.surface if self._playing_on() else None)
        frame = replace(self._latest, ghosts=self._ghosts, surface=surface)
        unfinished = (trace.run.epochs for trace in frame.traces if not trace.run.finished)
        all_epochs = frame.scene.experiment.epochs if frame.traces else 0
        self.progressed.emit(min(unfinished, default=all_epochs))
        different, self.frame = _looks(frame) != _looks(self.frame), frame
        if different:
            self.framed.emit(frame)

    def close(self) -> None:
        self._patience.stop()
        self.results.stop()


def _looks(frame: Frame) -> object:
    """Return a value that is equal for two frames if they draw the same picture."""
    traces = [
        (
            t.cursor,
            t.at_end,
            frame.scene.several and t.run.finished,  # how a run ends decides the others' axes
            t.verdict is None,
            t.update is None,
            t.update_path and t.update_path.ready,
            t.counted,
        )
        for t in frame.traces
    ]
    extras = frame.surface, frame.ghosts, frame.arrivals, frame.bound, frame.metrics_loaded
    return frame.scene, frame.caught_up, extras, traces
