"""Everything that determines a run, as one frozen value."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..algorithms import SGD, TrainingAlgorithm
from ..costs import COSTS, FOUR_COSTS, PointwiseCost
from ..data.dataset import Dataset
from ..data.features import EXTRA_FACTORS, Design, design_of
from ..formula.cost import FormulaCost, typed_cost
from ..i18n.language import InputError, Message, Precise
from ..support import stability
from ..support.arrays import Floats, Indices, Mask
from .algorithm_list import ALGORITHMS, FULL_BATCH, Algorithm, all_options

COST_NAMES = (*COSTS, FormulaCost.name)
FIRST_FORMULA = "exp(-m)"
MAX_EPOCHS = 100_000
MAX_SEED = 2**32 - 1
MIN_RATE, MAX_RATE = 1e-100, 1e9
MAX_L2 = 1e9
MAX_WEIGHT = 1e100


def cost_named(name: str, formula: str = FIRST_FORMULA) -> PointwiseCost:
    check_names((name,), COST_NAMES)
    return COSTS.get(name) or typed_cost(formula)


def algorithm_named(name: str) -> Algorithm:
    check_names((name,), tuple(ALGORITHMS))
    return ALGORITHMS[name]


def check_range(what: Message, value: float, least: float, most: float) -> None:
    if not least <= value <= most:
        raise InputError(
            Message(
                "{what} must be between {least} and {most}.",
                what=what,
                least=Precise(least, 6),
                most=Precise(most, 6),
            )
        )


@dataclass(frozen=True)
class Experiment:
    data: Dataset
    algorithm: Algorithm = FULL_BATCH
    cost: PointwiseCost = FOUR_COSTS[0]
    rate: float = 0.01
    epochs: int = 1000
    batch_size: int | None = None  # as the user chose it; `points_per_update` is what is used
    l2: float = 0.0
    start: tuple[float, ...] = (0.0, 0.0, 0.0)
    shuffle: bool = True
    seed: int = 0
    standardise: bool = False
    extras: tuple[str, ...] = ()  # features beyond x1 and x2
    options: tuple[tuple[str, float], ...] = ()  # those of any algorithm that have been changed
    bias: bool = True  # without it, the first weight is always 0
    target: int = 1  # the class whose label is +1 in this run; of two, always the second

    def __post_init__(self) -> None:
        if not self.data.many_classes or not 0 <= self.target < self.data.class_count:
            object.__setattr__(self, "target", int(not self.data.many_classes))
        check_names(self.extras, tuple(EXTRA_FACTORS))
        check_range(Message("The learning rate"), self.rate, MIN_RATE, MAX_RATE)
        check_range(Message("The number of epochs"), self.epochs, 1, MAX_EPOCHS)
        if self.batch_size is not None:
            check_range(Message("The batch size"), self.batch_size, 1, 1_000_000)
        check_range(Message("The L2 strength"), self.l2, 0, MAX_L2)
        check_range(Message("The seed"), self.seed, 0, MAX_SEED)
        if len(self.start) != 3 + len(self.extras):
            count = 3 + len(self.extras)
            raise InputError(Message("The start needs {count} weights, bias first.", count=count))
        for weight in self.start:
            check_range(Message("Each start weight"), weight, -MAX_WEIGHT, MAX_WEIGHT)
        for name, value in self.options:
            check_names((name,), tuple(all_options()))
            option = all_options()[name]
            check_range(option.title, value, option.least, option.most)
        if not self.algorithm.can_train(self.cost):
            raise InputError(Message("The pseudo-inverse exists for Widrow-Hoff only."))
        if not self.bias:
            object.__setattr__(self, "start", (0.0, *self.start[1:]))
            if not self.data.missing and self._all_at_origin:
                raise InputError(Message("With no bias, points at the origin cannot be trained."))

    @property
    def _all_at_origin(self) -> bool:
        return not (np.abs(self.design.X) > 1e-100).any()

    def for_class(self, target: int) -> "Experiment":
        return self if target == self.target else replace(self, target=target)

    def changed(self, **changes: Any) -> "Experiment":
        """As `replace`, but an algorithm's option can be named like any other setting."""
        known = all_options()
        options = dict(self.options) | {n: changes.pop(n) for n in known if n in changes}
        kept = [(name, value) for name, value in options.items() if value != known[name].default]
        return replace(self, options=tuple(sorted(kept)), **changes)

    @property
    def option_values(self) -> dict[str, float]:
        """Those of its own algorithm."""
        chosen = dict(self.options)
        return {each.name: chosen.get(each.name, each.default) for each in self.algorithm.options}

    @property
    def one_step(self) -> bool:
        return not self.algorithm.has_epochs

    @property
    def last_epoch(self) -> int:
        return 0 if self.one_step or self.data.missing else self.epochs

    @property
    def design(self) -> Design:
        return design_of(self.data, self.extras, self.standardise, self.bias).for_class(self.target)

    @cached_property
    def trainer(self) -> TrainingAlgorithm:
        names = ("cost", "rate", "epochs", "l2", "start", "shuffle", "seed")
        settings = {name: getattr(self, name) for name in names} | self.option_values
        settings["batch_size"] = self.algorithm.batch_size(self.batch_size)
        return self.algorithm.build(settings)

    @property
    def sgd(self) -> SGD:
        """The trainer of an algorithm that descends."""
        assert isinstance(self.trainer, SGD)
        return self.trainer

    @cached_property
    def points_per_update(self) -> int:
        everyone = max(1, len(self.data))
        return min(everyone, self.algorithm.batch_size(self.batch_size) or everyone)

    @property
    def updates_per_epoch(self) -> int:
        return -(-max(1, len(self.data)) // self.points_per_update)

    def uses(self, setting: str) -> bool:
        """Whether a change to that setting could change the run."""
        if (
            setting in ("seed", "epochs")
            and self.algorithm.has_epochs
            and not self.algorithm.descends
        ):
            return True  # a user's class may draw at random, and its steps fill the timeline
        if setting in ("shuffle", "seed") and self.updates_per_epoch == 1:
            return False
        return self.algorithm.takes(setting) and (setting != "seed" or self.shuffle)

    @cached_property
    def rate_limit(self) -> float | None:
        return (
            self.sgd.rate_limit(self.design.X)
            if self.last_epoch and self.algorithm.descends
            else None
        )

    @property
    def safe_rate(self) -> float:
        if len(self.data) == 0 or (not self.bias and self._all_at_origin):
            return self.rate
        return max(MIN_RATE, stability.safe_rate(self.design.X, self.l2))

    @cached_property
    def _noise_floor(self) -> Floats:
        floor = stability.noise_floor(self.design.X, self.rate)
        # A user's class may start at random, with a first weight that then counts for nothing.
        return floor if self.bias else np.append(np.inf, floor[1:])

    def denoise(self, w: Floats) -> Floats:
        return stability.denoise(w, self._noise_floor)

    def with_extras(self, extras: tuple[str, ...]) -> "Experiment":
        """Other extra features. A new one starts at weight 0, so the starting line stays."""
        known = dict(zip(self.extras, self.start[3:], strict=True))
        start = (*self.start[:3], *(known.get(name, 0.0) for name in extras))
        return replace(self, extras=extras, start=start)

    def cost_at(self, w: Floats, rows: Indices | slice = slice(None)) -> Floats:
        """What the updates descend, mean penalty plus L2, for one w or for each row of w."""
        design, cost = self.design, self.cost
        with np.errstate(all="ignore"):
            mean: Floats = cost.penalty(design.y[rows], w @ design.X[rows].T).mean(axis=-1)
            if self.l2:
                mean += self.l2 / (2 * cost.k) * (w[..., 1:] ** 2).sum(axis=-1)
        return mean

    def held_cost_at(self, w: Floats) -> Floats:
        """The mean penalty of the held-out points. L2 is no part of how well they are fitted."""
        design = self.design
        with np.errstate(all="ignore"):
            mean: Floats = self.cost.penalty(design.held_y, w @ design.held_X.T).mean(axis=-1)
        return mean

    def called_positive(self, w: Floats, X: Floats | None = None, threshold: float = 0.0) -> Mask:
        """Which points each row of w calls +1. The cost decides those that lie on the line."""
        scores = w @ (self.design.X if X is None else X).T - threshold
        noise = self.design.score_noise(w)[..., np.newaxis]
        positive: Mask = scores >= -noise if self.cost.zero_is_positive else scores > noise
        return positive

    def highest_class(self, weights: Floats, X: Floats) -> Indices:
        """The class whose row of `weights` scores each point highest; on a tie, the first."""
        scores, noise = weights @ X.T, self.design.score_noise(weights).max(axis=-1)
        best = scores.max(axis=-2) - noise[..., np.newaxis]
        classes: Indices = (scores >= best[..., np.newaxis, :]).argmax(axis=-2)
        return classes

    def mistakes_at(self, w: Floats, held_out: bool = False) -> Indices:
        """How many points each row of w gets wrong."""
        design = self.design
        X, y = (design.held_X, design.held_y) if held_out else (design.X, design.y)
        positive = self.called_positive(self.denoise(w), X)
        counts: Indices = np.count_nonzero(positive != (y > 0), axis=-1)
        return counts


def check_names(names: tuple[str, ...], known: tuple[str, ...]) -> None:
    for position, name in enumerate(names):
        if name not in known:
            raise InputError(
                Message("“{name}” is not one of {known}.", name=name[:40], known=known)
            )
        if name in names[:position]:
            raise InputError(Message("“{name}” is listed twice.", name=name))


def tidy_weights(w: Floats, digits: int = 17) -> tuple[float, ...]:
    """Computed weights as a start."""
    return tuple(float(f"{x:.{digits}g}") + 0.0 for x in np.clip(w, -MAX_WEIGHT, MAX_WEIGHT))
