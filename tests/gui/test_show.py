"""`show`, called from a real Jupyter kernel."""

import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pandas as pd
import psutil
import pytest
from jupyter_client.manager import start_new_kernel
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression, RidgeClassifier, SGDClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from losslab.core import SGD, HingeLoss, LogLikelihood, Momentum, NeuralNetwork, include_bias
from losslab.core.cli.arguments import SHOWN
from losslab.core.plumbing.child import finding
from losslab.gui import show
from losslab.gui.window.app import Code

from .driver import wait_until
from .support import LABELS, ROOT, TWELVE, confirm, descend, weights, words, written

CELLS = [
    f"import runpy; runpy.run_path({str(ROOT / 'main.py')!r})",
    "import numpy as np\nfrom numpy import tanh as squash",
    "from losslab.core import *\nfrom losslab.gui import show",
    "import beside\nHALF = 0.5\ndef residual(y, s):\n    return y - squash(s)",
    "class Base:\n    def __init__(self, gain=1):\n        self.gain = gain",
    "class Mine(Base):\n    def get_gradient(self, X, y, s):\n"
    "        return self.gain * HALF * X.T @ residual(y, s) * beside.ONE",
    f"X = np.array({TWELVE.tolist()})",
    f"y = np.where(np.array({LABELS.tolist()}) > 0, 'moss', 'fern')",
    "model = NeuralNetwork(SGD(0.02, 30, Mine(gain=4))).fit(X, y)",
    "show(X, y, model, NeuralNetwork(), HingeLoss)",
    "import sys; assert 'PySide6' not in sys.modules",
]


@pytest.mark.filterwarnings("ignore:Proactor event loop")  # Jupyter's own client, on Windows
@pytest.mark.slow
def test_a_notebooks_own_class_reaches_a_window_that_outlives_the_call(application, tmp_path):
    (tmp_path / "beside.py").write_text("ONE = 1")
    for name in ("sitecustomize", "usercustomize", "pyqtgraph"):
        (tmp_path / f"{name}.py").write_text("open('ran', 'w')")
    manager, client = start_new_kernel(
        cwd=str(tmp_path), env=os.environ | {"IPYTHONDIR": str(tmp_path)}
    )
    windows = []
    try:
        for cell in CELLS:
            reply = client.execute_interactive(cell, output_hook=lambda _: None, timeout=120)[
                "content"
            ]
            assert reply["status"] == "ok", reply
        windows = [
            process
            for process in psutil.process_iter(["cmdline"])
            if {SHOWN, str(ROOT / "main.py")} <= set(process.info["cmdline"] or ())
            and process.environ().get("IPYTHONDIR") == str(tmp_path)
        ]
        # On Windows, a kernel that restarts ends every one of these.
        descendants = psutil.Process(manager.provisioner.pid).children(recursive=True)
        assert not set(windows) & set(descendants)
        unsaved = tmp_path / "home" / "unsaved"
        wait_until(lambda: list(unsaved.glob("*.losslab")))
        assert windows
        assert all(window.is_running() for window in windows)
    finally:
        for window in reversed(windows):
            with suppress(psutil.NoSuchProcess):
                window.kill()
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    assert not (tmp_path / "ran").exists()
    (backup,) = unsaved.glob("*.losslab")
    output = tmp_path / "runs.csv"
    subprocess.run(
        [sys.executable, ROOT / "main.py", "export", backup, "--trust", "-o", output],
        env=finding([tmp_path]),
        check=True,
    )
    table = pd.read_csv(output)
    assert list(table.cost_function.unique()) == ["Mine", "widrow-hoff", "hinge"]
    expected = descend(lambda y, s: 2 * (y - np.tanh(s)), 30, 0.02, start=(0, 0, 0))
    assert table[table.cost_function == "Mine"].iloc[-1, 1:4].tolist() == pytest.approx(expected)
    assert json.loads(backup.read_bytes())["data"][0]["class_names"] == ["fern", "moss"]


@pytest.fixture
def shown(launch, monkeypatch):
    """The window that `show` would start, opened in this process."""

    def open_here(*arguments):
        started = []
        with monkeypatch.context() as patch:
            patch.setattr(
                subprocess, "Popen", lambda command, **_: started.append(command) or Mock()
            )
            show(*arguments)
        handed = Path(started[0][-1])
        app = launch(code=Code(shown=handed))
        assert not handed.exists()
        return app

    return open_here


def test_a_data_frame_keeps_its_names_and_each_model_its_settings(shown):
    frame = pd.DataFrame(TWELVE, columns=["width", "height"])
    models = Momentum(0.03, 5, HingeLoss(), beta=0), NeuralNetwork(SGD(max_iter=8, batch_size=1))
    app = shown(frame, pd.Series(LABELS > 0), *models)
    assert {"width", "height", "True (+1)"} <= set(words(app.stage.boundary))
    assert app.scene.names == ("Hinge · momentum · η = 0.03", "Widrow-Hoff · one point · η = 0.01")
    app.press("End")
    assert weights(app) == written(descend(lambda y, s: y * (y * s < 1), 8, 0.03, start=(0, 0, 0)))


def test_more_than_two_features_bring_the_column_chooser(shown):
    flowers = load_iris(as_frame=True)
    app = shown(flowers.data, flowers.target, SGD(0.0002, 50))
    assert app.dialogs()[0].across.currentText() == "sepal length (cm)"
    confirm(app)
    assert (app.count, app.experiment.rate, app.experiment.epochs) == (
        "100 of 150 wrong",
        0.0002,
        50,
    )


@pytest.mark.slow
def test_three_classes_need_no_chooser_and_end_at_the_models_own_weights(shown):
    flowers = load_iris()
    X, y = flowers.data[:, 2:], flowers.target_names[flowers.target]
    model = NeuralNetwork(SGD(0.001, 40, HingeLoss(), batch_size=8)).fit(X, y)
    app = shown(X, y, model)
    app.press("End")
    assert app.experiment.data.class_names == ("setosa", "versicolor", "virginica")
    assert app.frame.chosen.class_weights == pytest.approx(model.w_.T)


class SignDescent:
    def __init__(self, cost_function, learning_rate, max_iter):
        self.cost, self.rate, self.epochs = cost_function, learning_rate, max_iter

    def get_w(self, X, y):
        self.w_ = np.zeros(X.shape[1])
        for _ in range(self.epochs):
            self.w_ += self.rate * np.sign(self.cost.get_gradient(X, y, X @ self.w_))
        return self.w_


class Huber:
    def __init__(self, delta):
        self.limits = -delta, delta

    def get_gradient(self, X, y, y_pred):
        return X.T @ np.clip(y - y_pred, *self.limits)


class Neuron:
    def __init__(self, eta, squash=np.sign, n_iter=10):
        self.half, self.squash, self.rounds = eta / 2, squash, n_iter

    def fit(self, X, y):
        self.w, self.b = np.zeros(X.shape[1]), 0.0
        for _ in range(self.rounds):
            r = y - self.squash(X @ self.w + self.b)
            self.w, self.b = self.w + self.half * r @ X, self.b + self.half * r.sum()
        return self

    def predict(self, X):
        return np.sign(X @ self.w + self.b)


def last_weights(app):
    app.press("End")
    return np.array([trace.weights for trace in app.frame.traces])


@pytest.mark.slow
def test_each_object_keeps_every_setting_under_whatever_name(shown):
    algorithms = [
        SignDescent(LogLikelihood(), 0.5, 20),
        SGD(0.05, 20, Huber(0.1)),
        SGD(0.05, 20, decay=0.5, balanced=True),
    ]
    X, y = TWELVE[1:], LABELS[1:]
    neuron = Neuron(0.3, lambda s: np.tanh(s / 3), n_iter=7).fit(X, y)
    expected = [each.get_w(include_bias(X), y) for each in algorithms] + [[neuron.b, *neuron.w]]
    assert last_weights(shown(X, y, *algorithms, neuron)) == pytest.approx(np.array(expected))


@pytest.mark.slow
def test_scikit_learns_models_end_at_their_own_lines_and_move(shown):
    models = [
        LogisticRegression(C=0.3),
        make_pipeline(StandardScaler(), SGDClassifier(random_state=3)),
        RidgeClassifier(2.0),
    ]
    app = shown(TWELVE, LABELS, *models)
    scores = [each.fit(TWELVE, LABELS).decision_function(TWELVE) for each in models]
    assert last_weights(app) @ include_bias(TWELVE).T == pytest.approx(np.array(scores))
    epochs = [trace.run.epochs for trace in app.frame.traces]
    assert epochs == [models[0].n_iter_[0], models[1][-1].n_iter_, 0]


@pytest.mark.slow
def test_a_model_gets_the_labels_that_it_was_given_and_one_feature_will_do(shown):
    X, y = TWELVE[:, :1], (LABELS > 0) * 1
    neuron = Neuron(0.1, np.tanh).fit(X, y)
    app = shown(X, y, neuron)
    assert "labels 0 and 1" in app.stage.recipe.sentence.text
    assert last_weights(app)[0] == pytest.approx([neuron.b, *neuron.w])


def test_a_rate_that_nobody_chose_is_lowered_as_the_library_lowers_it(shown):
    model = NeuralNetwork(SGD()).fit(10 * TWELVE, LABELS)
    app = shown(10 * TWELVE, LABELS, SGD(), SGD(0.01))
    assert [run.rate for run in app.scene.experiments] == [model.learning_rate_, 0.01]
    assert "rate 0.01 diverges on these points" in app.status


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((TWELVE[:, 0], LABELS), "n × d"),
        ((TWELVE, LABELS[1:]), "n labels"),
        ((TWELVE * np.nan, LABELS), "finite"),
        ((TWELVE, np.ones(12)), "one class"),
        ((TWELVE, LABELS, "hinge"), "A model has fit"),
        ((TWELVE, LABELS, SGD(max_iter=10**7)), "Epochs must"),
        ((TWELVE, LABELS, *[SGD()] * 7), "at most 6 models"),
    ],
)
def test_what_cannot_be_shown_is_refused_in_the_notebook(arguments, words):
    with pytest.raises((TypeError, ValueError), match=words):
        show(*arguments)
