"""Recognising tables that have a point in each column, or a column for each class."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

import numpy as np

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


def one_hot_columns(names: Sequence[str], columns: Sequence[Column]) -> list[int]:
    """Return the last or first columns, if they mark each row's class with a single 1."""
    numeric = [index for index, column in enumerate(columns) if column.is_numeric]
    for order in (range(len(columns) - 1, -1, -1), range(len(columns))):
        found = sorted(_marking_each_row_once(columns, order))
        distinct = len({fold(names[index]) for index in found}) == len(found)
        # One of two columns may be a feature that happens to be the label's opposite.
        alike = len({names_label(names[index]) for index in found}) == 1
        features = len(numeric) - len(found)
        if distinct and (features > 1 and alike if len(found) == 2 else found and features):
            return found
    return []


def _marking_each_row_once(columns: Sequence[Column], order: Sequence[int]) -> Sequence[int]:
    marks = np.zeros(len(columns[0].cell_of_row))
    for count, index in enumerate(order, start=1):
        values = columns[index].numbers()
        known = values[~np.isnan(values)]
        if len(known) == 0 or not np.isin(known, (-1, 0, 1)).all():
            break
        marks += np.where(np.isnan(values), np.nan, values == 1)
        if set(marks[~np.isnan(marks)].tolist()) == {1} and not (known == 1).all():
            return order[:count]
    return ()
