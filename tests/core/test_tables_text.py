"""Text files, as people save them, give the same points as a clean one."""

import codecs
from pathlib import Path

import pytest

from losslab.core.data.dataset import MAX_POINTS
from losslab.core.i18n.language import InputError
from losslab.core.tables import (
    AmbiguousNumbers,
    guess_choice,
    named_choice,
    parse_table,
    read_table,
    to_dataset,
)
from losslab.core.tables.grid import MAX_BYTES

FILES = Path(__file__).parents[1] / "data" / "tables"
CLEAN = (FILES / "clean.csv").read_text()
HEADER, BODY = CLEAN.split("\n", 1)
ROWS = BODY.splitlines()
POINTS = [[float(cell) for cell in row.split(",")[:2]] for row in ROWS]
LABELS = [-1] * 4 + [1] * 4
BRAZILIAN = "extensão;área;situação\r\n" + (
    BODY.replace(",", ";").replace(".", ",").replace("fern", "não").replace("moss", "sim")
)


def load(table, columns=None, label=None, classes=None, decimal=None):
    data, notices = to_dataset(table, named_choice(table, columns, label, classes, decimal))
    return data, [str(notice) for notice in notices]


def load_text(text, **flags):
    return load(parse_table(text, "pasted"), **flags)


def assert_clean(data):
    assert data.points.tolist() == POINTS
    assert data.labels.tolist() == LABELS


def each_row(template, header):
    return "\n".join(
        [header, *(template.format(*r.split(","), n=n) for n, r in enumerate(ROWS, 1))]
    )


@pytest.mark.parametrize(
    ("file", "axes", "classes"),
    [
        ("clean.csv", ("length", "width"), ("fern", "moss")),
        ("brazilian_excel.csv", ("extensão", "largura"), ("fern", "moss")),
        ("title_rows.csv", ("length", "width"), ("fern", "moss")),
        ("labels_99_100.csv", ("length", "width"), ("99", "100")),
    ],
)
def test_sample_files(file, axes, classes):
    data, notices = load(read_table(FILES / file))
    assert_clean(data)
    assert (data.name, data.axis_names, data.class_names, notices) == (file, axes, classes, [])


def test_missing_values_are_reported_by_line():
    data, notices = load(read_table(FILES / "missing_cells.csv"))
    assert_clean(data)
    assert notices == ["Lines skipped for a missing value: 4, 5, 12."]


SAME_AS_CLEAN = {
    "tabs": CLEAN.replace(",", "\t"),
    "tabs and decimal commas": CLEAN.replace(",", "\t").replace(".", ","),
    "spaces": CLEAN.replace(",", " "),
    "spaces and decimal commas": CLEAN.replace(",", " ").replace(".", ","),
    "lined up": each_row("  {}     {}   {}", "length width plant"),
    "uneven tabs": each_row("{}\t\t{}\t{}", "length\twidth\tplant"),
    "space after commas": CLEAN.replace(",", ", "),
    "mac line ends": CLEAN.replace("\n", "\r"),
    "declared separator": "sep=:\n" + CLEAN.replace(",", ":"),
    "quoted decimal commas": each_row('"{}","{}",{}', HEADER).replace(".", ","),
    "whole lines quoted": each_row('"{},{},{}"', f'"{HEADER}"'),
    "markdown": each_row("| {} | {} | {} |", "| length | width | plant |\n|---|---|---|"),
    "code fence": f"```csv\n{CLEAN}```\n",
    "numpy": each_row("{}e+00 {}e+00 {}", "# length width plant"),
    "r": each_row('"{n}" {} {} "{}"', '"length" "width" "plant"'),
    "pandas": each_row("{n}0,{},{},{}", "," + HEADER),
    "named id": each_row("{n}7,{},{},{}", "PlantID," + HEADER),
    "row numbers": each_row("{n},{},{},{}", "pot," + HEADER),
    "label first": each_row("{2},{0},{1}", "plant,length,width"),
    "margins": each_row(",,{},{},{},,", f",,{HEADER},,"),
    "a note beside a row": each_row("{},{},{},,", HEADER + ",,") + "check this",
    "export details": f"Exported,2024-05-01\nRows,8\nBy,Ana,lab 3\n\n{CLEAN}",
    "group names": f"size,size,kind\n{CLEAN}",
    "units": f"{HEADER}\n(cm),cm,-\n{BODY}",
    "untidy labels": CLEAN.replace("5.9,fern", "5.9, FERN ").replace("2.6,moss", "2.6,ｍｏｓｓ."),
    "colour codes": CLEAN.replace("5.9,fern", "5.9,\x1b[32mfern\x1b[0m"),
    "markdown with marks": each_row("|${}$|**{}**|`{}`|", "|$length$|**width**|plant|\n|-|-|-|"),
    "latex": each_row(
        r"  ${}$ & \({}\) & \textit{{{}}} \\ \hline % seen",
        "\\begin{table}\\centering\n\\begin{tabular}{|c|c|c|}\\toprule\n"
        r"\textbf{length} & \textbf{width} & plant \\[2pt] \midrule",
    )
    + "\n\\bottomrule\n\\end{tabular}\n\\caption{Ferns \\& mosses, 2024}\n\\end{table}",
    "latex with decimal commas": each_row(r"${}$ & ${}$ & {} \\", "length & width & plant").replace(
        ".", "{,}"
    ),
    "r with named rows": each_row('"pot {n}",{},{},"{}"', '"length","width","plant"'),
    "r with some rows": each_row('"{n}3",{},{},"{}"', '"length","width","plant"'),
    "list of tuples": "rows = [('length', 'width', 'plant'),"
    + each_row("({}, {}, '{}'),", "").replace("\n", " ")
    + "]",
    "student number": each_row("20{n}17,{},{},{}", "Número do aluno," + HEADER),
    "orange": each_row(
        "{n}9\t{}\t{}\t{}", "pot\tlength\twidth\tplant\nc\tc\tc\td\nmeta\t\t\tclass"
    ),
    "both decimal marks": CLEAN.replace(",", ";").replace("2.8", "2,8"),
}


@pytest.mark.parametrize("kind", SAME_AS_CLEAN)
def test_same_as_clean(kind):
    data, notices = load_text(SAME_AS_CLEAN[kind])
    assert_clean(data)
    assert (data.axis_names, data.class_names) == (("length", "width"), ("fern", "moss"))
    assert notices == []


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (BODY, ("Column 1", "Column 2", "Column 3")),
        (f"Greenhouse survey\n\n{BODY}", ("Column 1", "Column 2", "Column 3")),
        (f"length,width,\n{BODY}", ("length", "width", "Column 3")),
        (f"2019,2020,plant\n{BODY}", ("2019", "2020", "plant")),
        (f"0,1,2\n{BODY}", ("0", "1", "2")),
        (f"length,width,moss\n{BODY}", ("length", "width", "moss")),
        (each_row("{}  {}  {}", "leaf length  leaf width  x"), ("leaf length", "leaf width", "x")),
        (each_row("{} {} wood {}", "a b c"), ("a", "b", "c")),
    ],
)
def test_column_names(text, names):
    table = parse_table(text, "pasted")
    assert (table.column_names, table.row_count) == (names, 8)
    assert_clean(load(table)[0])


@pytest.mark.parametrize(
    "encoding",
    [
        *("utf-8", "utf-8-sig", "cp1252", "latin-1"),
        *("utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    ],
)
def test_portuguese_encodings(tmp_path, encoding):
    file = tmp_path / "dados.whatever"
    file.write_bytes(("sep=;\r\n" + BRAZILIAN).encode(encoding))
    data, notices = load(read_table(file))
    assert_clean(data)
    assert ("read as Windows-1252" in "".join(notices)) != encoding.startswith("utf")
    assert (data.axis_names, data.class_names) == (("extensão", "área"), ("não", "sim"))


@pytest.mark.parametrize(
    ("encoding", "name"),
    [("cp850", "extensão"), ("mac_roman", "área"), ("Windows-1251", "длина"), ("sjis", "長さ")],
)
def test_another_code_page_is_chosen_by_name(tmp_path, encoding, name):
    file = tmp_path / "table.csv"
    file.write_bytes(CLEAN.replace("length", name).encode(encoding))
    assert load(read_table(file))[1] == ["The text was read as Windows-1252 (Western)."]
    data, notices = load(read_table(file, encoding=encoding))
    assert (data.axis_names, notices) == ((name, "width"), [])


@pytest.mark.parametrize(
    ("encoding", "cause"),
    [("utf-8", "is not in utf-8"), ("klingon", "no encoding “klingon”"), ("zip", "no encoding")],
)
def test_an_encoding_that_will_not_do(tmp_path, encoding, cause):
    (tmp_path / "table.csv").write_bytes(BRAZILIAN.encode("cp1252"))
    with pytest.raises(InputError, match=cause):
        read_table(tmp_path / "table.csv", encoding=encoding)


@pytest.mark.parametrize("counts", ["2 1 4", "4 2 1", "4 2 2"])
def test_a_first_line_of_counts_is_not_a_point(counts):
    text = (FILES / "counts_first.txt").read_text().replace("2 1 4", counts)
    data, notices = load_text(text)
    assert data.points.tolist() == [[0, 0], [0, 1], [1, 0], [1, 1]]
    assert data.labels.tolist() == [1, 1, 1, -1]
    assert notices == ["Line 1 was skipped as the table’s size."]


def test_a_first_point_that_only_resembles_counts_is_kept():
    assert len(load_text("4 2 1\n1 5 1\n2 7 0\n3 8 0\n5 9 1")[0]) == 5


def test_a_few_words_in_the_last_column_outrank_two_in_the_middle():
    data, _ = load(read_table(FILES / "last_column_label.csv"), classes="all")
    assert (data.axis_names, data.class_names) == (("heat", "rain"), ("barley", "maize", "rice"))


@pytest.mark.parametrize("bound", ["3+", ">2", "≥ 3", "3 ou mais", "3-5"])
def test_a_column_with_ranges_yields_to_columns_of_plain_numbers(bound):
    data, _ = load_text((FILES / "open_ended_count.csv").read_text().replace("3+", bound))
    assert (data.axis_names, len(data)) == (("income", "debt"), 20)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *((text, 1234.5) for text in ("1,234.5", "1.234,5", "1\u00a0234,5", "1'234.5", "1,2345E3")),
        *((text, -0.5) for text in ("−0.5", "-,5", "(0.5)", "0,5-", "-50%", "-R$ 0,50", "'-.5")),
        ("1.234.567", 1234567),
        ("0,125", 0.125),
        ("１２．５", 12.5),
    ],
)
def test_number_spellings(text, value):
    assert load_text(f"a;b;c\n{text};1;x\n7;2;y")[0].points[0, 0] == value


@pytest.mark.parametrize(
    ("text", "decimal", "value"),
    [
        ("1.234,5,x\n2.345,6,y", None, 1.234),
        ("1.234 5 x\n2.345 6 y", None, 1.234),
        ("1.234;5;x\n2.34;6;y", None, 1.234),
        ("1.234;5;x\n2.34;6;y", ",", 1.234),
        ("1.234;5,5;x\n2.345;6;y", None, 1234),
        ("1,234;5,5;x\n2,345;6;y", None, 1.234),
        ('"1,234",5.5,x\n"2,345",6,y', None, 1234),
        ("1.234;5;x;0,5\n2.345;6;y;0,5", None, 1234),
        ("1.234;5;x\n2.345;6;y", ".", 1.234),
        ("1.234;5;x\n2.345;6;y", ",", 1234),
    ],
)
def test_decimal_mark_is_settled_by_evidence(text, decimal, value):
    assert load_text(text, decimal=decimal)[0].points[0, 0] == value


@pytest.mark.parametrize("rows", ["1.234;5;x\n2;6;y", "1,234\t5\tx\n2\t6\ty", '"1,234",5,x\n2,6,y'])
def test_ambiguous_numbers_are_never_guessed(rows):
    with pytest.raises(AmbiguousNumbers, match=r"“1[.,]234” on line 2"):
        load_text("\n" + rows)


@pytest.mark.parametrize(
    ("row", "notice"),
    [
        ("?,NA,fern", "a missing value: 2."),
        ("#DIV/0!,1,fern", "a missing value: 2."),
        ("1,1,NA", "a missing value: 2."),
        ("1,1", "a missing value: 2."),
        ("about 2,1,fern", "text such as “about 2” in place of a number: 2."),
        ("long,wide,fern", "text such as “long” in place of a number: 2."),
        ("inf,1,fern", "text such as “inf” in place of a number: 2."),
        ("1,5,2,fern", "too many or too few cells: 2."),
    ],
)
def test_a_faulty_row_is_skipped_and_named(row, notice):
    data, notices = load_text(f"{HEADER}\n{row}\n{BODY}")
    assert_clean(data)
    assert (data.axis_names, notices) == (("length", "width"), ["Lines skipped for " + notice])


def test_a_repeated_header_is_no_class():
    data, notices = load_text(CLEAN + CLEAN)
    assert (len(data), data.class_names) == (16, ("fern", "moss"))
    assert notices[0].endswith(": 10.")


def test_lines_are_counted_as_an_editor_does():
    _, notices = load_text(f'sep=,\n"leaf\nlength",width,plant\n\n1,,fern\n{BODY}')
    assert notices == ["Lines skipped for a missing value: 5."]


def test_a_long_list_of_lines_is_cut_short():
    _, notices = load_text(CLEAN + "1,,fern\n" * 1500)
    assert notices[0].endswith(": 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, … (1,500 in all).")


REFUSED = {
    "empty": (b" \n,,\n", "is empty"),
    "only a mark": (codecs.BOM_UTF16_LE, "is empty"),
    "header only": (HEADER.encode(), "no rows of data"),
    "one column": (b"a\n1\n2\n", "Only one column"),
    "no labels": (b"a,b\n1,2\n3,4\n", "column of labels"),
    "no numbers": (b"a,b,c\nx,y,z\nu,v,w\n", "has none"),
    "only names": (b"a,b,c\n1,y,z\n2,v,w\n", "column of labels"),
    "short array": (b"[[1. 2. 1.]\n ...\n [3. 4. 0.]]", "printed with “...”"),
    "arff with no data": (b"@relation a\n@attribute b numeric\n", "no @data"),
    "arff with strings": (b"@relation a\n@attribute b string\n@data\nx\n", "type string"),
    "arff with a word": (b"@relation a\n@attribute b real\n@data\nx\n", "not valid ARFF .*'x'"),
    "arff with a short row": (
        b"@relation a\n@attribute b real\n@attribute c real\n@data\n1,2\n3\n",
        "fewer values",
    ),
    "libsvm out of order": (b"1 2:1 1:1\n", "not valid LIBSVM .*sorted"),
    "libsvm too wide": (b"1 1:1 2000000000:1\n", "1,000 columns"),
    "one decimal comma": (b"a,b,c\n4,5,2,x\n7,5,3,y\n", "Line 2 has more cells"),
    "junk": (bytes(range(256)) * 9, "not a table"),
    "pdf": (b"%PDF-1.7\n1 0 obj\n2 0 obj\n", "not a table"),
    "open quote": (CLEAN.replace("5.9,", '5.9,"').encode(), "Line 3 opens a quote"),
    "commas for everything": (CLEAN.replace(".", ",").encode(), "Line 2 has more cells"),
    "huge value": (CLEAN.replace("5.9", "1e16").encode(), "“1e16” on line 3 is too large"),
    "overflow": (CLEAN.replace("5.9", "1e999").encode(), "on line 3 is too large"),
    "too many points": (b"1,2,a\n" * (MAX_POINTS + 1), "100,000 points"),
    "far too many points": (b"1,2,a\n" * (5 * MAX_POINTS), "100,000 points"),
    "too many columns": (b"1," * 1001, "1,000 columns"),
    "too many cells": (b"1," * 999 + b"1\n" + b"1,2\n" * 6000, "5,000,000 cells"),
    "endless line": (b"," * 200_000, "Line 1 is too long"),
}


@pytest.mark.parametrize("kind", REFUSED)
def test_refusals_name_the_cause(tmp_path, kind):
    content, cause = REFUSED[kind]
    file = tmp_path / "table.csv"
    file.write_bytes(content)
    with pytest.raises(InputError, match=cause):
        table = read_table(file)
        to_dataset(table, guess_choice(table))


def test_paths_that_cannot_be_read(tmp_path):
    large = tmp_path / "large.csv"
    with large.open("wb") as stream:
        stream.truncate(MAX_BYTES + 1)
    for path, cause in ((tmp_path, "folder"), (tmp_path / "gone", "no file"), (large, "50 MB")):
        with pytest.raises(InputError, match=cause):
            read_table(path)


def test_the_largest_table_is_read():
    data, _ = load_text(HEADER + "\n" + "1,2,a\n3,4,b\n" * (MAX_POINTS // 2))
    assert len(data) == MAX_POINTS
