"""Everything that determines a run, as one frozen value."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from .. import stability
from ..algorithms import SGD
from ..arrays import Floats, Indices
from ..costs import COSTS, HingeLoss, LogLikelihood, PointwiseCost, SmoothedSurrogate, WidrowHoff
from ..formula.cost import FormulaCost
from ..i18n.language import InputError, Message
from .data import Dataset
from .features import EXTRA_FACTORS, Design, design_of

ALGORITHMS = {
    "pinv": Message("Pseudo-inverse"),
    "batch": Message("SGD: full batch"),
    "minibatch": Message("SGD: mini-batch"),
    "single": Message("SGD: one point"),
}
FORMULA = FormulaCost.name
COST_NAMES = (*COSTS, FORMULA)
MAX_EPOCHS = 100_000
MAX_SEED = 2**32 - 1
MIN_RATE, MAX_RATE = 1e-100, 1e9
MAX_L2 = 1e9
MAX_WEIGHT = 1e100

_formula_cost = lru_cache(maxsize=16)(FormulaCost)


def cost_named(name: str, formula: str = "") -> PointwiseCost:
    return _formula_cost(formula) if name == FORMULA else COSTS[name]


def check_range(what: Message, value: float, least: float, most: float) -> None:
    if not least <= value <= most:
        raise InputError(
            Message("{what} must be between {least} and {most}.", what=what, least=least, most=most)
        )


@dataclass(frozen=True)
class Experiment:
    data: Dataset
    algorithm: str = "batch"
    cost: str = WidrowHoff.name
    formula: str = "exp(-m)"  # the penalty when the cost is FORMULA
    rate: float = 0.01
    epochs: int = 1000
    batch_size: int = 4  # of a mini-batch
    l2: float = 0.0
    start: tuple[float, ...] = (0.0, 0.0, 0.0)
    shuffle: bool = True
    seed: int = 0
    standardise: bool = False
    extras: tuple[str, ...] = ()  # features beyond x1 and x2

    def __post_init__(self) -> None:
        for names, known in (
            ([self.algorithm], ALGORITHMS),
            ([self.cost], COST_NAMES),
            (self.extras, EXTRA_FACTORS),
        ):
            check_names(tuple(names), tuple(known))
        check_range(Message("The learning rate"), self.rate, MIN_RATE, MAX_RATE)
        check_range(Message("The number of epochs"), self.epochs, 1, MAX_EPOCHS)
        check_range(Message("The batch size"), self.batch_size, 1, 1_000_000)
        check_range(Message("The L2 strength"), self.l2, 0, MAX_L2)
        check_range(Message("The seed"), self.seed, 0, MAX_SEED)
        if len(self.start) != 3 + len(self.extras):
            count = 3 + len(self.extras)
            raise InputError(Message("The start needs {count} weights, bias first.", count=count))
        for weight in self.start:
            check_range(Message("Each start weight"), weight, -MAX_WEIGHT, MAX_WEIGHT)
        if self.one_step and self.cost != WidrowHoff.name:
            raise InputError(Message("The pseudo-inverse exists for Widrow-Hoff only."))
        cost_named(FORMULA, self.formula)

    @property
    def one_step(self) -> bool:
        return self.algorithm == "pinv"

    @property
    def last_epoch(self) -> int:
        return 0 if self.one_step or self.data.missing else self.epochs

    @property
    def cost_function(self) -> PointwiseCost:
        return cost_named(self.cost, self.formula)

    @property
    def design(self) -> Design:
        return design_of(self.data, self.extras, self.standardise)

    @cached_property
    def sgd(self) -> SGD:
        return SGD(
            learning_rate=self.rate,
            max_iter=self.epochs,
            cost_function=self.cost_function,
            batch_size={"single": 1, "minibatch": self.batch_size}.get(self.algorithm),
            shuffle=self.shuffle,
            l2=self.l2,
            initial_weights=self.start,
            random_state=self.seed,
        )

    @property
    def updates_per_epoch(self) -> int:
        return self.sgd.updates_per_epoch(max(1, len(self.data)))

    @cached_property
    def rate_limit(self) -> float | None:
        return self.sgd.rate_limit(self.design.X) if self.last_epoch else None

    @property
    def safe_rate(self) -> float:
        if len(self.data) == 0:
            return self.rate
        return max(MIN_RATE, stability.safe_rate(self.design.X, self.l2))

    @cached_property
    def _noise_floor(self) -> Floats:
        return stability.noise_floor(self.design.X, self.rate)

    def denoise(self, w: Floats) -> Floats:
        return stability.denoise(w, self._noise_floor)

    def with_cost(self, cost: str) -> "Experiment":
        """The same experiment on another cost, equal to every other that trains the same."""
        return replace(
            self, cost=cost, formula=self.formula if cost == FORMULA else Experiment.formula
        )

    def with_extras(self, extras: tuple[str, ...]) -> "Experiment":
        """Other extra features. A new one starts at weight 0, so the starting line stays."""
        known = dict(zip(self.extras, self.start[3:], strict=True))
        start = (*self.start[:3], *(known.get(name, 0.0) for name in extras))
        return replace(self, extras=extras, start=start)

    def cost_at(self, w: Floats, rows: Indices | slice = slice(None)) -> Floats:
        """What the updates descend, mean penalty plus L2, for one w or for each row of w."""
        design, cost = self.design, self.cost_function
        with np.errstate(all="ignore"):
            mean: Floats = cost.penalty(design.y[rows], w @ design.X[rows].T).mean(axis=-1)
            if self.l2:
                mean += self.l2 / (2 * cost.k) * (w[..., 1:] ** 2).sum(axis=-1)
        return mean

    def mistakes_at(self, w: Floats) -> Indices:
        """How many points each row of w gets wrong."""
        design, clean = self.design, self.denoise(w)
        positive = clean @ design.X.T > design.score_noise(clean)[..., np.newaxis]
        counts: Indices = np.count_nonzero(positive != (design.y > 0), axis=-1)
        return counts

    @property
    def classic_name(self) -> Message | None:
        if self.cost == LogLikelihood.name:
            return Message("Logistic regression")
        if self.cost == HingeLoss.name and self.l2 > 0:
            return Message("Linear SVM")
        return {
            ("single", SmoothedSurrogate.name): Message("Rosenblatt’s perceptron"),
            ("batch", SmoothedSurrogate.name): Message("Vectorised perceptron"),
            ("pinv", WidrowHoff.name): Message("Adaline by pseudo-inverse"),
            ("batch", WidrowHoff.name): Message("Adaline by gradient"),
        }.get((self.algorithm, self.cost))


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
