"""A list of scenes, and the beats that a clicker walks through them."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import NamedTuple

from ..i18n.language import Message, current_language
from ..runs.run import Cursor
from .scene import Caption, Reveal, Scene
from .view import FULL_TURN

SUFFIX = ".losslab"
BUILT_IN_LESSONS = {
    "lesson": Message("Lesson 1: one recipe, four costs"),
    "lesson-2": Message("Lesson 2: how fast, and will it hold?"),
    "lesson-3": Message("Lesson 3: beyond one line"),
}
MAX_SCENES = 500
MAX_TEXT = 2000
# So that a lesson always fits in a file, and its backup is written in a moment.
MAX_LESSON_POINTS = 1_000_000


Titles = dict[str, str]  # by language


def title_in(titles: Titles) -> str:
    """Return the title in the user's language if it was written in it, and else in any."""
    return titles.get(current_language()) or next(filter(None, titles.values()), "")


class Resume(NamedTuple):
    """The scene as it was on screen, kept beside the lesson as it was written."""

    scene: Scene
    index_in_lesson: int
    path: str | None
    fingerprint: str | None = None  # of that file, as it was when last opened or saved
    code_has_run: bool = False  # Anyone can write this, so it counts only in LossLab's own folder.


@dataclass(frozen=True)
class Document:
    """The contents of a `.losslab` file."""

    scenes: tuple[Scene, ...]
    resume: Resume | None = None
    titles: Titles = field(default_factory=dict)  # of a lesson
    student: str = ""  # the name on a worksheet

    @property
    def title(self) -> str:
        return title_in(self.titles)

    @property
    def changes(self) -> list[Resume]:
        """The changed scenes kept beside the originals: a student's, and the one on screen."""
        changes = [
            Resume(scene.attempt.scene, index, None)
            for index, scene in enumerate(self.scenes)
            if scene.attempt and scene.attempt.scene
        ]
        return [*changes, self.resume] if self.resume else changes

    @property
    def every_scene(self) -> tuple[Scene, ...]:
        return (*self.scenes, *(change.scene for change in self.changes))

    @property
    def is_lesson(self) -> bool:
        """A saved experiment is a single scene with no captions, and has no beats."""
        return len(self.scenes) > 1 or any(scene.captions for scene in self.scenes)


class Slide(NamedTuple):
    """The caption and the number that are written above a scene."""

    caption: Caption
    number: int
    total: int
    answered: bool
    with_verdict: bool = True


class Beat(IntEnum):
    QUESTION = 0
    RUN = 1
    ANSWER = 2


class Place(NamedTuple):
    scene: int = 0
    beat: Beat = Beat.QUESTION


def turns(scene: Scene) -> bool:
    """Say whether playing it turns the line, in place of training."""
    data = scene.experiment.data
    return scene.view.turning and not (data.many_classes or data.missing)


def usual_reveal(scene: Scene) -> Reveal:
    """Return the default moment to show hidden layers: with the run, if its line is hidden."""
    return "never" if scene.view.shows("line") else "run"


def revealing_beat(scene: Scene) -> Beat | None:
    return {"run": Beat.RUN, "answer": Beat.ANSWER}.get(scene.reveal) if scene.view.hidden else None


def is_revealed(scene: Scene, beat: Beat) -> bool:
    due = revealing_beat(scene)
    return due is not None and beat >= due


def beats_of(scene: Scene) -> list[Beat]:
    """Return a scene's beats, without those at which a click would change nothing."""
    happening = (True, scene.mark > scene.cursor or turns(scene), scene.caption.answer)
    return [
        beat
        for beat, happens in zip(Beat, happening, strict=True)
        if happens or beat == revealing_beat(scene)
    ]


def places(scenes: tuple[Scene, ...]) -> list[Place]:
    return [Place(index, beat) for index, scene in enumerate(scenes) for beat in beats_of(scene)]


def points_in(scenes: Iterable[Scene]) -> int:
    """Scenes that share their points count them once."""
    return sum(len(data) + data.held_count for data in {scene.experiment.data for scene in scenes})


def no_room(scenes: tuple[Scene, ...], before: tuple[Scene, ...] = ()) -> Message | None:
    """Say why a lesson cannot grow to `scenes`. One opened over the limit can still change."""
    if len(scenes) > MAX_SCENES:
        return Message("A lesson holds at most {limit} scenes.", limit=MAX_SCENES)
    if points_in(scenes) > max(MAX_LESSON_POINTS, points_in(before)):
        return Message(
            "A lesson holds at most {limit} points, and with this view it would have {count}.",
            limit=MAX_LESSON_POINTS,
            count=points_in(scenes),
        )
    return None


def at_beat(scene: Scene, beat: Beat) -> Scene:
    """Return the scene as it is once that beat has played out."""
    view = replace(scene.view, hidden=()) if is_revealed(scene, beat) else scene.view
    if beat == Beat.QUESTION:
        # Pinned values would answer the question, so they wait for the run.
        return (
            replace(scene, view=view.changed(pinned=None)) if scene.mark > scene.cursor else scene
        )
    view = view.changed(turn=FULL_TURN) if turns(scene) else view
    return replace(scene, cursor=max(scene.cursor, scene.mark), view=view)


def at_mark(scene: Scene) -> Scene:
    """Return the scene as it is at its last beat."""
    return at_beat(scene, Beat.ANSWER)


def as_taught(scene: Scene, captions: dict[str, Caption]) -> Scene:
    """Make the view on screen a scene that plays from the start to where it is now, or turns."""
    taught = replace(
        scene,
        mark=scene.cursor,
        captions=captions,
        reveal=usual_reveal(scene),
        by_update=False,
        with_verdict=None,
    )
    if turns(scene):
        return replace(taught, view=scene.view.changed(turn=0.0))
    return replace(taught, cursor=Cursor())
