"""What earlier releases computed. Each `*_release.json` was recorded from one and never changes."""

import csv
import json
import warnings
from pathlib import Path

import numpy as np
import pytest

from losslab import core, main

DATA = Path(__file__).parent / "data"
RELEASES = [
    json.loads((DATA / f"{name}_release.json").read_text(encoding="utf-8"))
    for name in ("first", "second")
]
LIBRARY = [case for release in RELEASES for case in release["library"]]
TRAIN = {words: printed for release in RELEASES for words, printed in release["train"].items()}
HISTORY = [case for release in RELEASES for case in release["history"]]


def library_weights(algorithm, cost, settings, classes=2):
    random = np.random.RandomState(3)
    X = random.normal(size=(30, 3))
    y = np.where(X @ (1, -2, 0.5) + random.normal(size=30) > 0, "yes", "no")
    if classes == 3:
        y = np.where(X[:, 2] > 0.5, "maybe", y)
    if cost:
        settings = settings | {"cost_function": getattr(core, cost)()}
    with warnings.catch_warnings(action="ignore", category=core.DivergenceWarning):
        return core.NeuralNetwork(getattr(core, algorithm)(**settings)).fit(X, y).w_.tolist()


def exported_history(file, scene, folder):
    """The header, the number of rows, and a spread of the rows."""
    output = folder / "history.csv"
    words = ["export", str(DATA / file), f"--scene={scene}", "--trust", "-o", str(output)]
    assert main.main(words) == 0
    header, *rows = csv.reader(output.read_text(encoding="utf-8-sig").splitlines())
    picked = np.unique(
        np.clip([1, 2, *np.linspace(0, len(rows) - 1, 9)], 0, len(rows) - 1).astype(int)
    )
    return header, len(rows), [rows[index] for index in picked]


def creeps_to_rest(run):
    """Whether the last bit of w then goes on flickering depends on the processor's rounding."""
    fades = run["cost"] in ("widrow-hoff", "logistic") or run["algorithm"] == "momentum"
    return fades and run["verdict"] == "settled" and run["epochs"] > 0


def cell_value(cell):
    try:
        return float(cell)
    except ValueError:
        return cell


def near(cell):
    value = cell_value(cell)
    return value if isinstance(value, str) else pytest.approx(value, rel=1e-8, abs=1e-10)


@pytest.mark.parametrize("case", LIBRARY, ids=lambda case: str(case["call"]))
def test_the_library_gives_the_same_weights(case):
    np.testing.assert_allclose(library_weights(*case["call"]), case["weights"], rtol=1e-9)


@pytest.mark.parametrize("words", TRAIN)
def test_train_prints_the_same_json(words, capsys, monkeypatch):
    monkeypatch.chdir(DATA / "tables")
    assert main.main(["train", *words.split(), "--json"]) == 0
    now, then = json.loads(capsys.readouterr().out), TRAIN[words]
    assert all(now[name] == value for name, value in then.items() if name != "runs")
    for run, recorded in zip(now["runs"], then["runs"], strict=True):
        expected = recorded | {"weights": pytest.approx(np.array(recorded["weights"]), rel=1e-9)}
        if creeps_to_rest(run):
            expected.pop("updates", None)
        assert {name: run[name] for name in expected} == expected


@pytest.mark.parametrize("case", HISTORY, ids=lambda case: str(case["scene"]))
def test_an_older_file_exports_the_same_history(case, tmp_path):
    header, count, rows = exported_history(*case["scene"], tmp_path)
    assert (header, count) == (case["header"], case["count"])
    for row, recorded in zip(rows, case["rows"], strict=True):
        assert list(map(cell_value, row)) == list(map(near, recorded))
