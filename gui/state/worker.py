"""A thread that works on jobs a few milliseconds at a time.

A thread in a tight NumPy loop holds the GIL and starves the window. This one does one slice when
asked, and is asked again only once the window's event loop has taken the result.
"""

import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from queue import SimpleQueue
from typing import Any

from PySide6.QtCore import QObject, Qt, QThread, Signal

SLICE_SECONDS = 0.002
HURRIED_SLICE_SECONDS = 0.005


@dataclass(eq=False)
class Task:
    job: Iterator[Any]
    report: Callable[["Task"], object]  # called in the window's thread after a slice with news
    result: Any = None
    error: Exception | None = None
    done: bool = False
    cancelled: bool = False


def work_a_slice(
    job: Iterator[Any], seconds: float = SLICE_SECONDS
) -> tuple[Any, bool, Exception | None]:
    """Return the newest result if there was one, whether the job is over, and what it raised."""
    deadline, newest = time.perf_counter() + seconds, None
    try:
        for result in job:
            newest = newest if result is None else result
            if time.perf_counter() > deadline:
                return newest, False, None
    except Exception as error:
        return newest, True, error
    return newest, True, None


class _Thread(QThread):
    worked = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.requests: SimpleQueue[tuple[Iterator[Any], float] | None] = SimpleQueue()

    def run(self) -> None:
        while (request := self.requests.get()) is not None:
            self.worked.emit(work_a_slice(*request))


class Worker(QObject):
    """A queue of tasks that take turns in one thread, a slice at a time."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._waiting: deque[Task] = deque()
        self._current: Task | None = None
        self._stopped = False
        self.hurried = False  # during a drag, when the window has little to paint meanwhile
        self._thread = _Thread(self)
        self._thread.worked.connect(self._receive, Qt.ConnectionType.QueuedConnection)
        self._thread.start()

    @property
    def idle(self) -> bool:
        return self._current is None

    def start(
        self, job: Iterator[Any], report: Callable[[Task], object], head_start: bool = False
    ) -> Task:
        """Queue a job. With `head_start` its first slice runs at once, and is not reported."""
        task = Task(job, report)
        if head_start:
            task.result, task.done, task.error = work_a_slice(job)
        if not task.done:
            self._waiting.append(task)
            self._ask()
        return task

    def complete(
        self, job: Iterator[Any], then: Callable[[Any], object], head_start: bool = False
    ) -> Task:
        """Pass the job's result to `then`, or raise its error in the window's thread."""

        def report(task: Task) -> None:
            if task.error is not None:
                raise task.error
            if task.done:
                then(task.result)

        task = self.start(job, report, head_start)
        report(task)
        return task

    def stop(self) -> None:
        """End the thread and its tasks. A QThread that still runs at exit aborts the process."""
        self._stopped = True
        self._thread.requests.put(None)
        self._thread.wait()
        for task in filter(None, (self._current, *self._waiting)):
            _close(task)
        self._waiting.clear()
        self._current = None

    def _ask(self) -> None:
        while self._current is None and self._waiting and not self._stopped:
            task = self._waiting.popleft()
            if task.cancelled:
                _close(task)
            else:
                self._current = task
                seconds = HURRIED_SLICE_SECONDS if self.hurried else SLICE_SECONDS
                self._thread.requests.put((task.job, seconds))

    def _receive(self, outcome: tuple[Any, bool, Exception | None]) -> None:
        task, self._current = self._current, None
        if task is None:
            return
        newest, task.done, task.error = outcome
        task.result = task.result if newest is None else newest
        if not task.done:
            self._waiting.append(task)
        try:
            if not task.cancelled and (task.done or newest is not None):
                task.report(task)
        finally:
            self._ask()


def _close(task: Task) -> None:
    """Let an unfinished job give up what it holds, such as a child process."""
    if isinstance(task.job, Generator):
        task.job.close()


def cancel(task: Task | None) -> None:
    if task is not None:
        task.cancelled = True


def at_once(work: Callable[[], Any]) -> Iterator[Any]:
    """Make a job of work that cannot be sliced, such as reading a file."""
    yield work()
