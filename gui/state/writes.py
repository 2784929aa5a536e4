"""Files being written off the window's thread. Of several for one path, the newest is written."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Any

from losslab.core.i18n.language import InputError, Message
from losslab.gui.state.background import Background
from losslab.gui.state.worker import Task, cancel


@dataclass
class _Write:
    path: Path
    work: Callable[[], Any]
    then: Callable[[Any], object]
    superseded: bool = False
    begun: bool = False
    result: Any = None
    error: InputError | None = None

    def report(self, _: object = None) -> None:
        if self.begun:
            self.then(self.result)


class Writes:
    def __init__(self, background: Background, topic: str = "") -> None:
        self._background, self._topic = background, topic
        self._started: list[tuple[_Write, Task]] = []
        self._disk = Lock()  # `finish` may come while the worker is writing

    def start(self, path: Path, work: Callable[[], Any], then: Callable[[Any], object]) -> None:
        self._started = [(write, task) for write, task in self._started if not task.done]
        for earlier, _ in self._started:
            earlier.superseded |= earlier.path == path
        write = _Write(path, work, then)
        self._started.append(
            (write, self._background.run(partial(self._do, write), write.report, self._topic))
        )

    def finish(self) -> Message | None:
        """Do now what the worker has not reached, and give any refusal that is still unseen."""
        started, self._started, refusal = self._started, [], None
        for write, task in started:
            if not task.done:
                cancel(task)
                try:
                    self._do(write)
                except InputError as error:
                    refusal = error.message
                else:
                    write.report()
        return refusal

    def _do(self, write: _Write) -> None:
        with self._disk:
            if not (write.begun or write.superseded):
                write.begun = True
                try:
                    write.result = write.work()
                except InputError as error:
                    write.error = error
        if write.error is not None:
            raise write.error
