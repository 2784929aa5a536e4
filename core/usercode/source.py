"""A user's code as text, and the statements of it that are run. Nothing here runs any."""

import ast
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import PurePath

from ..i18n.language import InputError, Message

SUFFIXES = (".py", ".ipynb")
MAX_CHARACTERS = 200_000
CELL_MARK = "# %% cell "  # and its number, above each cell of a notebook
# In an extract of a file, a mark also says which line of the cell or file comes next.
_MARK = re.compile(r"# %% (?:cell (\d{1,9})(?:, line (\d{1,9}))?|line (\d{1,9}))")
_MOST_BLANK_LINES = 2
_IMPORTS = (ast.Import, ast.ImportFrom)
_DEFINITIONS = (ast.FunctionDef, ast.ClassDef)


@dataclass(frozen=True)
class Source:
    text: str
    origin: str = ""  # the file's name; empty for what was typed in the window

    def __post_init__(self) -> None:
        if len(self.text) > MAX_CHARACTERS:
            raise InputError(
                Message("The code is longer than {limit} characters.", limit=MAX_CHARACTERS)
            )

    @property
    def is_from_file(self) -> bool:
        return PurePath(self.origin).suffix.lower() in SUFFIXES

    def cell_and_line(self, line: int) -> tuple[str, int]:
        """Return that line's place as the user's editor counts. Only a notebook has cells."""
        in_notebook = self.origin.lower().endswith(".ipynb")
        lines = self.text.split("\n")[:line] if self.is_from_file else []
        for above, text in enumerate(reversed(lines)):
            mark = _MARK.fullmatch(text)
            if mark and bool(mark[1]) == in_notebook:
                return mark[1] or "", int(mark[2] or mark[3] or 1) + above - 1
        return "", line

    def place(self, line: int) -> Message:
        cell, line = self.cell_and_line(line)
        if cell:
            return Message("cell {cell}, line {line}", cell=cell, line=str(line))
        return Message("line {line}", line=str(line))

    def tree(self) -> ast.Module:
        try:
            return ast.parse(self.text)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            line, cause = getattr(error, "lineno", None) or 1, getattr(error, "msg", str(error))
            message = Message(
                "Python cannot read {place}: {cause}", place=self.place(line), cause=cause
            )
            raise CodeError(message, line) from error


class CodeError(InputError):
    """Users' code has failed. `line` is 0 where none is to blame."""

    def __init__(self, message: Message, line: int = 0) -> None:
        super().__init__(message)
        self.line = line

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.message, self.line)


def names_bound(statement: ast.stmt) -> set[str]:
    if isinstance(statement, _IMPORTS):
        return {alias.asname or alias.name.partition(".")[0] for alias in statement.names}
    if isinstance(statement, _DEFINITIONS):
        return {statement.name}
    return {
        n.id
        for n in ast.walk(statement)
        if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)
    }


def names_used(statements: Iterable[ast.AST]) -> set[str]:
    nodes = (node for statement in statements for node in ast.walk(statement))
    return {
        node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)
    }


def _is_constant(value: ast.expr | None) -> bool:
    """Whether working it out calls nothing. A lambda's body is not run until it is called."""
    if value is None or isinstance(value, ast.Lambda):
        return value is not None
    return not any(isinstance(node, ast.Call) for node in ast.walk(value))


def _harmless(body: list[ast.stmt]) -> list[ast.stmt]:
    kept: list[ast.stmt] = []
    for statement in body:
        if isinstance(statement, ast.Try):
            kept += [each for each in statement.body if isinstance(each, _IMPORTS)]
        elif isinstance(statement, ast.Assign | ast.AnnAssign):
            plain = not any(
                isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.ctx, ast.Store)
                for node in ast.walk(statement)
            )
            if plain and _is_constant(statement.value):
                kept.append(statement)
        elif isinstance(statement, _IMPORTS + _DEFINITIONS):
            kept.append(statement)
    return kept


def statements_for(source: Source, names: Iterable[str] | None = None) -> list[ast.stmt]:
    """The imports, functions, classes and constants that those classes need, or that any does.

    So a notebook's cells that plot and train do nothing, and its slow imports are not made.
    """
    statements = _harmless(source.tree().body)
    classes = (each.name for each in statements if isinstance(each, ast.ClassDef))
    wanted = {"*", *(classes if names is None else names)}
    needed: list[ast.stmt] = []
    while (now := [each for each in statements if names_bound(each) & wanted]) != needed:
        needed, wanted = now, wanted | names_used(now)
    return needed


@lru_cache(maxsize=32)  # unsaved work is written after every change
def extract_for(source: Source, names: frozenset[str]) -> Source:
    """Return what a saved file carries of a source, so that the rest of a notebook stays private.

    That is the statements which those classes need, as written, under marks that say where each
    stood. What was typed in the window or sent by `show` is in no other file, and stays whole.
    """
    if not source.is_from_file:
        return source
    try:
        statements = statements_for(source, names)
    except CodeError:  # only a lesson that was edited by hand has such code, and it is kept
        return source
    lines, kept = source.text.encode().splitlines(), []
    last_cell, next_line = "", 1
    for statement in statements:
        first, written = _as_written(statement, lines)
        cell, line = source.cell_and_line(first)
        if cell == last_cell and 0 <= line - next_line <= _MOST_BLANK_LINES:
            kept += [""] * (line - next_line)
        else:
            kept.append(f"{CELL_MARK}{cell}, line {line}" if cell else f"# %% line {line}")
        kept += written
        last_cell, next_line = cell, line + len(written)
    text = "\n".join(kept)
    return source if text == source.text.rstrip() else Source(text, source.origin)


def _as_written(statement: ast.stmt, lines: list[bytes]) -> tuple[int, list[str]]:
    """Return its first line's number, and its lines without whatever else is on them."""
    first = statement.lineno
    if decorators := getattr(statement, "decorator_list", None):
        first = decorators[0].lineno
        while not lines[first - 1].lstrip().startswith(b"@"):
            first -= 1
    written = lines[first - 1 : statement.end_lineno]
    written[-1] = written[-1][: statement.end_col_offset]
    written[0] = written[0][statement.col_offset :]
    return first, [line.decode() for line in written]
