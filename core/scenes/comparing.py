"""Edits that start and end a comparison. Each begins from the chosen run alone."""

from dataclasses import replace

from ..i18n.language import InputError, Message
from ..runs import sweep
from ..runs.algorithm_list import ALGORITHMS, FULL_BATCH, ONE_POINT
from ..runs.cost_list import WIDROW_HOFF
from ..runs.experiment import SETTINGS, Experiment
from ..runs.settings import Setting
from . import edits
from .panels import LEARNING, SWEEP, Outcome
from .scene import MOST_KEPT, Scene


def settings_to_vary(experiment: Experiment) -> list[Setting]:
    """Return those that Compare always offers, and then any other that this run uses."""
    settings = sweep.sweepable(experiment)
    usual = [sweep.counterpart(experiment, name) for name, each in settings.items() if each.plural]
    names = dict.fromkeys([*usual, *filter(experiment.uses, settings)])
    if experiment.algorithm.named:  # any other would put one of our algorithms in its place
        names = dict.fromkeys(filter(experiment.uses, names))
    return [settings[name] for name in names]


def with_algorithms(scene: Scene) -> Scene:
    """Keep a run for each algorithm that can train the cost, with the chosen run among them."""
    single = edits.alone(scene)
    own = single.experiment.algorithm
    cost = WIDROW_HOFF if single.experiment.cost.only_measures else single.experiment.cost
    able = [each for each in ALGORITHMS.values() if each.can_train(cost)]
    if single.experiment.hidden:
        able = [each for each in able if each.takes_model]
    if own not in able:
        able = [own, *able][:MOST_KEPT]
    # Each takes its own usual batch, or momentum would inherit that of the chosen run.
    others = (replace(single.experiment, algorithm=each, batch_size=None) for each in able)
    runs = [single.experiment if run.algorithm == own else run for run in others]
    compared = edits.with_runs(single, runs, able.index(own), colours=())
    return edits.with_view(compared, overlaid=True, side=LEARNING.name, stage=())


def sweeping(scene: Scene, name: str) -> Scene:
    """Vary one setting over values that suit the data."""
    if missing := scene.experiment.data.missing:
        raise InputError(missing)
    swept = edits.with_usual_sweep(_using(edits.alone(scene), name), name)
    outcome = _telling(swept)
    return edits.with_view(swept, side=SWEEP.name, stage=(), outcome=outcome)


def _using(scene: Scene, name: str) -> Scene:
    """Make the least change with which that setting matters, as shuffling does for the seed."""
    for changes in (
        {},
        {"shuffle": True},
        {"start": ()} if scene.experiment.hidden else {},
        {"algorithm": FULL_BATCH},
        {"algorithm": ONE_POINT, "shuffle": True},
    ):
        changed = edits.with_settings(scene, **changes)
        if changed.experiment.uses(name):
            return changed
    raise InputError(Message("{what} changes nothing in this run.", what=SETTINGS[name].title))


def _telling(scene: Scene) -> Outcome:
    """Return the outcome in which its runs are likeliest to differ."""
    run = scene.experiment
    if not (run.knows_its_cost and run.problem.has_known_minimum):
        return "mistakes"
    if scene.swept_setting.of_problem:
        return "mistakes" if scene.tested else "cost"
    # Noisy steps hover above the minimum, and so would never count as having arrived.
    steady = run.cost.smooth and all(each.updates_per_epoch == 1 for each in scene.experiments)
    return "epochs" if steady or run.cost.scale_free else "cost"


def with_range(scene: Scene, low: float, high: float, count: int) -> Scene:
    """Sweep other values. The run nearest to the chosen one is chosen."""
    if (setting := scene.swept_number) is None:
        return scene
    values, own = sweep.spread(setting, low, high, count), scene.swept_values[scene.chosen]
    gaps = abs(sweep.places(setting, values) - sweep.places(setting, values, [own]))
    runs = [sweep.with_value(scene.experiment, scene.swept, value) for value in values]
    return edits.with_runs(scene, runs, int(gaps.argmin()))
