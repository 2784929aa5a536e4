"""What holds for every table: it reads back as written, or is refused in words."""

import csv
import io
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from losslab.core.data.dataset import MAX_COORDINATE, Dataset
from losslab.core.files.safe_cells import safe_cell
from losslab.core.i18n.language import InputError
from losslab.core.tables import (
    dataset_csv,
    guess_choice,
    named_choice,
    parse_table,
    read_table,
    to_dataset,
)

SAMPLES = [
    file.read_bytes() for file in sorted((Path(__file__).parents[1] / "data/tables").glob("*.csv"))
]
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=120)

coordinates = st.floats(-MAX_COORDINATE, MAX_COORDINATE)
points = st.lists(st.tuples(coordinates, coordinates), min_size=2, max_size=6)
awkward = ["", "label", "id", "1", "+1", "−1", "NaN", "# x", "=A1", "'=A1", "a;=A1", "sep=;", "1.0"]
names = st.sampled_from(awkward) | st.text("aAé1 ,;.\t\r\n\"'=+-@#", max_size=6)
names = names.filter(lambda name: not name.isspace())
pieces = [
    *",,;;\t \n\n\n\r\"'|#.-%()\x00\ufeff\ud800",
    "1",
    "2",
    "0.5",
    "1,234",
    "1e999",
    "a",
    "b",
    "NA",
]
scraps = st.lists(st.sampled_from([*pieces, "sep=", "label,class name", "```"]), max_size=40).map(
    "".join
)


def alternating(count):
    return [(-1, 1)[index % 2] for index in range(count)]


@seeded
@given(points, st.tuples(names, names), st.lists(names, min_size=2, max_size=2, unique=True))
def test_exported_data_read_back_exactly(points, axes, classes):
    data = Dataset("mine", points, alternating(len(points)), axes, tuple(classes))
    table = parse_table(dataset_csv(data), "mine")
    assert to_dataset(table, guess_choice(table)) == (data, [])
    assert to_dataset(table, named_choice(table, None, None, None, None)) == (data, [])


@seeded
@given(names, st.sampled_from(",;\t"))
def test_no_exported_name_is_a_formula_whatever_the_spreadsheet_splits_on(name, separator):
    text = dataset_csv(Dataset("mine", [(1, 2), (3, 4)], [-1, 1], (name, name), (name, name)))
    for row in csv.reader(io.StringIO(text, newline=""), delimiter=separator):
        for cell in row:
            if cell.lstrip().startswith(("=", "+", "-", "@")):
                float(cell.split(",")[0])


@pytest.mark.parametrize(
    ("text", "safe"),
    [("=1+1", "'=1+1"), ("@x", "'@x"), ("-x", "'-x"), ("-1.5", "-1.5"), ("a-b", "a-b"), ("", "")],
)
def test_safe_cell(text, safe):
    assert safe_cell(text) == safe


@seeded
@given(
    cents=st.lists(st.tuples(*[st.integers(-(10**9), 10**9)] * 2), min_size=2, max_size=8),
    separator=st.sampled_from(",;\t| "),
    marks=st.sampled_from([("", "."), ("", ","), (",", "."), (".", ","), ("\u00a0", ",")]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    top=st.sampled_from([[], [["a", "b", "c"]], [["Survey"], [], ["a", "b", "c"]]]),
)
def test_any_way_of_saving_gives_the_same_points(cents, separator, marks, line_end, quoting, top):
    points = [[x / 100, y / 100] for x, y in cents]
    spelling = str.maketrans(dict(zip(",.", marks, strict=True)))
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator=line_end, quoting=quoting)
    writer.writerows(top)
    for index, point in enumerate(points):
        writer.writerow(
            [*(f"{x:,.2f}".translate(spelling) for x in point), ("no", "yes")[index % 2]]
        )
    table = parse_table(text.getvalue(), "pasted")
    data, notices = to_dataset(table, guess_choice(table))
    assert (data.points.tolist(), notices) == (points, [])
    assert data.labels.tolist() == alternating(len(points))


def use_in_every_way(read):
    try:
        table = read()
        assert all(len(row) == len(table.column_names) for row in table.preview(5))
        data, notices = to_dataset(table, guess_choice(table))
        assert data.missing is None
        assert all(map(str, notices))
        named_choice(table, None, None, None, None)
    except InputError as error:
        assert "\n" not in str(error)


@settings(seeded, max_examples=300)
@given(scraps)
def test_any_text_is_read_or_refused(text):
    use_in_every_way(lambda: parse_table(text, "pasted"))


@settings(seeded, max_examples=300)
@given(
    sample=st.sampled_from(SAMPLES),
    place=st.integers(0, 150),
    lost=st.integers(0, 20),
    junk=st.binary(max_size=20) | scraps.map(lambda text: text.encode(errors="replace")),
)
@pytest.mark.slow
def test_any_damaged_file_is_read_or_refused(tmp_path_factory, sample, place, lost, junk):
    file = tmp_path_factory.getbasetemp() / "damaged.csv"
    file.write_bytes(sample[:place] + junk + sample[place + lost :])
    use_in_every_way(lambda: read_table(file))
