"""Every figure that the shipped lessons promise the class."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from losslab.core.files.lesson_file import built_in_lesson
from losslab.core.runs.cost_list import COSTS
from losslab.core.runs.run import Cursor
from losslab.core.scenes.lesson import Beat, at_mark, places
from losslab.core.scenes.panels import PENALTY

from .support import frame_of, with_ones

SCENES, SECOND = built_in_lesson().scenes, built_in_lesson("lesson-2").scenes
THIRD = built_in_lesson("lesson-3").scenes
FOUR = ["widrow-hoff", "perceptron", "hinge", "logistic"]


@cache
def answer(title):
    (scene,) = (scene for scene in SCENES + SECOND + THIRD if scene.captions["en"].title == title)
    return frame_of(at_mark(scene))


def traces(title):
    return {trace.experiment.cost.name: trace for trace in answer(title).traces}


def distances(data, weights):
    scores = weights @ with_ones(data.points).T
    return np.abs(scores).min(axis=-1) / np.hypot(weights[..., 1], weights[..., 2])


def right_from(trace):
    return np.flatnonzero(trace.run.mistakes)[-1] + 1


def test_every_scene_is_written_in_both_languages():
    assert (len(SCENES), len(SECOND), len(THIRD)) == (16, 16, 12)
    for scene in SCENES + SECOND + THIRD:
        assert scene.captions.keys() == {"en", "pt_BR"}
        assert all(text for caption in scene.captions.values() for text in vars(caption).values())


def test_a_scene_with_nothing_to_play_has_two_beats():
    beats = places(SECOND)
    assert beats[:3] == [(0, Beat.QUESTION), (0, Beat.ANSWER), (1, Beat.QUESTION)]
    assert len(beats) == 43


def test_counting_mistakes():
    trace = answer("Counting mistakes").chosen
    assert (trace.cursor, trace.turn, trace.mistakes) == ((0, 0), 360, 9)


def test_one_update_by_hand():
    frame = answer("One update by hand")
    steps = [frame_of(replace(frame.scene, cursor=Cursor(0, u))).chosen for u in range(1, 12)]
    assert frame.chosen.run.mistakes[0] == 9
    assert [step.mistakes for step in steps if step.update.errors.any()] == [8, 6, 5, 1, 0]
    assert frame.chosen.weights == pytest.approx([-0.2, 0.7, 0.6])


def test_walking_ends_where_jumping_does():
    frame = answer("Walk or jump")
    for w in (frame.chosen.weights, frame.surface.minimum):
        assert w == pytest.approx([-2.20, 1.40, 2.59], abs=0.005)
    assert frame.chosen.accuracy == 0.95


def test_a_bigger_step_diverges_and_a_smaller_settles():
    over, under = answer("A bigger step").chosen, answer("Just under the limit").chosen
    assert over.verdict.kind == "diverged"
    assert "0.056 is above this data’s limit 0.054" in str(over.verdict.cause)
    assert (under.verdict.kind, round(under.cost, 4)) == ("settled", 0.1555)


def test_who_pulls_at_margin_three():
    frame = answer("Four costs")
    point = frame.chosen.standing(np.array([frame.scene.view.selected]))
    assert point.margins.tolist() == [frame.scene.view.of(PENALTY).pinned] == [3]
    pulls = [COSTS[cost].error_term(point.labels, point.scores)[0] for cost in FOUR]
    assert np.round(pulls, 3).tolist() == [-2, 0, 0, 0.005]


def test_a_correct_point_harms_widrow_hoff_alone():
    assert [traces("Too right")[cost].run.mistakes[0] for cost in FOUR] == [0, 0, 0, 0]
    assert [traces("Too right")[cost].mistakes for cost in FOUR] == [3, 0, 0, 0]


def test_more_epochs_do_not_fix_the_bug():
    frame = answer("The sigmoid bug")
    early, late = frame_of(replace(frame.scene, cursor=Cursor(1000))).chosen, frame.chosen
    assert [(t.accuracy, round(t.norm)) for t in (early, late)] == [(0.65, 71), (0.65, 700)]
    left, right, bottom, top = frame.scene.view.bounds
    corners = with_ones([(x, y) for x in (left, right) for y in (bottom, top)])
    assert (corners @ late.weights < 0).all()
    negatives = late.standing(np.flatnonzero(late.experiment.data.labels < 0))
    assert (negatives.margins > 0).all()
    assert negatives.errors == pytest.approx(-1)


def test_both_fixes_reach_every_point():
    runs = traces("Two fixes")
    assert (right_from(runs["logistic"]), right_from(runs["sigmoid-01"])) == (2144, 8580)
    assert runs["sigmoid-mismatch"].accuracy == 0.65
    scene = answer("Two fixes").scene
    assert scene.experiment.data.labels[scene.view.selected] == -1
    far_right = [cost.error_term(-np.ones(1), np.array([-50.0]))[0] for cost in scene.costs]
    assert far_right == pytest.approx([0, 0, -1])


@pytest.mark.slow
def test_hinge_needs_l2_for_the_widest_margin():
    alone, svm = answer("Hinge alone").chosen, answer("Hinge with L2: the SVM").chosen
    data = svm.experiment.data
    assert distances(data, alone.weights) == pytest.approx(0.205, abs=5e-4)
    for title in ("Hinge alone", "Hinge with L2: the SVM"):
        widest = answer(title).traces[1].weights
        assert distances(data, widest).round(3) == 0.832
    assert svm.weights == pytest.approx(widest, abs=0.01)
    late = svm.run.weights[1000:]
    assert 0.815 < distances(data, late).min() <= distances(data, late).max() < 0.8335
    held = data.labels * (late @ with_ones(data.points).T) < 1.05
    assert (held == held[0]).all()
    assert data.points[held[0]].tolist() == [[1, 0], [-1, 0], [0, 1.5], [0, -1.5]]


def test_only_the_perceptron_swings_when_no_line_is_perfect():
    late = [traces("No perfect line")[cost].run.mistakes[1000:] for cost in FOUR]
    assert [(min(counts), max(counts)) for counts in late] == [(1, 1), (1, 11), (1, 1), (1, 1)]
    assert [traces("No perfect line")[cost].mistakes for cost in FOUR] == [1, 11, 1, 1]


def test_the_bug_on_real_flowers():
    accuracies = [traces("Real flowers")[cost].accuracy for cost in [*FOUR, "sigmoid-mismatch"]]
    assert accuracies == [1, 1, 1, 1, 0.91]


def test_xor_needs_a_feature_rather_than_a_cost():
    assert all(traces("XOR")[cost].run.mistakes.min() > 0 for cost in FOUR)
    assert max(right_from(traces("One more feature")[cost]) for cost in FOUR) == 38


def test_the_swap_in_code_goes_from_65_to_100_percent():
    assert [trace.accuracy for trace in answer("The swap, in code").traces] == [0.65, 1]


def test_the_line_with_its_bias_and_without():
    assert answer("Your line").scene.view.drawing
    assert answer("Your line").chosen.mistakes == 1
    free, pinned = answer("The bias").traces
    assert (free.mistakes, pinned.mistakes) == (1, 6)
    assert pinned.weights.round(4).tolist() == [0, -0.9857, 1.0129]


def test_the_perceptron_stops_under_its_bound():
    trace = answer("It stops").chosen
    assert trace.changes.sum() == 3
    assert answer("It stops").scene.view.bound
    assert str(trace.verdict.cause).endswith("is 16.25.")
    longest = np.linalg.norm(with_ones(trace.experiment.data.points), axis=1).max()
    assert (longest.round(3), (longest / 16.25**0.5).round(3)) == (3.354, 0.832)


def arrivals(title):
    """Return the epoch from which each run stays within 1% of the minimum."""
    runs = [trace.run for trace in answer(title).traces]
    data = runs[0].experiment.data
    lowest = np.linalg.lstsq(with_ones(data.points), data.labels)[1][0] / len(data)
    return [np.flatnonzero(run.costs > 1.01 * lowest)[-1] + 1 for run in runs]


def test_the_best_rate_is_short_of_the_limit():
    scene = answer("Every rate").scene
    epochs = dict(zip(scene.swept_values, arrivals("Every rate"), strict=True))
    assert min(epochs, key=epochs.get) == 0.065
    assert scene.experiment.rate == max(epochs)  # the question's guess, and not its answer
    assert (epochs[0.065], epochs[0.0667]) == (65, 1257)
    rows = with_ones(scene.experiment.data.points)
    assert (2 / np.linalg.eigvalsh(rows.T @ rows).max()).round(4) == 0.0668


def test_too_much_momentum_arrives_late():
    assert arrivals("Momentum") == [427, 63, 680]


def test_the_batch_rests_and_one_point_wanders():
    batch, single = answer("Batch or point").traces
    every_update = single.update_path.replay.states[-100 * 20 :]
    batch, single = batch.run.costs[-100:], single.experiment.cost_at(every_update)
    assert set(batch.round(4)) == {0.2169}
    assert (single.min().round(4), single.max().round(4)) == (0.2169, 0.2663)


def test_the_curve_overfits_and_l2_helps():
    def wrong(title):
        return [(trace.mistakes, trace.held_mistakes) for trace in answer(title).traces]

    assert wrong("New points") == [(4, 105), (0, 156)]
    assert answer("L2").scene.swept_values == [0, 0.01, 0.03, 0.1, 0.3, 1, 3]
    assert wrong("L2") == [(0, 156), (0, 153), (1, 146), (1, 135), (1, 118), (1, 111), (1, 105)]


def test_false_alarms_and_catches_of_the_rare_class():
    runs = (*answer("A rare class").traces, answer("The threshold").chosen)
    assert [run.confusion().counts[:, 1].tolist() for run in runs] == [[0, 0], [1, 6], [10, 9]]


def test_balanced_classes_catch_all_ten():
    runs = answer("Balanced classes").traces
    assert [run.confusion().counts[:, 1].tolist() for run in runs] == [[1, 6], [20, 10]]


def test_the_order_of_the_points_moves_the_perceptron_and_hardly_the_logistic():
    def angles(title):
        weights = np.array([trace.weights for trace in answer(title).traces])
        return np.degrees(np.arctan2(weights[:, 2], weights[:, 1]))

    assert [trace.mistakes for trace in answer("The order").traces] == [0] * 12
    assert len(set(angles("The order").round(2))) == len(angles("One minimum")) == 12
    assert np.ptp(angles("The order")) > 10
    assert np.ptp(angles("One minimum")) < 1


def test_a_decaying_rate_ends_the_swing():
    fixed, decaying = (trace.run.costs[-100:] for trace in answer("Fast, then careful").traces)
    assert (fixed.min().round(3), fixed.max().round(3)) == (0.353, 2.203)
    assert set(decaying.round(3)) == {0.261}


def test_the_middle_species_is_masked_and_rescued():
    masked = answer("Three species").chosen
    assert (masked.mistakes, 50 - masked.confusion().counts[1, 1]) == (34, 24)
    assert [trace.mistakes for trace in answer("The swap").traces] == [34, 8, 6]


def threshold(trace):
    bias, slope = trace.experiment.design.in_data_units(trace.weights)
    return round(-bias / slope, 2)


def test_the_s_curve_gives_the_chance_of_a_pass():
    frame = answer("Between no and yes")
    trace, hours = frame.chosen, frame.scene.view.probe[0]
    bias, slope = trace.experiment.design.in_data_units(trace.weights)
    assert (hours, threshold(trace)) == (6, 5.21)
    assert round((1 + np.tanh(bias + slope * hours)) / 2, 2) == 0.81


def test_an_easy_pass_drags_only_adalines_threshold():
    adaline, logistic = answer("An easy pass").traces
    assert [adaline.run.mistakes[0], adaline.mistakes, logistic.mistakes] == [2, 4, 2]
    assert (threshold(adaline), threshold(logistic)) == (6.65, 5.21)


def test_two_units_split_xor_from_epoch_62():
    trace = answer("Two lines").chosen
    assert trace.cursor.epoch == right_from(trace) == 62
    assert answer("The hidden space").chosen.mistakes == 0


def test_backpropagation_by_hand():
    trace = answer("Backpropagation by hand").chosen
    assert (trace.update.scores.tolist(), trace.update.errors.tolist()) == ([1], [-2])
    assert trace.weights == pytest.approx([-0.1, 0.8, -1.1, -0.1, 0.9, 0.9, -0.9, 1.1, 1.1])


def test_equal_starts_stay_equal():
    zero, twins = answer("Why not zero?").traces
    assert not zero.run.weights.any()
    assert twins.weights[3:6] == pytest.approx(twins.weights[6:])


@pytest.mark.parametrize(
    ("title", "wrong"),
    [
        ("The activation", [48, 0]),
        ("Why not zero?", [50, 25]),
        ("The start", [25, 0, 0, 0, 0, 25, 0, 0, 0, 0, 25, 25]),
        ("Around a circle", [31, 16, 0]),
        ("Still one recipe", [0, 0, 0, 50]),
        ("A layer left to chance", [12, 12, 1, 0]),
    ],
)
def test_the_networks_mistakes(title, wrong):
    assert [trace.mistakes for trace in answer(title).traces] == wrong


@pytest.mark.slow
def test_a_network_overfits_and_l2_helps():
    runs = answer("Too much").traces
    assert [(trace.mistakes, trace.held_mistakes) for trace in runs] == [(0, 130), (2, 107)]
