"""The built-in data sets, and the settings that choosing any data set brings."""

from dataclasses import replace

import numpy as np

from ..i18n.language import Message
from ..runs.experiment import MAX_SEED, MIN_RATE, Experiment, check_range, tidy_weights
from ..support import stability
from ..support.arrays import Floats
from .dataset import MAX_POINTS, Dataset, HeldOut, Sample
from .features import needs_scaling

BUILT_IN = {
    "unit-square": Message("Unit square"),
    "twelve": Message("Twelve points"),
    "and": Message("AND gate"),
    "or": Message("OR gate"),
    "iris": Message("Iris"),
    "iris-all": Message("Iris, three species"),
    "blobs": Message("Blobs"),
    "overlapping-blobs": Message("Overlapping blobs"),
    "four-blobs": Message("Four blobs"),
    "few": Message("Few to train, many to test"),
    "rare": Message("A rare class"),
    "xor": Message("XOR"),
    "circles": Message("Circles"),
    "moons": Message("Moons"),
    "empty": Message("Empty plane"),
}
GENERATED = ("blobs", "overlapping-blobs", "four-blobs", "xor", "circles", "moons")
MAX_NOISE = 2.0
# The share of the way down the flattest direction that one epoch of Widrow-Hoff should go.
_LEAST_PROGRESS = 0.02
_IRIS_AXES = (Message("sepal length (cm)").template, Message("petal length (cm)").template)
_PETAL_AXES = (Message("petal length (cm)").template, Message("petal width (cm)").template)
_SPECIES = ("setosa", "versicolor", "virginica")
_STARTS = {
    "unit-square": (2.0, -2.0, -1.5),
    "twelve": (0.0, -1.0, 0.5),
    "iris": (0.5, -1.0, -1.0),
    "few": (0.0, 0.0, 0.0),
}

# default_rng(5).uniform(size=(20, 2)), stored because NumPy promises no stable stream.
_UNIT_SQUARE = (
    (0.8050029237453802, 0.8079407897364937),
    (0.515325561042142, 0.2858013800881416),
    (0.053930702381656426, 0.38336888078551823),
    (0.40847320541999865, 0.045275193902445166),
    (0.04875771072716806, 0.9991761150650714),
    (0.6523691115879877, 0.23451020166982395),
    (0.43494755222514203, 0.9741861932592554),
    (0.8976776081085488, 0.844231037608741),
    (0.39240466433477816, 0.4930230187317426),
    (0.676689351831066, 0.06080271295805606),
    (0.5555961169207234, 0.27145160453010153),
    (0.8796511733349222, 0.06421443731219101),
    (0.679181533021365, 0.8700885023275033),
    (0.2273185251609081, 0.895448239414126),
    (0.872195468024335, 0.01851721767021075),
    (0.7074955673371773, 0.0011996835868286482),
    (0.5033639655536645, 0.4366670521756527),
    (0.2032528361145648, 0.32494264457560607),
    (0.8062153310270436, 0.31645208740449016),
    (0.1490385835335558, 0.6985119903183108),
)
# Each pair is a point of class +1, then one of class −1.
_TWELVE = (
    ((1, 0), (-1, 0)),
    ((0, 1.5), (0, -1.5)),
    ((2, 1), (-2, -0.5)),
    ((1, 2), (-1.5, -2)),
    ((2.5, -0.5), (-2.5, 1)),
    ((2, 2.5), (0.5, -2.5)),
)
_GATE = np.array([(0.0, 0.0), (0.0, 1.0), (1.0, 0.0), (1.0, 1.0)])


def built_in(name: str, sample: Sample | None = None) -> Dataset:
    """Iris and the generated sets import scikit-learn, which takes about a second."""
    if name in GENERATED:
        sample = sample or Sample()
        points, groups = _generate(name, sample)
        if name == "four-blobs":
            return Dataset(
                name, points, groups, class_names=tuple("ABCD"), built_in=True, sample=sample
            )
        return Dataset(name, points, 2.0 * (groups % 2) - 1, built_in=True, sample=sample)
    if name == "few":
        labels = np.tile([1.0, -1.0], 256)
        points = _scattered(9, 0.7 * labels)
        held = HeldOut(points[12:], labels[12:])
        return Dataset(name, points[:12], labels[:12], built_in=True, held_out=held)
    if name == "rare":
        labels = np.where(np.arange(500) < 10, 1.0, -1.0)
        return Dataset(name, _scattered(1, labels + 1), labels, built_in=True)
    if name in ("iris", "iris-all"):
        from sklearn.datasets import load_iris

        flowers, species = load_iris(return_X_y=True)
        if name == "iris-all":
            return Dataset(name, flowers[:, 2:], species, _PETAL_AXES, _SPECIES, built_in=True)
        points, labels = flowers[species < 2][:, [0, 2]], 2.0 * species[species < 2] - 1
        return Dataset(name, points, labels, _IRIS_AXES, _SPECIES[:2], built_in=True)
    square = np.array(_UNIT_SQUARE)
    points, labels = {
        "unit-square": (square, np.where(square.sum(axis=1) > 1, 1.0, -1.0)),
        "twelve": (np.array(_TWELVE), np.tile([1.0, -1.0], 6)),
        "and": (_GATE, np.array([-1.0, -1.0, -1.0, 1.0])),
        "or": (_GATE, np.array([-1.0, 1.0, 1.0, 1.0])),
        "empty": (np.empty((0, 2)), np.empty(0)),
    }[name]
    return Dataset(name, points, labels, built_in=True)


def _scattered(seed: int, centres: Floats) -> Floats:
    """A point near (c, c) for each c, with two decimals."""
    noise = np.random.RandomState(seed).normal(size=(len(centres), 2))
    return np.round(noise + centres[:, np.newaxis], 2)


def check_sample(sample: Sample) -> None:
    check_range(Message("The number of points"), sample.size, 4, MAX_POINTS)
    check_range(Message("The noise"), sample.noise, 0, MAX_NOISE)
    check_range(Message("The seed"), sample.seed, 0, MAX_SEED)


def _generate(name: str, sample: Sample) -> tuple[Floats, Floats]:
    from sklearn.datasets import make_blobs, make_circles, make_moons

    check_sample(sample)
    size, noise, seed = sample.size, sample.noise, sample.seed
    if name == "circles":
        points, group = make_circles(size, noise=noise * 0.6, factor=0.4, random_state=seed)
    elif name == "moons":
        points, group = make_moons(size, noise=noise, random_state=seed)
    else:
        centres, spread = {
            "blobs": ([(-1.2, -0.9), (1.2, 0.9)], 3.0),
            "overlapping-blobs": ([(-0.7, -0.5), (0.7, 0.5)], 5.5),
            "four-blobs": ([(-1.5, -1.1), (1.1, -1.5), (1.5, 1.1), (-1.1, 1.5)], 3.5),
            "xor": ([(1, -1), (1, 1), (-1, 1), (-1, -1)], 2.0),
        }[name]
        points, group = make_blobs(
            size, centers=centres, cluster_std=spread * noise, random_state=seed
        )
    return points, group


def set_up(data: Dataset, previous: Experiment | None = None) -> Experiment:
    """An experiment that trains sensibly on `data`, with the algorithm and cost of `previous`."""
    kept = previous or Experiment(data)
    plain = replace(
        kept,
        data=data,
        extras=(),
        start=(0.0, -1.0, 0.5),
        rate=0.01,
        epochs=1000,
        standardise=False,
        bias=True,
        target=0,
    )
    if data.built_in and data.name in ("and", "or"):
        return replace(plain, start=(0.0, 0.0, 0.0), rate=0.1)  # as textbooks work them
    if data.built_in and data.name in _STARTS:
        epochs = 10_000 if data.name == "unit-square" else 1000
        return replace(
            plain, start=_STARTS[data.name], epochs=epochs, standardise=data.name == "iris"
        )
    if len(data) == 0:
        return plain
    scaled = replace(plain, standardise=needs_scaling(data) or data.axis_names == _PETAL_AXES)
    if data.many_classes:
        return replace(scaled, rate=default_rate(scaled), start=(0.0, 0.0, 0.0))
    return replace(scaled, rate=default_rate(scaled), start=_line_through(scaled))


def default_rate(experiment: Experiment) -> float:
    """Slow enough to watch, and fast enough to finish. It depends on the features alone.

    At the safe rate, one epoch goes all the way down the steepest direction. So this is a fifth of
    it, or as much more as the flattest direction needs.
    """
    if len(experiment.data) == 0:
        return experiment.rate
    plain = replace(experiment, l2=0.0, bias=True)
    safe = plain.safe_rate
    needed = _LEAST_PROGRESS / stability.least_curvature(plain.design.X)
    return max(MIN_RATE, float(f"{np.clip(needed, safe / 5, safe):.2g}"))


def _line_through(experiment: Experiment) -> tuple[float, ...]:
    """A seeded line through the middle of the data, turned so that it has something to learn."""
    design = experiment.design
    angle = np.random.RandomState(experiment.seed).uniform(0, 2 * np.pi)
    normal = np.round([np.cos(angle), np.sin(angle)], 2)
    w = np.array([np.round(-normal @ design.X[:, 1:].mean(axis=0), 2), *normal])
    return tidy_weights(w if experiment.mistakes_at(w) * 2 >= len(design.y) else -w)
