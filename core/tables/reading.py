"""Reading a table from a file or from pasted text."""

import stat
from dataclasses import replace
from pathlib import Path

from ..i18n.language import InputError, Message
from .cells import is_word
from .decoding import decode, not_a_table
from .grid import MAX_BYTES, Grid, collect, too_many_bytes
from .table import Table, build_table, empty_table
from .text import split_text
from .workbook import is_workbook, read_sheets

SUFFIXES: tuple[str, ...] = (
    ".csv",
    ".tsv",
    ".tab",
    ".txt",
    ".dat",
    ".data",
    ".xlsx",
    ".xlsm",
    ".ods",
)


def read_table(path: Path) -> Table:
    """Read a text file or a workbook, told apart by content and not by suffix."""
    content = _content(path)
    # A name that is not valid in the system's encoding could be neither shown nor saved.
    name = path.name.encode(errors="replace").decode()
    if is_workbook(content):
        return _first_usable_sheet(content, name)
    return _table(split_text(decode(content)), name)


def parse_table(text: str, name: str) -> Table:
    if len(text) > MAX_BYTES:
        raise too_many_bytes()
    text = text.rstrip("\x00").encode(errors="replace").decode()
    if "\x00" in text:
        raise not_a_table()
    return _table(split_text(text), name)


def _content(path: Path) -> bytes:
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            raise InputError(Message("“{name}” is a folder, not a file.", name=str(path)))
        # Reading a pipe or a device might never end.
        if not stat.S_ISREG(status.st_mode):
            raise not_a_table()
        if status.st_size > MAX_BYTES:
            raise too_many_bytes()
        return path.read_bytes()
    except InputError:
        raise
    except (FileNotFoundError, NotADirectoryError, ValueError) as error:
        raise InputError(Message("There is no file “{name}”.", name=str(path))) from error
    except PermissionError as error:
        message = Message(
            "“{name}” cannot be read: permission is denied, or another program has it open.",
            name=str(path),
        )
        raise InputError(message) from error
    except OSError as error:
        message = Message(
            "“{name}” cannot be read: {reason}.", name=str(path), reason=error.strerror
        )
        raise InputError(message) from error


def _first_usable_sheet(content: bytes, name: str) -> Table:
    """Pass over cover pages and notes. If no sheet will do, the longest one says why."""
    longest = collect([])
    for sheet, grid, has_others in read_sheets(content):
        longest = max(longest, grid, key=lambda candidate: len(candidate.rows))
        if not has_others:
            break
        try:
            table = _table(grid, name)
        except InputError:
            continue
        if len(table.numeric_columns) >= 2 and len(table.columns) >= 3:
            return replace(table, sheet=sheet)
    if not longest.rows:
        raise empty_table()
    return _table(longest, name)


def _table(grid: Grid, name: str) -> Table:
    """A CSV opened with the wrong separator, then saved, has each whole line in one cell."""
    if grid.rows and all(len(row) == 1 for row in grid.rows) and is_word(grid.rows[-1][0]):
        inner = split_text(
            "\n".join(str(row[0]).replace("\n", " ").replace("\r", " ") for row in grid.rows)
        )
        grid = replace(inner, lines=[grid.lines[line - 1] for line in inner.lines])
    return build_table(grid, name)
