"""Data sets, and an oracle in plain Python that shares no code with `core`."""

import math
from dataclasses import replace

import numpy as np

from losslab.core.data.catalogue import built_in
from losslab.core.data.dataset import Dataset
from losslab.core.formula.cost import cost_named
from losslab.core.runs.algorithm_list import ALGORITHMS
from losslab.core.runs.experiment import Experiment
from losslab.core.runs.run import finish, train
from losslab.core.scenes.frame import frames_of
from losslab.core.verdicts.judging import judge_training, with_predictions

SQUARE = built_in("unit-square")
TWELVE = built_in("twelve")
XOR = Dataset("xor", [[0, 0], [0, 1], [1, 0], [1, 1]], [-1, 1, 1, -1])
INCOMES = Dataset(
    "incomes",
    [[21e3, 0.22], [48e3, 0.25], [95e3, 0.19], [310e3, 0.07], [620e3, 0.04], [890e3, 0.01]],
    [-1, -1, -1, 1, 1, 1],
)
CROSSED = TWELVE.moved(10, (-3, -3))  # no line separates these
START = (0.0, -1.0, 0.5)
ALL_EXTRAS = ("x1*x2", "x1^2", "x2^2")

ERROR_TERMS = {
    "widrow-hoff": lambda y, s: y - s,
    "perceptron": lambda y, s: y - (1 if s > 0 else -1 if s < 0 else 0),
    "hinge": lambda y, s: y if y * s < 1 else 0,
    "logistic": lambda y, s: y - math.tanh(s),
    "sigmoid-mismatch": lambda y, s: y - 1 / (1 + math.exp(-s)),
    "sigmoid-01": lambda y, s: (y + 1) / 2 - 1 / (1 + math.exp(-s)),
}
PENALTIES = {
    "widrow-hoff": lambda y, s: (1 - y * s) ** 2,
    "perceptron": lambda y, s: max(0, -y * s),
    "hinge": lambda y, s: max(0, 1 - y * s),
    "logistic": lambda y, s: math.log(1 + math.exp(-2 * y * s)),
    "sigmoid-mismatch": lambda y, s: math.log(1 + math.exp(s)) - y * s,
    "sigmoid-01": lambda y, s: math.log(1 + math.exp(-y * s)),
}


def with_ones(points):
    return np.array([[1.0, *point] for point in points])


def by_hand(data, cost, rate, epochs, start=START, batch_size=None, l2=0.0):
    """The start, then the weights after each update, with the points in their own order."""
    points = [
        ([1.0, *x], y) for x, y in zip(data.points.tolist(), data.labels.tolist(), strict=True)
    ]
    size, path = batch_size or len(points), [list(start)]
    for first in list(range(0, len(points), size)) * epochs:
        w, step = path[-1], [0.0, 0.0, 0.0]
        for x, y in points[first : first + size]:
            r = ERROR_TERMS[cost](y, sum(w[i] * x[i] for i in range(3)))
            for i in range(3):
                step[i] += r * x[i] - (l2 * w[i] if i else 0)
        path.append([w[i] + rate * step[i] for i in range(3)])
    return np.array(path)


def experiment_of(subject, algorithm=None, cost=None, formula="exp(-m)", **settings):
    """Some data or an experiment with these changes, the algorithm and the cost by name."""
    if algorithm:
        settings["algorithm"] = ALGORITHMS[algorithm]
    if cost:
        settings["cost"] = cost_named(cost, formula)
    return replace(subject if isinstance(subject, Experiment) else Experiment(subject), **settings)


def run_of(subject, **settings):
    return finish(train(experiment_of(subject, **settings)))


def frame_of(scene):
    return finish(frames_of([scene]))[0]


def verdict_of(run):
    called = run.experiment.called_positive(run.experiment.denoise(run.weights[-1]))
    return with_predictions(finish(judge_training(run, tested=True)), run, called.astype(int))
