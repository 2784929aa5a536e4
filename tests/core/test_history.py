import csv

import numpy as np
import pytest

from losslab.core.files.history import history_csv

from .support import START, TWELVE, by_hand, run_of


def rows_of(*runs):
    return list(csv.reader(history_csv(list(runs)).splitlines()))


def test_a_row_for_each_epoch_of_each_run():
    costs = ("widrow-hoff", "logistic")
    header, *rows = rows_of(*(run_of(TWELVE, cost=cost, epochs=3, start=START) for cost in costs))
    assert header == ["epoch", "w0", "w1", "w2", "cost", "mistakes", "cost_function"]
    assert [(int(row[0]), row[6]) for row in rows] == [(e, c) for c in costs for e in range(4)]
    weights = np.vstack([by_hand(TWELVE, cost, 0.01, 3) for cost in costs])
    assert np.array([row[1:4] for row in rows], dtype=float) == pytest.approx(weights, abs=1e-14)
    errors = TWELVE.labels - TWELVE.points @ START[1:]
    assert (float(rows[0][4]), rows[0][5]) == (pytest.approx(np.mean(errors**2)), "9")


def test_an_undefined_cost_is_an_empty_cell():
    run = run_of(TWELVE, cost="formula", formula="-ln(m)", start=START)
    assert rows_of(run)[1:] == [["0", "0.0", "-1.0", "0.5", "", "9", "formula"]]
