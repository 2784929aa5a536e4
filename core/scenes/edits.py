"""Changes to a scene that must keep several of its parts in step."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from ..data.dataset import Dataset
from ..formula.cost import cost_named
from ..i18n.keys import key_name
from ..i18n.language import InputError, Message, joined
from ..runs import sweep
from ..runs.algorithm_list import FULL_BATCH
from ..runs.cost_list import FOUR_COSTS, MISTAKES, Cost
from ..runs.defaults import default_rate, set_up
from ..runs.experiment import Experiment
from ..runs.run import Cursor
from .colours import colour_of, recoloured
from .panels import LEARNING, PANELS, SCORES, SWEEP
from .scene import MOST_KEPT, Scene
from .view import bounds_around
from .your_line import YourLine


def with_view(scene: Scene, **changes: Any) -> Scene:
    return replace(scene, view=scene.view.changed(**changes))


def with_runs(
    scene: Scene, experiments: Iterable[Experiment], chosen: int | None = None, **changes: Any
) -> Scene:
    """Keep the view and the epoch, as far as they still make sense."""
    runs, chosen = tuple(experiments), scene.chosen if chosen is None else chosen
    if swept := changes.get("swept", scene.swept):
        if swept in sweep.sweepable(runs[chosen]):
            varied, chosen = sweep.around(runs, chosen, swept)
            runs = tuple(varied)
        if len(runs) == 1 or not _can_vary(runs[chosen], swept):
            runs, chosen, changes["swept"] = (runs[chosen],), 0, ""
    old, new, view, cursor = scene.experiment, runs[chosen], scene.view, scene.cursor
    view = replace(view, formula=new.cost.formula or view.formula)
    if len(new.data) != len(old.data):
        view = replace(view, selected=None)
    view = replace(view, states=tuple(state.after(old, new) for state in view.states))
    if new.updates_per_epoch != old.updates_per_epoch:
        cursor = Cursor(cursor.epoch)
    cursor = min(cursor, Cursor(new.epochs))
    worn = () if scene.swept else scene.colours
    changes.setdefault("colours", recoloured(worn, scene.costs, [run.cost for run in runs]))
    after = replace(scene, experiments=runs, chosen=chosen, view=view, cursor=cursor, **changes)
    gone = [name for name, each in PANELS.items() if scene.offers(each) and not after.offers(each)]
    if not after.offers(view.panel):
        after = with_view(after, side=SWEEP.name if after.swept else LEARNING.name)
    if gone:
        after = with_view(after, stage=tuple(name for name in view.stage if name not in gone))
    return after


def _can_vary(run: Experiment, name: str) -> bool:
    return name in sweep.sweepable(run) and run.uses(name)


def with_runs_of(scene: Scene, other: Scene) -> Scene:
    """Look at the other scene's runs as this one does."""
    compared = {"linked": other.linked, "swept": other.swept, "colours": other.colours}
    return with_runs(scene, other.experiments, other.chosen, **compared)


def alone(scene: Scene) -> Scene:
    """Leave only the chosen run."""
    return with_runs(scene, [scene.experiment], 0, linked=False, swept="")


def with_usual_sweep(scene: Scene, name: str) -> Scene:
    """Sweep that setting of the chosen run."""
    run = scene.experiment
    values = sweep.usual_values(run, name)
    runs = [sweep.with_value(run, name, value) for value in values]
    chosen = values.index(sweep.value_of(run, name))
    return with_runs(scene, runs, chosen, linked=False, swept=name)


def with_experiment(scene: Scene, experiment: Experiment) -> Scene:
    """Change the chosen run. The others follow in all that they share with it."""
    if scene.linked and not experiment.algorithm.takes_cost:
        return with_runs(scene, [experiment], 0, linked=False)
    if scene.linked:
        return _with_costs(scene, experiment, scene.costs)
    shared: dict[str, Any] = {
        "data": experiment.data,
        "epochs": experiment.epochs,
        "target": experiment.target,
    }
    runs = [run if scene.swept else replace(run, **shared) for run in scene.experiments]
    runs[scene.chosen] = experiment
    return with_runs(scene, runs)


def with_settings(scene: Scene, **changes: Any) -> Scene:
    """Change the chosen run. Where algorithm, cost and model clash, the last choice wins."""
    old = scene.experiment
    algorithm, cost = changes.get("algorithm", old.algorithm), changes.get("cost", old.cost)
    if not algorithm.can_train(cost) and "algorithm" in changes:
        # A cost with a kink gives way to another, as the perceptron's does to hinge.
        able = filter(algorithm.can_train, (*FOUR_COSTS, *MISTAKES.values()))
        changes["cost"] = min(able, key=lambda each: each.smooth != cost.smooth)
    elif not algorithm.can_train(cost):
        changes["algorithm"] = FULL_BATCH
    if algorithm != old.algorithm and "batch_size" in algorithm.arguments:
        # The batch stays as it is, so that one thing changes at a time.
        if old.updates_per_epoch > 1 and not algorithm.usual_batch:
            changes.setdefault("batch_size", old.points_per_update)
        elif not algorithm.usual_batch or (old.batch_size or 0) >= len(old.data):
            changes.setdefault("batch_size", None)
    if old.hidden and not changes.get("algorithm", algorithm).takes_model:
        old = _remodelled(old, None)
    return with_experiment(scene, replace(old, **changes))


def with_model(scene: Scene, hidden: int | None, activation: str | None = None) -> Scene:
    """Give the chosen run a hidden layer of so many units, or with None make it one neuron."""
    if scene.swept == "hidden" and hidden != scene.experiment.hidden:
        scene = alone(scene)
    algorithm = scene.experiment.algorithm
    if algorithm.has_own_model or (hidden and not algorithm.takes_model):
        scene = with_settings(scene, algorithm=FULL_BATCH)
    run = _remodelled(scene.experiment, hidden)
    return with_experiment(scene, replace(run, activation=activation or run.activation))


def _remodelled(old: Experiment, hidden: int | None) -> Experiment:
    """Change the model, which needs a start of its own. A rate that LossLab chose follows it."""
    if hidden == old.hidden:
        return old
    new = replace(old, hidden=hidden, start=(), bias=True)
    if old.hidden and hidden:
        return new
    was_usual, usual = set_up(old.data, old), set_up(old.data, new)
    if (new.extras, new.standardise) != (usual.extras, usual.standardise):
        return _with_default_rate(old, new)
    rate = usual.rate if old.rate == was_usual.rate else old.rate
    return replace(new, start=usual.start, rate=rate)


def with_cost_named(scene: Scene, name: str) -> Scene:
    return with_settings(scene, cost=cost_named(name, scene.view.formula))


def with_start(scene: Scene, start: tuple[float, ...]) -> Scene:
    """Go back to epoch 0 too, where the new start can be seen."""
    if scene.swept == "hidden":  # a start fits only one size
        scene = alone(scene)
    run = scene.experiment
    if run.takes("start"):
        started = with_settings(scene, start=start)
    elif run.one_step:
        started = with_settings(scene, algorithm=FULL_BATCH, start=start)
    else:
        raise InputError(Message("{name} chooses its own start.", name=run.algorithm.title))
    return replace(with_view(started, turn=0.0), cursor=Cursor())


def with_new_data(scene: Scene, data: Dataset) -> Scene:
    """Move the runs to other data, with settings to suit it but their differences kept."""
    if scene.swept:
        single = with_new_data(alone(scene), data)
        if data.missing:
            return single
        swept = with_usual_sweep(single, scene.swept)
        if not swept.swept:
            return single
        return with_view(swept, side=scene.view.side, stage=scene.view.stage)

    def moved(old: Experiment) -> Experiment:
        def differs(trait: Callable[[Experiment], object]) -> bool:
            alike = (run for run in scene.experiments if run.model == old.model)
            return len(set(map(trait, alike))) > 1

        new = set_up(data, old)
        same_features = data.feature_count == old.data.feature_count
        if same_features and differs(lambda run: run.with_extras(()).start):
            new = replace(new, start=old.with_extras(()).start)
        if differs(lambda run: run.standardise):
            new = replace(new, standardise=old.standardise)
        if differs(lambda run: run.bias):
            new = replace(new, bias=old.bias)
        if same_features and differs(lambda run: run.extras):
            new = _with_default_rate(new, new.with_extras(old.extras))
        return replace(new, rate=old.rate) if differs(lambda run: run.rate) else new

    arrived = _looking_at(with_runs(scene, map(moved, scene.experiments)))
    return replace(with_view(arrived, your_line=None), cursor=Cursor())


def with_extras(scene: Scene, extras: tuple[str, ...]) -> Scene:
    return with_experiment(
        scene, _with_default_rate(scene.experiment, scene.experiment.with_extras(extras))
    )


def _with_default_rate(old: Experiment, new: Experiment) -> Experiment:
    """Return `new` at its own default rate, unless the user had chosen the rate of `old`."""
    chosen_by_us = len(old.data) and old.rate == default_rate(old)
    return replace(new, rate=default_rate(new)) if chosen_by_us else new


def with_new_sample(scene: Scene, data: Dataset) -> Scene:
    """Use another draw of the same kind, with the settings kept."""
    runs = (_with_default_rate(run, replace(run, data=data)) for run in scene.experiments)
    return _looking_at(with_runs(scene, runs))


def _looking_at(scene: Scene) -> Scene:
    return with_view(scene, bounds=bounds_around(scene.experiment.data), selected=None, probe=None)


def with_held_out(scene: Scene, data: Dataset) -> Scene:
    """Use the same points with others held out, or none. The axes make room for them."""
    runs = (replace(run, data=data) for run in scene.experiments)
    return with_view(with_runs(scene, runs), bounds=bounds_around(data), selected=None)


def fitted(scene: Scene) -> Scene:
    return with_view(scene, bounds=bounds_around(scene.experiment.data), weight_bounds=None)


def keeping(scene: Scene) -> Scene:
    """Leave the chosen run as it is, and choose a copy of it for the next change."""
    if scene.swept:
        return keeping(alone(scene))
    runs = scene.experiments
    if runs.count(scene.experiment) > 1:
        raise InputError(Message("This run is kept already. Change something to compare with it."))
    if len(runs) >= MOST_KEPT:
        raise InputError(Message("{limit} runs is the limit. Remove one first.", limit=MOST_KEPT))
    kept = with_runs(scene, (*runs, scene.experiment), len(runs), linked=False)
    return kept if scene.several else with_view(kept, overlaid=True)


def choosing(scene: Scene, position: int) -> Scene:
    return with_runs(scene, scene.experiments, position % len(scene.experiments))


def choosing_class(scene: Scene, target: int) -> Scene:
    """Look at that class's run against the rest."""
    return with_settings(scene, target=target % scene.experiment.data.class_count)


def with_new_class(scene: Scene, at: tuple[float, float]) -> Scene:
    data = scene.experiment.data.with_new_class(at)
    return with_settings(scene, data=data, target=data.class_count - 1)


def removing(scene: Scene, position: int) -> Scene:
    """Remove a run, unless it is the last."""
    others = [run for run in range(len(scene.experiments)) if run != position]
    if not others:
        return scene
    chosen = others.index(scene.chosen) if scene.chosen in others else max(0, scene.chosen - 1)
    colours = () if scene.swept else tuple(scene.colours[run] for run in others)
    return with_runs(scene, (scene.experiments[run] for run in others), chosen, colours=colours)


def removing_chosen(scene: Scene) -> Scene:
    return removing(scene, scene.chosen)


def comparing(scene: Scene, on: bool) -> Scene:
    if not on:
        return alone(scene)
    run = scene.experiment
    if not run.algorithm.takes_cost:
        run = with_settings(scene, algorithm=FULL_BATCH).experiment
    return with_view(_with_costs(scene, run, FOUR_COSTS), side=SCORES.name)


def toggling_compared(scene: Scene, name: str) -> Scene:
    """Add a cost to the comparison, or take it out."""
    names = [cost.name for cost in scene.costs]
    if name in names:
        return removing(scene, names.index(name))
    cost, algorithm = cost_named(name, scene.view.formula), scene.experiment.algorithm
    if not algorithm.can_train(cost):
        raise InputError(algorithm.refusal(cost))
    return _with_costs(scene, scene.experiment, (*scene.costs, cost))


def _with_costs(scene: Scene, chosen: Experiment, costs: Iterable[Cost]) -> Scene:
    """Compare these costs in the dropdown's order. A new formula replaces the last one."""
    able = filter(chosen.algorithm.can_train, (*costs, chosen.cost))
    listed = sorted({cost.name: cost for cost in able}.values(), key=colour_of)
    runs = (replace(chosen, cost=cost) for cost in listed)
    return with_runs(scene, runs, listed.index(chosen.cost), linked=True, swept="")


def _of_sweep(before: Scene, after: Scene) -> Message | None:
    """Return what to say of a sweep that has begun or ended."""
    old, new = before.experiment, after.experiment
    if not after.swept:
        if _can_vary(new, before.swept):
            return None
        what = before.swept_setting.title
        return Message("The sweep has ended: “{what}” changes nothing in this run.", what=what)
    if new.algorithm.name != old.algorithm.name:
        return Message(
            "The algorithm is now “{name}”, so that these runs can differ.",
            name=new.algorithm.title,
        )
    if before.kept:
        return Message(
            "The sweep has replaced the kept runs. {key} brings those back.", key=key_name("Ctrl+Z")
        )
    return None


def _of_model(before: Scene, after: Scene) -> Message | None:
    """Return what else changed in a run that became a network, or ceased to be one."""
    old, new = before.experiment, after.experiment
    same_run = (before.chosen, old.data) == (after.chosen, new.data)
    if not same_run or len(before.experiments) != len(after.experiments):
        return None
    if old.model.linear == new.model.linear:
        return None
    said = []
    if new.algorithm != old.algorithm:
        name = (old if new.hidden else new).algorithm.title
        said.append(Message("{name} cannot train a hidden layer.", name=name))
    if new.rate != old.rate and new.uses("rate"):
        said.append(Message("The rate is now {rate}, to suit this model.", rate=new.rate))
    return joined(*said) if said else None


def side_effect(before: Scene, after: Scene) -> Message | None:
    """Return what the user should know of an edit, beyond what it plainly did."""
    old, new = before.experiment, after.experiment
    if before.kept and after.linked:
        return Message(
            "The four costs have replaced the kept runs. {key} brings those back.",
            key=key_name("Ctrl+Z"),
        )
    if after.swept != before.swept and (said := _of_sweep(before, after)):
        return said
    if after.kept and after.experiments[:-1] in (before.experiments, (old,)) and old == new:
        return Message("Kept. Change the rate, the algorithm or anything else to run it beside.")
    if said := _of_model(before, after):
        return said
    if before.user_classes or after.user_classes:
        return None
    if before.kept and len(before.experiments) != len(after.experiments):
        return None
    if new.algorithm == old.algorithm or before.experiments == after.experiments:
        return None
    set_aside = [cost for cost in before.costs if cost not in after.costs or cost == old.cost]
    full_batch = Message("The algorithm is now full batch.")
    if not old.algorithm.can_train(new.cost):
        return joined(old.algorithm.refusal(new.cost), full_batch)
    if dropped := [cost for cost in set_aside if not new.algorithm.can_train(cost)]:
        if new.cost == old.cost:
            return new.algorithm.refusal(dropped[0])
        now = Message("The cost is now {cost}.", cost=new.cost.title)
        return joined(new.algorithm.refusal(old.cost), now)
    if old.one_step and not new.one_step and old.start != new.start:
        return joined(Message("{name} has no start.", name=old.algorithm.title), full_batch)
    return None


def with_your_line(scene: Scene, line: YourLine) -> Scene:
    """Show the user's line, facing the way that makes fewer mistakes."""
    return with_view(scene, your_line=line.better_way_round(scene.experiment))


def swapping_sides(scene: Scene) -> Scene:
    line = scene.view.your_line
    return with_view(scene, your_line=line.swapped()) if line else scene


def starting_from_your_line(scene: Scene) -> Scene:
    line = scene.view.your_line
    return with_start(scene, line.as_start(scene.experiment)) if line else scene
