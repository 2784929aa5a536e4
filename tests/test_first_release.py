"""What the first release computed. `first_release.json` was recorded from it and never changes."""

import csv
import json
import warnings
from pathlib import Path

import numpy as np
import pytest

from losslab import core, main

DATA = Path(__file__).parent / "data"
RECORDED = json.loads((DATA / "first_release.json").read_text(encoding="utf-8"))


def library_weights(algorithm, cost, settings):
    random = np.random.RandomState(3)
    X = random.normal(size=(30, 3))
    y = np.where(X @ (1, -2, 0.5) + random.normal(size=30) > 0, "yes", "no")
    if cost:
        settings = settings | {"cost_function": getattr(core, cost)()}
    with warnings.catch_warnings(action="ignore", category=core.DivergenceWarning):
        return core.NeuralNetwork(getattr(core, algorithm)(**settings)).fit(X, y).w_.tolist()


def exported_history(file, scene, folder):
    """The header, the number of rows, and a spread of the rows."""
    output = folder / "history.csv"
    assert main.main(["export", str(DATA / file), f"--scene={scene}", "-o", str(output)]) == 0
    header, *rows = csv.reader(output.read_text(encoding="utf-8").splitlines())
    picked = np.unique([1, 2, *np.linspace(0, len(rows) - 1, 9).astype(int)])
    return header, len(rows), [rows[index] for index in picked]


@pytest.mark.parametrize("case", RECORDED["library"], ids=lambda case: str(case["call"]))
def test_the_library_gives_the_same_weights(case):
    assert library_weights(*case["call"]) == pytest.approx(case["weights"], rel=1e-9)


@pytest.mark.parametrize("words", RECORDED["train"])
def test_train_prints_the_same_json(words, capsys, monkeypatch):
    monkeypatch.chdir(DATA / "tables")
    assert main.main(["train", *words.split(), "--json"]) == 0
    now, then = json.loads(capsys.readouterr().out), RECORDED["train"][words]
    assert (now["rows"], now["classes"]) == (then["rows"], then["classes"])
    for run, recorded in zip(now["runs"], then["runs"], strict=True):
        expected = recorded | {"weights": pytest.approx(recorded["weights"], rel=1e-9)}
        assert {name: run[name] for name in recorded} == expected


@pytest.mark.parametrize("case", RECORDED["history"], ids=lambda case: str(case["scene"]))
def test_a_version_1_file_exports_the_same_history(case, tmp_path):
    header, count, rows = exported_history(*case["scene"], tmp_path)
    assert (header, count) == (case["header"], case["count"])
    for row, recorded in zip(rows, case["rows"], strict=True):
        assert row[-1] == recorded[-1]
        numbers = [float(cell) for cell in recorded[:-1]]
        assert [float(cell) for cell in row[:-1]] == pytest.approx(numbers, rel=1e-8, abs=1e-10)
