import ast
import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from losslab.core import include_bias
from losslab.core.data.catalogue import built_in
from losslab.core.data.dataset import Dataset, Sample
from losslab.core.data.holding_out import with_share_held
from losslab.core.files import lesson_file
from losslab.core.files.script import script_for
from losslab.core.runs.algorithm_list import ALGORITHMS
from losslab.core.runs.cost_list import COSTS
from losslab.core.runs.one_vs_rest import train_classes
from losslab.core.runs.run import Cursor, finish
from losslab.core.scenes.listing import listing_of
from losslab.core.scenes.scene import scene_of
from losslab.core.usercode.source import Source
from losslab.core.usercode.user_code import load

from .support import (
    ALL_EXTRAS,
    INCOMES,
    SQUARE,
    START,
    TWELVE,
    XOR,
    experiment_of,
    frame_of,
    run_of,
)

PLAIN = experiment_of(built_in("moons", Sample(22)), epochs=25, start=START, seed=5)
VARIANTS = {
    "plain": PLAIN,
    "unshuffled": replace(PLAIN, shuffle=False, l2=0.05, batch_size=5, beta=0.5),
    "decaying and balanced": replace(
        PLAIN, data=PLAIN.data.flipped(0), decay=0.3, balanced=True, l2=0.02
    ),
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
        experiment_of(SQUARE, bias=False, l2=0.1),
        experiment_of(replace(SQUARE, points=SQUARE.points * [1e12, 1e-12]), bias=False),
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


def test_the_pseudo_inverse_on_time_stamps_with_l2():
    scene = lesson_file.read(Path(__file__).parents[1] / "data/ridge_stamps.losslab").scenes[0]
    (weights,) = printed_by(script_for(run_of(scene.experiment)))
    assert weights == pytest.approx([-3.18997e8, 1.87645e-4, 0.0160449], rel=1e-5)


@pytest.mark.parametrize("bias", [True, False])
@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_the_code_panels_loop_gives_the_runs_weights(algorithm, variant, bias):
    experiment = experiment_of(VARIANTS[variant], algorithm, bias=bias)
    names = {"np": np}
    exec(listing_of(experiment, loop=True).text, names)
    given = () if experiment.one_step else (experiment.cost, experiment.rate, experiment.epochs)
    trainer = names[experiment.algorithm.trainer.__name__](*given)
    w = trainer.get_w(experiment.design.X, experiment.design.y)
    assert w == pytest.approx(run_of(experiment).weights[-1], rel=1e-9, abs=1e-12)


def test_a_diverged_run_stops_where_the_app_did():
    run = run_of(TWELVE, rate=0.1)
    assert "training diverges" in script_for(run)
    assert_script_agrees(run)


def test_names_cannot_become_code():
    hostile = "\nraise SystemExit(3)\r'''\"\"\"\\\x00\u2028# coding: rot13"
    data = Dataset(hostile, TWELVE.points, TWELVE.labels, (hostile, "é"), (hostile, "\\"))
    named, plain = (
        ast.parse(script_for(run_of(points, epochs=1), points.name)) for points in (data, TWELVE)
    )
    assert ast.dump(named) == ast.dump(plain)


def test_the_script_runs_alone_and_needs_only_numpy(tmp_path):
    script = script_for(run_of(SQUARE, cost="logistic", epochs=10_000))
    (tmp_path / "experiment.py").write_text(script, encoding="utf-8")
    printed = subprocess.check_output([sys.executable, "experiment.py"], cwd=tmp_path)
    assert json.loads(printed) == pytest.approx([-11.4406, 10.2174, 12.2341], abs=5e-5)
    assert [line for line in script.splitlines() if "import" in line] == ["import numpy as np"]


FOUR = experiment_of(built_in("four-blobs", Sample(40, 0.4)), epochs=12, start=START, seed=5)


def printed_by(script):
    printed = []
    exec(script, {"print": lambda *values, file=None: printed.append(values[-1])})
    return printed


@pytest.mark.parametrize(
    "changes",
    [
        {"algorithm": "pinv"},
        {"algorithm": "pinv", "bias": False},
        {"algorithm": "pinv", "bias": False, "l2": 0.1, "standardise": True},
        {"algorithm": "single", "cost": "perceptron", "bias": False},
        {"algorithm": "momentum", "cost": "logistic", "batch_size": 7, "standardise": True},
        {"cost": "hinge", "l2": 0.1, "extras": ALL_EXTRAS, "start": (1,) * 6, "standardise": True},
        {"algorithm": "pinv", "balanced": True},
        {"algorithm": "momentum", "cost": "hinge", "batch_size": 7, "balanced": True, "decay": 0.5},
        {"rate": 0.03, "epochs": 200},
    ],
    ids=str,
)
@pytest.mark.parametrize("base", [PLAIN, FOUR], ids=["two", "four"])
def test_classes_held_out_points_and_no_bias(base, changes):
    experiment = experiment_of(base, data=with_share_held(base.data, 0.4, 0), **changes)
    trace = frame_of(replace(scene_of(experiment), cursor=Cursor(experiment.epochs))).chosen
    weights, accuracy = printed_by(script_for(trace.whole))
    expected = trace.class_weights if trace.classes else trace.weights
    assert weights == pytest.approx(expected, rel=1e-9, abs=1e-12)
    assert accuracy == pytest.approx(trace.held_accuracy)


def test_classes_that_diverge_stop_where_each_did():
    classes = finish(
        train_classes(experiment_of(built_in("iris-all"), standardise=True, rate=0.008))
    )
    assert len({run.epochs for run in classes.runs}) > 1
    expected = np.array([run.weights[-1] for run in classes.runs])
    assert printed_by(script_for(classes)) == [pytest.approx(expected, rel=1e-6, abs=1e-9)]


def test_a_users_algorithm_on_several_classes_with_no_bias():
    text = (Path(__file__).parents[1] / "data/classes/course.py.txt").read_text(encoding="utf-8")
    own = {each.name: each for each in finish(load(Source(text, "course.py"), FOUR)).classes}
    experiment = replace(FOUR, algorithm=own["Walk"], cost=own["Margin"], bias=False)
    trace = frame_of(replace(scene_of(experiment), cursor=Cursor(experiment.epochs))).chosen
    assert printed_by(script_for(trace.whole)) == [pytest.approx(trace.class_weights)]


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("algorithm", ["batch", "minibatch", "momentum", "pinv"])
def test_the_code_panels_network_gives_the_runs_weights(algorithm, variant):
    experiment = experiment_of(VARIANTS[variant], algorithm, hidden=3, start=(), epochs=20)
    names, design = {"np": np, "include_bias": include_bias}, experiment.design
    exec(listing_of(experiment, loop=True).text, names)
    network, last = names["Network"](), run_of(experiment).weights[-1]
    network.fit(design.X[:, 1:], design.y)
    assert network.w == pytest.approx(last, rel=1e-9, abs=1e-12)
    assert np.sum(network.predict(design.X[:, 1:]) != design.y) == experiment.mistakes_at(last)
