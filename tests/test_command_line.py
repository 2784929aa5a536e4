import json
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from losslab import main

from .core.support import SQUARE, by_hand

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
        ("twelve --batch-size 0", "batch size"),
        ("twelve --rate 0", "learning rate"),
        ("twelve --rate nan", "not a number"),
        ("twelve --epochs 2.5", "not a whole number"),
        ("twelve --l2=-1", "L2"),
        ("twelve --seed=-1", "seed"),
        ("twelve --start=1,2", "3 weights"),
        ("twelve --formula exp(", "character 4"),
        ("twelve --formula ln(m)", "undefined"),
        ("clean.csv --columns nothing,else", "nothing"),
        ("one_class.csv", "Two classes are needed"),
        ("three_classes_no_header.data", "fern, moss, vine"),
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
    assert raw.each("verdict") == ["diverged", "cycling"]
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
