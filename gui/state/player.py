"""Moving the cursor, or turning the line: by hand, or in time."""

import math
from collections.abc import Callable

from PySide6.QtCore import QElapsedTimer, QObject, Qt, QTimer, Signal

from losslab.core.runs.replay import find_change
from losslab.core.runs.run import Cursor
from losslab.core.scenes.lesson import turns
from losslab.core.scenes.panels import ARITHMETIC, TURNING
from losslab.core.scenes.view import FULL_TURN
from losslab.gui.state.intents import Intents
from losslab.gui.state.session import Session
from losslab.gui.state.worker import Task, cancel

SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0)
_TICK_MS = 16
_LOG_EPOCHS_PER_SECOND = math.log1p(10_000) / 15
_SECONDS_PER_UPDATE = 1.6
_FEW_UPDATES = 40
_SECONDS_PER_TURN = 10
_DEGREES_PER_STEP = 5


class Player(QObject):
    changed = Signal()

    def __init__(self, session: Session, intents: Intents) -> None:
        super().__init__(session)
        self._session, self._intents = session, intents
        self.speed = 1.0
        self._mark: Cursor | None = None
        self._by_update = self._sweeping = False
        self._seconds = 0.0  # played since the cursor last moved
        self._search: Task | None = None
        self._clock = QElapsedTimer()
        self._timer = QTimer(self, interval=_TICK_MS)
        self._timer.setTimerType(Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        intents.sought.connect(self.seek)
        intents.stepped.connect(self.step_update)
        intents.edited.connect(self._forget_search)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    @property
    def position(self) -> Cursor:
        """The scene's cursor, or the runs' end where that comes first."""
        frame, scene = self._session.latest, self._session.scene
        return frame.cursor if frame.caught_up else min(scene.cursor, Cursor(scene.last_epoch))

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self.changed.emit()

    def toggle(self) -> None:
        scene = self._session.scene
        if self.playing:
            self.pause()
        elif turns(scene):
            self.sweep()
        else:
            if self._session.latest.at_end or self.position.epoch >= scene.experiment.epochs:
                self.seek(Cursor())
            self.play()

    def sweep(self) -> None:
        """Turn the line the rest of the way round, or all the way again."""
        if self._session.scene.view.of(TURNING).turn >= FULL_TURN:
            self.turn_to(0)
        self._start(sweeping=True)

    def play(self, mark: Cursor | None = None) -> None:
        """Play to the end or to a lesson's mark, by updates if it is near and they are worked."""
        scene = self._session.scene
        if scene.last_epoch == 0:
            return
        per_epoch = scene.experiment.updates_per_epoch
        self._mark, self._seconds = mark, 0.0
        self._by_update = (
            mark is not None
            and scene.view.works_updates
            and mark.count(per_epoch) - scene.cursor.count(per_epoch) <= _FEW_UPDATES
        )
        if self._by_update:
            self._seconds = _SECONDS_PER_UPDATE
        self._start(sweeping=False)

    def _start(self, sweeping: bool) -> None:
        self._sweeping = sweeping
        self._intents.notices.move_on()
        self._clock.start()
        self._timer.start()
        self.changed.emit()

    def pause(self) -> None:
        self._forget_search()
        if self.playing:
            self._timer.stop()
            self.changed.emit()

    def seek(self, cursor: Cursor) -> None:
        self.pause()
        if self._session.scene.last_epoch:
            self._intents.notices.move_on()
            self._session.seek(cursor)

    def turn_to(self, degrees: float) -> None:
        self.pause()
        self._intents.view(turn=float(min(max(degrees, 0), FULL_TURN)))

    def go_to(self, place: int) -> None:
        """Go to that epoch, or to that angle in degrees if the line is being turned."""
        self.turn_to(place) if turns(self._session.scene) else self.seek(Cursor(place))

    def to_end(self) -> None:
        scene = self._session.scene
        self.go_to(round(FULL_TURN) if turns(scene) else scene.experiment.epochs)

    def step_epoch(self, direction: int) -> None:
        here, scene = self.position, self._session.scene
        if turns(scene):
            self.turn_to(round(scene.view.of(TURNING).turn) + direction * _DEGREES_PER_STEP)
        elif direction < 0 or not self._session.latest.at_end:
            self.seek(Cursor(here.epoch + direction + (direction < 0 and here.update > 0)))

    def step_update(self, direction: int, skip_idle: bool = False) -> None:
        self.pause()
        view = self._session.scene.view
        if not (view.works_updates or view.maps_weights):
            self._intents.view(side=ARITHMETIC.name)
        self._intents.notices.move_on()
        self.find_update(direction, self._session.seek, skip_idle)

    def find_update(
        self, direction: int, then: Callable[[Cursor], object], skip_idle: bool = False
    ) -> None:
        """Pass on the cursor one update away, which may take a search."""
        session, here = self._session, self.position
        experiment, trace = session.scene.experiment, session.latest.chosen
        if session.scene.last_epoch == 0 or (direction > 0 and session.latest.at_end):
            return
        skip_idle = skip_idle or session.scene.view.skip_idle
        if not skip_idle or trace is None or here > trace.cursor or experiment.one_step:
            per_epoch = experiment.updates_per_epoch
            then(Cursor.after(max(0, here.count(per_epoch) + direction), per_epoch))
            return

        def arrive(cursor: Cursor) -> None:
            if session.scene.experiment is experiment:
                then(cursor)

        self._search = session.results.trainer.complete(
            find_change(trace.run, here, direction), arrive, head_start=True
        )

    def _forget_search(self) -> None:
        cancel(self._search)
        self._search = None

    def _tick(self) -> None:
        # After a stall, go on from where the class last saw it rather than leap ahead.
        self.advance(min(self._clock.restart() / 1000, 0.1))

    def advance(self, seconds: float) -> None:
        session = self._session
        if not session.latest.caught_up or (self._search and not self._search.done):
            return
        if self._sweeping:
            self._turn_for(seconds)
            return
        here, goal = session.latest.cursor, self._mark or Cursor(session.scene.experiment.epochs)
        if session.latest.at_end or here >= goal:
            if self._mark:
                session.seek(goal)
            self.pause()
            return
        self._seconds += seconds * self.speed
        if self._by_update:
            if self._seconds >= _SECONDS_PER_UPDATE:
                self._seconds = 0.0
                self.find_update(1, lambda cursor: session.seek(min(cursor, goal)))
            return
        reached = math.log1p(here.epoch) + self._seconds * _LOG_EPOCHS_PER_SECOND
        epoch = int(math.expm1(min(reached, 20)) + 1e-9)
        if epoch > here.epoch:
            self._seconds = (reached - math.log1p(epoch)) / _LOG_EPOCHS_PER_SECOND
            session.seek(min(Cursor(epoch), goal))

    def _turn_for(self, seconds: float) -> None:
        scene = self._session.scene
        turn = scene.view.of(TURNING).turn + FULL_TURN * seconds * self.speed / _SECONDS_PER_TURN
        if not turns(scene):
            self.pause()
        elif turn < FULL_TURN:
            self._intents.view(turn=turn)
        else:
            self.turn_to(FULL_TURN)
