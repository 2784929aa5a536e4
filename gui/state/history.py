"""What can be undone, in the experiment and in the lesson alike."""

from collections.abc import Hashable
from typing import NamedTuple

from losslab.core.scenes.edits import with_view
from losslab.core.scenes.lesson import Place, Titles
from losslab.core.scenes.scene import Scene

MAX_STEPS = 200
MAX_BYTES = 100_000_000


class Moment(NamedTuple):
    """The scene on screen, and where it stands in the lesson, if one is open."""

    scene: Scene
    lesson: tuple[Scene, ...] = ()
    place: Place = Place()
    titles: Titles = {}  # noqa: RUF012 (it is never changed in place)

    @property
    def off_script(self) -> bool:
        if not self.lesson:
            return False
        written = self.lesson[self.place.scene]
        if written.view.drawing:  # the script asks for a line
            written = with_view(written, your_line=self.scene.view.your_line)
        return self.scene.work != written.work


class UndoStep(NamedTuple):
    before: Moment
    after: Moment
    size: int  # in bytes, of the points and labels that it replaced


def _arrays(moment: Moment) -> dict[int, int]:
    """Return each one's size by identity, since a flip shares its points and a move its labels."""
    data = [scene.experiment.data for scene in (moment.scene, *moment.lesson)]
    parts = [part for each in data for part in (each, each.held_out) if part]
    return {id(array): array.nbytes for each in parts for array in (each.points, each.labels)}


class History:
    def __init__(self) -> None:
        self.done: list[UndoStep] = []
        self.undone: list[UndoStep] = []
        self._merging: Hashable = None

    def record(self, before: Moment, after: Moment, merging: Hashable = None) -> bool:
        """Add a step, or extend the last one if it had the same `merging`. Say if it did."""
        merged = merging is not None and merging == self._merging
        if merged:
            before = self.done.pop().before
        kept = _arrays(after)
        size = sum(size for array, size in _arrays(before).items() if array not in kept)
        self.done.append(UndoStep(before, after, size))
        self.undone, self._merging = [], merging
        del self.done[:-MAX_STEPS]
        while len(self.done) > 1 and sum(step.size for step in self.done) > MAX_BYTES:
            del self.done[0]
        return merged

    def end_step(self) -> None:
        self._merging = None

    def undo(self) -> UndoStep:
        self.end_step()
        self.undone.append(self.done.pop())
        return self.undone[-1]

    def redo(self) -> UndoStep:
        self.end_step()
        self.done.append(self.undone.pop())
        return self.done[-1]
