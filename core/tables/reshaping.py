"""Recognising tables that have a point in each column, or a column for each class."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

import numpy as np

from ..data.dataset import MAX_CLASSES
from ..i18n.language import Message
from .cells import Cell, fold, is_number, shown
from .column_names import names_label
from .columns import Column
from .grid import Grid, Row, collect

TRANSPOSED = Message("Each column holds a point, so the rows were read as features and labels.")
_LABEL_SYMBOLS = ("y", "d", "t")


def upright(grid: Grid) -> Grid:
    """Transpose a grid that has a point in each column, and add a notice that says so."""
    width = max(map(len, grid.rows))
    rows = [row for row in grid.rows if 2 * len(row) > width]  # not the titles and notes
    if grid.has_names or not 2 <= len(rows) < width or not _has_label_row(rows):
        return grid
    turned = collect(enumerate(zip_longest(*rows, fillvalue=""), start=1), grid.separator)
    return replace(turned, notices=(*grid.notices, TRANSPOSED))


def _has_label_row(rows: list[Row]) -> bool:
    """Say whether the first or last row holds the labels, and no column does."""
    edges = [
        row
        for row in (rows[0], rows[-1])
        if _repeats(row[1:]) and len({is_number(cell) for cell in row[1:]}) == 1
    ]
    if any(names_label(shown(row[0])) or fold(row[0]) in _LABEL_SYMBOLS for row in edges):
        return True
    measured = any(
        is_number(row[1]) and len(set(row[1:])) > (len(row) + 1) / 2 for row in rows if row[1:]
    )
    label_column = any(
        names_label(shown(rows[0][side])) or _repeats([row[side] for row in rows[1:]])
        for side in (0, -1)
    )
    return bool(edges) and measured and not label_column


def _repeats(cells: Sequence[Cell]) -> bool:
    return len(cells) > 3 and 2 <= len(set(map(fold, cells))) <= (len(cells) + 1) / 2


def one_hot_columns(names: Sequence[str], columns: Sequence[Column]) -> range:
    """Return the neighbouring columns that mark each row's class with a single 1, if any.

    Where another column is the label, they are features, and none is returned.
    """
    numeric = sum(column.is_numeric for column in columns)
    for last in reversed(range(len(columns))):
        found = _marking_each_row_once(columns, last)
        if len({fold(names[index]) for index in found}) < max(2, len(found)):
            continue
        # One of two columns may be a feature that happens to be the label's opposite.
        alike = len({names_label(names[index]) for index in found}) == 1
        features = numeric - len(found)
        enough = features > 0 if len(found) > 2 else features > 1 and alike
        others = (index for index in range(len(columns)) if index not in found)
        if enough and not any(_is_plain_label(names, columns, index) for index in others):
            return found
    return range(0)


def _marking_each_row_once(columns: Sequence[Column], last: int) -> range:
    marks = np.zeros(len(columns[0].cell_of_row))
    for first in range(last, -1, -1):
        if len(columns[first].classes) != 2:
            break
        values = columns[first].numbers()
        marks += np.where(np.isin(values, (-1, 0, 1)), values == 1, np.nan)
        counts = marks[~np.isnan(marks)]
        if 2 * len(counts) <= len(marks) or counts.max() > 1:
            break
        if counts.all():
            return range(first, last + 1)
    return range(0)


def _is_plain_label(names: Sequence[str], columns: Sequence[Column], index: int) -> bool:
    count, at_edge = len(columns[index].classes), index in (0, len(columns) - 1)
    likely = at_edge and (count == 2 or columns[index].is_words)
    return 2 <= count <= MAX_CLASSES and (likely or names_label(names[index]))
