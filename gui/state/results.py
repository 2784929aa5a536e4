"""The jobs that the current frame needs, and a cache of recent results.

A result is filed under its job and arguments, so one for another experiment can never be shown.
"""

from collections.abc import Callable, Hashable, Iterator
from typing import Any

from PySide6.QtCore import QObject, Signal

from losslab.core.runs.one_vs_rest import train_classes
from losslab.core.runs.replay import count_changes, replay
from losslab.core.runs.run import train
from losslab.core.runs.sweep import train_sweep
from losslab.core.scenes.frame import Frame, compose
from losslab.core.scenes.scene import Scene
from losslab.core.verdicts.bound import find_bound
from losslab.core.verdicts.judging import judge_classes, judge_training
from losslab.gui.state.worker import Task, Worker, cancel

_SPARE_RESULTS = 12
_TRAINING = (train, train_classes, train_sweep, replay, count_changes)


class Results(QObject):
    advanced = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.trainer = Worker(self)
        # Everything that imports SciPy or scikit-learn, or cannot be sliced, shares one thread:
        # it never holds up training, and two threads never import those libraries at once.
        self.second_worker = Worker(self)
        self._tasks: dict[Hashable, Task] = {}  # the least recently asked for comes first

    def frame(self, scene: Scene, with_verdicts: bool = True) -> Frame:
        asked: list[Task] = []

        def fetch(job: Callable[..., Iterator[Any]], *arguments: Hashable) -> Any:
            if job in (judge_training, judge_classes, find_bound) and not with_verdicts:
                return None
            key = (job, *arguments)
            task = self._tasks.pop(key, None)
            if task is None:
                worker = self.trainer if job in _TRAINING else self.second_worker
                task = worker.start(job(*arguments), self._report, head_start=job is replay)
                if task.error is not None:
                    raise task.error
            self._tasks[key] = task
            asked.append(task)
            return task.result

        frame = compose(scene, fetch, previews=with_verdicts)
        unwanted = [key for key, task in self._tasks.items() if task not in asked]
        for age, key in enumerate(reversed(unwanted)):
            if age >= _SPARE_RESULTS or not self._tasks[key].done or self._tasks[key].error:
                cancel(self._tasks.pop(key))
        return frame

    def forget(self) -> None:
        while self._tasks:
            cancel(self._tasks.popitem()[1])

    def finished(self) -> dict[Hashable, Any]:
        return {
            key: task.result for key, task in self._tasks.items() if task.done and not task.error
        }

    @property
    def idle(self) -> bool:
        return self.trainer.idle and self.second_worker.idle

    def stop(self) -> None:
        self.trainer.stop()
        self.second_worker.stop()

    def _report(self, task: Task) -> None:
        if task.error is not None:
            raise task.error
        self.advanced.emit()
