"""Writing files off the window's thread, without replacing anyone else's changes."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Any

from losslab.core.i18n.language import InputError, Message
from losslab.core.plumbing.atomic import write_bytes
from losslab.core.scenes.lesson import Document
from losslab.gui.state.background import Background
from losslab.gui.state.worker import Task, cancel


@dataclass(eq=False)
class SavedFile:
    """An open `.losslab` file, which knows whether anyone else has written to it."""

    path: Path
    fingerprint: str | None = None  # of the content as it was last read or written, if known
    may_replace: bool = False  # the user has agreed to lose whatever is there

    def read(self) -> Document:
        from losslab.core.files import lesson_file

        content = lesson_file.content_at(self.path)
        self.fingerprint = hashlib.sha256(content).hexdigest()
        return lesson_file.parse(content, self.path.name)

    def write(self, document: Document) -> bool:
        """Write the document and return True, unless that would replace someone else's changes."""
        from losslab.core.files import lesson_file

        content = lesson_file.content_of(document, self.path.name)
        if not self.may_replace and self._changed():
            return False
        write_bytes(self.path, content)
        self.fingerprint, self.may_replace = hashlib.sha256(content).hexdigest(), False
        return True

    def _changed(self) -> bool:
        """Compare by content, since synced folders and memory sticks do not keep exact times."""
        try:
            with self.path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest() != self.fingerprint
        except OSError:  # gone, so nothing is lost; or out of reach, which the write will report
            return False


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
    """A queue of writes. Of several for one path, only the newest is made."""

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
