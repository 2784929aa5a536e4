"""A recorded run, with the weights, cost and mistakes of every epoch."""

from functools import partial

import numpy as np
from sklearn.linear_model import SGDClassifier

from losslab.core.runs.cost_list import FOUR_COSTS
from losslab.core.runs.run import finish, train

from .common import ERROR_TERMS, bare_loop, blobs, side_by_side, within


def recorded(experiment):
    finish(train(experiment))


def bare_loop_over_points(experiment):
    X, y, w = experiment.design.X, experiment.design.y, np.array(experiment.start)
    rate, error_term = experiment.rate, ERROR_TERMS[experiment.cost.name]
    for _ in range(experiment.epochs):
        for i in np.random.permutation(len(y)):
            w = w + rate * error_term(y[i], X[i] @ w) * X[i]


def by_scikit_learn(experiment):
    model = SGDClassifier(
        loss="hinge", penalty=None, learning_rate="constant", eta0=experiment.rate
    )
    for _ in range(experiment.epochs):
        model.partial_fit(experiment.data.points, experiment.data.labels, classes=[-1, 1])


for cost in FOUR_COSTS:
    # So slow that it never comes to rest, after which we would skip the loop.
    run = blobs(100, cost=cost.name, epochs=10_000, rate=1e-6)
    ours, bare = side_by_side(partial(recorded, run), partial(bare_loop, run), rounds=15)
    within(f"full batch, 100 points, 10,000 epochs, {cost.name}", ours, "bare loop", bare, 1.5)
for cost in FOUR_COSTS:
    run = blobs(10_000, cost=cost.name, algorithm="single", epochs=5)
    works = partial(recorded, run), partial(bare_loop_over_points, run)
    ours, bare = side_by_side(*works, rounds=9)
    within(f"one point at a time, 10,000 points, {cost.name}", ours, "bare loop", bare, 2)
for points, epochs in ((100, 200), (10_000, 10)):
    run = blobs(points, cost="hinge", algorithm="single", epochs=epochs)
    ours, theirs = side_by_side(partial(recorded, run), partial(by_scikit_learn, run), rounds=5)
    within(
        f"one point at a time, {points:,} points, {epochs} epochs",
        ours,
        "`partial_fit`",
        theirs,
        None,
    )
