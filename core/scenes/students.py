"""Students get a lesson without its answers, and hand it back with their own."""

from collections.abc import Iterable
from dataclasses import replace

from ..formula.cost import FIRST_FORMULA
from ..i18n.language import Message
from .scene import Attempt, Caption, Scene


def for_students(scene: Scene) -> Scene:
    """Return the scene with no answer or notes in any language, and room for a student's answer.

    A verdict would stand in for the answer, and the formula that was last typed might be it.
    """
    captions = {code: Caption(each.title, each.question) for code, each in scene.captions.items()}
    had_answer = any(each.answer for each in scene.captions.values())
    formula = next((cost.formula for cost in scene.costs if cost.formula), FIRST_FORMULA)
    return replace(
        scene,
        captions=captions,
        view=replace(scene.view, formula=formula),
        with_verdict=False if had_answer else scene.with_verdict,
        attempt=Attempt(),
    )


def secrets_in(scenes: Iterable[Scene]) -> Message | None:
    """Say what the scenes hold that is not for students."""
    captions = [caption for scene in scenes for caption in scene.captions.values()]
    answers, notes = any(each.answer for each in captions), any(each.notes for each in captions)
    if answers and notes:
        return Message("It holds the answers and the speaker’s notes.")
    if answers:
        return Message("It holds the answers.")
    return Message("It holds the speaker’s notes.") if notes else None


def with_changes(scene: Scene, shown: Scene) -> Scene:
    """Keep what is on screen beside a scene that takes answers, unless it is the scene as set."""
    if scene.attempt is None or shown.substance == scene.substance:
        return scene
    return replace(scene, attempt=replace(scene.attempt, scene=shown))
