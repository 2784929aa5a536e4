from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from losslab.core.costs import COSTS
from losslab.core.experiments.catalogue import built_in, set_up
from losslab.core.experiments.data import Dataset, Sample
from losslab.core.experiments.optimum import find_minimum, separable
from losslab.core.experiments.verdict import verdict_of

from .support import CROSSED, INCOMES, SQUARE, START, TWELVE, XOR, experiment_of, run_of

IRIS = built_in("iris")
OVERLAP = built_in("overlapping-blobs", Sample(40))
BUG = "sigmoid-mismatch"


def case(data, cost="widrow-hoff", **settings):
    return experiment_of(data, cost=cost, **{"start": START, "epochs": 400} | settings)


def typed(data, formula, **settings):
    return case(data, "formula", formula=formula, **settings)


# Each is an experiment, its verdict, some words of the cause, and the fixes offered.
SOUND = {
    "jump": (case(SQUARE, algorithm="pinv"), "settled", "jumps", []),
    "nothing pulls": (case(TWELVE, "perceptron"), "settled", "Every error term is 0", []),
    "minimum": (case(TWELVE, rate=0.05), "settled", "minimum, 0.1555", []),
    "svm": (case(TWELVE, "hinge", l2=0.1), "settled", "minimum", []),
    "noise": (case(TWELVE, algorithm="single", rate=0.05), "settled", "noise is normal", []),
    "still": (
        case(XOR, rate=10, start=(0, 0, 0)),
        "settled",
        "a curve does better",
        ["Add curved features"],
    ),
    "unfinished": (case(SQUARE, epochs=100), "descending", "way down", ["Run 1,000 epochs"]),
    "short": (case(TWELVE, epochs=5), "descending", "too short", ["Run 50 epochs"]),
    "crawling": (case(IRIS, rate=1e-5), "descending", "way down", ["Standardise"]),
    "confident": (case(TWELVE, "logistic"), "growing", "Harmless", ["Add L2"]),
    "confident and fast": (
        case(IRIS, "logistic", rate=1, standardise=True),
        "growing",
        "Harmless",
        ["Add L2 at rate 0.0054"],
    ),
    "giving up": (typed(CROSSED, "sigmoid(-m)", rate=0.1), "growing", "no minimum", []),
}
FAULTY = {
    "over the limit": (case(TWELVE, rate=0.056), "diverged", "limit 0.054", ["Use rate 0.027"]),
    "barely over": (case(TWELVE, rate=0.0541, epochs=20), "diverged", "limit", ["Use rate 0.027"]),
    "blown up": (case(TWELVE, algorithm="single", rate=2), "diverged", "blew", ["Use rate 0.027"]),
    "l2": (case(TWELVE, "logistic", rate=1, l2=1), "diverged", "blew", ["Use rate 0.02"]),
    "incomes": (case(INCOMES), "diverged", "limit", ["Standardise", "Use rate 7.7e−13"]),
    "undefined": (typed(TWELVE, "ln(m)"), "diverged", "at the start", []),
    "overflow": (typed(INCOMES, "exp(-m)"), "diverged", "at the start", ["Standardise"]),
    "explosive": (typed(CROSSED, "exp(-m)", rate=1), "diverged", "formula", ["Use rate 0.0021"]),
    "bug": (case(SQUARE, BUG), "growing", "never reach", ["Use tanh", "Use labels 0 and 1"]),
    "fast bug": (
        case(OVERLAP, BUG, rate=1),
        "growing",
        "never reach",
        ["Use tanh at rate 0.024", "Use labels 0 and 1 at rate 0.024"],
    ),
    "typed bug": (typed(SQUARE, "softplus(s) - y*s"), "growing", "never nears 0", []),
    "no line": (case(XOR, "perceptron"), "cycling", "No line", ["Add curved", "Use logistic"]),
    "updates cancel": (
        case(XOR, "perceptron", algorithm="single", shuffle=False, start=(0, 0, 0)),
        "cycling",
        "No line",
        ["Add curved", "Use logistic"],
    ),
    "no line with l2": (
        case(XOR, "perceptron", rate=1, l2=0.01),
        "cycling",
        "No line",
        ["Add curved features without L2", "Use logistic at rate"],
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
        ["Use rate 0.0086"],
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
    verdict = verdict_of(run_of(set_up(OVERLAP), cost=cost, algorithm=algorithm, epochs=200))
    assert (verdict.kind, verdict.fault) == ("settled", False)


def test_noise_is_never_taken_for_a_descent():
    noisy = case(TWELVE, algorithm="minibatch", rate=0.08, epochs=100)
    assert "descending" not in {verdict_of(run_of(noisy, seed=seed)).kind for seed in range(100)}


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
