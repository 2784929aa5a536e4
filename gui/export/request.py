"""A description of what to export, which refuses what cannot be."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath
from typing import NamedTuple

from losslab.core.i18n.language import InputError, Message
from losslab.core.plumbing.limits import check_range
from losslab.core.scenes import edits
from losslab.core.scenes.carried_code import sources_in, unrun_in
from losslab.core.scenes.lesson import Slide, Titles, at_mark, title_in
from losslab.core.scenes.panels import PANELS, WHOLE_VIEW
from losslab.core.scenes.scene import Scene
from losslab.core.scenes.worksheet import is_worked_by_hand, span_of

PICTURES = ("png", "svg", "pdf", "gif")
PAINTED = (*PICTURES, "html")
STUDENTS_COPY = "losslab"
KINDS = (*PAINTED, "csv", "py", STUDENTS_COPY)
POINTS, UPDATES = "points", "updates"  # a CSV of these, rather than of the history
_MOST_UPDATES = 100_000


class Part(NamedTuple):
    """One scene of an export."""

    scene: Scene  # as it is to be shown
    slide: Slide | None
    updates: range
    tabled: bool = False  # whether a printed handout lists its updates


@dataclass(frozen=True)
class Request:
    kind: str
    parts: list[Part]  # several only for a handout or a web page
    panel: str = WHOLE_VIEW
    size: tuple[int, int] = (1920, 1080)
    dark: bool = False
    paper: str | None = None  # to print on, in place of a page of `size`
    answers: bool = True
    titles: Titles = field(default_factory=dict)  # of the lesson

    @property
    def title(self) -> str:
        return title_in(self.titles)

    def __post_init__(self) -> None:
        most = 2000 if self.kind == "gif" else 8000
        check_range(Message("The width"), self.size[0], 320, most)
        check_range(Message("The height"), self.size[1], 240, most)
        panel = PANELS.get(self.panel)
        if panel and not all(panel.suits(part.scene.experiment) for part in self.parts):
            raise InputError(Message("{name} cannot show this model.", name=panel.title))
        run, updates = self.parts[0].scene.experiment, self.parts[0].updates
        if run.data.missing and self.kind in ("gif", "csv", "py", UPDATES):
            raise InputError(run.data.missing)
        if self.kind not in (POINTS, STUDENTS_COPY) and unrun_in(part.scene for part in self.parts):
            raise InputError(Message("Nothing was exported: the file’s code has not been run."))
        if self.kind == UPDATES and run.algorithm.working is None:
            name = run.algorithm.title
            raise InputError(Message("{name} has no updates that can be listed.", name=name))
        if self.kind == UPDATES and len(updates) > _MOST_UPDATES:
            raise InputError(
                Message(
                    "A table holds {most} updates, not {count}: stop at an earlier epoch.",
                    count=len(updates),
                    most=_MOST_UPDATES,
                )
            )


def input_names(scenes: Iterable[Scene]) -> set[str]:
    """Return the names, in small letters, of the files that the points and the code came from."""
    scenes = list(scenes)
    names = []
    for data in (scene.experiment.data for scene in scenes):
        names.append(data.name)
        if data.held_out:
            names.append(data.held_out.name)
    for source in sources_in(scenes):
        names += [each.origin for each in (source, *source.modules)]
    return {PurePath(name).name.casefold() for name in names}


def check_output(output: Path, opened: Path | None, scenes: Iterable[Scene]) -> None:
    """Refuse to replace an input. A lesson knows its code and tables by name, and not by folder."""
    if not os.path.exists(output):  # noqa: PTH110 (never raises)
        return
    names = {output.name.casefold(), output.resolve().name.casefold()}
    if names & input_names(scenes) or (opened and opened.exists() and output.samefile(opened)):
        raise InputError(
            Message(
                "The points or the code came from {name}; choose another name for the export.",
                name=output.name,
            )
        )


def default_size(kind: str, panel: str) -> tuple[int, int]:
    height = 720 if kind == "gif" else 1080
    return (height * 16 // 9 if panel == WHOLE_VIEW else height * 4 // 3), height


def handout(scenes: tuple[Scene, ...], answers: bool = True) -> list[Part]:
    """Return each scene at its mark with its answer, or else as it opens."""
    return [
        Part(
            at_mark(scene) if answers else edits.with_view(scene, pinned=None),
            Slide(
                replace(scene.caption, notes=""), number, len(scenes), answers, scene.shows_verdict
            ),
            span_of(scene),
            is_worked_by_hand(scene),
        )
        for number, scene in enumerate(scenes, start=1)
    ]


def walkthrough(scenes: tuple[Scene, ...]) -> list[Part]:
    """Return each scene as it was written, for a reader who will go through its beats."""
    return [part._replace(scene=scene) for part, scene in zip(handout(scenes), scenes, strict=True)]
