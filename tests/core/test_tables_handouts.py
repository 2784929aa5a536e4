"""Tables in the forms that courses hand out give the weights worked out from their numbers."""

import json

import numpy as np
import pytest

from losslab.core.scenes.lesson import MAX_TEXT
from losslab.core.tables import read_table
from main import main

from .test_tables_text import CLEAN, FILES, assert_clean, load, load_text

PLAIN = [-0.1778, 0.3231, -0.2441]
SIGNS, TREES = ("-1", "1"), ("ash", "oak")
DEPTH_AND_GIRTH = ("depth", "girth")


def weights(data):
    rows = np.column_stack([np.ones(len(data)), data.points])
    return np.linalg.lstsq(rows, data.labels)[0].round(4).tolist()


@pytest.mark.parametrize(
    ("file", "expected", "axes", "classes"),
    [
        ("math_labels.md", PLAIN, ("x_1", "x_2"), ("-1", "+1")),
        ("math_cells.md", [-1.8536, 0.5098, 0.0795], ("u", "v"), SIGNS),
        ("tabular.tex", PLAIN, DEPTH_AND_GIRTH, SIGNS),
        ("numpy_print.txt", [-1.5148, 1.8345, 1.693], ("Column 1", "Column 2"), SIGNS),
        ("savetxt_labels.csv", PLAIN, ("x0", "x1"), SIGNS),
        ("r_shuffled_rows.txt", PLAIN, DEPTH_AND_GIRTH, TREES),
        ("r_named_rows.tsv", PLAIN, DEPTH_AND_GIRTH, TREES),
        ("form_student_number.csv", PLAIN, DEPTH_AND_GIRTH, TREES),
        ("orange_class_flag.tab", PLAIN, DEPTH_AND_GIRTH, TREES),
        ("plain.arff", PLAIN, DEPTH_AND_GIRTH, TREES),
        ("commented.arff", PLAIN, DEPTH_AND_GIRTH, TREES),
        ("sparse.libsvm", [0.0928, 0.2752, -0.2573], ("x1", "x2"), SIGNS),
        ("old.xls", PLAIN, ("x1", "x2"), SIGNS),
        ("true_false.csv", [-1.5, 1, 1], ("a", "b"), ("FALSE", "TRUE")),
    ],
)
def test_handouts(file, expected, axes, classes):
    data, notices = load(read_table(FILES / file))
    assert (weights(data), data.axis_names, data.class_names) == (expected, axes, classes)
    assert not any("skipped" in notice for notice in notices)


@pytest.mark.parametrize(
    "written",
    [
        repr,
        lambda array: repr(array.astype(np.float32)),
        lambda array: str(array.tolist()),
        lambda array: f"data = {array.tolist()}\nw = [0, 0, 1]",
        lambda array: str([list(row) for row in array]),
        lambda array: f"import numpy as np\n\nX = np.array({json.dumps(array.tolist(), indent=1)})",
        lambda array: np.array2string(array, max_line_width=16),
    ],
)
def test_an_array_however_python_prints_it(written):
    array = np.array([[1.125, -2, 1], [3, 4e-3, -1], [5.5, 6, 1]])
    data, notices = load_text(written(array))
    assert (data.points.tolist(), notices) == (array[:, :2].tolist(), [])
    assert data.labels.tolist() == [1, -1, 1]


@pytest.mark.parametrize("name", ["Total", "Summe", ""])
def test_a_row_of_sums_is_left_out_and_named(name):
    data, notices = load_text((FILES / "total_row.csv").read_text().replace("Total", name))
    assert (weights(data), notices[-1]) == (PLAIN, "Lines skipped as sums or averages: 9.")


def test_several_summaries_above_a_footnote():
    data, notices = load_text("n,a,b,y\nu,1,2,0\nv,3,5,1\nSoma:,4,7,1\nMédia,2,3.5,0.5\nby Ana")
    assert (len(data), notices[-1]) == (2, "Lines skipped as sums or averages: 4, 5.")


def test_a_point_that_happens_to_be_the_sum_of_the_others_is_kept():
    data, notices = load_text("a,b,y\n1,1,0\n-1,-1,1\n1,-1,0\n-1,1,1\n1,1,0\n1,1,0")
    assert (len(data), notices) == (6, [])


def test_a_class_named_average_is_no_summary():
    data, notices = load_text("y,a,b\ngood,1,2\naverage,3,5\ngood,2,2\naverage,4,7")
    assert (len(data), notices) == (4, [])


def test_truth_values_are_features_only_where_there_are_no_others():
    data, _ = load_text("wet,a,b,c\nTrue,1.5,2,u\nFalse,3,4,v\nTrue,5,7,v")
    assert (data.axis_names, data.class_names) == (("a", "b"), ("u", "v"))
    data, _ = load_text("FALSO;FALSO;0\nFALSO;VERDADEIRO;1\nVERDADEIRO;FALSO;1")
    assert data.points.tolist() == [[0, 0], [0, 1], [1, 0]]


def test_arff_keeps_accents_quotes_and_line_numbers():
    data, notices = load_text(
        "@RELATION x\n@ATTRIBUTE 'área total' REAL\n@ATTRIBUTE b INTEGER\n"
        "@ATTRIBUTE c {não,ótimo}\n@DATA\n1.234,2,não\n\n% lost\n?,3,não\n4,5,ótimo\n"
    )
    assert (data.axis_names, data.class_names) == (("área total", "b"), ("não", "ótimo"))
    assert data.points.tolist() == [[1.234, 2], [4, 5]]
    assert notices == ["Lines skipped for a missing value: 9."]


def test_arff_values_are_quoted_only_where_they_must_be():
    data, _ = load_text(
        "@relation x\n@attribute a real\n@attribute b real\n@attribute c {ash,'red oak'}\n"
        "@data\n1,2,ash\n3,4,'red oak'\n"
    )
    assert (data.points.tolist(), data.class_names) == ([[1, 2], [3, 4]], ("ash", "red oak"))


def test_libsvm_may_start_with_a_comment_and_the_origin():
    data, _ = load_text("# by hand\r\n-1\r\n1 1:2 2:3 # far\r\n1 2:4\r\n")
    assert (data.points.tolist(), data.labels.tolist()) == ([[0, 0], [2, 3], [0, 4]], [-1, 1, 1])


@pytest.mark.parametrize("length", [MAX_TEXT - 1, MAX_TEXT, 2500])
def test_long_names_are_cut_and_stay_distinct(length):
    text = CLEAN
    for name in ("length", "width", "fern", "moss"):
        text = text.replace(name, "x" * length + name)
    data, notices = load_text(text)
    assert_clean(data)
    assert {len(name) for name in data.axis_names + data.class_names} == {MAX_TEXT}
    assert len(set(data.axis_names)) == len(set(data.class_names)) == 2
    assert notices == ["Long names were cut to 2,000 characters."]


def test_train_and_export_take_a_sheet(capsys, tmp_path):
    book = [str(FILES / "two_sheets.xlsx"), "--sheet", "Homework"]
    assert main(["train", *book, "--algorithm", "pinv", "--json"]) == 0
    assert np.round(json.loads(capsys.readouterr().out)["runs"][0]["weights"], 4).tolist() == PLAIN
    assert main(["export", *book, "--points", "-o", str(tmp_path / "points.csv")]) == 0
    assert weights(load(read_table(tmp_path / "points.csv"))[0]) == PLAIN
    assert main(["train", "iris", *book[1:]]) == 2
    assert "“iris” is not a workbook" in capsys.readouterr().err
