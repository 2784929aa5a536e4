"""A hidden layer of eight units on 100 points: its frames in play, and its training."""

import warnings
from functools import partial

import numpy as np
from sklearn.neural_network import MLPClassifier

from losslab.core.runs.run import finish, train

from .common import blobs, median_frames, open_app, side_by_side, within

UNITS = 8


def recorded(experiment):
    finish(train(experiment))


def by_get_w(experiment):
    experiment.trainer.get_w(experiment.design.X, experiment.design.y)


def bare_backpropagation(experiment):
    X, y, rate = experiment.design.X, experiment.design.y, experiment.rate
    v, U = np.split(experiment.initial_weights, [UNITS + 1])
    U = U.reshape(UNITS, -1)
    for _ in range(experiment.epochs):
        h = np.tanh(X @ U.T)
        r = y - np.tanh(v[0] + h @ v[1:])
        back = np.outer(r, v[1:]) * (1 - h**2)
        v = v + rate * np.append(r.sum(), r @ h)
        U = U + rate * back.T @ X


def by_scikit_learn(experiment):
    points, epochs = experiment.data.points, experiment.epochs
    model = MLPClassifier(
        (UNITS,),
        "tanh",
        solver="sgd",
        alpha=0,
        momentum=0,
        batch_size=len(points),
        learning_rate_init=len(points) * experiment.rate,
        max_iter=epochs,
        n_iter_no_change=epochs,
    )
    with warnings.catch_warnings(action="ignore"):
        model.fit(points, experiment.data.labels)
    assert model.n_iter_ == epochs


def main():
    neuron = blobs(100, cost="logistic")
    network = blobs(100, cost="logistic", hidden=UNITS, start=(), rate=0.003)
    ways = recorded, by_get_w, bare_backpropagation, by_scikit_learn
    ours, plain, bare, theirs = side_by_side(*(partial(way, network) for way in ways), rounds=15)
    within("eight units, 1,000 epochs, each scored", ours, "bare backpropagation", bare, 2)
    within("the same by `get_w`", plain, "bare backpropagation", bare, 2)
    within("the same by `get_w`", plain, "`MLPClassifier`", theirs, None)
    app = open_app()
    cases = [(run, view) for view in ({}, {"side": "neuron"}) for run in (neuron, network)]
    one, eight, one_drawn, eight_drawn = median_frames(app, cases)
    within("frame in play, eight units", eight, "one neuron", one, 1.5)
    within("the same beside the Network panel", eight_drawn, "one neuron", one_drawn, 1.5)
    app.close()


if __name__ == "__main__":
    main()
