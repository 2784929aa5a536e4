"""Splitting text into cells, with a separator that the text itself reveals."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

from ..i18n.language import InputError, Message
from .cells import is_number
from .export import is_export_header
from .grid import MAX_CELLS, MAX_COLUMNS, Grid, collect, too_many_cells, too_many_columns

SPACES = " "
_WIDE_GAPS = "  "  # columns lined up by eye, whose cells may hold single spaces
_LATEX = "&"
_SEPARATORS = ("\t", ";", "|", _LATEX, ",", _WIDE_GAPS, SPACES)  # the first wins a tie

_WIDE_GAP = re.compile(r"[ \t]{2,}")
_DECLARED_SEPARATOR = re.compile(r'"?sep=([^\w"\r\n])"?[,;\t ]*(?=[\r\n])', re.IGNORECASE)
# What is not a cell in a tabular: comments, the ends of rows, rules, and the environment itself.
_LATEX_LAYOUT = re.compile(
    r"(?<!\\)%.*|\\\\.*|\\(hline|(top|mid|bottom)rule|centering)\b"
    r"|\\(begin|end|caption|label|cline|cmidrule)\b.*"
)
_END = "\x00"
_SAMPLE_ROWS = 200
_SAMPLE_CHARACTERS = 100_000
_LONGEST_LINE = 100 * MAX_COLUMNS
# Bounded, because other threads wait for as long as one match takes.
_LINE = re.compile(rf"(?!\Z)[^\r\n]{{0,{_LONGEST_LINE + 1}}}(?:\r\n|\r|\n)?")
# A spreadsheet may write every one of its 1,048,576 rows, however empty.
_MAX_LINES = 1_100_000


def split_text(text: str) -> Grid:
    if declared := _DECLARED_SEPARATOR.match(text):
        text, separator = text[declared.end() :], declared[1]
    else:
        separator = _likeliest_separator(text)
    return collect(_records(lines_of(text), separator), separator)


def lines_of(text: str) -> Iterator[str]:
    for count, match in enumerate(_LINE.finditer(text), start=1):
        if count > _MAX_LINES:
            raise InputError(
                Message("The table is over the limit of {limit} lines.", limit=_MAX_LINES)
            )
        if match.end() - match.start() > _LONGEST_LINE:
            raise InputError(
                Message("Line {line} is too long to be a row of a table.", line=str(count))
            )
        line = match[0]
        # Text copied from a chat or a README comes with its code fence.
        yield "\n" if line.startswith("```") else line


def _records(lines: Iterable[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """Yield each row with the line on which it starts; a quoted cell may span several."""
    delimiter = separator
    if separator == SPACES:
        lines = (line.strip().replace("\t", " ") + "\n" for line in lines)
    elif separator == _WIDE_GAPS:
        lines, delimiter = (_WIDE_GAP.sub("\t", line.strip()) + "\n" for line in lines), "\t"
    elif separator == _LATEX:
        lines = (_LATEX_LAYOUT.sub("", line).replace("\\%", "%") for line in lines)

    def watched() -> Iterator[str]:
        # The reader builds a whole row before it returns one, so the count is kept as it feeds.
        cells = 0
        for line in lines:
            cells += line.count(delimiter) if separator != SPACES else len(line.split())
            if cells > 2 * MAX_CELLS:
                raise too_many_cells()
            yield line

    # An open quote swallows the rest of the file in silence, and the end mark along with it.
    reader = csv.reader(chain(watched(), [_END]), delimiter=delimiter, skipinitialspace=True)
    start = 1
    with suppress(csv.Error):
        for cells in reader:
            if cells == [_END]:
                return
            if cells and cells[-1].endswith(_END):
                break
            if len(cells) > 20 * MAX_COLUMNS:
                raise too_many_columns()
            yield start, cells
            start = reader.line_num + 1
    raise InputError(Message("Line {line} opens a quote that is never closed.", line=str(start)))


def _likeliest_separator(text: str) -> str:
    opening = text[: 10 * _SAMPLE_CHARACTERS].lstrip("\r\n")[:_SAMPLE_CHARACTERS]
    lines = list(lines_of(opening))
    samples = {separator: _sample(lines, separator) for separator in _SEPARATORS}
    if samples[","] and is_export_header(samples[","][0]):
        return ","
    fits = {separator: _fit(rows, separator) for separator, rows in samples.items()}
    best = max(fits, key=fits.__getitem__)
    return best if any(fits[best]) else ","


def _sample(lines: list[str], separator: str) -> list[list[str]]:
    rows: list[list[str]] = []
    filled = (cells for _, cells in _records(lines, separator) if any(cells))
    # The sample may end inside a quote; a real fault is reported when the whole text is read.
    with suppress(InputError):
        rows.extend(islice(filled, _SAMPLE_ROWS))
    return rows


def _fit(rows: list[list[str]], separator: str) -> tuple[float, int]:
    """Score a separator: the right one leaves most digits inside numbers, in rows of one width.

    Counting separators is not enough: "2,1;6,4;fern" has as many commas as semicolons.
    """
    digits = [
        sum(sum(map(str.isdigit, cell)) for cell in row if is_number(cell)) if len(row) > 1 else 0
        for row in rows
    ]
    with_numbers = [index for index, count in enumerate(digits) if count]
    if not with_numbers:
        return 0, 0 if separator.startswith(SPACES) else sum(len(row) > 1 for row in rows)
    widths = Counter(len(rows[index]) for index in with_numbers)
    width, agreeing = widths.most_common(1)[0]
    first = next(index for index in with_numbers if len(rows[index]) == width)
    header_agrees = first > 0 and len(rows[first - 1]) == width
    regular = sum(digits[index] for index in with_numbers if len(rows[index]) == width)
    return regular * agreeing / len(with_numbers), header_agrees
