"""Writing a data set as CSV that is safe in a spreadsheet and reads back unchanged."""

import csv
import io
import re
from collections.abc import Sequence

from ..experiments.data import Dataset
from .cells import Cell, shown

# The reader knows our files by these names, so they are never translated.
_LABEL_COLUMNS = ("label", "class name")

_NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?", re.ASCII)
# A spreadsheet that expects semicolons or tabs starts a new cell at one, in spite of our quotes.
# Apostrophes are escaped as well, so that the escape can be undone.
_CELL_START = r"(^|[;\t\r\n])"
_FORMULA = r"""(?=[ "]*[=+\-@＝＋－＠'\t\r])"""
_UNESCAPED = re.compile(_CELL_START + _FORMULA)
_ESCAPED = re.compile(_CELL_START + "'" + _FORMULA)


def safe_cell(text: str) -> str:
    """The text, with an apostrophe wherever a spreadsheet could take it for a formula."""
    return text if _NUMBER.fullmatch(text) else _UNESCAPED.sub(r"\1'", text)


def original_text(cell: Cell) -> str:
    """Undo `safe_cell`."""
    return _ESCAPED.sub(r"\1", cell) if isinstance(cell, str) else shown(cell)


def dataset_csv(data: Dataset) -> str:
    """Each point with its label and its class's name: names alone would not say which is −1."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writerow([*map(safe_cell, data.axis_names), *_LABEL_COLUMNS])
    negative, positive = map(safe_cell, data.class_names)
    for point, label in zip(data.points.tolist(), data.labels.tolist(), strict=True):
        writer.writerow([*point, int(label), positive if label > 0 else negative])
    return text.getvalue()


def is_export_header(row: Sequence[Cell]) -> bool:
    return tuple(row[2:]) == _LABEL_COLUMNS
