"""The built-in data sets."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..i18n.language import Message
from ..plumbing.limits import MAX_SEED, check_range
from ..support.arrays import Floats, Indices
from .dataset import MAX_POINTS, Dataset, HeldOut, Sample

MAX_NOISE = 2.0
_IRIS_AXES = (Message("sepal length (cm)").template, Message("petal length (cm)").template)
_PETAL_AXES = (Message("petal length (cm)").template, Message("petal width (cm)").template)
_SPECIES = ("setosa", "versicolor", "virginica")
_Fields = dict[str, Any]  # of a Dataset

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
# Made up: the hours that each student studied. The two groups overlap from 4.6 to 5.8.
_HOURS_OF_FAILS = (0.5, 1.0, 1.4, 1.8, 2.2, 2.6, 3.0, 3.4, 3.8, 4.2, 5.0, 5.8)
_HOURS_OF_PASSES = (4.6, 5.4, 6.2, 6.6, 7.0, 7.5, 8.2, 9.0)
_GATE = np.array([(0.0, 0.0), (0.0, 1.0), (1.0, 0.0), (1.0, 1.0)])


def _listed(points: Any, labels: Any) -> _Fields:
    return {"points": np.array(points), "labels": np.array(labels)}


def _unit_square() -> _Fields:
    return _listed(_UNIT_SQUARE, np.where(np.sum(_UNIT_SQUARE, axis=1) > 1, 1.0, -1.0))


def _study_hours() -> _Fields:
    hours = np.reshape(_HOURS_OF_FAILS + _HOURS_OF_PASSES, (-1, 1))
    return _listed(hours, [-1] * len(_HOURS_OF_FAILS) + [1] * len(_HOURS_OF_PASSES)) | {
        "axis_names": (Message("hours of study").template,),
        "class_names": (Message("fail").template, Message("pass").template),
    }


def _few() -> _Fields:
    labels = np.tile([1.0, -1.0], 256)
    points = _scattered(9, 0.7 * labels)
    return _listed(points[:12], labels[:12]) | {"held_out": HeldOut(points[12:], labels[12:])}


def _rare() -> _Fields:
    labels = np.where(np.arange(500) < 10, 1.0, -1.0)
    return _listed(_scattered(1, labels + 1), labels)


def _scattered(seed: int, centres: Floats) -> Floats:
    """Return a point near (c, c) for each c, with two decimals."""
    noise = np.random.RandomState(seed).normal(size=(len(centres), 2))
    return np.round(noise + centres[:, np.newaxis], 2)


def _two_species() -> _Fields:
    from sklearn.datasets import load_iris

    flowers, species = load_iris(return_X_y=True)
    points, labels = flowers[species < 2][:, [0, 2]], 2.0 * species[species < 2] - 1
    return _listed(points, labels) | {"axis_names": _IRIS_AXES, "class_names": _SPECIES[:2]}


def _three_species() -> _Fields:
    from sklearn.datasets import load_iris

    flowers, species = load_iris(return_X_y=True)
    return _listed(flowers[:, 2:], species) | {"axis_names": _PETAL_AXES, "class_names": _SPECIES}


def _in_two_classes(points: Floats, groups: Indices) -> _Fields:
    return _listed(points, 2.0 * (groups % 2) - 1)


def _circles(sample: Sample) -> _Fields:
    from sklearn.datasets import make_circles

    noise = sample.noise * 0.6
    return _in_two_classes(
        *make_circles(sample.size, noise=noise, factor=0.4, random_state=sample.seed)
    )


def _moons(sample: Sample) -> _Fields:
    from sklearn.datasets import make_moons

    return _in_two_classes(*make_moons(sample.size, noise=sample.noise, random_state=sample.seed))


def _around(centres: list[tuple[float, float]], spread: float, sample: Sample) -> Any:
    from sklearn.datasets import make_blobs

    spread *= sample.noise
    return make_blobs(sample.size, centers=centres, cluster_std=spread, random_state=sample.seed)


def _blobs(centres: list[tuple[float, float]], spread: float, sample: Sample) -> _Fields:
    return _in_two_classes(*_around(centres, spread, sample))


def _four_blobs(sample: Sample) -> _Fields:
    centres = [(-1.5, -1.1), (1.1, -1.5), (1.5, 1.1), (-1.1, 1.5)]
    return _listed(*_around(centres, 3.5, sample)) | {"class_names": tuple("ABCD")}


class BuiltIn(NamedTuple):
    title: Message
    make: Callable[..., _Fields]
    generated: bool = False  # whether `make` takes a Sample
    standardise: bool = False
    # The settings that the course uses with it. Other data gets settings to suit it.
    settings: dict[str, Any] | None = None


_ZEROS = (0.0, 0.0, 0.0)
_AS_IN_TEXTBOOKS = {"start": _ZEROS, "rate": 0.1}
DATA_SETS = {
    "unit-square": BuiltIn(
        Message("Unit square"),
        _unit_square,
        settings={"start": (2.0, -2.0, -1.5), "epochs": 10_000},
    ),
    "twelve": BuiltIn(
        Message("Twelve points"), partial(_listed, _TWELVE, [1, -1] * 6), settings={}
    ),
    "and": BuiltIn(
        Message("AND gate"), partial(_listed, _GATE, [-1, -1, -1, 1]), settings=_AS_IN_TEXTBOOKS
    ),
    "or": BuiltIn(
        Message("OR gate"), partial(_listed, _GATE, [-1, 1, 1, 1]), settings=_AS_IN_TEXTBOOKS
    ),
    "iris": BuiltIn(
        Message("Iris"), _two_species, standardise=True, settings={"start": (0.5, -1.0, -1.0)}
    ),
    "iris-all": BuiltIn(Message("Iris, three species"), _three_species, standardise=True),
    "hours": BuiltIn(Message("Hours (made up)"), _study_hours, standardise=True),
    "blobs": BuiltIn(
        Message("Blobs"), partial(_blobs, [(-1.2, -0.9), (1.2, 0.9)], 3.0), generated=True
    ),
    "overlapping-blobs": BuiltIn(
        Message("Overlapping blobs"),
        partial(_blobs, [(-0.7, -0.5), (0.7, 0.5)], 5.5),
        generated=True,
    ),
    "four-blobs": BuiltIn(Message("Four blobs"), _four_blobs, generated=True),
    "few": BuiltIn(Message("Few to train, many to test"), _few, settings={"start": _ZEROS}),
    "rare": BuiltIn(Message("A rare class"), _rare),
    "xor": BuiltIn(
        Message("XOR"), partial(_blobs, [(1, -1), (1, 1), (-1, 1), (-1, -1)], 2.0), generated=True
    ),
    "circles": BuiltIn(Message("Circles"), _circles, generated=True),
    "moons": BuiltIn(Message("Moons"), _moons, generated=True),
    "empty": BuiltIn(Message("Empty plane"), partial(_listed, [], [])),
}
BUILT_IN = {name: each.title for name, each in DATA_SETS.items()}
GENERATED = tuple(name for name, each in DATA_SETS.items() if each.generated)


def built_in(name: str, sample: Sample | None = None) -> Dataset:
    """Make a built-in data set. Iris and the generated ones import scikit-learn, which is slow."""
    entry = DATA_SETS[name]
    if not entry.generated:
        return Dataset(name, built_in=True, **entry.make())
    sample = sample or Sample()
    check_sample(sample)
    return Dataset(name, built_in=True, sample=sample, **entry.make(sample))


def check_sample(sample: Sample) -> None:
    check_range(Message("The number of points"), sample.size, 4, MAX_POINTS)
    check_range(Message("The noise"), sample.noise, 0, MAX_NOISE)
    check_range(Message("The seed"), sample.seed, 0, MAX_SEED)
