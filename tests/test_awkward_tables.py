"""Tables that are easily misread give the right weights, or a refusal whose advice works."""

import json
import re

import numpy as np
import pytest
from scipy.io import loadmat, savemat

from .test_command_line import TABLES, train

__all__ = ["train"]

TWENTY = [-1.1014, 0.2783, 0.3362]
READ = {  # training points, held-out points, least-squares weights, and what is said
    "test_pair_first.npz": (20, 5, TWENTY, "Rows held out, as the table says: 5."),
    "with_validation.mat": (20, 8, TWENTY, "Rows held out, as the table says: 8."),
    "points_across.mat": (20, 0, TWENTY, "Each column holds a point"),
    "by_index.json": (20, 0, TWENTY, ""),
    "points_across.csv": (12, 0, [-0.1120, 0.3356, 0.3767], "Each column holds a point"),
    "study_hours.csv": (14, 0, [-1.3125, 0.2883], ""),
}
REFUSED = {
    "struct.mat": "“data” is a struct",
    "octave_text.mat": "Octave’s text format is not read",
    "lines.jsonl": "JSON Lines is not read",
}
PINV = "--algorithm pinv --json"


@pytest.mark.parametrize("file", READ)
def test_the_right_points_are_trained_on(train, file):
    rows, held, weights, said = READ[file]
    outcome = train(f"{file} {PINV}")
    assert (outcome.report["rows"], outcome.report.get("test_rows", 0)) == (rows, held)
    assert outcome.each("weights") == [pytest.approx(weights, abs=5e-5)]
    assert said in outcome.err


@pytest.mark.parametrize("flags", ["", "--label 5", "--label sprouted"])
def test_a_held_out_label_is_matched_by_name(train, flags):
    outcome = train(f"seeds_train.csv --test-file seeds_reordered.csv {flags} {PINV}")
    assert outcome.each("test_accuracy") == [1.0]


@pytest.mark.parametrize("flags", ["", "--label 5"])
def test_a_held_out_table_with_no_labels_gets_no_score(train, flags):
    outcome = train(f"seeds_train.csv --test-file seeds_unlabelled.csv {flags} {PINV}")
    assert (outcome.status, outcome.out) == (2, "")
    assert outcome.err.count("no column “sprouted”") == 1


def test_one_hot_columns_are_one_label(train):
    outcome = train(f"one_hot.csv --classes=all {PINV}")
    weights = dict(zip(outcome.report["classes"], *outcome.each("weights"), strict=True))
    assert set(weights) == {"fern", "moss", "ivy"}
    assert weights["fern"] == pytest.approx([0.8043, -0.4606, -0.2185], abs=5e-5)
    assert "fern, moss, ivy were read as one label" in outcome.err
    assert train(f"one_hot.csv --label ivy {PINV}").report["classes"] == ["0", "1"]


def test_the_advice_for_too_many_classes_works(train):
    (flag,) = re.findall(r"--classes=[^.\s]+", train(f"eight_digits.txt {PINV}").err)
    assert train(f"eight_digits.txt {flag} {PINV}").report["rows"] == 6


@pytest.mark.parametrize("file", REFUSED)
def test_a_refusal_names_the_true_cause(train, file):
    outcome = train(f"{file} {PINV}")
    assert outcome.status == 2
    assert REFUSED[file] in outcome.err


def test_the_advice_for_json_lines_and_for_a_struct_works(train, tmp_path):
    lines = (TABLES / "lines.jsonl").read_text().splitlines()
    (tmp_path / "list.json").write_text(json.dumps(list(map(json.loads, lines))))
    savemat(tmp_path / "fields.mat", loadmat(TABLES / "struct.mat", simplify_cells=True)["data"])
    for name in ("list.json", "fields.mat"):
        np.testing.assert_allclose(
            train(f"{tmp_path / name} {PINV}").each("weights"), [TWENTY], atol=5e-5
        )


def test_one_column_of_a_wider_table_can_be_chosen(train):
    outcome = train(f"seeds_train.csv --columns mass --test-file seeds_reordered.csv {PINV}")
    table = np.loadtxt(TABLES / "seeds_train.csv", delimiter=",", skiprows=1)
    slope, bias = np.polyfit(table[:, 1], 2 * table[:, 4] - 1, 1)
    assert outcome.each("weights") == [pytest.approx([bias, slope])]
    assert outcome.each("test_accuracy") == [1.0]
    assert "predicted from “mass”;" in outcome.err
