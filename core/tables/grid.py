"""The raw rows of a file, before its header is found, and the limits on their size."""

import html
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from ..data.dataset import MAX_POINTS
from ..i18n.language import InputError, Message
from .cells import Cell, cell_of, is_blank, quoted

MAX_MEGABYTES = 50
MAX_BYTES = MAX_MEGABYTES * 1024 * 1024
MAX_COLUMNS = 1_000
MAX_CELLS = 5_000_000
# Room for titles and headers, which can be told from points only after reading.
MAX_ROWS = MAX_POINTS + 1_000

Row = tuple[Cell, ...]


@dataclass(frozen=True)
class Grid:
    rows: list[Row]  # none is blank, or ends in a blank cell
    lines: list[int]  # where each row starts in the file, from 1
    widths: list[int]  # how many cells each row had, with the blank ones at its end
    separator: str = ""  # none in a workbook
    has_names: bool = False  # the first row is known to be the header
    notices: tuple[Message, ...] = ()
    held_from: int | None = None  # the first line of a test set that follows the training set


def collect(numbered_rows: Iterable[tuple[int, Sequence[Cell]]], separator: str = "") -> Grid:
    """Gather the rows that hold something, stopping as soon as a limit is passed."""
    grid = Grid([], [], [], separator)
    widest = 0
    for line, cells in numbered_rows:
        if not any(cells) and 0.0 not in cells:
            continue
        width = len(cells)
        while width and is_blank(cells[width - 1]):
            width -= 1
        if width == 0:
            continue
        grid.rows.append(tuple(cells[:width]))
        grid.lines.append(line)
        grid.widths.append(len(cells))
        widest = max(widest, width)
        check_size(len(grid.rows), widest)
    return grid


def under_names(names: Sequence[str], rows: Iterable[Sequence[Cell]]) -> Grid:
    """Gather rows whose columns have names. Their lines are their places, from 1."""
    header = [cell_of(name) for name in names]
    return replace(collect(enumerate(chain([header], rows))), has_names=True)


def check_size(rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise too_many_rows()
    if columns > MAX_COLUMNS:
        raise too_many_columns()
    if rows * columns > MAX_CELLS:
        raise too_many_cells()


def not_a_table() -> InputError:
    return InputError(
        Message("The file is not a table: use CSV, plain text, JSON, a workbook or saved arrays.")
    )


def invalid(kind: str, error: Exception) -> InputError:
    cause = quoted(html.unescape(str(error)), longest=120)
    return InputError(Message("The file is not valid {kind} ({cause}).", kind=kind, cause=cause))


def too_many_bytes() -> InputError:
    return InputError(Message("The table is over the limit of {limit} MB.", limit=MAX_MEGABYTES))


def too_many_rows() -> InputError:
    return InputError(Message("The table is over the limit of {limit} points.", limit=MAX_POINTS))


def too_many_columns() -> InputError:
    return InputError(
        Message(
            "The table is over the limit of {limit} columns: give each point a row, "
            "and delete the columns that are not needed.",
            limit=MAX_COLUMNS,
        )
    )


def too_many_cells() -> InputError:
    return InputError(
        Message(
            "The table is over the limit of {limit} cells: delete the columns that are not needed.",
            limit=MAX_CELLS,
        )
    )
