"""Edits that bring users' classes into a scene."""

from dataclasses import replace
from typing import Any

from ..usercode.call import ModelCall
from ..usercode.user_code import UserClass, UserCode
from .edits import keeping, with_runs, with_settings, with_view
from .scene import Scene


def with_class(scene: Scene, chosen: UserClass) -> Scene:
    """Choose that class. The timeline grows to hold the epochs that a model asks for."""
    epochs = max(scene.experiment.epochs, getattr(chosen, "own_epochs", None) or 1)
    after = with_settings(scene, epochs=epochs, **{chosen.slot: chosen})
    if after.experiment.cost.only_measures and not scene.experiment.cost.only_measures:
        return with_view(after, measure="mistakes")
    return after


def with_call(scene: Scene, call: ModelCall) -> Scene:
    algorithm: Any = scene.experiment.algorithm
    return with_class(scene, algorithm.called(call))


def opening(scene: Scene, code: UserCode) -> Scene:
    """Use a file's last class, unless one of its classes is on screen already."""
    reloaded, last = with_reloaded(scene, code), code.classes[-1]
    if any(each.named.source == code.source for each in reloaded.user_classes):
        return reloaded
    chosen = with_class(reloaded, last)
    if last in code.algorithms and chosen.experiment.algorithm.takes_cost and code.costs:
        return with_class(chosen, code.costs[-1])  # which it was written for
    return chosen


def beside(scene: Scene, code: UserCode) -> Scene:
    """Run an edited class beside the run that it came from, or in place of an earlier edit."""
    run, edited = scene.experiment, code.classes[-1]
    old = getattr(run, edited.slot)
    edited = edited.succeeding(old)
    again = old.named and not old.named.source.origin
    if again or scene.experiments.count(run) > 1:
        return with_class(scene, edited)
    # Each gets a plot, so that both counts show.
    return with_view(
        with_class(keeping(scene), edited), overlaid=scene.several and scene.view.overlaid
    )


def with_reloaded(scene: Scene, code: UserCode) -> Scene:
    """Put each class of a file in the place of its earlier self."""

    def newer(old: Any) -> Any:
        if not old.named or old.named.source.origin != code.source.origin:
            return old
        same = [e for e in code.classes if (e.slot, e.named.name) == (old.slot, old.named.name)]
        # Cells are renumbered as a notebook grows, so the nearest definition is taken.
        cell = old.named.cell if old.named.until else max([0, *(e.named.cell for e in same)])
        nearest = min(same, key=lambda each: abs(each.named.cell - cell), default=None)
        return nearest.succeeding(old) if nearest else old

    runs = tuple(
        replace(run, cost=newer(run.cost), algorithm=newer(run.algorithm))
        for run in scene.experiments
    )
    return scene if runs == scene.experiments else with_runs(scene, runs)
