"""Getting data into the experiment: built in, generated, from a file or from the clipboard."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QWidget

from losslab.core.experiments.catalogue import BUILT_IN, GENERATED, built_in
from losslab.core.experiments.data import Dataset
from losslab.core.experiments.features import remarks
from losslab.core.i18n.language import Message, joined, tr
from losslab.core.scenes import edits
from losslab.gui.state.background import Background
from losslab.gui.state.intents import Intents, Notice
from losslab.gui.state.player import Player

if TYPE_CHECKING:
    from losslab.core.tables import Choice, Table

# scikit-learn's tables, named here so that the dropdown can list them without loading the reader.
WHOLE_TABLES = {
    "iris": Message("Iris, all columns…"),
    "wine": Message("Wine…"),
    "breast-cancer": Message("Breast cancer…"),
}


class Importer:
    def __init__(
        self, window: QWidget, background: Background, player: Player, intents: Intents
    ) -> None:
        self._window, self._background, self._player, self._intents = (
            window,
            background,
            player,
            intents,
        )

    def choose(self, name: str) -> None:
        if name == "iris" or name in GENERATED:
            self._background.load(BUILT_IN[name], partial(built_in, name), self._use)
        else:
            self._background.stop_loading()
            self._use(built_in(name))

    def resample(self, shown: Dataset, **changes: Any) -> None:
        assert shown.sample is not None
        name, sample = shown.name, replace(shown.sample, **changes)

        def use(data: Dataset) -> None:
            self._intents.edited.emit(lambda scene: edits.with_new_sample(scene, data))

        self._background.load(BUILT_IN[name], partial(built_in, name, sample), use)

    def open_whole(self, name: str) -> None:
        from losslab.core.tables import SKLEARN_TABLES, sklearn_table

        self._preview(SKLEARN_TABLES[name], partial(sklearn_table, name))

    def open_file(self, path: Path) -> None:
        from losslab.core.tables import read_table

        self._preview(path.name, partial(read_table, path))

    def open_text(self, text: str) -> None:
        from losslab.core.tables import parse_table

        self._preview(tr("Pasted table"), partial(parse_table, text, tr("Pasted table")))

    def _preview(self, name: object, read: Callable[[], "Table"]) -> None:
        from losslab.core.tables import guess_choice
        from losslab.gui.shell.table_dialog import TableDialog

        def read_and_guess() -> tuple["Table", "Choice"]:
            table = read()
            return table, guess_choice(table)

        def ask(guess: tuple["Table", "Choice"]) -> None:
            for earlier in self._window.findChildren(TableDialog):
                earlier.reject()
            TableDialog(self._window, *guess, self._use_table).open()

        self._background.load(name, read_and_guess, ask)

    def _use(self, data: Dataset) -> None:
        self._player.pause()
        self._intents.edited.emit(lambda scene: edits.with_new_data(scene, data))

    def _use_table(self, data: Dataset, notices: list[Message]) -> None:
        self._use(data)
        message = Message("{name}: {count} points.", name=data.name, count=len(data))
        self._intents.noticed.emit(Notice(joined(message, *notices, *remarks(data))))
