"""The copy of a lesson that students get, and the changes that they make to it."""

from collections.abc import Iterable
from dataclasses import replace

from ..data.catalogue import BUILT_IN
from ..formula.cost import FIRST_FORMULA
from ..i18n.language import Message, number, tr
from ..runs.experiment import SETTINGS, Experiment
from .panels import MISTAKES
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


def describe_changes(as_set: Scene, changed: Scene) -> str:
    """Say in a few words how a student's version of a scene differs from the lecturer's."""
    parts = []
    old, new = as_set.experiment.data, changed.experiment.data
    if new != old:
        name = BUILT_IN[new.name] if new.built_in else new.name
        same = new.name == old.name
        parts.append(tr("changed points") if same else tr("data: {name}", name=name))
    if len(changed.experiments) != len(as_set.experiments):
        parts.append(tr("runs: {count}", count=len(changed.experiments)))
    if changed.swept and changed.swept != as_set.swept:
        parts.append(tr("a sweep of “{setting}”", setting=changed.swept_setting.title))
    for run in changed.experiments:
        nearest = min((_differences(each, run) for each in as_set.experiments), key=len)
        parts.append(" · ".join(nearest))
    if changed.view.your_line != as_set.view.your_line:
        parts.append(tr("drew a line") if changed.view.your_line else tr("erased the line"))
    if (threshold := changed.view.of(MISTAKES).threshold) != as_set.view.of(MISTAKES).threshold:
        parts.append(tr("threshold s = {value}", value=number(threshold)))
    return "; ".join(dict.fromkeys(filter(None, parts)))


def _differences(old: Experiment, new: Experiment) -> list[str]:
    words = [str(new.algorithm.title)] if new.algorithm != old.algorithm else []
    if new.cost != old.cost:
        typed = new.cost.formula and tr("cost: {name}", name=new.cost.formula)
        words.append(typed or str(new.cost.title))
    for name, setting in SETTINGS.items():
        if (value := getattr(new, name)) != getattr(old, name):
            words.append(setting.phrase(new.points_per_update if name == "batch_size" else value))
    return words
