import ast
import json
import subprocess
import sys
from dataclasses import replace

import pytest

from losslab.core.costs import COSTS
from losslab.core.experiments.catalogue import built_in
from losslab.core.experiments.data import Dataset, Sample
from losslab.core.files.script import script_for

from .support import (
    ALL_EXTRAS,
    INCOMES,
    SQUARE,
    START,
    TWELVE,
    XOR,
    experiment_of,
    run_of,
)

PLAIN = experiment_of(built_in("moons", Sample(22)), epochs=25, start=START, seed=5)
VARIANTS = {
    "plain": PLAIN,
    "unshuffled": PLAIN.changed(shuffle=False, l2=0.05, batch_size=5, beta=0.5),
    "everything": replace(PLAIN, standardise=True, l2=0.05).with_extras(ALL_EXTRAS),
}


def assert_script_agrees(run, tolerance=1e-9):
    printed = []
    exec(script_for(run), {"print": printed.append})
    assert printed == [pytest.approx(run.weights[-1].tolist(), rel=tolerance, abs=tolerance * 1e-3)]


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("algorithm", ["batch", "minibatch", "single", "momentum"])
@pytest.mark.parametrize("cost", COSTS)
def test_every_cost_and_descent(cost, algorithm, variant):
    assert_script_agrees(run_of(VARIANTS[variant], cost=cost, algorithm=algorithm))


@pytest.mark.parametrize(
    "experiment",
    [
        *VARIANTS.values(),
        experiment_of(XOR),
        experiment_of(
            Dataset("flat", [[1, 0.1], [2, 0.1], [4, 0.1]], [-1, -1, 1]), standardise=True
        ),
        experiment_of(INCOMES).with_extras(("x1^2", "x2^2")),
        experiment_of(replace(SQUARE, points=SQUARE.points * [1e12, 1e-12])),
    ],
)
def test_the_pseudo_inverse(experiment):
    assert_script_agrees(run_of(experiment, algorithm="pinv"))


@pytest.mark.parametrize("algorithm", ["batch", "single"])
@pytest.mark.parametrize(
    "formula", ["exp(-m)", "max(0, 1-m)^2", "softplus(s) - y*s", "sigmoid(-2m)", "relu(-m)"]
)
def test_a_typed_formula(formula, algorithm):
    run = run_of(PLAIN, cost="formula", formula=formula, algorithm=algorithm, start=(0, 0, 0))
    assert_script_agrees(run, tolerance=1e-5)


def test_a_diverged_run_stops_where_the_app_did():
    run = run_of(TWELVE, rate=0.1)
    assert "training diverges" in script_for(run)
    assert_script_agrees(run)


def test_names_cannot_become_code():
    hostile = "\nraise SystemExit(3)\r'''\"\"\"\\\x00\u2028# coding: rot13"
    data = Dataset(hostile, TWELVE.points, TWELVE.labels, (hostile, "é"), (hostile, "\\"))
    named, plain = (ast.parse(script_for(run_of(points, epochs=1))) for points in (data, TWELVE))
    assert ast.dump(named) == ast.dump(plain)


def test_the_script_runs_alone_and_needs_only_numpy(tmp_path):
    script = script_for(run_of(SQUARE, cost="logistic", epochs=10_000))
    (tmp_path / "experiment.py").write_text(script, encoding="utf-8")
    printed = subprocess.check_output([sys.executable, "experiment.py"], cwd=tmp_path)
    assert json.loads(printed) == pytest.approx([-11.4406, 10.2174, 12.2341], abs=5e-5)
    assert [line for line in script.splitlines() if "import" in line] == ["import numpy as np"]
