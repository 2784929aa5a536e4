"""A table's named columns, ready for a choice of features and label."""

from dataclasses import dataclass, field, replace

import numpy as np

from ..data.dataset import MAX_CLASSES, MAX_POINTS
from ..i18n.language import InputError, Message, tr
from ..support.arrays import Mask
from .cells import is_blank, shown
from .columns import NO_CLASS, Column, read_column
from .export import HELD_COLUMN, is_export_header, original_text
from .grid import Grid, too_many_rows
from .layout import Layout, find_layout
from .reshaping import one_hot_columns, upright


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    column_names: tuple[str, ...]
    columns: tuple[Column, ...] = field(repr=False)
    layout: Layout = field(repr=False)
    separator: str = ""
    credit: str = ""  # the data's source and authors
    sheet: str = ""
    sheets: tuple[str, ...] = ()  # all the visible ones of its workbook
    encoding: str = ""  # of a text file, unless it was found to be Unicode
    notices: tuple[Message, ...] = ()  # about the reading of the file
    exported: bool = False  # by LossLab
    held: Mask | None = field(default=None, repr=False)  # the rows that it marks as held out
    one_hot: tuple[int, ...] = ()  # the columns that were joined to make the last one

    @property
    def row_count(self) -> int:
        return len(self.layout.rows)

    @property
    def numeric_columns(self) -> tuple[int, ...]:
        return tuple(index for index, column in enumerate(self.columns) if column.is_numeric)

    def preview(self, rows: int) -> list[list[str]]:
        return [[shown(cell) for cell in row] for row in self.layout.rows[:rows]]

    def key_of(self, column: int) -> str:
        """Return what finds the column in a table of the same form: its name, or its number."""
        return shown(self.layout.header[column]) or str(column + 1)

    def classes(self, column: int) -> tuple[str, ...]:
        """Return the column's different labels, in order. Of two, the first is −1."""
        return self.columns[column].classes


def build_table(grid: Grid, name: str) -> Table:
    if not grid.rows:
        raise empty_table()
    grid = upright(grid)
    layout = _without_empty_margin(find_layout(grid))
    if len(layout.rows) > MAX_POINTS:
        raise too_many_rows()

    # What such rows hold must not count as classes or as evidence of a decimal mark.
    usable = layout.rows.copy()
    blank = ("",) * len(layout.header)
    for index in layout.uneven + layout.notes + layout.totals:
        usable[index] = blank
    columns = tuple(read_column(row[index] for row in usable) for index in range(len(blank)))
    names = tuple(
        shown(cell) or tr("Column {number}", number=str(number))
        for number, cell in enumerate(layout.header, start=1)
    )
    held = None if grid.held_from is None else np.array(layout.lines) >= grid.held_from
    table = Table(name, names, columns, layout, grid.separator, notices=grid.notices, held=held)
    if is_export_header(layout.header):
        return _as_exported(_without_marks(table))
    return _with_one_hot_joined(table)


def empty_table() -> InputError:
    return InputError(Message("The table is empty."))


def _without_empty_margin(layout: Layout) -> Layout:
    rows = [layout.header, *layout.rows]
    margin = 0
    while margin < len(layout.header) - 1 and all(is_blank(row[margin]) for row in rows):
        margin += 1
    if margin == 0:
        return layout
    header, flags, *rows = (row[margin:] for row in (layout.header, layout.flags, *layout.rows))
    return replace(layout, header=header, flags=flags, rows=rows)


def _with_one_hot_joined(table: Table) -> Table:
    """Add a label column, whose classes are the names of the one-hot columns."""
    found = one_hot_columns(table.column_names, table.columns)
    if not found:
        return table
    names, layout = [table.column_names[index] for index in found], table.layout
    marks = np.column_stack([table.columns[index].numbers() == 1 for index in found])
    labels = np.where(marks.any(axis=1), np.array(names)[marks.argmax(axis=1)], "").tolist()
    rows = [(*row, label) for row, label in zip(layout.rows, labels, strict=True)]
    name = "/".join(names)
    return replace(
        table,
        column_names=(*table.column_names, name),
        columns=(*table.columns, replace(read_column(labels), is_numeric=False)),
        layout=replace(layout, header=(*layout.header, name), flags=(*layout.flags, ""), rows=rows),
        one_hot=tuple(found),
    )


def _without_marks(table: Table) -> Table:
    """Turn the column that marks held-out rows into a mask: it is no feature and no label."""
    if table.layout.header[-1] != HELD_COLUMN:
        return table
    marks, layout = table.columns[-1], table.layout
    for index in np.flatnonzero(~np.isin(marks.numbers(), (0, 1))).tolist():
        if not is_blank(marks.cell(index)):
            line = str(layout.lines[index])
            raise InputError(Message("Line {line} needs 1 or 0 under “held out”.", line=line))
    return replace(
        table,
        column_names=table.column_names[:-1],
        columns=table.columns[:-1],
        layout=replace(layout, header=layout.header[:-1], rows=[row[:-1] for row in layout.rows]),
        held=marks.numbers() == 1,
    )


def _as_exported(table: Table) -> Table:
    """Join the labels and class names of our own CSV into one column, unless they disagree."""
    *features, signs, titles = table.columns
    class_of_row = signs.class_of_row()
    count = len(signs.classes)
    if not 2 <= count <= MAX_CLASSES:
        return table
    spellings = [np.unique(titles.cell_of_row[class_of_row == index]) for index in range(count)]
    if any(len(found) != 1 for found in spellings):
        return table
    cells = [titles.cells[int(found[0])] for found in spellings]
    classes = tuple(original_text(cell) for cell in cells)
    label = replace(
        signs, is_numeric=False, classes=classes if len(set(classes)) == count else signs.classes
    )
    rows = [
        (*row[:-2], row[-2] if index == NO_CLASS else label.classes[index])
        for row, index in zip(table.layout.rows, class_of_row.tolist(), strict=True)
    ]
    header = table.layout.header[:-1]
    return replace(
        table,
        column_names=tuple(map(original_text, header)),
        columns=(*features, label),
        layout=replace(table.layout, header=header, rows=rows),
        exported=True,
    )
