"""Changes to a scene that must keep several of its parts in step."""

from dataclasses import replace
from typing import Any

from ..costs import FOUR_COSTS, WidrowHoff
from ..experiments.catalogue import set_up
from ..experiments.data import Dataset
from ..experiments.experiment import COST_NAMES, Experiment
from ..experiments.run import Cursor
from ..i18n.language import Message
from .scene import Scene, bounds_around


def with_view(scene: Scene, **changes: Any) -> Scene:
    return replace(scene, view=replace(scene.view, **changes))


def with_experiment(scene: Scene, experiment: Experiment) -> Scene:
    """Keep the view and the epoch, as far as they still make sense."""
    old, view = scene.experiment, scene.view
    if experiment.one_step:
        view = replace(view, compared=(), side="learning" if view.side == "scores" else view.side)
    elif view.compared:
        view = replace(view, compared=_in_order({*view.compared, experiment.cost}))
    if len(experiment.data) != len(old.data):
        view = replace(view, selected=None)
    if replace(experiment, start=old.start, extras=old.extras) != old:
        view = replace(view, weight_bounds=None)
    cursor = scene.cursor
    if experiment.updates_per_epoch != old.updates_per_epoch:
        cursor = Cursor(cursor.epoch)
    return replace(
        scene, experiment=experiment, view=view, cursor=min(cursor, Cursor(experiment.epochs))
    )


def with_settings(scene: Scene, **changes: Any) -> Scene:
    """Between the pseudo-inverse and another cost, the last choice wins."""
    if changes.get("algorithm") == "pinv":
        changes["cost"] = WidrowHoff.name
    elif scene.experiment.one_step and changes.get("cost", WidrowHoff.name) != WidrowHoff.name:
        changes.setdefault("algorithm", "batch")
    return with_experiment(scene, replace(scene.experiment, **changes))


def with_start(scene: Scene, start: tuple[float, ...]) -> Scene:
    """Go back to epoch 0 too, where the new start can be seen."""
    return replace(with_settings(_descending(scene), start=start), cursor=Cursor())


def with_new_data(scene: Scene, data: Dataset) -> Scene:
    changed = with_experiment(scene, set_up(data, scene.experiment))
    return replace(with_view(changed, bounds=bounds_around(data), selected=None), cursor=Cursor())


def with_extras(scene: Scene, extras: tuple[str, ...]) -> Scene:
    return with_experiment(
        scene, _keeping_safe(scene.experiment, scene.experiment.with_extras(extras))
    )


def _keeping_safe(old: Experiment, new: Experiment) -> Experiment:
    """A rate that LossLab chose as safe stays safe. One that the user chose is left alone."""
    chosen_by_us = len(old.data) and old.rate == replace(old, l2=0.0).safe_rate
    return replace(new, rate=replace(new, l2=0.0).safe_rate) if chosen_by_us else new


def with_new_sample(scene: Scene, data: Dataset) -> Scene:
    """Another draw of the same kind, with the settings kept."""
    experiment = _keeping_safe(scene.experiment, replace(scene.experiment, data=data))
    return with_view(with_experiment(scene, experiment), bounds=bounds_around(data), selected=None)


def comparing(scene: Scene, on: bool) -> Scene:
    if not on:
        side = "learning" if scene.view.side == "scores" else scene.view.side
        return with_view(scene, compared=(), side=side)
    compared = _in_order({*FOUR_COSTS, scene.experiment.cost})
    return with_view(_descending(scene), compared=compared, side="scores")


def toggling_compared(scene: Scene, cost: str) -> Scene:
    """Add a cost to the comparison or take it out. The last one stays."""
    compared = _in_order(set(scene.view.compared) ^ {cost})
    if not compared:
        return scene
    if scene.experiment.cost not in compared:
        scene = with_settings(scene, cost=compared[0])
    return with_view(scene, compared=compared)


def side_effect(before: Scene, after: Scene) -> Message | None:
    """What else had to change because the pseudo-inverse exists for Widrow-Hoff only."""
    old, new = before.experiment, after.experiment
    if new.one_step and not old.one_step and before.costs != after.costs:
        return Message("The pseudo-inverse exists for Widrow-Hoff only, so that is now the cost.")
    if old.one_step and not new.one_step and before.costs != after.costs:
        return Message(
            "The pseudo-inverse exists for Widrow-Hoff only, so the algorithm is now full batch."
        )
    if old.one_step and not new.one_step and old.start != new.start:
        return Message("The pseudo-inverse has no start, so the algorithm is now full batch.")
    return None


def _descending(scene: Scene) -> Scene:
    return with_settings(scene, algorithm="batch") if scene.experiment.one_step else scene


def _in_order(costs: set[str]) -> tuple[str, ...]:
    return tuple(name for name in COST_NAMES if name in costs)
