"""A class is called plainly, judged truly, and drawn from its own predict where it has no line."""

import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from losslab import main
from losslab.core.data.catalogue import built_in
from losslab.core.data.holding_out import with_share_held
from losslab.core.files import lesson_file
from losslab.core.files.script import script_for
from losslab.core.runs.experiment import Experiment
from losslab.core.runs.observation import Grid
from losslab.core.runs.run import Cursor, finish, train
from losslab.core.scenes.carried_code import load_carried
from losslab.core.scenes.class_edits import with_call, with_class
from losslab.core.scenes.comparing import settings_to_vary, sweeping
from losslab.core.scenes.lesson import Document
from losslab.core.scenes.scene import scene_of
from losslab.core.usercode import remote
from losslab.core.usercode.code_file import read_source
from losslab.core.usercode.source import CodeError, Source
from losslab.core.usercode.user_code import load

from .plain_python import FOLDER, cases_in
from .support import TWELVE, frame_of
from .test_user_statements import ECHO, notebook

AWKWARD = cases_in("awkward")
PLAIN = Experiment(TWELVE)


@pytest.fixture
def command(tmp_path, capsys, monkeypatch):
    def run(name, *flags):
        case = AWKWARD[name]
        (tmp_path / "mine.py").write_text(case.text, encoding="utf-8")
        code = ["--code", str(tmp_path / "mine.py")]
        status = main.main(["train", case.data, *code, "--json", *case.flags, *flags])
        out, err = capsys.readouterr()
        return json.loads(out)["runs"] if status == 0 else None, err

    monkeypatch.chdir(FOLDER)
    return run


@pytest.mark.parametrize(
    ("name", "percent", "verdict", "words"),
    [
        ("missing_bias", 52, "cycling", "no bias: with a column of ones it gets 100% right"),
        ("labels_pm1", 67, "stopped", "returns 0 and 1, but it learns from −1 and +1"),
        ("broadcast", 100, "settled", "line 11: ValueError"),
        ("error_hidden_by_fallback", 65, "settled", "ones it fails: Newton, line 9: LinAlgError"),
        ("no_predict_flatters", 50, "settled", "usual way from self.w, self.b"),
        ("all_zero_sign", 0, "stopped", "never moved. Points for which its predict gives neither"),
        ("uphill_called_descending", 50, "growing", "Check the sign"),
        ("straight_called_curved", 50, "growing", "Check the sign"),
        ("frames_in_scaled_units", 100, "settled", "weights change after its loop"),
        ("one_hot_called_cycling", 95, "settled", "runs instead with one-hot labels"),
        ("early_stop", 95, "stopped", "own rule, with 1 wrong, though a line separates"),
        ("predict_wants_the_one", 100, "settled", "no column of ones"),
        ("star_import", 100, "settled", "clf: labels 0 and 1"),
    ],
)
def test_a_mistake_is_shown_and_named_and_never_mended(command, name, percent, verdict, words):
    (run,), said = command(name)
    assert (round(100 * run["accuracy"]), run["verdict"]) == (percent, verdict)
    assert words in said and run["weights"]


def test_the_flag_that_is_suggested_does_as_was_said(command):
    for name in ("missing_bias", "labels_pm1"):
        flag = command(name)[1].partition("Try ")[2].strip(".\n").split()
        assert command(name, *flag)[0][0]["accuracy"] == 1


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("predict_of_two_arguments", "line 11: LossLab needs to call it with X alone"),
        ("argument_not_a_number", "needs a default value for activation"),
        ("no_class_here", "cannot train OneStep"),
    ],
)
def test_a_class_that_cannot_be_called_is_told_what_losslab_needs(command, name, words):
    runs, said = command(name)
    assert runs is None and words in said


def loaded(text, experiment=PLAIN):
    return finish(load(Source(text, "mine.py"), experiment))


def scene_for(text, data="xor"):
    plain = Experiment(built_in(data) if isinstance(data, str) else data)
    return with_class(scene_of(plain), loaded(text, plain).classes[-1])


def test_one_hot_weights_are_measured_at_their_own_cost():
    plain = Experiment(built_in("unit-square"), rate=0.2)
    cost, algorithm = loaded(AWKWARD["one_hot_called_cycling"].text, plain).classes
    run = finish(train(replace(plain, cost=cost, algorithm=algorithm)))
    assert run.costs[-1] == pytest.approx(0.2169, abs=5e-5)


def test_a_statement_that_may_change_a_value_is_run_or_named(command, tmp_path):
    (run,), _ = command("missed_statement")
    assert run["weights"] == pytest.approx([-0.0082, 0.2614, 0.2066], abs=5e-5)
    cells = (
        "%time K = np.ones(1)",
        "print(K)\nnp.add(K, 1, K)",
        "exec('K = 0')",
        ECHO.format("K[0]"),
    )
    code = finish(load(notebook(tmp_path / "a.ipynb", *cells), PLAIN))
    assert str(*code.notices[code.classes[0].named]).endswith("cell 2, line 2; cell 3, line 1.")


def test_a_failed_star_import_is_the_cause():
    with pytest.raises(CodeError, match=r"needs K \(import \*\), which failed: ModuleNotFound"):
        loaded("from nowhere import *\n" + ECHO.format("K"))


@pytest.mark.parametrize("module", ["shop.tools", "..tools"])
def test_a_file_imports_its_own_package(tmp_path, module):
    (tmp_path / "shop" / "models").mkdir(parents=True)
    (tmp_path / "shop" / "__init__.py").write_text("from .models.mine import Mine")
    (tmp_path / "shop" / "tools.py").write_text("def gain():\n  return 4")
    path = tmp_path / "shop" / "models" / "mine.py"
    path.write_text(f"from {module} import gain\n" + ECHO.format("gain()"))
    code = finish(load(read_source(path), PLAIN))
    assert not any(code.notices.values())
    assert finish(train(replace(PLAIN, algorithm=code.classes[0]))).weights[-1, 0] == 4


def test_a_library_model_is_found_however_it_was_made_and_idle_functions_are_named():
    code = loaded(
        "import sklearn.svm\nfrom sklearn.tree import DecisionTreeClassifier as tree\n"
        "from sklearn.datasets import fetch_openml\ndata = fetch_openml()\n"
        "def build():\n  return tree(max_depth=2)\ndef my_own(X, y): pass\n"
        "a: object = sklearn.svm.SVC(C=3)\nb = tree()\nc = build()"
    )
    assert [each.name for each in code.classes] == ["a", "b", "c"] and not code.errors
    assert code.classes[0].call.line(False).endswith("no column of ones · C = 3")
    assert "were not run: my_own." in str(*code.notices[code.classes[-1].named])


@pytest.mark.slow
def test_library_models_get_all_the_classes_and_pythons_accuracy(command):
    runs = {run["algorithm"]: run for run in command("library_models")[0]}
    percents = {name: round(100 * runs[name]["accuracy"]) for name in ("nu", "pipesvc", "svc")}
    assert percents == {"nu": 96, "pipesvc": 96, "svc": 95} and len(runs) == 19
    assert (runs["warm"]["epochs"], runs["svc"]["verdict"]) == (30, "settled")
    assert (runs["sgd"]["rate"], runs["sgdlog"]["rate"]) == (None, 0.01)


def test_a_library_model_is_given_and_saved_with_only_the_arguments_that_were_changed():
    (scene,) = lesson_file.read(FOLDER.parent / "newer_scikit_learn.losslab").scenes
    finish(load_carried([scene]))
    assert finish(train(scene.experiment)).failure is None
    scene = with_call(scene, scene.experiment.algorithm.call.giving({"C": 0.5}))
    content = lesson_file.content_of(Document((scene,)), "a")
    saved = json.loads(content)["scenes"][0]["runs"][0]["user_algorithm"]["numbers"]
    assert [(each["name"], each["value"]) for each in saved] == [("C", 0.5)]
    remote.defaults.clear()
    (again,) = lesson_file.parse(content, "a").scenes
    finish(load_carried([again]))
    assert "C = 0.5 · max_iter = 100" in again.experiment.algorithm.call.line(False)


def in_python(text, name, data, signs=False, **arguments):
    exec(text, names := {})
    model = names[name](**arguments) if signs else names[name].set_params(**arguments)
    model.fit(data.points, data.labels if signs else data.classes)
    return lambda points: model.predict(points) > 0 if signs else model.predict(points)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(("case", "name"), [("backprop", "BackPropagation"), ("mlp", "model")])
def test_a_networks_regions_move_as_its_own_predict_says(case, name):
    scene = scene_for(AWKWARD[case].text)
    data, spots = scene.experiment.data, np.random.RandomState(0).uniform(-1.5, 1.5, (500, 2))
    seen = finish(train(scene.experiment)).observation.predictions
    assert len(seen) > 4 and len({each.grid.packed for each in seen}) > 4
    for moment in (seen[2], seen[-1]):
        trace = frame_of(replace(scene, cursor=Cursor(moment.epoch))).chosen
        predict = in_python(AWKWARD[case].text, name, data, case != "mlp", max_iter=moment.epoch)
        assert (trace.called == predict(data.points)).all() and not trace.has_weights
        assert trace.mistakes == (predict(data.points) != data.classes).sum()
        drawn = trace.call(trace.experiment.design.rows(spots))
        assert (drawn == predict(spots)).mean() > 0.97


def test_a_model_with_no_loop_jumps_and_is_tested_saved_and_exported_by_its_predict():
    text = "from sklearn.neighbors import KNeighborsClassifier as K\nmodel = K(3)"
    data = with_share_held(built_in("iris-all"), 0.3, 0)
    scene = scene_for(text, data)
    content = lesson_file.content_of(Document((scene,)), "a")
    (scene,) = lesson_file.parse(content, "a").scenes
    finish(load_carried([scene]))
    trace, predict = frame_of(scene).chosen, in_python(text, "model", data)
    assert trace.at_end and [panel.name for panel in scene.panels] == ["boundary", "learning"]
    assert (trace.held_called == predict(data.held_out.points)).all()
    assert trace.mistakes == (predict(data.points) != data.classes).sum() > 0
    script = script_for(trace.together)
    printed = subprocess.check_output([sys.executable, "-I", "-c", script], text=True)
    assert json.loads(printed) == predict(data.points).tolist()


def test_a_curved_model_of_two_classes_takes_each_against_the_rest():
    scene = scene_for(AWKWARD["backprop"].text.replace("0.1", "0.02"), "four-blobs")
    trace = frame_of(replace(scene, cursor=Cursor(1000))).chosen
    assert not scene.experiment.classes_together
    assert trace.together.mistakes[0] > trace.mistakes == trace.wrong.sum() == 0


KERNEL_PERCEPTRON = """
import numpy as np
class Kernel:
    def __init__(self, epochs=30):
        self.epochs = epochs
    def fit(self, X, y):
        self.X, self.alpha, K = X, np.zeros(len(X)), np.zeros((len(X), len(X)))
        for i in range(len(X)):
            for j in range(len(X)):
                K[i, j] = np.exp(-np.sum((X[i] - X[j]) ** 2))
        for _ in range(self.epochs):
            self.alpha += 0.1 * (y - np.sign(K @ self.alpha))
    def predict(self, X):
        return np.sign(np.exp(-((X[:, None] - self.X) ** 2).sum(axis=2)) @ self.alpha)
"""


def test_a_loop_that_fills_a_kernel_is_not_taken_for_the_epochs():
    assert finish(train(scene_for(KERNEL_PERCEPTRON, "moons").experiment)).epochs == 30


NEAREST_MEAN = """
import numpy as np
class NearestMean:
    def fit(self, X, y):
        self.means = [X[0]] * len(set(y))
        for label in set(y):
            self.means[label] = X[y == label].mean(axis=0)
    def predict(self, X):
        return np.argmin([np.abs(X - mean).max(axis=1) for mean in self.means], axis=0)
"""


def test_a_loop_over_the_classes_is_not_taken_for_the_epochs():
    assert finish(train(scene_for(NEAREST_MEAN, "iris-all").experiment)).epochs == 0


@pytest.mark.parametrize(("seconds", "nodes"), [(0, 33), (np.inf, 257)])
def test_a_predict_with_no_time_left_gets_a_coarser_grid(seconds, nodes):
    def inside(spots):
        return (np.hypot(*spots.T) < 1).astype(int)

    spots = TWELVE.points
    grid = Grid.around(TWELVE).filled(inside, spots, inside(spots), 3, seconds)
    assert grid.classes().shape == (nodes, nodes)
    assert grid.at(np.array([[0, 0], [2, 2]])).tolist() == [1, 0]


def test_compare_offers_only_what_a_users_model_takes():
    scene = scene_for("from sklearn.svm import SVC\nmodel = SVC(gamma=2.0)")
    names = [each.name for each in settings_to_vary(scene.experiment)]
    assert {"argument.C", "argument.gamma"} < set(names[:3])
    assert all(sweeping(scene, name).experiment.algorithm.named for name in names)


def test_the_call_names_standardising_and_the_exception_on_three_classes(tmp_path, capsys):
    path = tmp_path / "two.py"
    path.write_text(NEAREST_MEAN.replace("len(set(y))", "2"))
    main.main(["train", "iris-all", "--code", str(path)])
    said = capsys.readouterr().err
    assert "standardised X" in said
    assert "IndexError" in said and "each class against the rest instead" in said
