"""Guessing and naming the columns and classes."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from sklearn.datasets import load_wine

from losslab.core.data.catalogue import built_in
from losslab.core.data.holding_out import with_share_held
from losslab.core.i18n.language import InputError
from losslab.core.tables import (
    SKLEARN_TABLES,
    Choice,
    Training,
    dataset_csv,
    guess_choice,
    named_choice,
    parse_table,
    read_table,
    sklearn_table,
    to_dataset,
)

FILES = Path(__file__).parents[1] / "data" / "tables"
SURVEY = """Nº;nome;peso, kg;altura;idade;fumante;diagnóstico
1;Ana;61,5;1,62;34;não;são
2;Rui;88,0;1,80;51;sim;doente
3;Eva;70,2;1,71;29;sim;são
4;Ivo;95,4;1,75;62;não;doente
"""


def table_of(rows):
    return parse_table(rows.replace(" / ", "\n"), "pasted")


def test_what_the_preview_shows():
    table = table_of(SURVEY)
    assert (table.row_count, table.numeric_columns, table.credit) == (4, (0, 2, 3, 4), "")
    assert table.preview(1) == [["1", "Ana", "61,5", "1,62", "34", "não", "são"]]
    assert guess_choice(table) == Choice((2, 3), 6, ("doente", "são"))
    _, notices = to_dataset(table, guess_choice(table))
    assert "is “diagnóstico”, predicted from “peso, kg”, “altura”" in str(notices[0])


@pytest.mark.parametrize("file", ["collinear", "constant_column", "incomes", "vertical", "xor"])
def test_three_columns_are_all_used(file):
    table = read_table(FILES / f"{file}.csv")
    choice = guess_choice(table)
    data, notices = to_dataset(table, choice)
    assert (choice.features, choice.label, len(data), notices) == ((0, 1), 2, table.row_count, [])


@pytest.mark.parametrize(
    ("rows", "features", "label"),
    [
        ("0,2.5,3 / 1,1.5,4 / 1,3.5,8", (1, 2), 0),
        ("label,a,b / 0,0,0 / 1,0,1 / 1,1,0 / 0,1,1", (1, 2), 0),
        ("y,a,b / 0,0,0 / 1,0,1 / 1,1,0 / 0,1,1", (1, 2), 0),
        ("year,a,b,c / 2024,5,1,u / 2024,3,7,v / 2024,9,2,v", (1, 2), 3),
        ("id,hours,passed / 1,2.5,0 / 2,7.5,1 / 3,4.5,0", (1,), 2),
        ("name,hours,passed / Ana,2.5,0 / Rui,7.5,1 / Eva,4.5,0", (1,), 2),
        ("sex,hours,result / f,2.5,0 / m,7.5,1 / m,4.5,0", (1,), 2),
        ("no,2.5 / yes,7.5 / no,4.5", (1,), 0),
        ("flag,b,plant / 0,2.5,u / 1,7.5,v / 0,4.5,w / 1,1.5,u", (0, 1), 2),
        ("u,v,w,a,b / 1,0,0,2.5,1 / 0,1,0,7.5,2 / 0,0,1,4.5,4 / 1,0,0,1.5,8", (3, 4), 5),
        ("u,v,w,a,won / 1,0,0,2.5,1 / 0,1,0,7.5,0 / 0,0,1,4.5,1 / 1,0,0,1.5,1", (0, 1), 4),
        ("a,u,v,w,note / 2.5,1,0,0,ok / 7.5,0,1,0,ok / 4.5,0,0,1,ok / 1.5,1,0,0,ok", (0,), 5),
        ("hours,passed,note / 2.5,0,ok / 7.5,1,ok / 4.5,0,ok", (0,), 1),
        ("a,b,not,label / 1.5,2,0,1 / 2.5,3,1,0 / 3.5,7,1,0", (0, 1), 3),
        ("x1,0,0,1,1 / x2,0,1,0,1 / y,0,0,0,1", (0, 1), 2),
        ("a,b,c,note / 5,1,0,good / 3,7,1,late / 9,2,1,torn", (0, 1), 2),
        ("a,b,class,seen / 5,1,u,0 / 3,7,v,1 / 9,2,w,1 / 4,4,w,1", (0, 1), 2),
        (" / ".join(f"{n * n + 800},{'MB'[n % 2]},{n}.5,1.{n},7" for n in range(30)), (2, 3), 1),
    ],
)
def test_guesses(rows, features, label):
    choice = guess_choice(table_of(rows))
    assert (choice.features, choice.label) == (features, label)


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        (["1.0", "+1", "-1", "1", "1"], ("-1", "1")),
        (["10", "9,0", "10"], ("9", "10")),
        (["Zebra", "ébano", "zebra ", "Zebra", "fern"], ("ébano", "fern", "Zebra")),
        (["+", "-"], ("-", "+")),
        (["NA", "EU"], ("EU", "NA")),
        (["NA", "EU", "AS", "?"], ("AS", "EU")),
        (["none", "mild", "severe"], ("mild", "none", "severe")),
    ],
)
def test_classes_are_folded_and_sorted(labels, classes):
    assert (
        table_of("a;b;c / " + " / ".join(f"1;2;{label}" for label in labels)).classes(2) == classes
    )


@pytest.mark.parametrize(
    "rows",
    [
        (FILES / "one_class.csv").read_text(),
        "a,b,label / 1,2,1 / 3,4,1",
        "a,b,c,d / 1.5,2.5,3.5,x / 2.5,3.5,1.5,x / 0.5,1.5,2.5,x",
    ],
)
def test_one_class(rows):
    with pytest.raises(InputError, match="Two classes are needed"):
        guess_choice(table_of(rows))


def test_three_classes():
    table = read_table(FILES / "three_classes_no_header.data")
    assert guess_choice(table).classes == ("fern", "moss")
    with pytest.raises(InputError, match="fern, moss, vine"):
        named_choice(table, None, None, None, None)
    data, notices = to_dataset(table, named_choice(table, None, None, "MOSS, fern", None))
    assert data.points[0].tolist() == [2.1, 6.4]
    assert (data.labels.tolist(), data.class_names) == ([1] * 4 + [-1] * 4, ("moss", "fern"))
    assert [str(notice) for notice in notices] == ["Rows of other classes left out: 2."]


@pytest.mark.parametrize(
    ("flags", "choice"),
    [
        (("5,3", "6", None), Choice((4, 2), 5, ("não", "sim"))),
        (("Idade,peso, kg", "DIAGNOSTICO", None), Choice((4, 2), 6, ("doente", "são"))),
        (("peso, kg", None, None), Choice((2,), 6, ("doente", "são"))),
        ((None, None, "sim,nao"), Choice((2, 3), 5, ("sim", "não"))),
        ((None, "idade", "34.0,51"), Choice((2, 3), 4, ("34", "51"))),
    ],
)
def test_named_choices(flags, choice):
    assert named_choice(table_of(SURVEY), *flags, None) == choice


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ((None, None, "são,doente,salvo"), "no class “salvo”"),
        ((None, None, "são,doente,são"), "each class only once"),
        (("3,4,5", None, None), "Name one column, or two"),
        (("3,8", None, None), "no column “8”"),
        (("3,3", None, None), "different columns"),
        (("3,4", "4", None), "different columns"),
        (("nome,4", None, None), "“nome” does not hold numbers"),
        ((None, "cor", None), "no column “cor”: choose from Nº, nome"),
        ((None, None, "são"), "Name two classes"),
        ((None, None, "são,salvo"), "no class “salvo”: choose from doente, são"),
        ((None, None, "são,SÃO"), "each class only once"),
    ],
)
def test_bad_flags(flags, cause):
    table = table_of(SURVEY)
    with pytest.raises(InputError, match=cause):
        to_dataset(table, named_choice(table, *flags, None))


def test_measurements_are_not_taken_for_labels():
    table = table_of("a,b,c / 1.5,2.5,3.5 / 2.5,3.5,1.5 / 0.5,1.5,2.5")
    with pytest.raises(InputError, match="No column looks like labels"):
        named_choice(table, None, None, None, None)


def test_a_class_with_no_whole_row():
    table = table_of("a,b,c / 1,2,x / 2,3,x / 3,,y")
    with pytest.raises(InputError, match="No row of class “y”"):
        to_dataset(table, guess_choice(table))


@pytest.mark.parametrize(
    ("name", "rows", "author"),
    [("iris", 150, "Fisher"), ("wine", 178, "Forina"), ("breast-cancer", 569, "Wolberg")],
)
def test_classic_tables(name, rows, author):
    table = sklearn_table(name)
    choice = guess_choice(table)
    assert (table.name, table.row_count) == (str(SKLEARN_TABLES[name]), rows)
    assert (choice.features, choice.label) == ((0, 1), len(table.column_names) - 1)
    assert author in table.credit


def test_classic_values_are_exact():
    table, wine = sklearn_table("wine"), load_wine()
    data, _ = to_dataset(table, replace(guess_choice(table), features=(9, 10)))
    assert data.points.tolist() == wine.data[wine.target < 2][:, [9, 10]].tolist()


def test_heavy_libraries_wait_until_needed():
    heavy = "{'sklearn', 'chardet', 'scipy', 'psutil', 'python_calamine', 'PySide6'}"
    script = f"import sys, main, losslab.core.tables; sys.exit(bool({heavy} & set(sys.modules)))"
    subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parents[2], check=True)


def labelled(*labels):
    return table_of(
        "a;b;class / " + " / ".join(f"{n}.5;7.{n};{c}" for n, c in enumerate(labels * 2))
    )


@pytest.mark.parametrize(
    ("labels", "flag", "chosen"),
    [
        ("c b a", "all", "a b c"),
        ("b a", "all", "a b"),
        ("a b c d", "d,A, b", "d a b"),
        ("0 1 2", "2,1,0", "2 1 0"),
        ("1 1,5 2 5", "1,5,2", "1,5 2"),
        ("x,y x z", "z,x,y,x", "z x,y x"),
        ("all none some", "all,none", "all none"),
    ],
)
def test_several_classes_are_numbered_in_the_order_named(labels, flag, chosen):
    table = labelled(*labels.split())
    data, _ = to_dataset(table, named_choice(table, None, None, flag, None))
    assert data.class_names == tuple(chosen.split())
    rows = [label for label in labels.split() * 2 if label in chosen.split()]
    assert [data.class_names[position] for position in data.classes] == rows


@pytest.mark.parametrize("flag", ["all", "a,b,c,d,e,f,g"])
def test_seven_classes_are_refused(flag):
    with pytest.raises(InputError, match="7 classes are too many: name at most 6 of a, b"):
        named_choice(labelled(*"abcdefg"), None, None, flag, None)


PLANTS = Training(("length", "width"), ("fern", "moss", "vine"), "plant")


@pytest.mark.parametrize(
    ("rows", "notices"),
    [
        ("length,width,plant / 1,2,moss / 3,4,moss", []),
        ("plant,id,WIDTH,age,length / Moss,1,2,9,1 / moss,2,4,8,3", []),
        (
            "length,width,plant / 1,2,moss / 3,4,moss / 5,6,oak",
            ["Rows of other classes left out: 1."],
        ),
        (
            "1,2,moss / 3,4,moss",
            [
                "“Column 1” stands for “length”.",
                "“Column 2” stands for “width”.",
                "“Column 3” was taken as the label.",
            ],
        ),
        ("a,width,plant / 1,2,moss / 3,4,moss", ["“a” stands for “length”."]),
    ],
)
def test_a_held_out_table_is_matched_by_name_and_may_have_one_class(rows, notices):
    table = table_of(rows)
    data, said = PLANTS.points_of(table, PLANTS.guess(table))
    assert (data.points.tolist(), data.labels.tolist()) == ([[1, 2], [3, 4]], [1, 1])
    assert list(map(str, said)) == notices


def test_a_held_out_table_with_none_of_the_classes_is_refused():
    table = table_of("length,width,plant / 1,2,oak / 3,4,elm")
    with pytest.raises(InputError, match="none of the training points’ classes: fern, moss, vine"):
        PLANTS.points_of(table, PLANTS.guess(table))


@pytest.mark.parametrize(
    ("training", "rows"),
    [
        ("a,b,flag,won / 1.5,2,0,1 / 2.5,3,1,0 / 3.5,7,1,1", "a,b,flag / 1.5,2,0 / 2.5,3,1"),
        ("a,b,flag,won / 1.5,2,0,1 / 2.5,3,1,0 / 3.5,7,1,1", "1.5,2,0,1 / 2.5,3,1,0"),
        ("1.5,2,0,1 / 2.5,3,1,0 / 3.5,7,1,1", "1.5,2,0 / 2.5,3,1 / 3.5,7,1"),
    ],
)
def test_another_column_of_zeros_and_ones_is_never_scored_as_the_label(training, rows):
    first, second = table_of(training), table_of(rows)
    names = Training.of(to_dataset(first, guess_choice(first))[0])
    with pytest.raises(InputError, match=r"no column “(won|4)”"):
        names.points_of(second, names.guess(second))


def test_two_rows_of_measurements_are_not_two_labelled_points():
    with pytest.raises(InputError, match="No column looks like labels"):
        named_choice(table_of("1.5,2.5,3.5,4.5,0.5 / 2.1,3.1,1.1,0.1,7.1"), None, None, None, None)


def test_row_numbers_are_not_taken_for_held_out_labels():
    table = table_of("n,x1,x2,d / " + " / ".join(f"{n},0.{n},2.{n},1" for n in range(1, 9)))
    assert Training(("x₁", "x₂"), ("−1", "+1")).guess(table) == Choice((1, 2), 3, (None, "1"))


@pytest.mark.parametrize("name", ["twelve", "iris-all", "hours"])
def test_exported_points_keep_their_classes_and_those_held_out(name):
    data = with_share_held(built_in(name), 0.3, 1)
    table = parse_table(dataset_csv(data), name)
    read, notices = to_dataset(table, guess_choice(table))
    assert (read.class_names, read.axis_names) == (data.class_names, data.axis_names)
    assert str(notices[0]) == f"Rows held out, as the table says: {data.held_count}."
    training = Training.of(data)
    held, _ = training.points_of(table, training.guess(table))
    for ours, theirs in ((read, data), (read.held_out, data.held_out), (held, data.held_out)):
        assert ours.points.tolist() == theirs.points.tolist()
        assert ours.labels.tolist() == theirs.labels.tolist()


def test_an_unclear_mark_is_not_taken_for_training():
    with pytest.raises(InputError, match="Line 3 needs 1 or 0"):
        table_of("a,b,label,class name,held out / 1,2,-1,u,0 / 3,4,1,v,yes")
