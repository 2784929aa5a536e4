"""Reading a table from a file, from pasted text, or from scikit-learn's classic ones."""

import re
import stat
from collections.abc import Callable, Iterator
from dataclasses import replace
from math import inf
from pathlib import Path

from ..i18n.language import InputError, Message, tr
from ..plumbing.atomic import reason
from ..plumbing.child import ChildEnded, Result, in_child
from ..plumbing.decoding import UNICODE, encoding_of
from ..runs.run import finish
from .cells import is_word, listed, quoted
from .choice import Choice, guess_choice, matches
from .formats import text_grid
from .grid import MAX_BYTES, Grid, collect, not_a_table, too_many_bytes
from .saved_arrays import array_grid, holds_arrays
from .splitting import split_text
from .table import Table, build_table, empty_table
from .workbook import Workbook, is_workbook

SUFFIXES: tuple[str, ...] = (
    *(".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".md", ".tex", ".arff", ".libsvm", ".svm"),
    *(".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".json", ".mat", ".npy", ".npz"),
)
# Those that the preview offers. `--encoding` takes any that Python knows.
ENCODINGS: dict[str, Message] = {
    "cp1252": Message("Windows-1252 (Western)"),
    "cp850": Message("MS-DOS 850 (Western)"),
    "mac-roman": Message("Macintosh (Western)"),
    "cp1250": Message("Windows-1250 (Central European)"),
    "cp1251": Message("Windows-1251 (Cyrillic)"),
    "cp1253": Message("Windows-1253 (Greek)"),
    "cp1254": Message("Windows-1254 (Turkish)"),
    "cp1255": Message("Windows-1255 (Hebrew)"),
    "cp1256": Message("Windows-1256 (Arabic)"),
    "cp1257": Message("Windows-1257 (Baltic)"),
    "cp1258": Message("Windows-1258 (Vietnamese)"),
    "cp874": Message("Windows-874 (Thai)"),
    "cp932": Message("Shift JIS (Japanese)"),
    "cp949": Message("Windows-949 (Korean)"),
    "gb18030": Message("GB 18030 (Simplified Chinese)"),
    "big5hkscs": Message("Big5 (Traditional Chinese)"),
}
SKLEARN_TABLES: dict[str, Message] = {
    "iris": Message("Iris"),
    "wine": Message("Wine"),
    "breast-cancer": Message("Breast Cancer"),
}
_SOURCE = "UCI Machine Learning Repository; scikit-learn"
_OWNERS = re.compile(r"Original Owners:\s+(.+?)\n\n", re.DOTALL)
_CREATOR = re.compile(r":Creator:\s+(.+)")

Preview = tuple[Table, Choice]
Guess = Callable[[Table], Choice]  # it also tells which sheet of a workbook is usable


def read_table(
    path: Path, sheet: str | None = None, guess: Guess = guess_choice, encoding: str | None = None
) -> Table:
    """Read a text file, a workbook or arrays, told apart by content and not by suffix."""
    content = _content(path)
    if is_workbook(content) or holds_arrays(content):
        return finish(_apart(_file_table, content, path.name, sheet, guess, encoding))
    return _file_table(content, path.name, sheet, guess, encoding)


def previewing(
    source: Path | str,
    sheet: str | None = None,
    guess: Guess = guess_choice,
    encoding: str | None = None,
) -> Iterator[Preview | None]:
    """Return a job that reads a file or pasted text, and guesses a choice. It can be closed."""
    return _apart(_preview, source, sheet, guess, encoding)


def _preview(source: Path | str, sheet: str | None, guess: Guess, encoding: str | None) -> Preview:
    if isinstance(source, Path):
        table = _file_table(_content(source), source.name, sheet, guess, encoding)
    else:
        table = parse_table(source, tr("Pasted table"))
    return table, guess(table)


def _apart(read: Callable[..., Result], *arguments: object) -> Iterator[Result | None]:
    try:
        yield from in_child(read, *arguments)
    except ChildEnded as error:
        message = Message(
            "The file is damaged, or spans more cells than fit in memory: "
            "copy the table to a new file."
        )
        raise InputError(message) from error


def _file_table(
    content: bytes, name: str, sheet: str | None, guess: Guess, encoding: str | None
) -> Table:
    # A name that is not valid in the system's encoding could be neither shown nor saved.
    name = name.encode(errors="replace").decode()
    if is_workbook(content) and not holds_arrays(content):
        book = Workbook(content)
        if sheet is None:
            return _first_usable_sheet(book, name, guess)
        sheet = _named_sheet(book, sheet)
        return replace(_table(book.grid(sheet), name), sheet=sheet, sheets=book.sheets)
    if sheet is not None:
        raise InputError(Message("“{name}” is not a workbook, so it has no sheets.", name=name))
    if holds_arrays(content):
        return build_table(array_grid(content), name)
    if encoding is None:
        return _table_in_found_encoding(content, name)
    return _table_in_encoding(content, name, encoding)


def _table_in_found_encoding(content: bytes, name: str) -> Table:
    encoding = encoding_of(content)
    if encoding is None:
        raise not_a_table()
    table = parse_table(content.decode(encoding, errors="replace"), name)
    if encoding in UNICODE:
        return table
    notice = Message("The text was read as {name}.", name=ENCODINGS.get(encoding, encoding))
    return replace(table, encoding=encoding, notices=(notice,))


def _table_in_encoding(content: bytes, name: str, encoding: str) -> Table:
    try:
        text = content.decode(encoding)
    except UnicodeError as error:
        message = Message("The text is not in {name}.", name=ENCODINGS.get(encoding, encoding))
        raise InputError(message) from error
    except (LookupError, ValueError) as error:
        message = Message(
            "There is no encoding “{name}”: try one of {names}.",
            name=quoted(encoding),
            names=list(ENCODINGS),
        )
        raise InputError(message) from error
    return replace(parse_table(text, name), encoding=encoding)


def parse_table(text: str, name: str) -> Table:
    if len(text) > MAX_BYTES:
        raise too_many_bytes()
    # DOS programs end a file with Ctrl+Z, and some loggers pad it with zeros.
    text = text.rstrip("\x00\x1a").encode(errors="replace").decode()
    if "\x00" in text:
        raise not_a_table()
    return _table(text_grid(text), name)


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
    except OSError as error:
        message = Message("Could not open {name}: {reason}.", name=path.name, reason=reason(error))
        raise InputError(message) from error


def _named_sheet(book: Workbook, wanted: str) -> str:
    numbers = [str(index + 1) for index in range(len(book.sheets))]
    if found := matches(book.sheets, wanted) or matches(numbers, wanted):
        return book.sheets[found[0]]
    raise InputError(
        Message(
            "There is no sheet “{name}”: choose from {names}.",
            name=quoted(wanted),
            names=listed(book.sheets),
        )
    )


def _first_usable_sheet(book: Workbook, name: str, guess: Guess) -> Table:
    """Pass over cover pages and notes. If no sheet will do, the longest one says why."""
    refusals = [(0.0, empty_table())]
    for sheet in book.sheets:
        rows = inf  # unless it is over a limit, or damaged
        try:
            grid = book.grid(sheet)
            rows = len(grid.rows)
            table = _table(grid, name)
            if len(book.sheets) > 1:
                guess(table)
            return replace(table, sheet=sheet, sheets=book.sheets)
        except InputError as error:
            refusals.append((rows, error))
    raise max(refusals, key=lambda refusal: refusal[0])[1]


def _table(grid: Grid, name: str) -> Table:
    """Build the table, splitting lines that a wrong separator has left whole in one cell."""
    if grid.rows and all(len(row) == 1 for row in grid.rows) and is_word(grid.rows[-1][0]):
        inner = split_text(
            "\n".join(str(row[0]).replace("\n", " ").replace("\r", " ") for row in grid.rows)
        )
        grid = replace(inner, lines=[grid.lines[line - 1] for line in inner.lines])
    return build_table(grid, name)


def sklearn_table(name: str) -> Table:
    if name not in SKLEARN_TABLES:
        raise InputError(
            Message(
                "There is no table “{name}”: choose from {names}.",
                name=quoted(name),
                names=list(SKLEARN_TABLES),
            )
        )
    from sklearn import datasets

    bunch = getattr(datasets, "load_" + name.replace("-", "_"))()
    rows = [[*map(str, bunch.feature_names), "class"]]
    for values, target in zip(bunch.data.tolist(), bunch.target, strict=True):
        rows.append([*values, str(bunch.target_names[target])])
    table = build_table(collect(enumerate(rows, start=1)), str(SKLEARN_TABLES[name]))
    return replace(table, credit=_credit(bunch.DESCR))


def _credit(description: str) -> str:
    # The Wine description repeats the creator of Iris, and names the real ones as its owners.
    authors = _OWNERS.search(description) or _CREATOR.search(description)
    return f"{' '.join(authors[1].split()).rstrip('.')} ({_SOURCE})" if authors else _SOURCE
