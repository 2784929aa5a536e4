import csv
from dataclasses import replace

import numpy as np
import pytest

from losslab.core.data.catalogue import built_in
from losslab.core.data.holding_out import with_share_held
from losslab.core.files.history_csv import history_csv, updates_csv
from losslab.core.runs.one_vs_rest import train_classes
from losslab.core.runs.run import Cursor, finish, train
from losslab.core.scenes.scene import scene_of
from losslab.core.scenes.worksheet import steps_of

from .support import START, TWELVE, by_hand, experiment_of, run_of, with_ones


def content_of(*runs, linked=True):
    scene = replace(
        scene_of(runs[0]), experiments=runs, linked=linked, cursor=Cursor(runs[0].epochs)
    )
    trained = (finish((train_classes if run.data.many_classes else train)(run)) for run in runs)
    return b"".join(
        chunk.content for at, run in enumerate(trained) for chunk in history_csv(scene, at, run)
    )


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


def test_each_of_several_classes_has_its_rows_and_held_out_points_their_columns():
    data = with_share_held(replace(built_in("iris-all"), class_names=("=a", "é", "c")), 0.2, 0)
    content = content_of(experiment_of(data, epochs=2, rate=0.0005))
    rows = list(csv.DictReader(content.decode("utf-8-sig").splitlines()))
    assert [row["class"] for row in rows] == np.repeat(["'=a", "é", "c"], 3).tolist()
    W = np.array([[float(row[f"w{i}"]) for i in range(3)] for row in rows[2::3]])
    for prefix, part in (("", data), ("test_", data.held_out)):
        scores = with_ones(part.points) @ W.T
        for c, row in enumerate(rows[2::3]):
            y = np.where(part.labels == c, 1, -1)
            assert float(row[f"{prefix}cost"]) == pytest.approx(np.mean((y - scores[:, c]) ** 2))
            assert int(row[f"{prefix}mistakes"]) == sum(y * scores[:, c] < 0)
            assert int(row[f"overall_{prefix}mistakes"]) == sum(scores.argmax(1) != part.labels)


@pytest.mark.parametrize("size", [1, 5])
def test_a_row_for_each_update_of_a_stretch_that_crosses_epochs(size):
    run = run_of(
        TWELVE, algorithm="minibatch", cost="logistic", batch_size=size, shuffle=False, start=START
    )
    steps = finish(steps_of(run, range(2, 15)))
    content = b"".join(chunk.content for chunk in updates_csv(run.experiment, steps, True))
    rows = list(csv.DictReader(content.decode().splitlines()))
    path = by_hand(TWELVE, "logistic", 0.01, 5, batch_size=size)[2:16]

    def columns(name):
        return np.array([[float(row[f"{name}{i}"]) for i in range(3)] for row in rows])

    assert (columns("w"), columns("dw")) == (
        pytest.approx(path[1:]),
        pytest.approx(np.diff(path, axis=0)),
    )
    assert (rows[-1]["epoch"], rows[-1]["update"]) == ("2" if size == 1 else "5", "3")
    if size == 1:
        scores = (columns("x") * path[:-1]).sum(axis=1)
        assert [float(row["s"]) for row in rows] == pytest.approx(scores)
        errors = [int(row["y"]) for row in rows] - np.tanh(scores)
        assert [float(row["r"]) for row in rows] == pytest.approx(errors)
    else:
        assert [row["batch_size"] for row in rows[:3]] == ["2", "5", "5"]
