"""Everything that determines a run, as one frozen value. Each setting is declared here, once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..algorithms import SGD, Problem, TrainingAlgorithm
from ..data.dataset import Dataset
from ..data.features import Design, design_of, extras_for
from ..i18n.language import InputError, Message
from ..models import HiddenLayer, Model, Neuron
from ..plumbing.limits import MAX_SEED, check_names
from ..support import descent, stability
from ..support.arrays import Floats, Indices, Mask
from .algorithm_list import FULL_BATCH, Algorithm
from .cost_list import WIDROW_HOFF, Cost
from .settings import MAX_WEIGHT, Choice, Extras, Number, Start, Switch, Units, declare, declared_in

MAX_EPOCHS = 100_000
MAX_UNITS = 8
MIN_RATE, MAX_RATE = 1e-100, 1e9
ACTIVATION_TITLES = {
    "tanh": Message("tanh"),
    "relu": Message("ReLU"),
    "sigmoid": Message("sigmoid"),
    "identity": Message("identity"),
}


def _rates_to_try(run: "Experiment") -> tuple[float, float]:
    if run.rate_limit:
        return run.rate_limit / 100, 1.5 * run.rate_limit
    return run.safe_rate / 30, 100 * run.safe_rate


def _strengths_to_try(run: "Experiment") -> tuple[float, float]:
    """Return the range for a sweep of λ: until it outweighs the points, or overshoots."""
    strong = 10 * float(run.design.X[:, 1 : 1 + run.data.feature_count].var(axis=0).mean()) or 1.0
    if run.uses("rate"):
        return 0.0, min(strong, 1 / (run.rate * run.points_per_update))
    return 0.0, strong


@dataclass(frozen=True)
class Experiment:
    """Data, algorithm, cost, model and settings, in the order that the window lists them."""

    data: Dataset
    algorithm: Algorithm = FULL_BATCH
    cost: Cost = WIDROW_HOFF
    hidden: int | None = declare(
        Units(
            None,
            Message("Hidden units"),
            "model",
            least=1,
            most=MAX_UNITS,
            whole=True,
            optional=True,
            of_model=True,
            plural=Message("Hidden units"),
        )
    )
    activation: str = declare(
        Choice("tanh", Message("Activation"), "model", titles=ACTIVATION_TITLES, of_model=True)
    )
    # This is as the user chose it, and `points_per_update` is what is used.
    batch_size: int | None = declare(
        Number(
            None,
            Message("Batch size b"),
            "batch_size",
            symbol="b",
            least=1,
            most=1_000_000,
            whole=True,
            particular=True,
            span=lambda run: (1, len(run.data)),
            logarithmic=True,
        )
    )
    rate: float = declare(
        Number(
            0.01,
            Message("Learning rate η"),
            "learning_rate",
            symbol="η",
            least=MIN_RATE,
            most=MAX_RATE,
            plural=Message("Learning rates η"),
            span=_rates_to_try,
            limit=lambda run: None if run.decay else run.rate_limit,
            logarithmic=True,
        )
    )
    decay: float = declare(
        Number(
            0.0,
            Message("Rate decay D"),
            "decay",
            symbol="D",
            least=0,
            most=1e6,
            optional=True,
            span=lambda _: (0, 1),
            logarithmic=True,
        )
    )
    beta: float = declare(
        Number(
            0.9,
            Message("Momentum β"),
            "beta",
            symbol="β",
            least=0,
            most=0.9999,
            particular=True,
            span=lambda _: (0, 0.95),
        )
    )
    epochs: int = declare(
        Number(
            1000, Message("Epochs"), "max_iter", least=1, most=MAX_EPOCHS, whole=True, shared=True
        )
    )
    l2: float = declare(
        Number(
            0.0,
            Message("L2 strength λ"),
            "l2",
            symbol="λ",
            least=0,
            most=1e9,
            optional=True,
            of_problem=True,
            plural=Message("L2 strengths λ"),
            span=_strengths_to_try,
            logarithmic=True,
        )
    )
    balanced: bool = declare(
        Switch(
            False,
            Message("Balance the classes"),
            "balanced",
            on=Message("balanced"),
            off=Message("not balanced"),
            optional=True,
            of_problem=True,
        )
    )
    extras: tuple[str, ...] = declare(Extras((), Message("Extra features"), optional=True))
    # An empty start is the model's own. It stays empty only for a network, to follow the seed.
    start: tuple[float, ...] = declare(
        Start((), Message("Start, bias first"), "initial_weights", plural=Message("Starts"))
    )
    # Without a bias, the first weight is always 0.
    bias: bool = declare(
        Switch(
            True, Message("Bias"), on=Message("with bias"), off=Message("no bias"), optional=True
        )
    )
    standardise: bool = declare(
        Switch(
            False,
            Message("Standardise"),
            on=Message("standardised"),
            off=Message("not standardised"),
        )
    )
    seed: int = declare(
        Number(
            0,
            Message("Seed"),
            "random_state",
            wording=Message("seed"),
            least=0,
            most=MAX_SEED,
            whole=True,
            plural=Message("Seeds"),
            span=lambda run: (max(0, run.seed - 19), max(19, run.seed)),
            ordered=False,
        )
    )
    shuffle: bool = declare(
        Switch(
            True,
            Message("Shuffle each epoch"),
            "shuffle",
            on=Message("shuffled"),
            off=Message("in order"),
            optional=True,
        )
    )
    target: int = 1  # the class whose label is +1 in this run; of two, always the second

    def __post_init__(self) -> None:
        if not self.data.many_classes or not 0 <= self.target < self.data.class_count:
            object.__setattr__(self, "target", int(not self.data.many_classes))
        for name, setting in SETTINGS.items():
            setting.check(getattr(self, name))
            if setting.of_problem and not self.takes(name):
                # Otherwise the cost on screen would charge for what is not descended.
                object.__setattr__(self, name, setting.default)
        self._check_model()
        if not (self.start or self.hidden):
            object.__setattr__(self, "start", tuple(self.initial_weights.tolist()))
        if self.algorithm.own_measure or self.cost.only_measures:
            object.__setattr__(self, "cost", self.algorithm.own_measure or WIDROW_HOFF)
        if self.algorithm.has_own_bias:
            object.__setattr__(self, "bias", True)
        if not self.algorithm.can_train(self.cost):
            raise InputError(self.algorithm.refusal(self.cost))
        if not self.bias:
            object.__setattr__(self, "start", (0.0, *self.start[1:]))
            if not self.data.missing and self._all_at_origin:
                raise InputError(Message("With no bias, points at the origin cannot be trained."))

    def _check_model(self) -> None:
        check_names(self.extras, extras_for(self.data))
        if self.hidden and not self.takes("hidden"):
            name = self.algorithm.title
            raise InputError(Message("{name} cannot train a hidden layer.", name=name))
        if self.hidden and not self.bias:
            raise InputError(Message("A hidden layer always has its biases."))
        if self.start and len(self.start) != self.weight_count:
            count = self.weight_count
            raise InputError(Message("The start needs {count} weights, bias first.", count=count))

    @cached_property
    def model(self) -> Model:
        return HiddenLayer(self.hidden, self.activation) if self.hidden else Neuron()

    @property
    def column_count(self) -> int:
        """The number of columns of X, with its ones."""
        return 1 + self.data.feature_count + len(self.extras)

    @property
    def weight_names(self) -> list[str]:
        return self.model.weight_names(self.column_count)

    @cached_property
    def weight_count(self) -> int:
        return len(self.weight_names)

    @property
    def draws_start(self) -> bool:
        """Whether the seed decides the first weights."""
        return not self.model.linear and not (self.start and self.takes("start"))

    @property
    def initial_weights(self) -> Floats:
        if self.start and not self.draws_start:
            return np.array(self.start)
        return self.model.start(self.column_count, self.seed)

    @property
    def shuffles(self) -> bool:
        """Whether our loop takes the points in a new order in each epoch."""
        return self.shuffle and self.uses("shuffle")

    @property
    def _all_at_origin(self) -> bool:
        return not (np.abs(self.design.X) > 1e-100).any()

    def for_class(self, target: int) -> "Experiment":
        return self if target == self.target else replace(self, target=target)

    def takes(self, name: str) -> bool:
        """Say whether the user's choice of that setting reaches the algorithm, or its points."""
        argument = SETTINGS[name].argument
        return not argument or argument in self.algorithm.arguments

    def uses(self, name: str) -> bool:
        """Say whether a change to that setting could change the run."""
        if name not in SETTINGS:
            return name in self.algorithm.own_numbers
        if name == "bias":
            return not (self.algorithm.has_own_bias or self.hidden)
        if name == "activation":
            return bool(self.hidden)
        if name == "seed":  # a user's class may draw at random
            return bool(self.algorithm.named) or self.draws_start or self.shuffles
        if name == "epochs" and not (self.one_step or self.algorithm.descends):
            # Its steps fill the timeline, which matters unless they are known to fit.
            return (self.algorithm.own_epochs or MAX_EPOCHS + 1) > self.epochs
        return self.takes(name) and not (name == "shuffle" and self.updates_per_epoch == 1)

    @property
    def user_parts(self) -> list[Any]:
        """Its cost and its algorithm, where they are users' classes."""
        return [part for part in (self.cost, self.algorithm) if part.named]

    @property
    def classes_together(self) -> bool:
        """Whether one training fits all its classes at once."""
        return self.data.many_classes and self.algorithm.takes_all_classes

    @property
    def knows_its_cost(self) -> bool:
        """Whether the cost on screen is what the run descends, and not the share of mistakes."""
        return self.cost.ready and not self.cost.only_measures

    @property
    def arguments(self) -> dict[str, Any]:
        """The keyword arguments that construct the algorithm's class."""
        given = {each.argument: getattr(self, name) for name, each in SETTINGS.items()}
        given["cost_function"], given["model"] = self.cost, self.model
        given["initial_weights"] = self.start or None
        given["batch_size"] = self.algorithm.batch_size(self.batch_size)
        taken = {name: value for name, value in given.items() if name in self.algorithm.arguments}
        return {**taken, **self.algorithm.fixed}

    @property
    def particular_values(self) -> dict[str, float]:
        """The numbers that only its algorithm's rule has, such as β, by setting."""
        own = (name for name, each in NUMBERS.items() if each.particular and not each.whole)
        return {name: getattr(self, name) for name in own if self.takes(name)}

    @property
    def one_step(self) -> bool:
        return not self.algorithm.has_epochs

    @property
    def last_epoch(self) -> int:
        return 0 if self.one_step or self.data.missing else self.epochs

    @property
    def design(self) -> Design:
        shared = design_of(self.data, self.extras, self.standardise, self.bias)
        return shared.for_run(self.target, self.model)

    @property
    def problem(self) -> Problem:
        """What it minimises, made afresh so that the experiments kept for undo hold no arrays."""
        design = self.design
        return Problem(design.X, design.y, self.cost, self.l2, self.balanced, design.model)

    @cached_property
    def trainer(self) -> TrainingAlgorithm:
        return self.algorithm.trainer(**self.arguments)

    @property
    def sgd(self) -> SGD:
        """The trainer, where that is known to be gradient descent."""
        assert isinstance(self.trainer, SGD)
        return self.trainer

    @cached_property
    def points_per_update(self) -> int:
        everyone = max(1, len(self.data))
        return min(everyone, self.algorithm.batch_size(self.batch_size) or everyone)

    @property
    def updates_per_epoch(self) -> int:
        return -(-max(1, len(self.data)) // self.points_per_update)

    @property
    def last_rate(self) -> float:
        return self.sgd.rate_in(self.epochs - 1)

    @cached_property
    def rate_limit(self) -> float | None:
        if self.last_epoch and self.algorithm.descends:
            return descent.rate_limit(self.sgd, self.problem)
        return None

    @property
    def safe_rate(self) -> float:
        if len(self.data) == 0 or (not self.bias and self._all_at_origin):
            return self.rate
        return max(MIN_RATE, descent.safe_rate(self.problem, self.initial_weights))

    @property
    def slower_rates(self) -> list[float]:
        """The rates to try in turn, where the usual one diverges."""
        return descent.slower_rates(self.problem, self.initial_weights)

    @cached_property
    def _noise_floor(self) -> Floats:
        slopes = self.model.slopes(self.design.X, self.initial_weights)
        floor = stability.noise_floor(slopes, self.rate)
        # A user's class may start at random, with a first weight that then counts for nothing.
        return floor if self.bias else np.append(np.inf, floor[1:])

    def denoise(self, w: Floats) -> Floats:
        return stability.denoise(w, self._noise_floor)

    def with_extras(self, extras: tuple[str, ...]) -> "Experiment":
        """Change the extra features. A neuron keeps its starting line, and a network draws anew."""
        if self.hidden:
            return replace(self, extras=extras, start=self.start if extras == self.extras else ())
        return replace(self, extras=extras, start=self.weights_for(extras, self.start))

    def weights_for(self, extras: tuple[str, ...], w: Sequence[float]) -> tuple[float, ...]:
        """Rearrange a neuron's weights for other extra features. A new feature gets weight 0."""
        plain = 1 + self.data.feature_count
        known = dict(zip(self.extras, w[plain:], strict=True))
        return (*w[:plain], *(known.get(name, 0.0) for name in extras))

    @np.errstate(all="ignore")
    def cost_at(self, w: Floats, rows: Indices | slice = slice(None)) -> Floats:
        """Return what the updates descend, for one w or for each row of w."""
        if not self.knows_its_cost:
            return self._share_wrong(w, self.design.X[rows], self.design.y[rows])
        problem = self.problem
        mean = problem.mean_penalty(problem.X[rows], problem.y[rows], w)
        return mean + problem.regularisation(w) if problem.regularised else mean

    def error_terms(self, w: Floats) -> Floats:
        """Return each training point's r, as training computes it, rounding and all."""
        return self.cost.error_term(self.design.y, self.model.scores(self.design.X, w))

    def _share_wrong(self, w: Floats, X: Floats, y: Floats) -> Floats:
        return np.asarray((self.called_positive(self.denoise(w), X) != (y > 0)).mean(axis=-1))

    @np.errstate(all="ignore")
    def held_cost_at(self, w: Floats) -> Floats:
        """Return the held-out points' mean penalty. L2 is no part of how well they are fitted."""
        if not self.knows_its_cost:
            return self._share_wrong(w, self.design.held_X, self.design.held_y)
        return self.problem.mean_penalty(self.design.held_X, self.design.held_y, w)

    def called_positive(self, w: Floats, X: Floats | None = None, threshold: float = 0.0) -> Mask:
        """Say which points each row of w calls +1. The cost decides those on the line."""
        scores = self.model.scores(self.design.X if X is None else X, w) - threshold
        noise = self.design.score_noise(w)[..., np.newaxis]
        positive: Mask = scores >= -noise if self.cost.zero_is_positive else scores > noise
        return positive

    def highest_class(self, weights: Floats, X: Floats) -> Indices:
        """Return the class whose row of `weights` scores each point highest, or first does."""
        scores = self.model.scores(X, weights)
        noise = self.design.score_noise(weights).max(axis=-1)
        best = scores.max(axis=-2) - noise[..., np.newaxis]
        classes: Indices = (scores >= best[..., np.newaxis, :]).argmax(axis=-2)
        return classes

    def mistakes_at(self, w: Floats, held_out: bool = False) -> Indices:
        """Return how many points each row of w gets wrong."""
        design = self.design
        X, y = (design.held_X, design.held_y) if held_out else (design.X, design.y)
        positive = self.called_positive(self.denoise(w), X)
        counts: Indices = np.count_nonzero(positive != (y > 0), axis=-1)
        return counts


SETTINGS = declared_in(Experiment)
NUMBERS = {name: each for name, each in SETTINGS.items() if isinstance(each, Number)}
SWITCHES = {name: each for name, each in SETTINGS.items() if isinstance(each, Switch)}


def tidy_weights(w: Floats, digits: int = 17) -> tuple[float, ...]:
    """Return computed weights as a start."""
    return tuple(float(f"{x:.{digits}g}") + 0.0 for x in np.clip(w, -MAX_WEIGHT, MAX_WEIGHT))
