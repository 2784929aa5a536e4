"""Sweeps: runs that differ in one setting, which declares all that its sweep needs."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields, replace
from operator import attrgetter
from typing import Any

import numpy as np

from ..i18n.language import InputError, Message
from ..plumbing.limits import check_range
from ..support import stability
from ..support.arrays import Floats
from .experiment import SETTINGS, Experiment, tidy_weights
from .one_vs_rest import OneVsRest, train_classes
from .run import Run, train
from .settings import Number, Setting, Start

MOST_SWEPT = 25
_USUAL_COUNT = 20
_DECADES_ABOVE_ZERO = 4  # that a logarithmic range covers when it starts at 0

SWEEPABLE = {
    name: setting
    for name, setting in SETTINGS.items()
    if isinstance(setting, Start) or (isinstance(setting, Number) and not setting.shared)
}


def check_count(count: int) -> None:
    check_range(Message("The number of runs in a sweep"), count, 2, MOST_SWEPT)


def sweepable(experiment: Experiment) -> dict[str, Setting]:
    """Return the settings that can be swept. A network's seeds take the place of its starts."""
    left_out = "start" if experiment.hidden else "hidden"
    ours = {name: setting for name, setting in SWEEPABLE.items() if name != left_out}
    return {**ours, **experiment.algorithm.own_numbers}


def counterpart(experiment: Experiment, name: str) -> str:
    """Return the name of what does that setting's job, which may be a model's own argument."""
    own = experiment.algorithm.own_numbers.values()
    return next((each.name for each in own if each.instead_of == name), name)


def value_of(experiment: Experiment, name: str) -> Any:
    """Return the setting's value, with the real size for a batch left to the algorithm."""
    if name not in SETTINGS:
        return experiment.algorithm.own_numbers[name].default
    value = getattr(experiment, name)
    return experiment.points_per_update if value is None else value


def with_value(experiment: Experiment, name: str, value: Any) -> Experiment:
    if name not in SETTINGS:
        return replace(experiment, algorithm=experiment.algorithm.with_own_number(name, value))
    if name == "hidden":
        return replace(experiment, hidden=value, start=())  # a start fits only one size
    return replace(experiment, **{name: value})


def spread(setting: Number, low: float, high: float, count: int) -> list[float]:
    """Return evenly spaced values with few digits. Whole numbers may come to fewer than `count`."""
    check_count(count)
    for end in (low, high):
        setting.check(end)
    if not low < high:
        raise InputError(Message("A range must end above where it starts."))
    if not setting.logarithmic:
        exact = np.linspace(low, high, count)
    elif low:
        exact = np.geomspace(low, high, count)
    else:
        exact = np.append(0, high * np.logspace(0, -_DECADES_ABOVE_ZERO, count - 1)[::-1])
    if setting.whole:
        if low % 1 or high % 1:
            raise InputError(Message("{what} must be a whole number.", what=setting.title))
        return sorted({round(value) for value in exact.tolist()})
    for digits in range(2, 18):
        values = [low, *(float(f"{value:.{digits}g}") for value in exact[1:-1]), high]
        if (np.abs(values - exact)[1:] <= np.diff(exact) / 4).all():
            break
    return sorted(set(values))


def usual_values(experiment: Experiment, name: str) -> list[Any]:
    """Return values that suit the data. The experiment's own is among them."""
    own, setting = value_of(experiment, name), sweepable(experiment)[name]
    if not isinstance(setting, Number):
        return in_order(setting, [own, *_other_starts(experiment)])
    ends = setting.span(experiment) if setting.span else (setting.least, setting.most)
    low, high = (_rounded(setting, end) for end in ends)
    values = spread(setting, low, high, _USUAL_COUNT) if low < high else [low]
    if low < own < high:
        values.remove(min(values, key=lambda value: abs(value - own)))
    if (limit := limit_of(experiment, name)) and low < limit < high:
        values.append(_just_under(limit))  # where the swings only just die away
    return sorted({*values, own})


def _just_under(limit: float) -> float:
    power = math.floor(math.log10(limit)) - 2
    return float(f"{math.floor(0.999 * limit / 10.0**power)}e{power}")


def _rounded(setting: Number, value: float) -> float:
    if setting.whole:
        return round(value)
    return float(np.clip(float(f"{value:.2g}"), setting.least, setting.most))


def _other_starts(experiment: Experiment) -> list[tuple[float, ...]]:
    """Return lines that pass near the middle of the points, and face every way."""
    count = experiment.data.feature_count
    features, starts = experiment.design.X[:, 1 : 1 + count], []
    middle, sizes = features.mean(axis=0), stability.column_sizes(features - features.mean(axis=0))
    shifts = np.random.RandomState(0).uniform(-0.4, 0.4, (_USUAL_COUNT - 1, count))
    for turn, shift in enumerate(shifts):
        angle = 2 * np.pi * (turn + 0.5) / len(shifts)
        normal = np.round([np.cos(angle), np.sin(angle)], 3)[:count] / sizes
        bias = -normal @ (middle + shift * sizes) if experiment.bias else 0.0
        starts.append(tidy_weights(np.r_[bias, normal, np.zeros(len(experiment.extras))], 4))
    return starts


def limit_of(experiment: Experiment, name: str) -> float | None:
    """Return the value of that setting beyond which training must diverge, where it is known."""
    setting = sweepable(experiment)[name]
    return setting.limit(experiment) if isinstance(setting, Number) and setting.limit else None


def in_order(setting: Setting, values: Iterable[Any]) -> list[Any]:
    """Return each value once. Numbers rise, and anything else stays as it is listed."""
    distinct = list(dict.fromkeys(values))
    return sorted(distinct) if isinstance(setting, Number) else distinct


def around(runs: Sequence[Experiment], chosen: int, name: str) -> tuple[list[Experiment], int]:
    """Return runs with those values that are like the chosen one in all else, and its position."""
    lead = with_value(runs[chosen], name, value_of(runs[chosen], name))
    others = (run for position, run in enumerate(runs) if position != chosen)
    # A start has a weight for each feature, so it must follow a change in those.
    alike = [run if run.extras == lead.extras else run.with_extras(lead.extras) for run in others]
    alike.insert(chosen, lead)
    swept = [with_value(lead, name, value_of(run, name)) for run in alike]
    by_value = {value_of(run, name): run for run in swept}
    values = in_order(sweepable(lead)[name], by_value)
    return [by_value[value] for value in values], values.index(value_of(lead, name))


def is_sweep(runs: Sequence[Experiment], name: str) -> bool:
    """Say whether they differ in that setting alone, and are in its order."""
    if name in SETTINGS:
        rest = attrgetter(*(each.name for each in fields(Experiment) if each.name != name))
        alike = len(set(map(rest, runs))) == 1
    else:
        taken = all(run.uses(name) for run in runs)
        alike = taken and len({with_value(run, name, 0) for run in runs}) == 1
    if not alike:
        return False
    values = [value_of(run, name) for run in runs]
    return values == in_order(sweepable(runs[0])[name], values)


def places(setting: Setting, values: Sequence[Any], of: Sequence[float] | None = None) -> Floats:
    """Return where values lie along the axis of a sweep, from 0 at its first to 1 at its last."""
    if not isinstance(setting, Number):
        return np.linspace(0, 1, len(values))
    swept, asked = np.array(values, float), np.array(values if of is None else of, float)
    if setting.logarithmic:
        logs = np.log10(swept[swept > 0])
        zero = logs[0] - max(np.ptp(logs), 1.0) / 8  # which stands a little apart
        swept, asked = (
            np.log10(each, out=np.full(len(each), zero), where=each > 0) for each in (swept, asked)
        )
    return np.asarray((asked - swept[0]) / (np.ptp(swept) or 1.0))


def train_sweep(
    experiments: tuple[Experiment, ...],
) -> Iterator[tuple[Run | OneVsRest, ...] | None]:
    """Train the runs in turns as one job, so that the window hears once for each round."""
    job = train_classes if experiments[0].data.many_classes else train
    jobs = [job(each) for each in experiments]
    latest: list[Run | OneVsRest] = []
    for each in jobs:
        while (first := next(each)) is None:
            yield None
        latest.append(first)
        yield None
    while training := [at for at, run in enumerate(latest) if not run.finished]:
        yield tuple(latest)
        slowest = min(latest[at].epochs for at in training)
        for at in training:
            while latest[at].epochs == slowest and not latest[at].finished:
                latest[at] = next(jobs[at]) or latest[at]
                yield None
    yield tuple(latest)
