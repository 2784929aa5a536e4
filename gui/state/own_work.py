"""This tells what in a scene a person typed or placed, and names a copy by that."""

from collections.abc import Iterable
from typing import NamedTuple

from losslab.core.data.catalogue import BUILT_IN
from losslab.core.data.dataset import Dataset
from losslab.core.formula.cost import FIRST_FORMULA
from losslab.core.i18n.language import Message
from losslab.core.scenes.scene import Scene

TRIVIAL = ("table", "settings")  # These take a moment to make again.


class Label(NamedTuple):
    kind: str = ""
    name: str = ""

    @property
    def trivial(self) -> bool:
        return self.kind in TRIVIAL

    @property
    def text(self) -> Message:
        name = self.name
        return {
            "lesson": Message("Lesson “{name}”", name=name),
            "answers": Message("Your answers in the lesson “{name}”", name=name),
            "both": Message("Your points and code “{name}”", name=name),
            "placed": Message("Your points in “{name}”", name=name),
            "points": Message("Points placed during a lesson"),  # The second release kept these.
            "code": Message("Your code “{name}”", name=name),
            "formula": Message("Your formula “{name}”", name=name),
            "table": Message("Table “{name}”", name=name),
            "settings": Message("Settings for “{name}”", name=name),
        }.get(self.kind, Message("From an earlier version"))


class Piece(NamedTuple):
    """A piece of work is a set of points, a typed class or a typed formula."""

    label: Label
    content: object


def _name_of(data: Dataset) -> str:
    return str(BUILT_IN.get(data.name, data.name)) if data.built_in else data.name


def pieces_in(scenes: Iterable[Scene]) -> set[Piece]:
    pieces = set()
    for scene in scenes:
        data = scene.experiment.data
        if data.edited or not data.built_in:
            pieces.add(Piece(Label("placed" if data.edited else "table", data.name), data))
        for each in scene.user_classes:
            if not each.named.source.origin:
                pieces.add(Piece(Label("code", each.name), each.named.source))
        for run in scene.experiments:
            if (formula := run.cost.formula) and formula != FIRST_FORMULA:
                pieces.add(Piece(Label("formula", formula), formula))
    return pieces


def abandoned(before: Scene, after: Scene) -> set[Piece]:
    """Return the pieces that an edit took off the screen, other than by reworking them."""
    old, new = pieces_in([before]), pieces_in([after])

    def reworked(piece: Piece) -> bool:
        if not isinstance(piece.content, Dataset):
            return any(each.label.kind == piece.label.kind for each in new - old)
        data = after.experiment.data
        return data.edited and data.name == piece.content.name

    return {piece for piece in old - new if not reworked(piece)}


def label_for(scene: Scene, pieces: set[Piece]) -> Label:
    """Name a scene by the most valuable of its unsaved pieces."""
    names, data_name = dict(piece.label for piece in pieces), _name_of(scene.experiment.data)
    if "code" in names:
        return Label("both" if "placed" in names else "code", names["code"])
    if "placed" in names:
        return Label("placed", data_name)
    if "formula" in names:
        return Label("formula", names["formula"])
    return Label("table" if names else "settings", data_name)
