"""Getting data into the experiment: built in, generated, from a file or from the clipboard."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from PySide6.QtWidgets import QWidget

from losslab.core.data import holding_out
from losslab.core.data.catalogue import BUILT_IN, GENERATED, built_in, check_sample
from losslab.core.data.dataset import Dataset, Sample
from losslab.core.data.features import remarks
from losslab.core.i18n.language import InputError, Message, joined, tr
from losslab.core.scenes import edits
from losslab.core.scenes.scene import Scene
from losslab.gui.state.background import Background
from losslab.gui.state.intents import Intents
from losslab.gui.state.player import Player
from losslab.gui.state.worker import Task, at_once, cancel
from losslab.gui.widgets.dialog import ask_for_file

if TYPE_CHECKING:
    from losslab.core.tables import Preview, Training

# scikit-learn's tables, named here so that the dropdown can list them without loading the reader.
WHOLE_TABLES = {
    "iris": Message("Iris, all columns…"),
    "wine": Message("Wine…"),
    "breast-cancer": Message("Breast cancer…"),
}


UseTable = Callable[[Dataset, list[Message]], None]
Holding = float | Literal["fresh", "table"] | None  # a share, where the points come from, or none


@dataclass(frozen=True)
class _Draw:
    """Generated data that have been asked for."""

    name: str
    sample: Sample
    use: Callable[[Dataset], None]


def _with_fresh(data: Dataset) -> Dataset:
    if data.sample is None:
        raise InputError(Message("Fresh points can be drawn only for generated data."))
    return holding_out.with_fresh_held(data)


class Importer:
    def __init__(
        self,
        window: QWidget,
        background: Background,
        player: Player,
        intents: Intents,
        folder: Callable[[], Path],
    ) -> None:
        self._window, self._background, self._player = window, background, player
        self._intents, self._folder = intents, folder
        self._drawing: tuple[_Draw, Task] | None = None
        self._holding: Task | None = None

    def choose(self, name: str) -> None:
        if name in GENERATED:
            self._draw(_Draw(name, Sample(), self._use))
        elif name in ("iris", "iris-all"):
            self._background.load(BUILT_IN[name], partial(built_in, name), self._use)
        else:
            self._background.stop_loading()
            self._use(built_in(name))

    def resample(self, shown: Dataset, **changes: Any) -> None:
        """Draw generated data again, with these changes added to any that are still pending."""
        assert shown.sample is not None
        draw = _Draw(shown.name, shown.sample, self._use_sample)
        if self._drawing is not None:
            asked, task = self._drawing
            draw = draw if task.done or task.cancelled else asked
        sample = replace(draw.sample, **changes)
        try:
            check_sample(sample)
        except InputError as error:
            self._intents.refuse(error.message)
        else:
            self._draw(replace(draw, sample=sample))

    def _draw(self, draw: _Draw) -> None:
        work = partial(built_in, draw.name, draw.sample)
        self._drawing = draw, self._background.load(BUILT_IN[draw.name], work, draw.use)

    def hold_out(self, shown: Dataset, choice: Holding, seed: int) -> None:
        """Hold out points. Slow choices apply to the data as they are when the work ends."""
        cancel(self._holding)
        if choice is None:
            self._hold(holding_out.with_none_held)
        elif choice == "fresh":
            # Once scikit-learn has been imported, drawing again takes no time.
            self._holding = self._background.start(
                at_once(partial(_with_fresh, shown)),
                lambda _: self._hold(_with_fresh),
                self._intents.refuse,
            )
        elif choice == "table":
            self._ask_for_held_table(shown)
        else:
            self._hold(partial(holding_out.with_share_held, share=choice, seed=seed))

    def _hold(self, change: Callable[[Dataset], Dataset], *news: Message) -> None:
        held = []

        def edit(scene: Scene) -> Scene:
            held.append(edits.with_held_out(scene, change(scene.experiment.data)))
            return held[0]

        self._intents.edited.emit(edit)
        if held and (said := [*news, *holding_out.untested_classes(held[0].experiment.data)]):
            self._intents.notices.say(joined(*said))

    def _ask_for_held_table(self, shown: Dataset) -> None:
        from losslab.core.tables import SUFFIXES, Training, previewing

        training = Training.of(shown)

        def use(table: Dataset, notices: list[Message]) -> None:
            said = Message("{name}: {count} held-out points.", name=table.name, count=len(table))
            change = partial(holding_out.with_table_held, table=table)
            self._hold(change, said, *notices)

        def read(path: Path) -> None:
            self._preview(path.name, partial(previewing, path, guess=training.guess), use, training)

        patterns = " ".join(f"*{suffix}" for suffix in SUFFIXES)
        kinds = f"{tr('Tables')} ({patterns});;{tr('All files')} (*)"
        ask_for_file(self._window, self._folder(), tr("Open the held-out points"), kinds, read)

    def open_whole(self, name: str) -> None:
        from losslab.core.tables import SKLEARN_TABLES, guess_choice, sklearn_table

        def read() -> "Preview":
            table = sklearn_table(name)
            return table, guess_choice(table)

        self._preview(SKLEARN_TABLES[name], lambda: at_once(read))

    def open_file(self, path: Path) -> None:
        from losslab.core.tables import previewing

        self._preview(path.name, partial(previewing, path))

    def open_text(self, text: str, use: UseTable | None = None, classes: int = 2) -> None:
        """Preview pasted text, starting with at most that many classes."""
        from losslab.core.tables import guess_choice, previewing

        guess = partial(guess_choice, classes=classes)
        self._preview(tr("Pasted table"), partial(previewing, text, guess=guess), use)

    def _preview(
        self,
        name: object,
        reading: Callable[..., Iterator["Preview | None"]],
        use: UseTable | None = None,
        training: "Training | None" = None,
    ) -> None:
        from losslab.gui.window.table_dialog import TableDialog

        def ask(preview: "Preview") -> None:
            for earlier in self._window.findChildren(TableDialog):
                earlier.reject()
            TableDialog(
                self._window, preview, reading, self._background, use or self._use_table, training
            ).open()

        self._background.load_job(name, reading(), ask)

    def _use_sample(self, data: Dataset) -> None:
        def edit(scene: Scene) -> Scene:
            run = scene.experiment
            return edits.with_new_sample(scene, holding_out.held_like(run.data, data, run.seed))

        self._intents.edited.emit(edit)

    def _use(self, data: Dataset) -> None:
        self._player.pause()
        self._intents.edited.emit(lambda scene: edits.with_new_data(scene, data))

    def _use_table(self, data: Dataset, notices: list[Message]) -> None:
        self._use(data)
        message = Message("{name}: {count} points.", name=data.name, count=len(data))
        self._intents.notices.say(joined(message, *notices, *remarks(data)))
