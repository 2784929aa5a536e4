"""Slow requests from the user, run off the window's thread, whose refusals become notices."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from losslab.core.i18n.language import InputError, Message, joined
from losslab.gui.state.intents import Intents, Notice
from losslab.gui.state.worker import Task, Worker, at_once, cancel


class Background:
    def __init__(self, worker: Worker, intents: Intents) -> None:
        self._worker, self._intents = worker, intents
        self._loading: Task | None = None
        self._afterwards: list[Callable[[], object]] = []
        self._notice: Notice | None = None  # the one on screen
        self._failure: Message | None = None  # of a `run`, such as a save, while it is on screen
        intents.noticed.connect(self._note)

    def run(self, work: Callable[[], Any], then: Callable[[Any], object]) -> Task:
        return self.start(at_once(work), then, self._fail)

    def start(
        self,
        job: Iterator[Any],
        then: Callable[[Any], object],
        refused: Callable[[Message], object],
    ) -> Task:
        def report(task: Task) -> None:
            if isinstance(task.error, InputError):
                refused(task.error.message)
            elif task.error is not None:
                raise task.error
            elif task.done:
                then(task.result)

        return self._worker.start(job, report)

    def load(self, name: object, work: Callable[[], Any], then: Callable[[Any], object]) -> Task:
        return self.load_job(name, at_once(work), then)

    def load_job(self, name: object, job: Iterator[Any], then: Callable[[Any], object]) -> Task:
        """For things that replace what is on screen, of which only the last asked for counts."""

        def arrive(result: Any) -> None:
            self._beside_failure(partial(then, result))
            self._catch_up()

        def refuse(message: Message) -> None:
            self._beside_failure(partial(self._intents.refuse, message))
            self._catch_up()

        self.stop_loading()
        loading = Notice(Message("Loading {name}…", name=name))
        self._beside_failure(partial(self._intents.noticed.emit, loading))
        self._loading = self.start(job, arrive, refuse)
        return self._loading

    def when_loaded(self, then: Callable[[], object]) -> None:
        """For a notice that the end of a load would wipe away. It joins the load's own."""
        self._afterwards.append(then)
        self._catch_up()

    def stop_loading(self) -> None:
        if self._loading is not None and not self._loading.done:
            self._beside_failure(lambda: None)
        cancel(self._loading)
        self._loading = None

    def _note(self, notice: Notice | None) -> None:
        self._notice, self._failure = notice, None

    def _fail(self, message: Message) -> None:
        self._intents.refuse(message)
        self._failure = message

    def _catch_up(self) -> None:
        # What was waiting may start another load, and then the rest waits for that one.
        while self._afterwards and (self._loading is None or self._loading.done):
            self._keeping(self._notice, self._afterwards.pop(0))

    def _beside_failure(self, action: Callable[[], object]) -> None:
        """A load comes and goes by itself, so it says nothing about a failure having been read."""
        self._keeping(Notice(self._failure, alarming=True) if self._failure else None, action)

    def _keeping(self, kept: Notice | None, action: Callable[[], object]) -> None:
        """Leave on screen only `kept`, followed by whatever the action has to say."""
        failure = self._failure
        self._intents.noticed.emit(None)
        action()
        if kept is not None:
            if new := self._notice:
                message = joined(kept.message, new.message)
                kept = Notice(message, new.offers or kept.offers, new.alarming or kept.alarming)
            self._intents.noticed.emit(kept)
        self._failure = failure
