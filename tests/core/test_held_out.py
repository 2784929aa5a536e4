from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics

from losslab.core.data.catalogue import built_in
from losslab.core.data.dataset import Dataset, HeldOut, Sample
from losslab.core.data.features import EXTRA_FACTORS
from losslab.core.data.holding_out import (
    untested_classes,
    with_fresh_held,
    with_none_held,
    with_share_held,
    with_table_held,
)
from losslab.core.files import lesson_file
from losslab.core.formula.cost import cost_named
from losslab.core.i18n.language import InputError
from losslab.core.runs.algorithm_list import ALGORITHMS
from losslab.core.runs.defaults import set_up
from losslab.core.runs.experiment import Experiment
from losslab.core.runs.run import Cursor, finish, train
from losslab.core.scenes import edits
from losslab.core.scenes.frame import frames_of
from losslab.core.scenes.lesson import Document
from losslab.core.scenes.scene import scene_of
from losslab.core.verdicts.bound import bound_of

from .support import SQUARE, TWELVE, XOR, verdict_of

FEW, RARE = built_in("few"), built_in("rare")
LINE = Experiment(FEW, cost=cost_named("logistic"), epochs=5000)
CURVE = LINE.with_extras(tuple(EXTRA_FACTORS))


def at_end(experiment, **view):
    scene = replace(scene_of(experiment), cursor=Cursor(experiment.epochs))
    return finish(frames_of([edits.with_view(scene, **view)]))[0].chosen


@pytest.mark.parametrize(
    ("experiment", "wrong"),
    [(LINE, (4, 105)), (CURVE, (0, 156)), (replace(CURVE, l2=0.3), (1, 118))],
)
def test_training_and_held_out_mistakes_are_the_reference_values(experiment, wrong):
    trace = at_end(experiment)
    assert (trace.mistakes, trace.held_mistakes) == wrong
    assert (trace.wrong.sum(), trace.held_wrong.sum()) == wrong


def test_the_held_out_cost_is_the_mean_penalty_with_no_l2():
    trace = at_end(replace(LINE, l2=0.1))
    held, w = FEW.held_out, trace.weights
    probabilities = 1 / (1 + np.exp(-2 * (w[0] + held.points @ w[1:])))
    assert trace.held_cost == pytest.approx(metrics.log_loss(held.labels, probabilities))


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.slow
def test_changing_a_held_out_point_never_changes_a_weight(algorithm):
    random = np.random.RandomState(3)
    data = with_share_held(built_in("moons"), 0.3, 0)

    def outcome(data):
        experiment = replace(
            set_up(data), algorithm=ALGORITHMS[algorithm], standardise=True, epochs=30
        )
        run = finish(train(experiment))
        return run.states.tolist(), experiment.rate, experiment.safe_rate, verdict_of(run).kind

    expected = outcome(with_none_held(replace(data, held_out=None)))
    for _ in range(4):
        row = len(data) + random.randint(data.held_count - 1)
        changed = data.moved(row, random.normal(size=2) * 1e4).flipped(row + 1).removed(row + 1)
        assert changed.held_out.identity != data.held_out.identity
        assert outcome(changed) == expected
        data = changed


@pytest.mark.parametrize("name", ["rare", "iris-all", "unit-square"])
def test_a_split_is_seeded_keeps_each_share_and_can_be_undone(name):
    data = built_in(name)
    split = with_share_held(data, 0.3, 1)
    held = np.bincount(split.classes_of(split.held_out.labels))
    assert (np.abs(held - 0.3 * data.class_sizes) <= 0.5).all()
    assert split == with_share_held(data, 0.3, 1) != with_share_held(data, 0.3, 2)
    assert with_none_held(split) == data
    assert with_share_held(split, 0.5, 1) == with_share_held(data, 0.5, 1)


def test_a_split_leaves_each_class_a_point_and_refuses_to_hold_out_nothing():
    assert with_share_held(XOR, 0.99, 0).class_sizes.tolist() == [1, 1]
    with pytest.raises(InputError, match="too few points"):
        with_share_held(XOR, 0.1, 0)


@pytest.mark.parametrize(("rare", "held", "said"), [(2, 1, ""), (1, 0, "No point of ill is")])
def test_a_rare_class_is_held_out_too_or_else_is_named(rare, held, said):
    labels = np.where(np.arange(40) < rare, 1, -1)
    data = Dataset("", np.arange(80.0).reshape(40, 2), labels, class_names=("well", "ill"))
    split = with_share_held(data, 0.2, 0)
    assert np.bincount(split.held_out.labels > 0, minlength=2).tolist() == [8, held]
    assert "".join(map(str, untested_classes(split))).partition(" held")[0] == said


def test_fresh_points_leave_the_training_points_alone():
    data = built_in("blobs", Sample(20))
    fresh = with_fresh_held(data)
    assert (fresh.held_count, with_none_held(fresh)) == (500, data)
    assert not np.isin(fresh.held_out.points, data.points).any()


def test_a_second_table_that_was_read_for_other_data_is_refused():
    data = Dataset("", [[0, 0], [1, 1]], [-1, 1], ("age", "mass"), ("cat", "dog"))
    table = replace(data, points=[[5, 6], [7, 8]])
    assert with_table_held(data, table).held_out.points.tolist() == [[5, 6], [7, 8]]
    with pytest.raises(InputError, match="The data changed"):
        with_table_held(data, replace(table, class_names=("dog", "cat")))


def test_a_rising_held_out_cost_is_named_and_both_fixes_lower_it():
    trace = at_end(CURVE)
    verdict, best = trace.verdict, int(trace.run.held_costs.argmin())
    assert (verdict.kind, str(verdict.title)) == ("growing", "Overfits")
    assert f"lowest at epoch {best}," in str(verdict.cause)
    l2, stop = (fix.experiment for fix in verdict.fixes)
    assert l2.l2 > 0 and stop.epochs == best
    assert all(at_end(fixed).held_cost < trace.held_cost / 2 for fixed in (l2, stop))


def test_plenty_of_points_do_not_overfit_however_noisy_the_run():
    data = with_fresh_held(built_in("overlapping-blobs"))
    for algorithm in ("batch", "single", "minibatch"):
        experiment = replace(set_up(data), algorithm=ALGORITHMS[algorithm], epochs=200)
        assert at_end(experiment).verdict.concern is None


def test_a_class_that_is_never_predicted_is_named():
    trace = at_end(Experiment(RARE, rate=0.001))
    assert str(trace.verdict.cause).startswith("Class +1 is never predicted: 0 of 10 caught.")
    assert (trace.confusion().recall(1), trace.confusion().precision(1)) == (0, None)


@pytest.mark.parametrize(("threshold", "caught", "false_alarms"), [(0, 6, 1), (-1, 9, 10)])
def test_the_counts_follow_the_threshold(threshold, caught, false_alarms):
    experiment = Experiment(RARE, cost=cost_named("logistic"), rate=0.001)
    trace = at_end(experiment, side="mistakes", threshold=threshold)
    confusion = trace.confusion()
    assert confusion.counts[:, 1].tolist() == [false_alarms, caught]
    assert trace.mistakes == false_alarms + 10 - caught
    called = np.where(trace.weights[0] + RARE.points @ trace.weights[1:] > threshold, 1, -1)
    assert confusion.counts.tolist() == metrics.confusion_matrix(RARE.labels, called).tolist()
    assert confusion.precision(1) == metrics.precision_score(RARE.labels, called)
    assert confusion.recall(0) == metrics.recall_score(RARE.labels, called, pos_label=-1)
    assert trace.verdict.concern is None
    assert at_end(experiment, threshold=threshold).mistakes == 5


@pytest.mark.parametrize("algorithm", ["pinv", "batch", "momentum"])
def test_with_no_bias_the_first_weight_stays_zero(algorithm):
    trace = at_end(replace(set_up(SQUARE), algorithm=ALGORITHMS[algorithm], bias=False))
    assert not trace.run.weights[:, 0].any()
    assert (trace.weights.round(4).tolist(), trace.mistakes) == ([0, -0.9857, 1.0129], 6)


def test_with_no_bias_points_at_the_origin_are_refused():
    with pytest.raises(InputError, match="origin"):
        Experiment(Dataset("", [[0, 0], [0, 0]], [-1, 1]), bias=False)


def test_the_perceptron_reports_its_updates_and_its_bound():
    perceptron = Experiment(TWELVE, ALGORITHMS["single"], cost_named("perceptron"), shuffle=False)
    said = str(at_end(perceptron).verdict.cause)
    assert "changed w: 3, the last in epoch 1. The bound (R/γ)² is 16.25." in said
    from_elsewhere = str(at_end(replace(perceptron, start=(0, -1, 0.5))).verdict.cause)
    assert "changed w" in from_elsewhere and "needs a start of 0" in from_elsewhere
    assert bound_of(Experiment(XOR).design).updates is None


def test_the_bound_agrees_with_a_hard_margin_svm():
    from sklearn.svm import LinearSVC

    for seed in range(3):
        design = Experiment(built_in("blobs", Sample(30, 0.1, seed))).design
        svm = LinearSVC(loss="hinge", C=1e6, fit_intercept=False, tol=1e-9, max_iter=10**6)
        w = svm.fit(design.X, design.y).coef_[0]
        assert bound_of(design).updates == pytest.approx(
            (design.X**2).sum(axis=1).max() * w @ w, 1e-4
        )


def test_held_out_points_are_saved():
    datasets = (
        with_share_held(built_in("iris-all"), 0.2, 0),
        FEW,
        replace(FEW, held_out=HeldOut([], [])),
    )
    scenes = tuple(scene_of(replace(set_up(data), target=2, bias=False)) for data in datasets)
    assert lesson_file.parse(lesson_file.content_of(Document(scenes), "a"), "a").scenes == scenes


def test_a_perceptron_with_no_bias_is_not_told_that_no_line_would_do():
    verdict = at_end(Experiment(SQUARE, cost=cost_named("perceptron"), bias=False)).verdict
    assert str(verdict.cause).startswith("With no bias it cannot separate")
    (fix,) = verdict.fixes
    assert fix.experiment.bias and at_end(fix.experiment).mistakes == 0


def test_held_out_points_of_one_class_cannot_show_overfitting():
    held = FEW.held_out
    one_class = HeldOut(held.points[held.labels > 0], held.labels[held.labels > 0])
    trace = at_end(replace(CURVE, data=replace(FEW, held_out=one_class)))
    assert trace.held_cost > 2 * trace.run.held_costs.min() and trace.verdict.concern is None


def test_a_run_that_is_only_near_its_minimum_is_not_said_to_have_reached_it():
    near = at_end(replace(set_up(SQUARE), epochs=500))
    assert round(near.cost, 4) > 0.2169
    assert str(near.verdict.cause) == "The cost is within 1% of its minimum, 0.2169."
