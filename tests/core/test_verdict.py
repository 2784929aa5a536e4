from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from losslab.core import tables
from losslab.core.data.catalogue import built_in
from losslab.core.data.dataset import Dataset, Sample
from losslab.core.runs.cost_list import COSTS
from losslab.core.runs.defaults import set_up
from losslab.core.runs.run import train
from losslab.core.verdicts import trials
from losslab.core.verdicts.diagnosis import diagnose
from losslab.core.verdicts.judging import judge_training
from losslab.core.verdicts.optimum import find_minimum, partly_separable, separable

from .support import CROSSED, INCOMES, SQUARE, START, TWELVE, XOR, experiment_of, run_of, verdict_of

IRIS = built_in("iris")
OVERLAP = built_in("overlapping-blobs", Sample(40))
BUG = "sigmoid-mismatch"


def case(data, cost="widrow-hoff", **settings):
    return experiment_of(data, cost=cost, **{"start": START, "epochs": 400} | settings)


def typed(data, formula, **settings):
    return case(data, "formula", formula=formula, **settings)


def gathering(data, cost="widrow-hoff", **settings):
    return case(data, cost, algorithm="momentum", **settings)


def table(name):
    read = tables.read_table(Path(__file__).parents[1] / "data" / "verdicts" / f"{name}.csv")
    return tables.to_dataset(read, tables.named_choice(read, None, None, None, None))[0]


# Each is an experiment, its verdict, some words of the cause, and the fixes offered.
SOUND = {
    "jump": (case(SQUARE, algorithm="pinv"), "settled", "jumps", []),
    "nothing pulls": (case(TWELVE, "perceptron"), "settled", "Every error term is 0", []),
    # The bias is what rounding leaves of a zero, and it is all of the first point's score.
    "on the line": (
        case(Dataset("edge", [[0, 1], [-1, 0]], [1, -1]), "perceptron", start=(1e-16, 1, 0)),
        "settled",
        "lies on the line",
        [],
    ),
    "minimum": (case(TWELVE, rate=0.05), "settled", "minimum, 0.1555", []),
    "svm": (case(TWELVE, "hinge", l2=0.1), "settled", "minimum", []),
    "noise": (case(TWELVE, algorithm="single", rate=0.05), "settled", "noise is normal", []),
    "still": (
        case(XOR, rate=10, start=(0, 0, 0)),
        "settled",
        "a curve does better",
        ["Add quadratic features"],
    ),
    "unfinished": (case(SQUARE, epochs=100), "descending", "way down", ["Run 1,000 epochs"]),
    "short": (case(TWELVE, epochs=5), "descending", "too short", ["Run 50 epochs"]),
    "crawling": (case(IRIS, rate=1e-5), "descending", "way down", ["Standardise"]),
    "creeping": (case(TWELVE, rate=1e-7), "descending", "way down", ["Use rate 0.027"]),
    "jumpy": (case(SQUARE, "hinge", rate=5, epochs=16), "cycling", "more epochs", ["Run 160"]),
    "swinging": (
        gathering(SQUARE, beta=0.99, epochs=200, start=(2, -2, -1.5)),
        "descending",
        "Momentum swings",
        ["Use β = 0.9", "Run 2,000 epochs"],
    ),
    "above the plain limit": (gathering(TWELVE, rate=0.09), "settled", "minimum, 0.1555", []),
    "swinging high": (
        gathering(TWELVE, rate=0.107, beta=0.99, epochs=50),
        "cycling",
        "will die away",
        ["Use rate 0.027 with β = 0.9", "Run 5,000 epochs"],
    ),
    "confident": (case(TWELVE, "logistic"), "growing", "Harmless", ["Add L2"]),
    "confident and fast": (
        case(IRIS, "logistic", rate=1, standardise=True),
        "growing",
        "Harmless",
        ["Add L2 at rate 0.0054"],
    ),
    "giving up": (typed(CROSSED, "sigmoid(-m)", rate=0.1), "growing", "no minimum", ["Add L2"]),
}
FAULTY = {
    "over the limit": (case(TWELVE, rate=0.056), "diverged", "limit 0.054", ["Use rate 0.027"]),
    "barely over": (case(TWELVE, rate=0.0541, epochs=20), "diverged", "limit", ["Use rate 0.027"]),
    "over momentum’s limit": (
        gathering(TWELVE, rate=0.11),
        "diverged",
        "limit 0.103 with momentum",
        ["Use rate 0.027"],
    ),
    "too much momentum": (
        gathering(OVERLAP, "logistic", beta=0.999, batch_size=4),
        "cycling",
        "too much momentum",
        ["Use β = 0.9", "Use rate"],
    ),
    "bug with no mistakes": (case(TWELVE, BUG), "growing", "never", ["Use tanh", "Use labels"]),
    "bug blown up": (case(TWELVE, BUG, rate=1, l2=1), "diverged", "blew", ["Use tanh", "Use lab"]),
    "perceptron blown up": (
        case(TWELVE, "perceptron", rate=1, l2=1),
        "diverged",
        "blew",
        ["Turn L2 off"],
    ),
    "blown up": (case(TWELVE, algorithm="single", rate=2), "diverged", "blew", ["Use rate 0.027"]),
    "l2": (
        case(TWELVE, "logistic", rate=1, l2=1),
        "diverged",
        "λ = 1",
        ["Use rate 0.02", "Turn L2 off"],
    ),
    "incomes": (case(INCOMES), "diverged", "limit", ["Standardise", "Use rate 7.7e−13"]),
    "undefined": (typed(TWELVE, "ln(m)"), "diverged", "at the start", []),
    "overflow": (typed(INCOMES, "exp(-m)"), "diverged", "at the start", ["Standardise"]),
    "explosive": (typed(CROSSED, "exp(-m)", rate=1), "diverged", "formula", ["Use rate 0.0053"]),
    "bug": (case(SQUARE, BUG), "growing", "never reach", ["Use tanh", "Use labels 0 and 1"]),
    "fast bug": (
        case(OVERLAP, BUG, rate=1),
        "growing",
        "never reach",
        ["Use tanh at rate 0.024", "Use labels 0 and 1 at rate 0.024"],
    ),
    "typed bug": (typed(SQUARE, "softplus(s) - y*s"), "growing", "never nears 0", []),
    "no line": (case(XOR, "perceptron"), "cycling", "No line", ["Add quadratic", "Use logistic"]),
    "updates cancel": (
        case(XOR, "perceptron", algorithm="single", shuffle=False, start=(0, 0, 0)),
        "cycling",
        "No line",
        ["Add quadratic", "Use logistic"],
    ),
    "no line with l2": (
        case(XOR, "perceptron", rate=1, l2=0.01),
        "cycling",
        "No line",
        ["Add quadratic features without L2", "Use logistic at rate"],
    ),
    "no curve": (
        case(OVERLAP, "perceptron").with_extras(("x1*x2",)),
        "cycling",
        "No curve",
        ["Use logistic"],
    ),
    "high rate": (case(OVERLAP, "logistic", rate=1), "cycling", "too high", ["Use rate 0.024"]),
    "kink": (
        case(INCOMES, "hinge", rate=1, l2=0.01, standardise=True),
        "cycling",
        "too high",
        ["Use rate 0.021"],
    ),
    "unscaled": (case(INCOMES, "logistic"), "cycling", "unscaled", ["Standardise", "Use rate"]),
    "unscaled and slow": (
        case(INCOMES, algorithm="single", rate=7e-13, start=(0, 0, 0)),
        "cycling",
        "unscaled",
        ["Standardise"],
    ),
    "unscaled perceptron": (case(INCOMES, "perceptron"), "cycling", "unscaled", ["Standardise"]),
    "perceptron l2": (case(TWELVE, "perceptron", l2=0.5), "cycling", "L2", ["Turn L2 off"]),
}
CASES = SOUND | FAULTY


@pytest.mark.parametrize("name", CASES)
def test_each_verdict_names_its_cause_and_its_fixes_work(name):
    experiment, kind, cause, titles = CASES[name]
    verdict = verdict_of(run_of(experiment))
    assert (verdict.kind, verdict.fault) == (kind, name in FAULTY)
    assert cause in str(verdict.cause)
    for fix, title in zip(verdict.fixes, titles, strict=True):
        assert str(fix.title).startswith(title)
        mended = verdict_of(run_of(fix.experiment))
        assert not mended.fault and mended.cause != verdict.cause, fix.title


@pytest.mark.parametrize("cost", ["widrow-hoff", "perceptron", "hinge", "logistic"])
def test_standardising_incomes_gets_every_point_right(cost):
    fix = verdict_of(run_of(case(INCOMES, cost))).fixes[0]
    before, after = run_of(case(INCOMES, cost)), run_of(fix.experiment)
    assert fix.experiment.standardise
    assert (after.mistakes[0], after.mistakes[-1]) == (before.mistakes[0], 0)


@pytest.mark.parametrize("algorithm", ["minibatch", "single"])
@pytest.mark.parametrize("cost", ["widrow-hoff", "hinge", "logistic", "sigmoid-01"])
def test_mini_batch_noise_is_no_fault(cost, algorithm):
    verdict = verdict_of(run_of(case(OVERLAP, cost, algorithm=algorithm, rate=0.02, epochs=200)))
    assert (verdict.kind, verdict.fault) == ("settled", False)


def test_noise_is_never_taken_for_a_descent():
    noisy = case(TWELVE, algorithm="minibatch", rate=0.08, epochs=100)
    assert "descending" not in {diagnose(run_of(noisy, seed=seed)).kind for seed in range(100)}


def test_a_perceptron_that_needs_longer_is_not_cycling():
    run = run_of(SQUARE, cost="perceptron", epochs=16)
    assert run.mistakes[-1] > 0
    verdict = verdict_of(run)
    assert verdict.kind == "descending" and "can be separated" in str(verdict.cause)
    assert run_of(verdict.fixes[0].experiment).mistakes[-1] == 0


def test_a_diverged_run_can_have_no_mistakes():
    run = run_of(case(TWELVE, rate=0.0541, epochs=21))
    assert (run.mistakes[-1], verdict_of(run).kind) == (0, "diverged")


@pytest.mark.parametrize("l2", [0, 1])
@pytest.mark.parametrize("algorithm", ["batch", "minibatch", "single"])
@pytest.mark.parametrize("cost", COSTS)
def test_the_safe_rate_never_diverges(cost, algorithm, l2):
    for data in (SQUARE, CROSSED, INCOMES):
        experiment = case(data, cost, algorithm=algorithm, l2=l2, epochs=40)
        assert run_of(experiment, rate=experiment.safe_rate).epochs == 40


@pytest.mark.parametrize("scale", [1e-12, 1, 1e12])
@pytest.mark.parametrize(("data", "expected"), [(SQUARE, True), (XOR, False), (CROSSED, False)])
def test_separability_does_not_depend_on_units(data, expected, scale):
    assert separable(experiment_of(replace(data, points=data.points * scale)).design) is expected


def test_one_stray_point_among_many_is_found():
    points = np.random.RandomState(0).normal(size=(20_000, 2))
    data = Dataset("many", points, np.sign(points.sum(axis=1)))
    assert separable(experiment_of(data).design)
    assert not separable(experiment_of(data.added((0.5, 0.5), -1)).design)


def test_the_minimum_matches_logistic_regression():
    oracle = LogisticRegression(C=1 / (40 * 0.05), tol=1e-10).fit(OVERLAP.points, OVERLAP.labels)
    minimum = find_minimum(case(OVERLAP, "sigmoid-01", l2=0.05), np.zeros(3))
    assert minimum.weights == pytest.approx(np.append(oracle.intercept_, oracle.coef_), abs=1e-3)


@pytest.mark.parametrize("cost", ["logistic", BUG])
def test_a_cost_that_falls_for_ever_has_no_minimum(cost):
    assert find_minimum(case(SQUARE, cost), np.zeros(3)) is None


def test_a_cost_that_bounces_far_above_its_start_is_cycling():
    run = run_of(table("marks"), cost="logistic", rate=0.013, start=(0, 0.95, 0.3))
    verdict = verdict_of(run)
    assert run.costs[-1] > 5 * run.costs[0]
    assert (verdict.kind, verdict.fault) == ("cycling", True) and "unscaled" in str(verdict.cause)
    assert verdict.fixes[0].experiment.standardise


def test_points_that_are_half_separated_leave_no_minimum():
    run = run_of(table("half_separated"), cost="logistic", epochs=10_000)
    verdict = verdict_of(run)
    assert verdict.kind == "growing" and "no minimum" in str(verdict.cause)
    assert find_minimum(run.experiment, run.weights[-1]) is None
    assert verdict_of(run_of(verdict.fixes[0].experiment)).kind == "settled"


def test_one_stray_point_among_many_gives_half_separated_points_a_minimum():
    data = table("half_separated")
    many = Dataset("many", np.tile(data.points, (200, 1)), np.tile(data.labels, 200))
    assert partly_separable(experiment_of(many).design)
    assert not partly_separable(experiment_of(many.added((0, 1), 1)).design)


def test_the_bug_with_l2_has_a_minimum_only_where_positives_outnumber_negatives():
    assert find_minimum(case(TWELVE, BUG, l2=0.1), np.zeros(3)) is None
    assert find_minimum(case(TWELVE.flipped(1), BUG, l2=0.1), np.zeros(3)) is not None


def test_a_wide_margin_is_not_taken_for_a_pull_without_end():
    assert find_minimum(typed(TWELVE, "max(0, 20-m)"), np.zeros(3)).cost == pytest.approx(0)


def test_calming_hinge_on_survey_answers_adds_no_mistakes():
    run = run_of(set_up(table("likert")), cost="hinge", rate=0.01)
    fixes = verdict_of(run).fixes
    assert run.mistakes[-1] == 4 and fixes
    assert all(run_of(fix.experiment).mistakes[-1] <= 4 for fix in fixes)


def test_a_noisy_ring_is_offered_curves():
    run = run_of(set_up(table("noisy_ring")))
    (fix,) = verdict_of(run).fixes
    assert (run.mistakes[-1], run_of(fix.experiment).mistakes[-1]) == (17, 6)


def test_the_default_rate_turns_the_line_over_several_epochs_and_finishes():
    run = run_of(set_up(table("one_epoch")))
    angles = np.unwrap(np.arctan2(run.weights[:, 2], run.weights[:, 1]))
    assert (np.abs(np.diff(angles)) > np.radians(2)).sum() >= 5
    assert run.mistakes[1] > run.mistakes[0] / 2 and run.mistakes[-1] == 0
    assert verdict_of(run).kind == "settled"


def test_the_default_rate_is_not_lowered_where_a_flat_direction_needs_it():
    experiment = set_up(table("likert"))
    assert experiment.rate == experiment.safe_rate
    assert verdict_of(run_of(experiment)).kind == "settled"


def test_a_run_is_not_settled_while_momentum_carries_it_on():
    run = run_of(gathering(TWELVE, "hinge", beta=0.99, epochs=50))
    verdict = verdict_of(run)
    assert run.costs[-1] == 0
    assert verdict.kind == "descending" and "still carries" in str(verdict.cause)
    rested, later = (run_of(run.experiment, epochs=epochs) for epochs in (1000, 5000))
    assert np.abs(rested.weights[-1]).max() > 1.5 * np.abs(run.weights[-1]).max()
    assert "nothing pulls" in str(verdict_of(rested).cause)
    assert later.weights[-1] == pytest.approx(rested.weights[-1], rel=1e-3)


def test_a_swing_through_the_minimum_has_not_reached_it():
    whole = run_of(gathering(XOR, beta=0.99, start=(0, 0, 0.3), rate=0.02, epochs=100))
    passing = [e for e in range(1, 50) if whole.costs[e] < 1.01 < whole.costs[e:].max()]
    assert passing
    assert {diagnose(run_of(whole.experiment, epochs=e)).kind for e in passing} == {"descending"}


@pytest.mark.parametrize("beta", [0.5, 0.9, 0.99, 0.9999])
def test_momentum_under_its_limit_is_never_at_fault(beta):
    limit = gathering(SQUARE, beta=beta).rate_limit
    for share in (0.01, 0.3, 0.98):
        for epochs in (5, 30, 300):
            run = run_of(gathering(SQUARE, beta=beta, rate=share * limit, epochs=epochs))
            assert not diagnose(run).fault, (share, epochs)


def test_steps_are_said_to_overshoot_further_only_once_the_cost_rises():
    early, late = (run_of(case(SQUARE, rate=0.0668, epochs=epochs)) for epochs in (20, 5000))
    assert early.costs[-1] < early.costs[-2] and late.costs[-1] > late.costs[-2]
    assert "will blow up" in str(diagnose(early).cause)
    assert "overshoots further" in str(diagnose(late).cause)


@pytest.mark.parametrize("cost", ["widrow-hoff", "hinge"])
def test_a_fix_for_many_points_is_tried_on_a_sample_and_works_on_all(cost, monkeypatch):
    run = run_of(set_up(built_in("moons", Sample(60_000))), cost=cost, rate=0.01, epochs=500)
    sizes = []
    monkeypatch.setattr(trials, "train", lambda each: sizes.append(len(each.data)) or train(each))
    *pauses, verdict = judge_training(run, tested=True)
    assert verdict.fault and set(pauses) == {None} and max(sizes) <= 2002
    mended = run_of(verdict.fixes[0].experiment)
    assert not diagnose(mended).fault and mended.costs[-1] < run.costs[-1]
