from dataclasses import replace

import numpy as np
import pytest

from losslab.core.data.catalogue import built_in
from losslab.core.data.dataset import Dataset, Sample
from losslab.core.runs.cost_list import COSTS
from losslab.core.runs.defaults import set_up
from losslab.core.runs.run import Cursor, finish, train
from losslab.core.scenes.edits import comparing, with_view
from losslab.core.scenes.frame import compose
from losslab.core.scenes.scene import scene_of

from .support import (
    ERROR_TERMS,
    SQUARE,
    START,
    TWELVE,
    XOR,
    by_hand,
    experiment_of,
    frame_of,
    with_ones,
)


def frame_at(experiment, *cursor, **view):
    return frame_of(replace(with_view(scene_of(experiment), **view), cursor=Cursor(*cursor)))


@pytest.mark.parametrize("algorithm", ["batch", "minibatch", "single"])
@pytest.mark.parametrize("name", ERROR_TERMS)
def test_the_worked_update_adds_up_to_the_new_weights(name, algorithm):
    experiment = experiment_of(SQUARE, algorithm, name, epochs=4, batch_size=7, l2=0.2, start=START)
    for cursor in [(1, 0), (4, 0)] + [(2, 1)] * (algorithm != "batch"):
        trace = frame_at(experiment, *cursor, side="arithmetic").chosen
        update = trace.update
        rows, labels = with_ones(SQUARE.points[update.batch]), SQUARE.labels[update.batch]
        errors = [
            ERROR_TERMS[name](y, x @ update.before) for x, y in zip(rows, labels, strict=True)
        ]
        assert update.errors == pytest.approx(errors)
        assert update.terms == pytest.approx(0.01 * np.array(errors)[:, None] * rows)
        assert update.before + update.terms.sum(axis=0) + update.shrinkage == pytest.approx(
            update.after
        )
        assert update.after.tolist() == trace.weights.tolist()


def test_a_cursor_inside_an_epoch_shows_that_update():
    experiment = experiment_of(SQUARE, "single", shuffle=False, epochs=5, start=START)
    expected = by_hand(SQUARE, "widrow-hoff", 0.01, 5, batch_size=1)[47]
    trace = frame_at(experiment, 2, 7, side="arithmetic").chosen
    assert trace.weights == pytest.approx(expected)
    assert (trace.update.epoch, trace.update.number, list(trace.update.batch)) == (3, 7, [6])


def test_the_verdict_waits_for_the_end():
    experiment = experiment_of(TWELVE, epochs=200)
    assert frame_at(experiment, 199).chosen.verdict is None
    assert frame_at(experiment, 200).chosen.verdict.kind == "settled"


def test_one_cost_diverging_leaves_the_others_running():
    scene = comparing(scene_of(experiment_of(TWELVE, rate=0.1, epochs=50, start=START)), True)
    diverged, *others = frame_of(replace(scene, cursor=Cursor(40))).traces
    assert diverged.verdict.kind == "diverged" and diverged.cursor.epoch < 40
    assert [trace.cursor.epoch for trace in others] == [40, 40, 40]


@pytest.mark.parametrize(
    "settings", [{"algorithm": "pinv"}, {"start": (6e-17, -2e-16, 6e-17), "epochs": 1}]
)
def test_rounding_noise_on_xor_is_no_boundary(settings):
    trace = frame_at(experiment_of(XOR, **settings), 1).chosen
    assert trace.weights.tolist() == [0, 0, 0]
    assert trace.accuracy == 0.5
    assert trace.wrong.tolist() == [False, True, True, False]
    assert not trace.standing(np.arange(4)).scores.any()


def test_the_norm_includes_the_bias():
    assert frame_at(experiment_of(TWELVE, start=(2, 3, 6), epochs=1), 0).chosen.norm == 7


def test_one_class_gives_an_empty_frame():
    frame = frame_at(experiment_of(Dataset("one", [[0, 0]], [1])), 0)
    assert frame.traces == () and frame.complete


def test_the_surface_stars_the_minimum_where_there_is_one():
    surface = frame_at(experiment_of(SQUARE, epochs=10), 10, side="weights").surface
    assert surface.minimum == pytest.approx([-2.1997, 1.3953, 2.5910], abs=5e-5)
    for level in surface.lines:
        w = np.insert(np.vstack(level), 0, surface.held[0], axis=1)
        costs = ((SQUARE.labels - w @ with_ones(SQUARE.points).T) ** 2).mean(axis=1)
        assert costs == pytest.approx(costs[0], rel=0.02)
    for cost in ("perceptron", "hinge", "logistic", "sigmoid-mismatch"):
        assert frame_at(experiment_of(TWELVE, cost=cost), 0, side="weights").surface.minimum is None


EXTREME = {
    "ordinary": TWELVE,
    "tiny": replace(TWELVE, points=TWELVE.points * 1e-12),
    "huge": replace(TWELVE, points=TWELVE.points * 1e12),
    "far": replace(TWELVE, points=TWELVE.points + 1e12),
    "identical": Dataset("identical", np.full((3, 2), 0.1), [1, -1, 1]),
    "two": Dataset("two", [[0, 1], [1, 0]], [1, -1]),
}


@pytest.mark.parametrize("name", EXTREME)
@pytest.mark.parametrize("cost", COSTS)
def test_extreme_numbers_give_a_finite_picture(cost, name):
    sensible = experiment_of(set_up(EXTREME[name]), cost=cost, epochs=20)
    raw = experiment_of(sensible, standardise=False, rate=0.01, algorithm="minibatch")
    for experiment in (sensible, raw, replace(raw, rate=1e6, l2=0.1)):
        frame = frame_at(experiment, 20, side="weights")
        trace = frame.chosen
        assert np.isfinite([*trace.weights, trace.cost, trace.norm, *frame.surface.bounds]).all()
        assert np.isfinite(trace.standing(np.arange(2))).all()
        assert trace.mistakes == trace.wrong.sum()
        assert "undefined" not in str(trace.verdict.cause)


def test_the_largest_data_set():
    experiment = experiment_of(
        set_up(built_in("moons", Sample(100_000))), cost="logistic", epochs=30
    )
    frame = frame_at(experiment, 30, side="weights")
    assert frame.chosen.accuracy > 0.8 and not frame.chosen.verdict.fault
    assert frame.surface.points_used <= 500


def test_the_updates_of_the_epoch_in_training_need_not_wait_for_its_end():
    experiment = experiment_of(TWELVE, "single", start=START, shuffle=False)
    scene = replace(with_view(scene_of(experiment), side="arithmetic"), cursor=Cursor(0, 5))

    def fetch(job, *arguments):
        return next(job(*arguments)) if job is train else finish(job(*arguments))

    frame = compose(scene, fetch)
    assert (frame.caught_up, frame.cursor, frame.chosen.run.epochs) == (True, (0, 5), 0)
    expected = by_hand(TWELVE, "widrow-hoff", 0.01, 1, batch_size=1)[5]
    assert frame.chosen.update.after == pytest.approx(expected)
    assert not compose(replace(scene, cursor=Cursor(1, 5)), fetch).caught_up
