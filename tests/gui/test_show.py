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

from losslab.core import SGD, HingeLoss, Momentum, NeuralNetwork
from losslab.core.cli.arguments import SHOWN
from losslab.core.support.child import finding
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


def test_three_classes_need_no_chooser_and_end_at_the_models_own_weights(shown):
    flowers = load_iris()
    X, y = flowers.data[:, 2:], flowers.target_names[flowers.target]
    model = NeuralNetwork(SGD(0.001, 40, HingeLoss(), batch_size=8)).fit(X, y)
    app = shown(X, y, model)
    app.press("End")
    assert app.experiment.data.class_names == ("setosa", "versicolor", "virginica")
    assert app.frame.chosen.class_weights == pytest.approx(model.w_.T)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((TWELVE[:, :1], LABELS), "two features or more"),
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
