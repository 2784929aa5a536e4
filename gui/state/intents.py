"""The signals through which panels and controls say what the user wants."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, Signal

from losslab.core.data.dataset import Dataset
from losslab.core.i18n.language import Message
from losslab.core.runs.experiment import tidy_weights
from losslab.core.scenes import edits
from losslab.core.scenes.frame import Frame
from losslab.core.scenes.scene import Scene
from losslab.gui.state.notices import Notice, Notices
from losslab.gui.state.own_work import Copy

Edit = Callable[[Scene], Scene]


class Intents(QObject):
    edited = Signal(object)  # an Edit
    typed = Signal(object)  # an Edit; unbroken typing is one step to undo
    sought = Signal(object)  # a Cursor
    stepped = Signal(int)  # by one update, forward or back
    code_typed = Signal(object)  # the Copy whose draft has changed
    drafts_swapped = Signal()  # one was restored or discarded
    code_entered = Signal(str)  # to be run
    code_blamed = Signal(int, bool)  # the line that a message is about or 0, and if it is an error
    carried_code_wanted = Signal()  # to be read, and perhaps run
    drag_began = Signal()
    drag_ended = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.drafts: dict[str, Copy] = {}  # what the Code panel shows in place of each listing
        self.notices = Notices(self)

    def view(self, **changes: Any) -> None:
        self.edited.emit(lambda scene: edits.with_view(scene, **changes))

    def settings(self, **changes: Any) -> None:
        self.edited.emit(lambda scene: edits.with_settings(scene, **changes))

    def data(self, change: Callable[[Dataset], Dataset]) -> None:
        self.edited.emit(
            lambda scene: edits.with_settings(scene, data=change(scene.experiment.data))
        )

    def start(self, weights: tuple[float, ...]) -> None:
        self.edited.emit(lambda scene: edits.with_start(scene, weights))

    def start_at_zero(self) -> None:
        self.edited.emit(
            lambda scene: edits.with_start(scene, (0.0,) * scene.experiment.weight_count)
        )

    def continue_from(self, frame: Frame | None) -> None:
        """Make the weights on screen the start."""
        if frame is not None and frame.scene.experiment.data.many_classes:
            self.refuse(Message("The classes share one start, so they cannot continue from here."))
        elif frame is not None and frame.chosen is not None:
            self.start(tidy_weights(frame.chosen.weights))

    def cost(self, name: str) -> None:
        self.edited.emit(lambda scene: edits.with_cost_named(scene, name))

    def choose(self, position: int) -> None:
        self.edited.emit(lambda scene: edits.choosing(scene, position))

    def refuse(self, message: Message, topic: str = "") -> None:
        self.notices.post(Notice(message, alarming=True, topic=topic))
