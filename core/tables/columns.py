"""Reading a column once, both as numbers and as labels."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..support.arrays import Floats, Indices, Mask
from .cells import (
    PLACEHOLDERS,
    Cell,
    fold,
    is_missing,
    is_truth,
    means_no_value,
    readings,
    shown,
    unaccented,
)

NO_CLASS = -1
_ZERO_FRACTION = re.compile(r"(?<=\d)[.,](0{0,2}|0{4,})$")
_EXPONENT = re.compile(r"\d[eE]")
_MANY_CLASSES = 1_000


@dataclass(frozen=True, eq=False)
class Column:
    cells: list[Cell]  # each different cell, once
    cell_of_row: Indices
    with_point: Floats  # the value of each of `cells` with a decimal point, or NaN
    with_comma: Floats
    is_numeric: bool
    decimal_marks: frozenset[str]  # those shown by numbers that can be read in only one way
    classes: tuple[str, ...]
    class_of_cell: Indices  # an index into `classes`, or NO_CLASS

    def cell(self, row: int) -> Cell:
        return self.cells[int(self.cell_of_row[row])]

    @property
    def is_words(self) -> bool:
        """Whether it holds words. TRUE and FALSE do, being likelier labels than features."""
        return not self.is_numeric or any(map(is_truth, self.classes[:2]))

    def numbers(self, decimal: str = ".") -> Floats:
        """Return each row's value or NaN. `decimal` settles cells that can be read both ways."""
        return _preferring(decimal, self.with_point, self.with_comma)[self.cell_of_row]

    def ambiguous_rows(self) -> Mask:
        differ: Mask = (self.with_point < self.with_comma) | (self.with_point > self.with_comma)
        return differ[self.cell_of_row]

    def class_of_row(self) -> Indices:
        return self.class_of_cell[self.cell_of_row]


def read_column(rows: Iterable[Cell]) -> Column:
    places: dict[Cell, int] = {}
    cell_of_row = np.array([places.setdefault(cell, len(places)) for cell in rows], dtype=np.intp)
    cells = list(places)
    counts = np.bincount(cell_of_row, minlength=len(cells))
    pairs = np.fromiter((value for cell in cells for value in readings(cell)), dtype=float)
    with_point, with_comma = pairs[0::2], pairs[1::2]
    no_point, no_comma = np.isnan(with_point), np.isnan(with_comma)
    marks = frozenset(
        mark
        for mark, only in ((".", no_comma & ~no_point), (",", no_point & ~no_comma))
        if only.any()
    )
    values = _preferring("," if marks == {","} else ".", with_point, with_comma)

    texts = [int(index) for index in np.flatnonzero(np.isnan(values))]
    numbers = int(counts[~np.isnan(values)].sum())
    words = sum(int(counts[index]) for index in texts if not is_missing(cells[index]))
    classes, class_of_cell = _classes(cells, counts, values, texts)
    is_numeric = numbers > words
    return Column(
        cells, cell_of_row, with_point, with_comma, is_numeric, marks, classes, class_of_cell
    )


def _preferring(decimal: str, with_point: Floats, with_comma: Floats) -> Floats:
    first, second = (with_comma, with_point) if decimal == "," else (with_point, with_comma)
    return np.where(np.isnan(first), second, first)


def _classes(
    cells: list[Cell], counts: Indices, values: Floats, texts: list[int]
) -> tuple[tuple[str, ...], Indices]:
    """Return the sorted classes, each under its commonest spelling, and the class of each cell."""
    class_of_cell = np.full(len(cells), NO_CLASS, dtype=np.intp)
    commonest_first = np.argsort(-counts, kind="stable")
    numbers = commonest_first[~np.isnan(values[commonest_first])]
    different, spellings, class_of_cell[numbers] = np.unique(
        values[numbers], return_index=True, return_inverse=True
    )
    names = [shown(cells[index]) for index in numbers[spellings].tolist()]
    if len(names) <= _MANY_CLASSES:
        names = [
            shown(value) if _EXPONENT.search(name) else _ZERO_FRACTION.sub("", name)
            for name, value in zip(names, different.tolist(), strict=True)
        ]

    groups: dict[str, list[int]] = {}
    for index in texts:
        folded = fold(cells[index])
        if not means_no_value(folded):
            groups.setdefault(folded.rstrip(".") or folded, []).append(index)
    if len(names) + len(groups.keys() - PLACEHOLDERS) >= 2:
        groups = {folded: group for folded, group in groups.items() if folded not in PLACEHOLDERS}
    if not groups:
        return tuple(names), class_of_cell
    for group in groups.values():
        for index in group:
            class_of_cell[index] = len(names)
        names.append(_commonest_spelling(cells, counts, group))

    keys = [_alphabetical(name) for name in names]
    order = sorted(range(len(names)), key=keys.__getitem__)
    # The extra place at the end is where an index of NO_CLASS lands.
    new_place = np.append(np.argsort(order), NO_CLASS)
    return tuple(names[index] for index in order), new_place[class_of_cell]


def _commonest_spelling(cells: list[Cell], counts: Indices, group: list[int]) -> str:
    if len(group) == 1:
        return shown(cells[group[0]])
    spellings: Counter[str] = Counter()
    for index in group:
        spellings[shown(cells[index])] += int(counts[index])
    return spellings.most_common(1)[0][0]


def _alphabetical(name: str) -> str:
    # Of the labels "-" and "+", nobody expects "+" to become −1.
    return "" if name in ("-", "−", "–") else unaccented(name.casefold())
