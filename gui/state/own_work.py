"""What counts as a person's own work, and the copies that are named after it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from losslab.core.data.catalogue import BUILT_IN
from losslab.core.data.dataset import Dataset
from losslab.core.formula.cost import FIRST_FORMULA
from losslab.core.i18n.language import Message, date_and_time
from losslab.core.scenes.scene import Scene
from losslab.core.scenes.your_line import YourLine

TRIVIAL = ("table", "settings")  # These take a moment to make again.
STAMP = "%Y-%m-%d_%H-%M-%S-%f"


class Label(NamedTuple):
    """What a copy holds, as the list of unsaved work names it."""

    kind: str = ""
    name: str = ""

    @property
    def trivial(self) -> bool:
        return self.kind in TRIVIAL

    @property
    def whole_lesson(self) -> bool:
        """Whether the work is in the lesson's own scenes, and not only in the one on screen."""
        return self.kind in ("lesson", "answers", "")

    @property
    def text(self) -> Message:
        name = self.name
        return {
            "lesson": Message("Lesson “{name}”", name=name),
            "answers": Message("Your answers in the lesson “{name}”", name=name),
            "changes": Message("Your earlier changes to the scene “{name}”", name=name),
            "both": Message("Your points and code “{name}”", name=name),
            "placed": Message("Your points in “{name}”", name=name),
            "points": Message("Points placed during a lesson"),  # The second release kept these.
            "code": Message("Your code “{name}”", name=name),
            "draft": Message("Your draft of the code “{name}”", name=name),
            "line": Message("Your line in “{name}”", name=name),
            "formula": Message("Your formula “{name}”", name=name),
            "table": Message("Table “{name}”", name=name),
            "settings": Message("Settings for “{name}”", name=name),
        }.get(self.kind, Message("From an earlier version"))


@dataclass(eq=False)
class Copy:
    """One entry of the unsaved work: a document, or a draft that was typed in the Code panel."""

    label: Label = field(default_factory=Label)
    changed: datetime = field(default_factory=datetime.now)
    path: Path | None = None  # It is None until the copy has been written.
    draft: str = ""

    @property
    def stamp(self) -> str:
        return f"{self.changed:{STAMP}}"

    @property
    def when(self) -> Message:
        return date_and_time(self.changed)

    @property
    def title(self) -> str:
        return f"{self.label.text}, {self.when}"


def label_for_draft(code: str) -> Label:
    """Name typed code by its last class, or else by its first words."""
    names = re.findall(r"(?m)^class +(\w{1,40})", code)
    return Label("draft", names[-1] if names else " ".join(code.split())[:30])


class Piece(NamedTuple):
    """A set of points, a drawn line, a typed class or formula, or a student's changed scene."""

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
        if scene.view.your_line:
            pieces.add(Piece(Label("line"), scene.view.your_line))
        for each in scene.user_classes:
            if not each.named.source.origin:
                pieces.add(Piece(Label("code", each.name), each.named.source))
        for run in scene.experiments:
            if (formula := run.cost.formula) and formula != FIRST_FORMULA:
                pieces.add(Piece(Label("formula", formula), formula))
    return pieces


def changes_to(written: Scene, shown: Scene) -> set[Piece]:
    """Return a student's version of a scene as one piece, since even a setting may be an answer."""
    if written.attempt is None or shown.substance == written.substance:
        return set()
    return {Piece(Label("changes", written.caption.title), shown.substance)}


def pieces_in_lesson(scenes: Iterable[Scene]) -> set[Piece]:
    """Return the pieces of the scenes as they were written, and as a student has left them."""
    pieces = set()
    for scene in scenes:
        pieces |= pieces_in([scene])
        if changed := scene.attempt and scene.attempt.scene:
            pieces |= pieces_in([changed]) | changes_to(scene, changed)
    return pieces


def abandoned(before: Scene, after: Scene) -> set[Piece]:
    """Return the pieces that an edit took off the screen, other than by reworking them."""
    old, new = pieces_in([before]), pieces_in([after])

    def reworked(piece: Piece) -> bool:
        data = after.experiment.data
        if isinstance(piece.content, YourLine):  # With the same points, it was redrawn or erased.
            return data == before.experiment.data
        if not isinstance(piece.content, Dataset):
            return any(each.label.kind == piece.label.kind for each in new - old)
        return data.edited and data.name == piece.content.name

    return {piece for piece in old - new if not reworked(piece)}


def label_for(scene: Scene, pieces: set[Piece]) -> Label:
    """Name a scene by the most valuable of its unsaved pieces."""
    names, data_name = dict(piece.label for piece in pieces), _name_of(scene.experiment.data)
    if "code" in names:
        return Label("both" if "placed" in names else "code", names["code"])
    if "placed" in names:
        return Label("placed", data_name)
    for kind in ("formula", "changes"):
        if kind in names:
            return Label(kind, names[kind])
    if "line" in names:
        return Label("line", data_name)
    return Label("table" if names else "settings", data_name)
