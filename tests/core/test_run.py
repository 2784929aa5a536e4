from dataclasses import replace

import numpy as np
import pytest

from losslab.core.costs import COSTS
from losslab.core.experiments.experiment import Experiment
from losslab.core.experiments.run import Cursor, find_change, finish, replay, train

from .support import ERROR_TERMS, PENALTIES, SQUARE, START, TWELVE, XOR, by_hand, run_of, with_ones

K = {"widrow-hoff": 0.5, "perceptron": 2}


@pytest.mark.parametrize("name", ERROR_TERMS)
def test_a_run_records_weights_cost_and_mistakes_of_every_epoch(name):
    # 20 updates an epoch do not divide the slices that the run is made in.
    run = run_of(
        SQUARE, cost=name, algorithm="single", shuffle=False, epochs=40, l2=0.1, start=START
    )
    path = by_hand(SQUARE, name, 0.01, 40, batch_size=1, l2=0.1)[::20]
    assert run.weights == pytest.approx(path, abs=1e-12)
    for w, cost, mistakes in zip(path, run.costs, run.mistakes, strict=True):
        points = list(zip(SQUARE.labels, with_ones(SQUARE.points) @ w, strict=True))
        charge = 0.1 / (2 * K.get(name, 1)) * (w[1] ** 2 + w[2] ** 2)
        assert cost == pytest.approx(sum(PENALTIES[name](*p) for p in points) / 20 + charge)
        assert mistakes == sum((s > 0) != (y > 0) for y, s in points)


def test_an_unfinished_run_only_grows():
    snapshots = [(run.finished, run.weights.copy()) for run in train(Experiment(SQUARE))]
    *partial, (finished, whole) = snapshots
    assert finished and len(whole) == 1001 and len(partial) > 2
    for done, weights in partial:
        assert not done and (weights == whole[: len(weights)]).all()


def test_divergence_stops_at_the_last_sound_epoch():
    run = run_of(TWELVE, rate=0.1, start=START)
    assert run.stopped_early and 2 < run.epochs < 20
    assert run.weights == pytest.approx(by_hand(TWELVE, "widrow-hoff", 0.1, run.epochs))


@pytest.mark.parametrize("algorithm", ["batch", "minibatch", "single"])
@pytest.mark.parametrize("cost", COSTS)
def test_replaying_an_epoch_lands_exactly_on_the_run(cost, algorithm):
    run = run_of(SQUARE, cost=cost, algorithm=algorithm, batch_size=7, l2=0.1, epochs=30, seed=9)
    for epoch in (29, 0, 13):
        replayed = finish(replay(run.experiment, epoch, tuple(run.weights[epoch])))
        assert replayed.weights[-1].tolist() == run.weights[epoch + 1].tolist()
        assert sorted(replayed.order) == list(range(20))


def test_the_order_of_the_points_is_fixed_for_good():
    experiment = Experiment(TWELVE, "single", seed=7)
    for epoch in (0, 5):
        expected = np.random.RandomState([7, epoch]).permutation(12).tolist()
        assert finish(replay(experiment, epoch, START)).order.tolist() == expected


def test_an_epoch_of_many_slices_is_replayed_whole():
    many = replace(TWELVE, points=np.tile(TWELVE.points, (50, 1)), labels=np.tile([1, -1], 300))
    run = run_of(many, algorithm="single", epochs=2)
    replayed = finish(replay(run.experiment, 1, tuple(run.weights[1])))
    assert replayed.weights[-1].tolist() == run.weights[2].tolist()
    assert len(set(replayed.order)) == 600


@pytest.mark.parametrize(("data", "epochs"), [(TWELVE, 6), (XOR, 4), (SQUARE, 3)])
def test_skipping_visits_exactly_the_updates_that_move(data, epochs):
    start, n = (0.013, -1.0, 0.5), len(data)
    path = by_hand(data, "perceptron", 0.11, epochs, start, batch_size=1)
    moves = [u for u in range(1, len(path)) if (path[u] != path[u - 1]).any()]
    experiment = Experiment(data, "single", "perceptron", rate=0.11, shuffle=False, start=start)
    run = run_of(experiment, epochs=epochs)
    for here in range(len(path)):
        cursor = Cursor(*divmod(here, n))
        ahead = min((u for u in moves if u > here), default=n * epochs)
        behind = max((u for u in moves if u < here), default=0)
        assert finish(find_change(run, cursor, 1)) == divmod(ahead, n)
        assert finish(find_change(run, cursor, -1)) == divmod(behind, n)


def test_updates_that_cancel_over_an_epoch_are_still_changes():
    run = run_of(XOR, algorithm="single", cost="perceptron", shuffle=False, epochs=10)
    assert run.weights[2:] == pytest.approx(np.tile(run.weights[2], (9, 1)))
    assert finish(find_change(run, Cursor(5), 1)).epoch == 5
