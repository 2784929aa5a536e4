import json
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple
from unittest.mock import ANY

import numpy as np
import pytest

from losslab import main

from .core.support import SQUARE, TWELVE, by_hand

TABLES = Path(__file__).parent / "data" / "tables"
CLEAN_WEIGHTS = [0.0816, 0.3195, -0.2719]


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def report(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    def each(self, field):
        return [run[field] for run in self.report["runs"]]


@pytest.fixture
def train(capsys, monkeypatch):
    monkeypatch.setenv("LANGUAGE", "en")
    monkeypatch.chdir(TABLES)
    return lambda words: Outcome(main.main(["train", *words.split()]), *capsys.readouterr())


def test_the_shape_of_the_json(train):
    outcome = train("unit-square --cost widrow-hoff --epochs 10000 --json")
    run = {
        "cost": "widrow-hoff",
        "weights": pytest.approx([-2.1997, 1.3953, 2.5910], abs=5e-5),
        "accuracy": 0.95,
        "epochs": 10_000,
        "verdict": "settled",
        "algorithm": "batch",
        "rate": 0.01,
        "updates": ANY,
        "confusion": [[13, 0], [1, 6]],
    }
    assert outcome.report == {"rows": 20, "classes": ["-1", "1"], "runs": [run]}
    assert outcome.err == ""


def test_by_default_the_four_costs_and_the_bug_run_from_zero(train):
    outcome = train("unit-square --json")
    costs = ["widrow-hoff", "perceptron", "hinge", "logistic", "sigmoid-mismatch"]
    assert outcome.each("cost") == costs
    for cost, weights in zip(costs, outcome.each("weights"), strict=True):
        assert weights == pytest.approx(by_hand(SQUARE, cost, 0.01, 1000, (0, 0, 0))[-1])
    assert outcome.err.startswith("sigmoid-mismatch: σ can never reach")


def test_iris_is_standardised_unless_told(train):
    outcome = train("iris --json")
    assert outcome.report["classes"] == ["setosa", "versicolor"]
    assert outcome.each("accuracy") == [1, 1, 1, 1, 0.91]
    assert train("iris --algorithm pinv --no-standardise --json").each("weights") == [
        pytest.approx([-0.7005, -0.2755, 0.7716], abs=5e-5)
    ]


@pytest.mark.parametrize(
    ("flags", "batch_size"),
    [("--algorithm single", 1), ("--algorithm minibatch", 4), ("--batch-size 7", 7)],
)
def test_every_setting_reaches_the_run(train, flags, batch_size):
    settings = "--cost logistic --rate 0,03 --epochs 9 --l2 0.1 --start=-1,2,0.5 --no-shuffle"
    expected = by_hand(SQUARE, "logistic", 0.03, 9, (-1, 2, 0.5), batch_size, 0.1)[-1]
    assert train(f"unit-square {settings} {flags} --json").each("weights") == [
        pytest.approx(expected)
    ]


def test_the_seed_decides_the_order(train):
    command = "twelve --algorithm single --epochs 3 --json --seed"
    assert train(f"{command} 1") == train(f"{command} 1") != train(f"{command} 2")


def test_a_formula_trains_like_the_cost_it_spells(train):
    outcome = train("twelve --cost logistic --formula softplus(-2m) --json")
    assert outcome.each("cost") == ["logistic", "softplus(-2m)"]
    assert outcome.each("weights")[1] == pytest.approx(outcome.each("weights")[0])


def test_divergence_is_a_result_and_not_an_error(train):
    outcome = train("twelve --rate 0.056 --cost widrow-hoff --cost hinge --json")
    assert outcome.each("verdict") == ["diverged", "settled"]
    assert outcome.each("epochs")[0] < 1000
    assert "limit 0.054" in outcome.err


def test_the_table_for_people(train):
    heading, _, row = train("iris --algorithm pinv").out.splitlines()
    assert heading == "100 points; −1 is setosa and +1 is versicolor"
    assert " ".join(row.split()) == "widrow-hoff 0 100% settled 0.0000 -0.1759 1.1129"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "DATA"),
        ("irs", "neither a file nor"),
        ("absent.csv", "absent.csv"),
        ("empty", "both classes"),
        ("twelve --label a", "no columns"),
        ("twelve --cost nothing", "--cost"),
        ("twelve --algorithm pinv --cost hinge", "Widrow-Hoff only"),
        ("twelve --algorithm pinv --formula m", "Widrow-Hoff only"),
        ("twelve --algorithm single --batch-size 3", "minibatch"),
        ("twelve --batch-size 0", "Batch size"),
        ("twelve --rate 0", "Learning rate"),
        ("twelve --rate nan", "not a number"),
        ("twelve --epochs 2.5", "not a whole number"),
        ("twelve --l2=-1", "L2"),
        ("twelve --seed=-1", "Seed"),
        ("twelve --start=1,2", "3 weights"),
        ("twelve --formula exp(", "character 4"),
        ("twelve --formula ln(m)", "undefined"),
        ("clean.csv --columns nothing,else", "nothing"),
        ("one_class.csv", "Two classes are needed"),
        ("three_classes_no_header.data", "fern, moss, vine"),
        ("wine --label 5 --classes=all", "too many: name at most 6"),
        ("twelve --test 1", "above 0 and under 1"),
        ("twelve --test 0.01", "too few points"),
        ("twelve --test 0.5 --seed=-1", "Seed"),
        ("twelve --test 0.5 --test-file clean.csv", "not allowed with"),
        ("twelve --test-file absent.csv", "absent.csv: There is no file"),
        ("clean.csv --test-file three_classes_no_header.data", "has a class vine"),
    ],
)
def test_bad_input_is_one_line_and_status_2(train, words, cause):
    status, out, err = train(words)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


@pytest.mark.parametrize(
    ("words", "rows", "weights", "notice"),
    [
        ("clean.csv", 8, CLEAN_WEIGHTS, ""),
        ("libreoffice.ods", 8, CLEAN_WEIGHTS, ""),
        ("libreoffice.xlsx", 8, CLEAN_WEIGHTS, ""),
        ("brazilian_excel.csv", 8, CLEAN_WEIGHTS, ""),
        ("title_rows.csv", 8, CLEAN_WEIGHTS, ""),
        ("labels_99_100.csv", 8, CLEAN_WEIGHTS, ""),
        ("missing_cells.csv", 8, CLEAN_WEIGHTS, "4, 5, 12"),
        ("three_classes_no_header.data --classes=fern,moss", 8, CLEAN_WEIGHTS, None),
        ("clean.csv --classes=moss,fern", 8, [-w for w in CLEAN_WEIGHTS], ""),
        ("constant_column.csv --standardise", 3, [-0.3333, 0.8909, 0], "b is constant"),
        ("collinear.csv", 4, [-2, 0.4, 0.4], "one of many"),
        ("vertical.csv", 4, [0, 1, 0], ""),
        ("xor.csv", 4, [0, 0, 0], ""),
    ],
)
def test_tables_as_people_save_them(train, words, rows, weights, notice):
    outcome = train(f"{words} --algorithm pinv --json")
    (found,) = outcome.each("weights")
    assert (outcome.report["rows"], found) == (rows, pytest.approx(weights, abs=5e-5))
    assert [w == 0 for w in found] == [w == 0 for w in weights]
    if notice is not None:
        assert notice in outcome.err if notice else outcome.err == ""


def test_the_smaller_label_is_minus_one(train):
    assert train("labels_99_100.csv --algorithm pinv --json").report["classes"] == ["99", "100"]


def test_an_accented_column_can_be_named(train):
    outcome = train("brazilian_excel.csv --algorithm pinv --columns extensão,2 --json")
    assert outcome.each("weights") == [pytest.approx(CLEAN_WEIGHTS, abs=5e-5)]


def test_the_perceptron_cycles_on_xor(train):
    command = "xor.csv --algorithm single --no-shuffle --cost perceptron --json"
    outcome = train(command)
    assert outcome.each("verdict") == ["cycling"]
    assert outcome.each("weights") == train(f"{command} --epochs 2").each("weights")


def test_incomes_need_standardising(train):
    command = "incomes.csv --cost widrow-hoff --cost perceptron --json"
    raw = train(command)
    assert raw.each("verdict") == ["descending", "cycling"]
    assert train(f"{command} --rate 0.01").each("verdict") == ["diverged", "cycling"]
    assert "--standardise" in raw.err and "unscaled features" in raw.err
    assert train(f"{command} --standardise").each("accuracy") == [1, 1]


def test_the_program_runs_from_any_folder_and_returns_its_status(tmp_path):
    command = [sys.executable, main.__file__, "train", "twelve", "--json", "--rate"]
    good, bad = (
        subprocess.run([*command, rate], cwd=tmp_path, capture_output=True)
        for rate in ("0.01", "x")
    )
    assert (good.returncode, json.loads(good.stdout)["rows"]) == (0, 12)
    assert (bad.returncode, bad.stdout, len(bad.stderr.splitlines())) == (2, b"", 1)


def test_momentum_is_full_batch_unless_a_batch_size_is_given(train):
    words = "unit-square --cost widrow-hoff --epochs 50 --json"
    for flags in ("--algorithm momentum", "--beta 0.9"):
        (run,) = train(f"{words} {flags}").report["runs"]
        assert run["weights"] == pytest.approx([-2.3715, 1.6095, 2.6777], abs=5e-5)
        assert run["algorithm"] == "momentum"
    still = train(f"{words} --algorithm momentum --beta 0 --batch-size 3").each("weights")
    assert still == train(f"{words} --batch-size 3").each("weights")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--algorithm single --beta 0.5", "--beta goes with --algorithm momentum."),
        ("--algorithm momentum --beta 1", "Momentum β must be between 0 and 0.9999."),
    ],
)
def test_a_beta_that_cannot_be_used_is_refused(train, flags, cause):
    assert train(f"twelve {flags}") == (2, "", cause + "\n")


def test_all_of_iris_one_against_the_rest(train):
    columns = [[-0.3333, -0.8844, 0.0149], [-0.3333, 1.1413, -0.9877], [-0.3333, -0.2569, 0.9728]]
    for data in ("iris-all", "iris-all --classes=all", "iris --classes=all --columns 3,4"):
        report = train(f"{data} --algorithm pinv --json").report
        (run,) = report["runs"]
        assert report["classes"] == ["setosa", "versicolor", "virginica"]
        assert run["weights"] == pytest.approx(np.array(columns), abs=5e-5)
        assert (np.diag(run["confusion"]).tolist(), run["accuracy"]) == (
            [50, 26, 40],
            pytest.approx(116 / 150),
        )
        assert np.sum(run["confusion"], axis=1).tolist() == [50] * 3
    outcome = train("iris-all --rate 0.003 --cost widrow-hoff --cost hinge --cost logistic --json")
    assert [round(150 * (1 - each)) for each in outcome.each("accuracy")] == [34, 8, 6]


def test_the_table_gives_each_class_a_line(train):
    lines = train("iris-all --algorithm pinv").out.splitlines()
    assert [" ".join(line.split()) for line in lines[:4]] == [
        "150 points; each class against the rest",
        "Cost Epochs Correct Class Verdict Weights, bias first",
        "widrow-hoff 0 77% setosa settled -0.3333 -0.8844 0.0149",
        "versicolor settled -0.3333 1.1413 -0.9877",
    ]


def test_with_no_bias_the_line_goes_through_the_origin(train):
    expected = [0, *np.linalg.lstsq(SQUARE.points, SQUARE.labels)[0]]
    for flags in ("--algorithm pinv", "--cost widrow-hoff --start=3,1,1 --epochs 3000"):
        outcome = train(f"unit-square --no-bias {flags} --json")
        assert outcome.each("weights") == [pytest.approx(expected)]
        assert ("first weight is taken as 0" in outcome.err) == ("--start" in flags)


@pytest.mark.parametrize(("words", "updates"), [("or --rate 0.5", 5), ("and --rate 0.1", 11)])
def test_updates_are_those_that_changed_w(train, words, updates):
    flags = "--formula r=(y+1)/2-step(s) --algorithm single --no-shuffle --json"
    assert train(f"{words} {flags}").each("updates") == [updates]


@pytest.mark.parametrize(
    ("words", "note"),
    [
        ("twelve", "changed w: 3, the last in epoch 1. The bound (R/γ)² is 16.25."),
        ("twelve --start=0,-1,1", "(R/γ)² needs a start of 0."),
        ("xor.csv", "the last in epoch 9. No line separates these points, so there is no bound"),
    ],
)
def test_the_perceptrons_updates_and_bound(train, words, note):
    assert (
        note in train(f"{words} --cost perceptron --algorithm single --no-shuffle --epochs 9").out
    )


def test_the_table_says_what_a_high_accuracy_hides(train):
    assert "widrow-hoff: Class +1 is never predicted" in train("rare --algorithm pinv").out
    heading, names, *_, note = train("few --cost logistic").out.splitlines()
    assert heading == "12 training points and 500 held out"
    assert "Training correct  Held-out correct" in names
    assert note.startswith("logistic: The held-out cost was lowest at epoch 25, and has risen")


def test_the_seed_decides_which_points_are_held_out(train):
    first, again, other = (train(f"iris --test 0.3 --json --seed {seed}") for seed in (1, 1, 2))
    assert (first.report["rows"], first.report["test_rows"]) == (70, 30)
    assert np.sum(first.each("confusion")[0], axis=1).tolist() == [35, 35]
    assert first == again and first.each("weights") != other.each("weights")


def test_a_test_file_is_scored_and_touches_nothing_else(train, tmp_path):
    points = np.random.RandomState(0).normal(size=(9, 2)) * [1, 500]
    rows = [f"1,{x2},{x1}" for x1, x2 in points]
    (tmp_path / "test.csv").write_text("\n".join(["label,x2,x1", *rows]))
    plain = train("twelve --standardise --epochs 20 --json")
    tested = train(f"twelve --standardise --epochs 20 --json --test-file {tmp_path / 'test.csv'}")
    scaled = (points - TWELVE.points.mean(axis=0)) / TWELVE.points.std(axis=0)
    for run, alone in zip(tested.report["runs"], plain.report["runs"], strict=True):
        bias, *w = run["weights"]
        assert run.pop("test_accuracy") == pytest.approx(np.mean(bias + scaled @ w > 0))
        assert run == alone
    assert tested.report["test_rows"] == 9
    assert tested.err == "No point of −1 is held out to test on.\n" + plain.err


def test_a_split_says_that_it_replaces_the_datas_own_held_out_points(train):
    outcome = train("few --test 0.5 --algorithm pinv --json")
    assert (outcome.report["rows"], outcome.report["test_rows"]) == (6, 6)
    assert outcome.err == "Held-out points that came with the data left out: 500.\n"
