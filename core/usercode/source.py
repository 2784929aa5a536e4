"""A user's code as text, and the statements of it that are run. Nothing here runs any."""

import ast
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePath

from ..i18n.language import InputError, Message

SUFFIXES = (".py", ".ipynb")
MAX_CHARACTERS = 200_000
CELL_MARK = "# %% cell "  # and its number, above each cell of a notebook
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

    def cell_and_line(self, line: int) -> tuple[str, int]:
        """As the user's editor counts. Only a notebook has cells."""
        lines = self.text.split("\n")[:line] if PurePath(self.origin).suffix == ".ipynb" else []
        for above, text in enumerate(reversed(lines)):
            if mark := re.fullmatch(re.escape(CELL_MARK) + r"(\d+)", text):
                return mark[1], above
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
            kept += [statement] * (plain and _is_constant(statement.value))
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
