"""The settings that choosing a data set brings."""

from dataclasses import replace

import numpy as np

from ..data.catalogue import DATA_SETS
from ..data.dataset import Dataset
from ..data.features import needs_scaling
from ..support import stability
from .experiment import MIN_RATE, Experiment, tidy_weights

# One epoch of Widrow-Hoff should go this share of the way down the flattest direction.
_LEAST_PROGRESS = 0.02
# With these, each of the four costs solves XOR, Circles and Moons in 1,000 epochs.
USUAL_UNITS = 4
_NETWORK_STEP = 0.3  # the rate times the number of points


def set_up(data: Dataset, previous: Experiment | None = None) -> Experiment:
    """Return an experiment that trains sensibly on `data`, with the recipe of `previous`."""
    known = DATA_SETS[data.name] if data.built_in else None
    plain = replace(
        previous or Experiment(data),
        data=data,
        extras=(),
        start=(),
        rate=0.01,
        epochs=1000,
        standardise=known is not None and known.standardise,
        bias=True,
        target=0,
    )
    if known and known.settings is not None and not plain.hidden:
        return replace(_from_a_slanted_line(plain), **known.settings)
    if len(data) == 0:
        return plain if plain.hidden else _from_a_slanted_line(plain)
    scaled = replace(plain, standardise=plain.standardise or needs_scaling(data))
    start = () if data.many_classes or plain.hidden else _line_through(scaled)
    return replace(scaled, rate=default_rate(scaled), start=start)


def _from_a_slanted_line(experiment: Experiment) -> Experiment:
    return replace(experiment, start=(0.0, -1.0, 0.5)[: experiment.weight_count])


def default_rate(experiment: Experiment) -> float:
    """Return a rate slow enough to watch, and fast enough to finish. L2 has no part in it.

    At the safe rate, one epoch goes all the way down the steepest direction. So this is a fifth of
    it, or as much more as the flattest direction needs.
    """
    if len(experiment.data) == 0:
        return experiment.rate
    plain = replace(experiment, l2=0.0, bias=True, hidden=None, start=())
    # With several classes, one rate must suit the run of each.
    targets = range(plain.data.class_count) if plain.balanced else (plain.target,)
    safe = min(plain.for_class(target).safe_rate for target in targets)
    if experiment.hidden:
        return max(MIN_RATE, float(f"{min(safe / 2, _NETWORK_STEP / len(plain.data)):.1g}"))
    needed = _LEAST_PROGRESS / stability.least_curvature(plain.design.X)
    return max(MIN_RATE, float(f"{np.clip(needed, safe / 5, safe):.2g}"))


def _line_through(experiment: Experiment) -> tuple[float, ...]:
    """Return a seeded line through the middle of the data, turned so that it must learn."""
    design = experiment.design
    angle = np.random.RandomState(experiment.seed).uniform(0, 2 * np.pi)
    normal = np.round([np.cos(angle), np.sin(angle)], 2)[: experiment.data.feature_count]
    w = np.array([np.round(-normal @ design.X[:, 1:].mean(axis=0), 2), *normal])
    return tidy_weights(w if experiment.mistakes_at(w) * 2 >= len(design.y) else -w)
