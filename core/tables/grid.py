"""A grid is the rows of a file before anything is known about them. Its size is limited."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..data.dataset import MAX_POINTS
from ..i18n.language import InputError, Message
from .cells import Cell, is_blank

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


def check_size(rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise too_many_rows()
    if columns > MAX_COLUMNS:
        raise too_many_columns()
    if rows * columns > MAX_CELLS:
        raise too_many_cells()


def not_a_table() -> InputError:
    return InputError(Message("The file is not a table: use CSV, plain text or a workbook."))


def too_many_bytes() -> InputError:
    return InputError(Message("The table is over the limit of {limit} MB.", limit=MAX_MEGABYTES))


def too_many_rows() -> InputError:
    return InputError(Message("The table is over the limit of {limit} points.", limit=MAX_POINTS))


def too_many_columns() -> InputError:
    return InputError(Message("The table is over the limit of {limit} columns.", limit=MAX_COLUMNS))


def too_many_cells() -> InputError:
    return InputError(
        Message(
            "The table is over the limit of {limit} cells: delete the columns that are not needed.",
            limit=MAX_CELLS,
        )
    )
