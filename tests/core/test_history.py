import csv
from dataclasses import replace

import numpy as np
import pytest

from losslab.core.experiments.run import Cursor
from losslab.core.files.history import history_csv
from losslab.core.scenes.scene import scene_of

from .support import START, TWELVE, by_hand, experiment_of, frame_of


def content_of(*runs, linked=True):
    scene = replace(
        scene_of(runs[0]), experiments=runs, linked=linked, cursor=Cursor(runs[0].epochs)
    )
    return history_csv(frame_of(scene))


def rows_of(*runs):
    return list(csv.reader(content_of(*runs).decode("ascii").splitlines()))


def test_a_row_for_each_epoch_of_each_run():
    costs = ("widrow-hoff", "logistic")
    header, *rows = rows_of(
        *(experiment_of(TWELVE, cost=cost, epochs=3, start=START) for cost in costs)
    )
    assert header == ["epoch", "w0", "w1", "w2", "cost", "mistakes", "cost_function"]
    assert [(int(row[0]), row[6]) for row in rows] == [(e, c) for c in costs for e in range(4)]
    weights = np.vstack([by_hand(TWELVE, cost, 0.01, 3) for cost in costs])
    assert np.array([row[1:4] for row in rows], dtype=float) == pytest.approx(weights, abs=1e-14)
    errors = TWELVE.labels - TWELVE.points @ START[1:]
    assert (float(rows[0][4]), rows[0][5]) == (pytest.approx(np.mean(errors**2)), "9")


def test_an_undefined_cost_is_an_empty_cell():
    run = experiment_of(TWELVE, cost="formula", formula="-ln(m)", start=START)
    assert rows_of(run)[1:] == [["0", "0.0", "-1.0", "0.5", "", "9", "formula"]]


def test_kept_runs_are_told_apart_by_name_and_may_differ_in_their_features():
    line = experiment_of(TWELVE, epochs=1, start=START)
    typed = experiment_of(line, cost="formula", formula="-m").with_extras(("x1^2",))
    content = content_of(line, typed, linked=False)
    assert content.startswith(b"\xef\xbb\xbf")
    header, *rows = csv.reader(content.decode("utf-8-sig").splitlines())
    assert header == ["epoch", "w0", "w1", "w2", "w3", "cost", "mistakes", "cost_function", "run"]
    assert [(row[4], row[-1]) for row in rows[::2]] == [
        ("", "1: Widrow-Hoff"),
        ("0.0", "2: -m · with x₁²"),
    ]
