from dataclasses import replace

import numpy as np
import pytest

from losslab.core.data.dataset import Dataset
from losslab.core.runs.cost_list import COSTS
from losslab.core.runs.replay import find_change, replay, work_out
from losslab.core.runs.run import Cursor, finish, train

from .support import (
    ERROR_TERMS,
    PENALTIES,
    SQUARE,
    START,
    TWELVE,
    XOR,
    by_hand,
    experiment_of,
    run_of,
    with_ones,
)

K = {"widrow-hoff": 0.5, "perceptron": 2}


def order_of(experiment, epoch, replayed):
    updates = range(experiment.updates_per_epoch)
    return [row for index in updates for row in work_out(experiment, epoch, index, replayed).batch]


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
    snapshots = [(run.finished, run.weights.copy()) for run in train(experiment_of(SQUARE))]
    *partial, (finished, whole) = snapshots
    assert finished and len(whole) == 1001 and len(partial) > 2
    for done, weights in partial:
        assert not done and (weights == whole[: len(weights)]).all()


def test_divergence_stops_at_the_last_sound_epoch():
    run = run_of(TWELVE, rate=0.1, start=START)
    assert run.stopped_early and 2 < run.epochs < 20
    assert run.weights == pytest.approx(by_hand(TWELVE, "widrow-hoff", 0.1, run.epochs))


@pytest.mark.parametrize("algorithm", ["batch", "minibatch", "single", "momentum"])
@pytest.mark.parametrize("cost", COSTS)
def test_replaying_an_epoch_lands_exactly_on_the_run(cost, algorithm):
    run = run_of(SQUARE, cost=cost, algorithm=algorithm, batch_size=7, l2=0.1, epochs=30, seed=9)
    for epoch in (29, 0, 13):
        replayed = finish(replay(run.experiment, epoch, tuple(run.states[epoch])))
        assert replayed.states[-1].tolist() == run.states[epoch + 1].tolist()
        assert sorted(order_of(run.experiment, epoch, replayed)) == list(range(20))


def test_the_order_of_the_points_is_fixed_for_good():
    experiment = experiment_of(TWELVE, "single", seed=7)
    for epoch in (0, 5):
        expected = np.random.RandomState([7, epoch]).permutation(12).tolist()
        assert order_of(experiment, epoch, finish(replay(experiment, epoch, START))) == expected


def test_an_epoch_of_many_slices_is_replayed_whole():
    many = replace(TWELVE, points=np.tile(TWELVE.points, (50, 1)), labels=np.tile([1, -1], 300))
    run = run_of(many, algorithm="single", epochs=2)
    replayed = finish(replay(run.experiment, 1, tuple(run.states[1])))
    assert replayed.states[-1].tolist() == run.states[2].tolist()
    assert len(set(order_of(run.experiment, 1, replayed))) == 600


@pytest.mark.parametrize(("data", "epochs"), [(TWELVE, 6), (XOR, 4), (SQUARE, 3)])
def test_skipping_visits_exactly_the_updates_that_move(data, epochs):
    start, n = (0.013, -1.0, 0.5), len(data)
    path = by_hand(data, "perceptron", 0.11, epochs, start, batch_size=1)
    moves = [u for u in range(1, len(path)) if (path[u] != path[u - 1]).any()]
    experiment = experiment_of(data, "single", "perceptron", rate=0.11, shuffle=False, start=start)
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


@pytest.mark.parametrize("seed", range(6))
def test_an_idle_epoch_of_shuffled_batches_hides_no_later_change(seed):
    # Each pair of twins cancels while it shares a batch, and pulls when the shuffle parts it.
    twins = Dataset("twins", [[1, 0], [1, 0], [0, 1], [0, 1]], [1, -1, 1, -1])
    run = run_of(twins, algorithm="minibatch", cost="hinge", batch_size=2, epochs=12, seed=seed)
    rows, w, moves = with_ones(twins.points), np.zeros(3), []
    for epoch in range(12):
        for number, batch in enumerate(
            np.random.RandomState([seed, epoch]).permutation(4).reshape(2, 2)
        ):
            step = (
                0.01
                * (twins.labels[batch] * (twins.labels[batch] * (rows[batch] @ w) < 1))
                @ rows[batch]
            )
            w, moves = w + step, moves + [2 * epoch + number + 1] * bool(step.any())
    assert 0 < len(moves) < 24
    for here in range(25):
        ahead = min((u for u in moves if u > here), default=24)
        behind = max((u for u in moves if u < here), default=0)
        assert finish(find_change(run, Cursor(*divmod(here, 2)), 1)) == divmod(ahead, 2)
        assert finish(find_change(run, Cursor(*divmod(here, 2)), -1)) == divmod(behind, 2)
