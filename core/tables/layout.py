"""Finding the header and the data among titles, units and notes."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from ..i18n.language import InputError, Message
from .cells import Cell, fold, is_blank, is_number, is_word, readings, shown
from .column_names import names_label, names_summary, names_unit
from .export import is_export_header
from .grid import Grid, Row
from .splitting import SPACES

_SAMPLE_ROWS = 200
_MOST_TOTALS = 10


@dataclass(frozen=True)
class Layout:
    header: Row  # blank where a column has no name
    flags: Row  # the last row of units or types below it, where Orange marks the class
    rows: list[Row]  # all as wide as the header
    lines: list[int]
    uneven: list[int]  # the rows whose cells cannot be matched to the columns
    notes: list[int]  # the rows without a number, such as footnotes and repeated headers
    totals: list[int]  # the last rows, if they sum up the others
    counts_line: int | None  # a line above the rows that says how many rows and columns follow


def find_layout(grid: Grid) -> Layout:
    sample = _Sample(grid.rows[:_SAMPLE_ROWS])
    exported = is_export_header(grid.rows[0])
    named = exported or grid.has_names
    header_index = 0 if named else sample.header_index()
    start = 1 if grid.has_names else sample.start(header_index)
    counts_line = None
    if header_index is None and grid.separator and sample.gives_counts(start, len(grid.rows)):
        counts_line = grid.lines[start]
        start += 1
    rows, lines = grid.rows[start:], grid.lines[start:]
    if not rows:
        raise InputError(Message("The table has no rows of data below its header."))
    header = () if header_index is None else grid.rows[header_index]
    flags = grid.rows[start - 1] if header_index is not None and start > header_index + 1 else ()
    if header_index is not None and not named:
        header = _aligned(header, grid.widths[header_index], sample, grid.separator)

    spaced = grid.separator.startswith(SPACES)
    if spaced:
        rows = [_last_words_joined(row, len(header)) for row in rows] if header else rows
        width = _usual_width([len(row) for row in rows])
        header = header if len(header) == width else ()
    else:
        if header_index is None:
            room = _usual_width(grid.widths[start:])
        else:
            room = max(grid.widths[header_index], len(header))
        width = min(room, max(map(len, [header, *rows])))
        _check_header_covers(width, rows, lines)

    # With only spaces between cells, a short row does not say which of its cells is absent.
    uneven = [i for i, row in enumerate(rows) if len(row) > width or (spaced and len(row) < width)]
    rows = [_fitted(row, width) for row in rows]
    numeric = [column for column in sample.numeric if column < width]
    notes = [
        index
        for index, row in enumerate(rows if numeric else [])
        if not any(is_number(row[column]) for column in numeric)
    ]
    totals = [] if exported else _totals(rows, notes)
    header, flags = _fitted(header, width), _fitted(flags, width)
    return Layout(header, flags, rows, lines, uneven, notes, totals, counts_line)


class _Sample:
    """The first rows of a grid, which show what a row of data looks like."""

    def __init__(self, rows: list[Row]) -> None:
        self.rows = rows
        numbers = [{i for i, cell in enumerate(row) if is_number(cell)} for row in rows]
        least = min(2, max(map(len, numbers)))
        likely = [index for index, found in enumerate(numbers) if len(found) >= least]
        counts = Counter(column for index in likely for column in numbers[index])
        self.numeric = sorted(column for column, n in counts.items() if 2 * n >= len(likely))
        self.width = _usual_width([len(rows[index]) for index in likely])
        complete = [
            index
            for index in likely
            if 2 * len(numbers[index].intersection(self.numeric)) > len(self.numeric)
        ]
        self.first = complete[0] if complete else min(1, len(rows) - 1)
        self.data = [rows[index] for index in complete] or rows[1:]
        self.words = {
            (column, fold(cell))
            for row in self.data
            for column, cell in enumerate(row)
            if is_word(cell)
        }

    def values(self, column: int, skip: int = 0) -> list[Cell]:
        return [row[column] for row in self.data[skip:] if column < len(row)]

    def header_index(self) -> int | None:
        above = [index for index in range(self.first) if self._could_be_header(self.rows[index])]
        if above:
            return max(above, key=lambda index: (self._header_merit(self.rows[index]), index))
        if not self.numeric or self._is_numbered_header(self.rows[self.first]):
            return self.first if self.numeric else 0
        return None

    def start(self, header_index: int | None) -> int:
        """Return where the data begin, counting rows that have lost some of their values."""
        if header_index is None:
            damaged = (i for i in range(self.first) if self._resembles_data(self.rows[i]))
            return next(damaged, self.first)
        start = header_index + 1
        while start < self.first and _holds_units(self.rows[start]):
            start += 1
        return start

    def gives_counts(self, index: int, row_count: int) -> bool:
        """Return whether a row counts the rows and the columns below it, as "2 1 4" does for AND.

        A point could do so by chance, so it must also have a value that no label below has.
        """
        row = self.rows[index]
        numbers = [int(shown(cell)) for cell in row if is_number(cell) and shown(cell).isdecimal()]
        below = row_count - index - 1
        if len(numbers) < len(row) or below not in numbers:
            return False
        numbers.remove(below)
        counts_columns = not {self.width, self.width - 1}.isdisjoint([*numbers, sum(numbers)])
        return counts_columns and bool(self._strangers(row))

    def _strangers(self, row: Row) -> list[Cell]:
        """Return the first row's cells that are absent from the few values that repeat below."""
        strangers = []
        for column, cell in enumerate(row):
            below = [fold(value) for value in self.values(column, skip=1)]
            if fold(cell) not in below and 2 <= len(set(below)) <= len(below) / 2:
                strangers.append(cell)
        return strangers

    def _could_be_header(self, row: Row) -> bool:
        filled = sum(not is_blank(cell) for cell in row)
        used = sum(not is_blank(cell) for cell in self.rows[self.first])
        words = sum(map(is_word, row))
        if words < min(2, used) or 2 * filled < used:
            return False
        # A column of "spam" and "ham" may well be named "spam".
        all_named = all(column < len(row) and is_word(row[column]) for column in self.numeric)
        return all_named or not self._has_known_label(row)

    def _header_merit(self, row: Row) -> tuple[int, bool, bool]:
        """Rank a possible header. Titles leave columns unnamed, and group names repeat."""
        names = {shown(cell) for cell in row[: self.width] if not is_blank(cell)}
        return len(names), not self._has_known_label(row), not _holds_units(row)

    def _has_known_label(self, row: Row) -> bool:
        return any((column, fold(cell)) in self.words for column, cell in enumerate(row))

    def _resembles_data(self, row: Row) -> bool:
        cells = [row[column] for column in self.numeric if column < len(row)]
        numbers_and_gaps = any(map(is_number, cells)) and not any(map(is_word, cells))
        return numbers_and_gaps or self._has_known_label(row)

    def _is_numbered_header(self, row: Row) -> bool:
        """Say whether a row of numbers is a header: years, or the 0, 1, 2 of unnamed columns."""
        strangers = self._strangers(row)
        if any(names_label(shown(cell)) and shown(cell).isalpha() for cell in strangers):
            return True
        numbers = [readings(cell)[0] for cell in row if is_number(cell)]
        counting = all(shown(cell).isdigit() for cell in row if is_number(cell))
        from_zero = numbers == list(range(len(numbers)))
        years = all(1900 <= a < b <= 2100 for a, b in pairwise(numbers))
        return bool(strangers) and len(numbers) >= 2 and counting and (from_zero or years)


def _holds_units(row: Row) -> bool:
    names = [shown(cell) for cell in row if not is_blank(cell)]
    return not any(map(is_number, row)) and 2 * sum(map(names_unit, names)) > len(names)


def _usual_width(widths: list[int]) -> int:
    """Return the commonest width, or a greater one that too many rows have to be a slip."""
    counts = Counter(widths)
    common = [width for width, count in counts.items() if count > max(1, len(widths) / 4)]
    return max(common, default=max(counts, key=lambda width: (counts[width], width)))


def _aligned(header: Row, cells: int, sample: _Sample, separator: str) -> Row:
    first = shown(header[0])
    # NumPy writes the header as a comment.
    if first == "#" and len(header) > sample.width:
        return header[1:]
    if first.startswith("# "):
        return (first[2:], *header[1:])
    short = len(header) == sample.width - 1
    return ("", *header) if short and _has_row_names(sample, cells, separator) else header


def _has_row_names(sample: _Sample, header_cells: int, separator: str) -> bool:
    """Say whether the first column holds R's row names, which have no header and never repeat."""
    names = [shown(cell) for cell in sample.values(0)]
    if names == [str(number + 1) for number in range(len(names))]:
        return True
    if not 3 <= header_cells < sample.width or len(set(sample.numeric) - {0}) < 2:
        return False
    # Between commas, 2,5 may as well be one number, unless others have a decimal point.
    whole_may_name = separator != "," or any(
        "." in shown(cell) for column in sample.numeric for cell in sample.values(column)
    )
    return len(set(names)) == len(names) and all(
        whole_may_name if name.isdigit() else not is_number(name) for name in names
    )


def _totals(rows: list[Row], notes: list[int]) -> list[int]:
    """Return the last rows that start with a word such as Total, unless that is a class too."""
    totals, passed = [], set(notes)
    for index in reversed(range(len(rows))):
        if index in passed:
            continue
        column = next((i for i, cell in enumerate(rows[index]) if not is_blank(cell)), 0)
        name = rows[index][column]
        if not names_summary(shown(name)) or any(row[column] == name for row in rows[:index]):
            break
        totals.append(index)
        if len(totals) == _MOST_TOTALS:
            break
    return totals


def _last_words_joined(row: Row, width: int) -> Row:
    """Mend a label such as "Iris setosa", which the spaces between cells have cut in two."""
    if len(row) > width and is_word(row[width - 1]):
        return (*row[: width - 1], " ".join(map(shown, row[width - 1 :])))
    return row


def _check_header_covers(width: int, rows: list[Row], lines: list[int]) -> None:
    wider = [index for index, row in enumerate(rows) if len(row) > width]
    if len(wider) > len(rows) / 2:
        raise InputError(
            Message(
                "Line {line} has more cells than the header has names: name every column, "
                "and if the numbers have decimal commas, separate the cells with semicolons.",
                line=str(lines[wider[0]]),
            )
        )


def _fitted(row: Row, width: int) -> Row:
    return row if len(row) == width else (row + ("",) * width)[:width]
