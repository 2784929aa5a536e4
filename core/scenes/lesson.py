"""A list of scenes, and the beats that a clicker walks through them."""

from dataclasses import dataclass, replace
from enum import IntEnum
from typing import NamedTuple

from ..experiments.run import Cursor
from .scene import Caption, Scene

SUFFIX = ".losslab"
BUILT_IN_NAME = "lesson"
MAX_SCENES = 500
MAX_TEXT = 2000


class Resume(NamedTuple):
    """Where unsaved work had got to."""

    scene: Scene
    index_in_lesson: int
    path: str | None


@dataclass(frozen=True)
class Document:
    """What a `.losslab` file holds."""

    scenes: tuple[Scene, ...]
    resume: Resume | None = None

    @property
    def is_lesson(self) -> bool:
        """A saved experiment is a single scene with no captions, and has no beats."""
        return len(self.scenes) > 1 or any(scene.captions for scene in self.scenes)


class Slide(NamedTuple):
    """What is written above a scene."""

    caption: Caption
    number: int
    total: int
    answered: bool


class Beat(IntEnum):
    QUESTION = 0
    RUN = 1
    ANSWER = 2


class Place(NamedTuple):
    scene: int = 0
    beat: Beat = Beat.QUESTION


def places(scenes: tuple[Scene, ...]) -> list[Place]:
    """Every beat in order, leaving out those where a click would change nothing."""
    return [
        Place(index, beat)
        for index, scene in enumerate(scenes)
        for beat, happens in zip(
            Beat, (True, scene.mark > scene.cursor, scene.caption.answer), strict=True
        )
        if happens
    ]


def at_mark(scene: Scene) -> Scene:
    return replace(scene, cursor=max(scene.cursor, scene.mark))


def as_taught(scene: Scene, captions: dict[str, Caption]) -> Scene:
    """The view on screen as a scene that opens at the start and plays to where it is now."""
    return replace(scene, cursor=Cursor(), mark=scene.cursor, captions=captions)
