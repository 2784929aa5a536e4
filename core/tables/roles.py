"""Guessing which columns are features and which holds the labels."""

from collections.abc import Collection

import numpy as np

from ..data.dataset import MAX_CLASSES
from .cells import fold, is_blank, is_range, shown
from .column_names import names_identifier, names_label
from .columns import NO_CLASS
from .table import Table

MOST_CLASSES = 50
# Fewer different whole numbers than this are too easily a coincidence.
_FEWEST_UNNAMED_IDS = 20


def ranked_features(table: Table, label: int) -> list[int]:
    """Return the columns that could be features, from left to right, but unlikely ones last."""

    def doubts(index: int) -> tuple[int, ...]:
        column = table.columns[index]
        row_numbers = _counts_rows(table, index)
        return (
            is_marked_identifier(table, index),
            column.is_words,
            row_numbers and index == 0,
            len(column.classes) < 2,
            2 * int(np.isnan(column.numbers()).sum()) > table.row_count,
            names_label(table.column_names[index]) and looks_like_labels(table, index),
            row_numbers,
            _has_ranges(table, index),
            index,
        )

    return sorted(set(table.numeric_columns) - {label, *table.one_hot}, key=doubts)


def ranked_labels(table: Table, features: Collection[int]) -> list[int]:
    """Return the columns that could be the label, likeliest first, even those of one class."""
    last = len(table.columns) - 1
    numeric = set(table.numeric_columns) - set(table.one_hot)
    measured = {index for index in numeric if not table.columns[index].is_words}

    def merits(index: int) -> tuple[int, ...]:
        name, count = table.column_names[index], len(table.classes(index))
        likely, named, words = (
            looks_like_labels(table, index),
            names_label(name),
            index not in numeric or (index not in measured and len(measured) >= 2),
        )
        if not likely:
            # A label column with one class is better reported than replaced by a measurement.
            in_place_of_flag = named and count < 2 and not (words or len(numeric) > 3)
            return 2 * in_place_of_flag, named, words and count > 0, count == 1, count > 0, index
        filled = int((table.columns[index].class_of_row() != NO_CLASS).sum())
        return (
            1,
            names_label(shown(table.layout.flags[index])),
            2 * filled > table.row_count,
            named,
            count == 2 and fold(name) == "y" and "x" not in map(fold, table.column_names),
            count == 2 and index in (0, last) and (words or _whole_numbers(table, index)),
            words and index == last and count <= min(MAX_CLASSES, table.row_count / 2),
            words,
            count == 2,
            index == last,
            index == 0,
            index,
        )

    def is_credible(index: int) -> bool:
        # A last column with one class counts too, unless it may be only a remark.
        meant = index in numeric or last == 1 or names_label(table.column_names[index])
        lone = index == last and meant and len(table.classes(index)) < 2
        return lone or looks_like_labels(table, index)

    def suits_one_feature(index: int) -> bool:
        return len(table.classes(index)) < table.row_count and is_credible(index)

    free = [index for index in range(last + 1) if index not in (*features, *table.one_hot)]
    leaving_two = [index for index in free if len(numeric - {index}) >= 2]
    leaving_one = [index for index in free if len(numeric - {index}) == 1]
    if len(features) != 1 and any(map(is_credible, leaving_two)):
        leaving_one = [index for index in leaving_one if names_label(table.column_names[index])]
    return sorted([*leaving_two, *filter(suits_one_feature, leaving_one)], key=merits, reverse=True)


def looks_like_labels(table: Table, index: int) -> bool:
    """Say whether the column has two values, or a few words or whole numbers that repeat."""
    column = table.columns[index]
    count = len(column.classes)
    if count <= 2:
        # In two rows, every column of measurements has two values.
        return count == 2 and (
            table.row_count > 2 or column.is_words or _whole_numbers(table, index)
        )
    if count > min(MOST_CLASSES, table.row_count - 1):
        return False
    if column.is_words or names_label(table.column_names[index]):
        return True
    return count <= table.row_count / 2 and _whole_numbers(table, index)


def is_identifier(table: Table, index: int) -> bool:
    return is_marked_identifier(table, index) or _counts_rows(table, index)


def is_marked_identifier(table: Table, index: int) -> bool:
    flagged = fold(table.layout.flags[index]) in ("meta", "ignore")
    named = names_identifier(table.column_names[index])
    return flagged or named or _is_unnamed_identifier(table, index)


def _has_ranges(table: Table, index: int) -> bool:
    """Say whether it has cells such as "3+". Skipping their rows would bias the data."""
    column = table.columns[index]
    texts = np.flatnonzero(np.isnan(column.with_point) & np.isnan(column.with_comma))
    return any(is_range(column.cells[place]) for place in texts.tolist())


def _whole_numbers(table: Table, index: int) -> bool:
    values = table.columns[index].numbers()
    return bool(((values == np.floor(values)) | np.isnan(values)).all())


def _counts_rows(table: Table, index: int) -> bool:
    """Return whether it holds 1, 2, 3, … or 0, 1, 2, … in any order, or counts up by one."""
    column = table.columns[index]
    values = column.numbers()
    values = values[np.isfinite(values)]
    if not 3 <= len(values) == len(column.classes) or not _whole_numbers(table, index):
        return False
    gapless = values.max() == values.min() + len(values) - 1
    return bool(gapless and (values.min() in (0, 1) or (np.diff(values) == 1).all()))


def _is_unnamed_identifier(table: Table, index: int) -> bool:
    """Say whether it is pandas' index: a first column with no name and no repeats."""
    header = table.layout.header
    if index != 0 or not is_blank(header[0]) or not _whole_numbers(table, 0):
        return False
    others_are_named = not all(map(is_blank, header))
    enough = others_are_named or table.row_count >= _FEWEST_UNNAMED_IDS
    return enough and len(table.classes(0)) == table.row_count
