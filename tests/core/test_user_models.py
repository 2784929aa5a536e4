"""What LossLab gives for users' code is what plain Python gives, in a fresh interpreter."""

import json
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import Perceptron

from losslab import main
from losslab.core.data.catalogue import built_in
from losslab.core.files import lesson_file
from losslab.core.files.script import script_for
from losslab.core.runs.experiment import Experiment
from losslab.core.runs.one_vs_rest import train_classes
from losslab.core.runs.replay import replay
from losslab.core.runs.run import finish, train
from losslab.core.scenes.class_edits import with_class
from losslab.core.scenes.lesson import Document
from losslab.core.scenes.naming import names_of
from losslab.core.scenes.scene import scene_of
from losslab.core.usercode.source import Source
from losslab.core.usercode.user_code import load
from losslab.core.verdicts.judging import judge_classes

from .plain_python import cases_in, plain_weights
from .support import SQUARE, verdict_of

FILES = ("correct", "models", "unseen")
MODELS = cases_in("models") | cases_in("unseen")
JUMPING = {"dual_form", "estimator_contract", "with_a_solver"}
NOT_PLAIN = {"lists", "column_and_ones_last", "one_hot", "column_per_example", "data_frames"}
VERDICTS = {
    "xent": "growing",
    "own_logistic": "descending",
    "own_logistic_big": "settled",
    "mistake_xor": "cycling",
    "balanced_log": "descending",
    "textbook": "settled",
}


@pytest.fixture
def command(tmp_path, capsys):
    def run(text, data="unit-square", *flags):
        (tmp_path / "mine.py").write_text(text, encoding="utf-8")
        status = main.main(["train", data, "--code", str(tmp_path / "mine.py"), "--json", *flags])
        out, err = capsys.readouterr()
        return json.loads(out)["runs"][-1] if status == 0 else None, err

    return run


@pytest.mark.parametrize(("file", "name"), [(f, name) for f in FILES for name in cases_in(f)])
@pytest.mark.slow
def test_train_gives_the_weights_of_plain_python_and_accuses_nothing(command, file, name):
    case = cases_in(file)[name]
    run, said = command(case.text, case.data, *case.flags)
    assert np.array(run["weights"]) == pytest.approx(plain_weights(file)[name], rel=1e-9, abs=1e-11)
    assert (run["epochs"] == 0) == (name in JUMPING)
    assert run["verdict"] == VERDICTS.get(name, run["verdict"])
    notices = [line for line in said.splitlines() if not re.match(r"\w+: (one-hot )?labels", line)]
    assert ("It runs instead with" in said) == (name in NOT_PLAIN)
    assert not re.search("gets worse|Try --call|neither label", " ".join(notices))


def experiment_for(text, data=SQUARE):
    plain = Experiment(built_in(data) if isinstance(data, str) else data)
    code = finish(load(Source(text, "mine.py"), plain))
    return with_class(scene_of(plain), code.classes[-1]).experiment


def trained(experiment):
    return finish((train_classes if experiment.data.many_classes else train)(experiment))


@pytest.mark.slow
def test_every_models_script_and_saved_file_give_its_weights(tmp_path):
    expected = {}
    for name, case in MODELS.items():
        experiment = experiment_for(case.text, case.data)
        content = lesson_file.content_of(Document((scene_of(experiment),)), name)
        assert b"def plain" not in content
        assert lesson_file.parse(content, name).scenes[0].experiment.algorithm.saved_call == (
            experiment.algorithm.saved_call
        )
        result = trained(experiment)
        runs = getattr(result, "runs", [result])
        expected[name] = np.squeeze([run.weights[-1] for run in runs])
        (tmp_path / f"{name}.py").write_text(script_for(result), encoding="utf-8")
    each = f"import runpy\nfor name in {list(MODELS)}: runpy.run_path(name + '.py'); print('END')"
    printed = subprocess.check_output([sys.executable, "-I", "-c", each], cwd=tmp_path, text=True)
    for name, output in zip(MODELS, printed.split("END\n")[:-1], strict=True):
        weights = np.array(json.loads(output.splitlines()[-1]))
        assert weights == pytest.approx(expected[name], rel=1e-9, abs=1e-11), name


def test_a_model_steps_through_whole_updates_from_its_own_start():
    experiment = experiment_for(MODELS["subtracted"].text)
    run, w, b, path = trained(experiment), np.zeros(2), 0.0, [[0, 0, 0]]
    for x, y in zip(SQUARE.points, SQUARE.labels, strict=True):
        w = w - 0.001 * 2 * 0.01 * w
        if y * (x @ w - b) < 1:
            w, b = w + 0.001 * y * x, b - 0.001 * y
        path.append([-b, *w])
    assert finish(replay(experiment, 0, tuple(run.states[0]))).states == pytest.approx(
        np.array(path)
    )
    assert (run.epochs, run.weights[1].tolist()) == (30, pytest.approx(path[-1]))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_a_library_model_passes_through_its_own_epochs_and_its_file_trains_nothing():
    text = "from sklearn.linear_model import Perceptron\nX = 1 / 0\nmine = Perceptron().fit(X, y)"
    run = trained(experiment_for(text + "\nmine.fit(X, y)"))
    assert run.epochs == Perceptron().fit(SQUARE.points, SQUARE.labels).n_iter_
    for epoch in (1, 3):
        model = Perceptron(max_iter=epoch).fit(SQUARE.points, SQUARE.labels)
        assert run.weights[epoch] == pytest.approx([*model.intercept_, *model.coef_[0]])


def test_a_point_on_the_line_is_called_as_the_models_predict_calls_it():
    for comparison, wrong_at_zero in ((">=", 3), (">", 1)):
        text = MODELS["one_point"].text.replace(">=", comparison)
        run = trained(experiment_for(text, "and"))
        assert run.mistakes[[0, -1]].tolist() == [wrong_at_zero, 0]
        assert run.costs[0] == wrong_at_zero / 4


def test_each_part_of_the_call_is_said_and_can_be_changed_by_a_flag(command):
    text = MODELS["half_way"].text
    run, said = command(text)
    assert said == "Adaline: labels 0 and 1 · no column of ones · lr = 0.01 · epochs = 15\n"
    assert (run["rate"], run["epochs"], run["cost"]) == (0.01, 15, "mistakes")
    flags = "--call-labels", "signs", "--call-ones", "last", "--argument", "epochs=1"
    run, said = command(text, "unit-square", *flags)
    assert "labels −1 and +1 · column of ones last · lr = 0.01 · epochs = 1" in said
    mean = SQUARE.labels.mean()
    step = [4 * mean / 100 - 0.5, *(2 * SQUARE.labels @ SQUARE.points / 2000)]
    assert run["weights"] == pytest.approx(step)
    assert "no numeric argument" not in said
    assert "numeric argument called speed" in command(text, "and", "--argument", "speed=1")[1]


@pytest.mark.slow
def test_train_sweeps_a_models_rate_or_any_of_its_own_arguments(command):
    text = MODELS["half_way"].text.replace("self, lr=0.01", "self, gain=1, lr=0.01")
    text = text.replace("= lr, epochs", "= gain * lr, epochs")
    for sweep, last in (("rate=0.1,0.2", 0.2), ("argument.gain=2,20", 20)):
        run, _ = command(text, "unit-square", "--sweep", sweep, "--epochs", "300")
        assert run["swept"] == last
        assert run["weights"] == pytest.approx(plain_weights("models")["half_way"])
    assert "not take argument.speed" in command(text, "and", "--sweep", "argument.speed=1,2")[1]
    assert "not both" in command(text, "and", "--sweep", "argument.gain=1", "--argument=gain=2")[1]


def test_an_argument_that_cannot_be_filled_is_asked_for(command):
    text = MODELS["half_way"].text.replace("self, lr=0.01", "self, gain, lr=0.01")
    text = text.replace("= lr, epochs", "= gain * lr, epochs")
    run, said = command(text)
    assert run["verdict"] == "failed" and "Adaline needs a value for gain." in said
    run, _ = command(text, "unit-square", "--argument", "gain=20", "--epochs", "300")
    assert run["weights"] == pytest.approx(plain_weights("models")["half_way"])


FUNCTION = """
def descend(X, y, epochs=5):
    w = np.zeros(3)
    for _ in range(epochs):
        w = w + 0.01 * X.T @ (y - X @ w)
    return w
"""


def test_a_function_is_refused_and_the_manuals_wrapper_trains_it(command):
    run, said = command(FUNCTION)
    assert run is None and "“Wrap a function”" in said
    manual = (Path(__file__).parents[2] / "docs" / "classes.md").read_text("utf-8")
    wrapper = manual.partition("## Wrap a function")[2].split("```")[1].partition("\n")[2]
    run, _ = command(FUNCTION + wrapper[wrapper.index("class ") :])
    ours = trained(Experiment(SQUARE, epochs=5))
    assert (run["epochs"], run["weights"]) == (5, pytest.approx(ours.weights[-1]))


def test_a_cost_that_counts_its_calls_is_fresh_in_every_run_and_replay():
    experiment = replace(experiment_for(cases_in("correct")["classcounter"].text), epochs=9)
    first, second = trained(experiment), trained(experiment)
    assert first.states.tolist() == second.states.tolist()
    again = finish(replay(experiment, 6, tuple(first.states[6]))).states
    assert again.tolist() == first.states[6:8].tolist()
    assert "mistakes" in str(experiment.cost.summary)
    assert first.costs.tolist() == (first.mistakes / 20).tolist()


@pytest.mark.parametrize(
    ("cost", "words"),
    [
        ("np.sum((y - y_pred)**2)", "divided by the number of points"),
        ("np.sqrt(np.mean((y - y_pred)**2))", "not what get_cost returns"),
        ("np.mean((y - y_pred)**2)", "Each point pulls"),
    ],
)
def test_the_recipe_says_how_the_cost_shown_differs_from_get_cost(cost, words):
    text = cases_in("correct")["rmse"].text.replace("np.sqrt(np.mean((y - y_pred)**2))", cost)
    assert words in str(experiment_for(text).cost.summary)


def test_a_model_of_all_the_classes_is_judged_by_which_class_wins():
    classes = trained(experiment_for(MODELS["softmax"].text, "four-blobs"))
    assert classes.mistakes[-1] == 0 < classes.runs[0].mistakes[-2]
    assert str(finish(judge_classes(classes))[0].cause).startswith("Every point has been right")


def test_a_model_that_blows_up_diverges_and_two_calls_are_named_by_what_differs():
    slow = experiment_for(MODELS["half_way"].text)
    fast = replace(slow, algorithm=slow.algorithm.called(slow.algorithm.call.giving({"lr": 3})))
    assert verdict_of(trained(fast)).kind == "diverged"
    assert names_of((slow, fast)) == ("lr = 0.01", "lr = 3")
