"""Running the user's slow requests off the window's thread, with refusals shown as notices."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from losslab.core.i18n.language import InputError, Message
from losslab.gui.state.intents import Intents
from losslab.gui.state.notices import Notice
from losslab.gui.state.worker import Task, Worker, at_once, cancel

_LOADING = "loading"


class Background:
    def __init__(self, worker: Worker, intents: Intents) -> None:
        self._worker, self._intents = worker, intents
        self._loading: Task | None = None
        self._afterwards: list[Callable[[], object]] = []

    def run(self, work: Callable[[], Any], then: Callable[[Any], object], topic: str = "") -> Task:
        return self.start(at_once(work), then, partial(self._intents.refuse, topic=topic))

    def start(
        self,
        job: Iterator[Any],
        then: Callable[[Any], object],
        refused: Callable[[Message], object],
    ) -> Task:
        def report(task: Task) -> None:
            if task.done and task is self._loading:
                self._intents.notices.withdraw(_LOADING)
            if isinstance(task.error, InputError):
                refused(task.error.message)
            elif task.error is not None:
                raise task.error
            elif task.done:
                then(task.result)
            self._catch_up()

        return self._worker.start(job, report)

    def load(self, name: object, work: Callable[[], Any], then: Callable[[Any], object]) -> Task:
        return self.load_job(name, at_once(work), then)

    def load_job(self, name: object, job: Iterator[Any], then: Callable[[Any], object]) -> Task:
        """Fetch something that replaces what is on screen. Only the last one asked for counts."""
        cancel(self._loading)
        self._intents.notices.move_on()
        self._intents.notices.post(Notice(Message("Loading {name}…", name=name), topic=_LOADING))
        self._loading = self.start(job, then, self._intents.refuse)
        return self._loading

    def when_loaded(self, then: Callable[[], object]) -> None:
        self._afterwards.append(then)
        self._catch_up()

    def stop_loading(self) -> None:
        cancel(self._loading)
        self._loading = None
        self._intents.notices.withdraw(_LOADING)

    def _catch_up(self) -> None:
        # What was waiting may start another load, and then the rest waits for that one.
        while self._afterwards and (self._loading is None or self._loading.done):
            self._afterwards.pop(0)()
