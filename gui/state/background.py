"""Slow requests from the user, run off the window's thread, whose refusals become notices."""

from collections.abc import Callable
from typing import Any

from losslab.core.i18n.language import InputError, Message
from losslab.gui.state.intents import Intents, Notice
from losslab.gui.state.worker import Task, Worker, at_once, cancel


class Background:
    def __init__(self, worker: Worker, intents: Intents) -> None:
        self._worker, self._intents = worker, intents
        self._loading: Task | None = None
        self._afterwards: list[Callable[[], object]] = []

    def run(self, work: Callable[[], Any], then: Callable[[Any], object]) -> Task:
        def report(task: Task) -> None:
            if isinstance(task.error, InputError):
                self._intents.refuse(task.error.message)
            elif task.error is not None:
                raise task.error
            elif task.done:
                then(task.result)

        return self._worker.start(at_once(work), report)

    def load(self, name: object, work: Callable[[], Any], then: Callable[[Any], object]) -> None:
        """For things that replace what is on screen, of which only the last asked for counts."""

        def arrive(result: Any) -> None:
            self._intents.noticed.emit(None)
            then(result)
            self._catch_up()

        self.stop_loading()
        self._intents.noticed.emit(Notice(Message("Loading {name}…", name=name)))
        self._loading = self.run(work, arrive)

    def when_loaded(self, then: Callable[[], object]) -> None:
        """For a notice that the arrival of what is loading would wipe away."""
        self._afterwards.append(then)
        if self._loading is None or self._loading.done:
            self._catch_up()

    def _catch_up(self) -> None:
        while self._afterwards:
            self._afterwards.pop(0)()

    def stop_loading(self) -> None:
        if self._loading is not None and not self._loading.done:
            self._intents.noticed.emit(None)
        cancel(self._loading)
        self._loading = None
