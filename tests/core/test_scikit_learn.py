"""scikit-learn as an algorithm: it solves our problem, says what it found, and can be stopped."""

import json
from dataclasses import replace
from itertools import islice

import numpy as np
import psutil
import pytest

from losslab.core.data.catalogue import built_in
from losslab.core.data.dataset import Dataset
from losslab.core.files.script import script_for
from losslab.core.i18n.language import InputError
from losslab.core.runs.algorithm_list import SCIKIT_LEARN
from losslab.core.runs.notation import rule_of, strength_of
from losslab.core.runs.run import train
from losslab.core.scenes import edits
from losslab.core.scenes.listing import listing_of
from losslab.core.scenes.scene import scene_of

from .support import ALL_EXTRAS, CROSSED, INCOMES, SQUARE, TWELVE, experiment_of, run_of, verdict_of

LOPSIDED = CROSSED.added((-2, -1), -1).added((-1, -3), -1).added((1, 0), -1)


def solved(data, cost, **settings):
    return run_of(data, algorithm="sklearn", cost=cost, **settings)


@pytest.mark.parametrize(
    ("data", "cost", "l2", "rule", "weights"),
    [
        (SQUARE, "widrow-hoff", 0.1, "Ridge(alpha = 2)", (-1.0426, 0.3522, 1.2369)),
        (SQUARE, "logistic", 0.1, "LogisticRegression(C = 2) / 2", (-1.1352, 0.3450, 1.3260)),
        (SQUARE, "sigmoid-01", 0.1, "LogisticRegression(C = 0.5)", (-1.1783, 0.1593, 1.0194)),
        (TWELVE, "hinge", 0.1, "SVC(C = 0.8333)", (0, 1, 0.6667)),
        (SQUARE, "hinge", 0.0, "SVC(C = ∞)", (-12.6574, 11.8010, 13.0928)),
    ],
)
def test_the_known_solutions_and_their_calls(data, cost, l2, rule, weights):
    run = solved(data, cost, l2=l2)
    assert run.weights[-1] == pytest.approx(weights, abs=1e-4)
    assert rule_of(run.experiment) == f"w = {rule}"
    assert strength_of(experiment_of(data, cost=cost, l2=l2)) in rule
    assert verdict_of(run).kind == "settled"


@pytest.mark.parametrize("cost", ["widrow-hoff", "hinge", "logistic", "sigmoid-01"])
@pytest.mark.parametrize("settings", [{"balanced": True}, {"bias": False, "balanced": True}])
def test_it_ends_where_our_own_descent_does(cost, settings):
    slow = {"decay": 0.005, "epochs": 6000} if cost == "hinge" else {"epochs": 2000}
    ours = run_of(LOPSIDED, cost=cost, l2=0.1, rate=0.01, **slow, **settings)
    theirs = solved(LOPSIDED, cost, l2=0.1, **settings)
    assert theirs.weights[-1] == pytest.approx(ours.weights[-1], abs=5e-3)
    assert settings.get("bias", True) or theirs.weights[-1, 0] == 0


@pytest.mark.parametrize(
    "data",
    [INCOMES, Dataset("on a line", [[x / 10, 3 * x / 10] for x in range(6)], [-1, 1, -1, 1, 1, 1])],
)
def test_least_squares_survives_awkward_features(data):
    exact = run_of(data, algorithm="pinv").costs[-1]
    assert solved(data, "widrow-hoff").costs[-1] == pytest.approx(exact)


@pytest.mark.parametrize(
    ("data", "cost", "kind", "said"),
    [
        (TWELVE, "hinge", "settled", "widest margin: 0.8321 from the line"),
        (CROSSED, "hinge", "settled", "there is no widest margin. scikit-learn found the minimum"),
        (TWELVE, "logistic", "growing", "no minimum"),
        (CROSSED, "logistic", "settled", "found the minimum"),
    ],
)
def test_what_it_says_with_no_l2(data, cost, kind, said):
    verdict = verdict_of(solved(data, cost))
    assert verdict.kind == kind and said in str(verdict.cause)
    assert [str(fix.title) for fix in verdict.fixes] == (["Add L2"] if kind == "growing" else [])


def test_a_bias_within_the_solvers_tolerance_of_zero_is_zero():
    assert solved(TWELVE, "hinge").weights[-1, 0] == 0


def test_an_answer_short_of_the_minimum_is_not_called_the_minimum():
    run = solved(CROSSED, "hinge", l2=0.1)
    poor = replace(run, states=run.states / 9, costs=run.experiment.cost_at(run.states / 9))
    assert "short of the minimum" in str(verdict_of(poor).cause)


def test_a_cost_with_no_counterpart_says_so():
    with pytest.raises(InputError, match="no solver for the cost “Perceptron”"):
        experiment_of(TWELVE, "sklearn", "perceptron")
    before = scene_of(experiment_of(TWELVE, cost="perceptron"))
    after = edits.with_settings(before, algorithm=SCIKIT_LEARN)
    assert str(edits.side_effect(before, after)).endswith("“Perceptron”. The cost is now Hinge.")
    compared = edits.comparing(after, on=True)
    assert [cost.name for cost in compared.costs] == ["widrow-hoff", "hinge", "logistic"]


@pytest.mark.parametrize(
    ("data", "cost", "settings"),
    [
        (SQUARE, "hinge", {}),
        (CROSSED, "hinge", {"bias": False}),
        (LOPSIDED, "logistic", {"l2": 0.1, "balanced": True}),
        (LOPSIDED, "widrow-hoff", {"extras": ALL_EXTRAS, "start": (0.0,) * 6}),
    ],
)
def test_the_script_and_the_code_panel_give_its_weights(data, cost, settings, capsys):
    run, names = solved(data, cost, **settings), {"np": np}
    exec(script_for(run), {})
    assert json.loads(capsys.readouterr().out) == pytest.approx(run.weights[-1], abs=1e-5)
    exec(listing_of(run.experiment, loop=True).text, names)
    w = names["ScikitLearn"]().get_w(run.experiment.design.X, run.experiment.design.y)
    assert w == pytest.approx(run.weights[-1], abs=1e-5)


@pytest.mark.slow
def test_a_slow_fit_ends_with_its_job_and_the_next_one_works():
    solved(TWELVE, "hinge")
    before = psutil.Process().children()
    job = train(experiment_of(built_in("rare"), "sklearn", "hinge", l2=1e-14, balanced=True))
    assert list(islice(job, 100)) == [None] * 100
    job.close()
    gone, _ = psutil.wait_procs(before, timeout=0.5)
    assert len(gone) == 1
    assert solved(TWELVE, "hinge").weights[-1] == pytest.approx((0, 1, 0.6667), abs=1e-4)
