"""Seeded experiments of the kind that a class tries, and oracles that share no code with `core`."""

from dataclasses import replace

import numpy as np
from scipy.optimize import linprog, minimize
from sklearn.utils.class_weight import compute_sample_weight

from losslab.core.data.dataset import Dataset
from losslab.core.runs.algorithm_list import ALGORITHMS
from losslab.core.runs.cost_list import COSTS
from losslab.core.runs.defaults import set_up

from .support import ALL_EXTRAS, experiment_of

# Each cost's penalty, and the k by which its L2 charge is divided.
PENALTIES = {
    "widrow-hoff": (lambda y, s: (y - s) ** 2, 0.5),
    "perceptron": (lambda y, s: np.maximum(0, -y * s), 2),
    "hinge": (lambda y, s: np.maximum(0, 1 - y * s), 1),
    "logistic": (lambda y, s: np.logaddexp(0, -2 * y * s), 1),
    "sigmoid-01": (lambda y, s: np.logaddexp(0, -y * s), 1),
    "sigmoid-mismatch": (lambda y, s: np.logaddexp(0, s) - y * s, 1),
    "exp(-m)": (lambda y, s: np.exp(np.minimum(-y * s, 700)), 1),
    "max(0, 1-m)^2": (lambda y, s: np.maximum(0, 1 - y * s) ** 2, 1),
}


def ordinary_data(random):
    count = random.choice([8, 20, 40, 60])
    shape = random.choice(["cloud", "cloud", "ring", "survey", "yes or no"])
    points = random.normal(size=(count, 2))
    if shape == "survey":
        points = random.randint(1, 6, size=(count, 2)).astype(float)
    if shape == "yes or no":
        points = random.randint(2, size=(count, 2)).astype(float)
    centred = points - points.mean(axis=0)
    scores = (centred**2).sum(axis=1) if shape == "ring" else centred @ random.normal(size=2)
    scores = scores + random.choice([0, 0.3, 1]) * scores.std() * random.normal(size=count)
    labels = np.where(scores > np.quantile(scores, random.choice([0.25, 0.5, 0.7])), 1, -1)
    units = [((1, 1), (0, 0))] * 3 + [((5, 15), (10, 70)), ((12, 2e4), (40, 6e4)), ((0.1, 0.1), 0)]
    spread, centre = units[random.randint(len(units))]
    data = Dataset(shape, points * spread + centre, labels)
    return ordinary_data(random) if data.missing else data


def ordinary_experiment(seed):
    random = np.random.RandomState(seed)

    def one_of(*choices):
        return choices[random.randint(len(choices))]

    experiment = set_up(ordinary_data(random))
    ours = (name for name in ALGORITHMS if name != "sklearn")
    algorithm, cost = one_of(*ours, "batch", "momentum", "momentum"), one_of(*PENALTIES)
    if algorithm == "pinv":
        cost = "widrow-hoff"
    experiment = experiment_of(
        experiment,
        algorithm,
        cost if cost in COSTS else "formula",
        formula=cost,
        standardise=one_of(experiment.standardise, False, True),
        start=one_of(experiment.start, (0.0, 0.0, 0.0), (0.0, -1.0, 0.5)),
        l2=one_of(0.0, 0.0, 0.0, 0.01, 0.3),
        beta=one_of(0.5, 0.9, 0.9, 0.99, 0.999),
        batch_size=one_of(None, None, None, 8),
        shuffle=one_of(True, True, False),
        bias=one_of(True, True, True, False),
        balanced=one_of(False, False, False, True),
        decay=one_of(0.0, 0.0, 0.0, 0.0, 0.01, 0.1, 1.0),
    ).with_extras(one_of((), (), (), (), ("x1*x2",), ALL_EXTRAS))
    rate = one_of(0.01, *(float(f"{experiment.safe_rate * 10 ** random.uniform(-2, 2):.2g}"),) * 2)
    epochs = one_of(10, 50, 200, 1000, 1000)
    return replace(experiment, rate=rate, epochs=min(epochs, 4000 // experiment.updates_per_epoch))


def name_of(experiment):
    return experiment.cost.formula or experiment.cost.name


def columns(experiment):
    points = experiment.data.points
    if experiment.standardise:
        spread = points.std(axis=0)
        points = (points - points.mean(axis=0)) / np.where(spread > 1e-9, spread, 1)
    a, b = points.T
    extras = {"x1*x2": a * b, "x1^2": a * a, "x2^2": b * b}
    return np.column_stack(
        [np.full(len(a), experiment.bias), a, b, *(extras[name] for name in experiment.extras)]
    )


def importances(experiment):
    return compute_sample_weight(
        "balanced" if experiment.balanced else None, experiment.data.labels
    )


def cost_of(experiment, w, X=None):
    penalty, k = PENALTIES[name_of(experiment)]
    scores = (columns(experiment) if X is None else X) @ w
    penalties = importances(experiment) * penalty(experiment.data.labels, scores)
    return penalties.mean() + experiment.l2 / (2 * k) * w[1:] @ w[1:]


def _basis(X):
    """Weights for each of a set of orthogonal scores of unit size."""
    sizes = np.abs(X).max(axis=0) + (np.abs(X).max(axis=0) == 0)
    _, strengths, directions = np.linalg.svd(X / sizes, full_matrices=False)
    kept = strengths > 1e-10 * strengths[0]
    return directions[kept].T / strengths[kept] / sizes[:, None] * np.sqrt(len(X))


def has_a_minimum(experiment):
    """For a smooth convex cost: whether each point can have a pull such that all of them cancel."""
    name, X, y = name_of(experiment), columns(experiment), experiment.data.labels
    if name in ("widrow-hoff", "hinge", "max(0, 1-m)^2"):
        return True
    X = importances(experiment)[:, None] * X
    # L2 can balance any pull but that on the bias.
    X = X[:, :1] if experiment.l2 else X @ _basis(X)
    # The bug's positives pull with 0 to 1, and its negatives with 1 to 2; other pulls scale freely.
    least = (y < 0) * float(name == "sigmoid-mismatch")
    bounds = np.column_stack([least + 1e-6, least + 1 - 1e-6])
    if name != "sigmoid-mismatch":
        bounds = (1, None)
    return linprog(np.zeros(len(y)), A_eq=X.T * y, b_eq=np.zeros(X.shape[1]), bounds=bounds).success


def least_cost(experiment, near):
    """Hinge as a constrained programme, and the other costs by a general search."""
    X, y = columns(experiment), experiment.data.labels
    basis = _basis(np.vstack([X, np.sqrt(len(y) * experiment.l2) * np.eye(len(near))[1:]]))
    size = basis.shape[1]
    if name_of(experiment) != "hinge":
        return minimize(lambda v: cost_of(experiment, near + basis @ v, X), np.zeros(size)).fun
    rows = np.hstack([y[:, None] * X @ basis, np.eye(len(y))])
    shares = importances(experiment) / len(y)
    charge = experiment.l2 * basis[1:].T @ basis[1:]
    best = minimize(
        lambda z: z[size:] @ shares + z[:size] @ charge @ z[:size] / 2,
        np.append(np.zeros(size), np.ones(len(y))),
        jac=lambda z: np.append(charge @ z[:size], shares),
        bounds=[(None, None)] * size + [(0, None)] * len(y),
        constraints={"type": "ineq", "fun": lambda z: rows @ z - 1, "jac": lambda z: rows},
        method="SLSQP",
        options={"ftol": 1e-10, "maxiter": 500},
    )
    return cost_of(experiment, basis @ best.x[:size], X)


def same_boundary(old, w, new):
    """The weights with which `new` gives every point the score that `old` gives it with `w`."""
    if old.standardise == new.standardise:
        named = dict(zip(old.extras, w[3:], strict=True))
        return np.array([*w[:3], *(named.get(name, 0) for name in new.extras)])
    # Fitted on a grid around the data, where no two columns coincide.
    points = old.data.points
    spread = np.where(points.std(axis=0) > 1e-9, points.std(axis=0), 1)
    grid = np.array([(a, b) for a in (-1, 0, 1) for b in (-1, 0, 1)], dtype=float)

    def on(points, experiment):
        return columns(replace(experiment, data=Dataset("", points, [1] * 9), standardise=False))

    return np.linalg.lstsq(on(grid, new), on(grid * spread + points.mean(axis=0), old) @ w)[0]
