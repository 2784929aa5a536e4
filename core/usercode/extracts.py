"""An extract is what a saved file carries of a source, so that the rest stays private."""

import ast
from collections.abc import Iterable
from functools import lru_cache
from itertools import count

from .source import CELL_MARK, ClassName, CodeError, Source
from .statements import Statement, modules_for, statements_for

_MOST_BLANK_LINES = 2


@lru_cache(maxsize=32)  # unsaved work is written after every change
def extract_for(source: Source, classes: frozenset[ClassName]) -> Source:
    """Return the statements which those classes need, under marks that say where each stood.

    What was typed in the window or sent by `show` is in no other file, and stays whole.
    """
    try:
        own = [each for named in classes for each in statements_for(named)]
        beside = [modules_for(named) for named in classes]
    except CodeError:  # only a lesson that was edited by hand has such code, and it is kept
        return source
    modules = tuple(
        Source(_text(module, (s for each in beside for s in each.get(module, []))), module.origin)
        for module in source.modules
        if any(module in each for each in beside)
    )
    return Source(
        _text(source, own) if source.is_from_file else source.text, source.origin, modules
    )


def _text(source: Source, statements: Iterable[Statement]) -> str:
    nodes = {(each.node.lineno, each.node.col_offset): each.node for each in statements}
    lines, kept = source.text.encode().splitlines(), []
    last_cell, next_line = 0, 1
    for _, node in sorted(nodes.items()):
        first, written = _as_written(node, lines)
        cell, line = source.cell_and_line(first)
        if cell == last_cell and 0 <= line - next_line <= _MOST_BLANK_LINES:
            kept += [""] * (line - next_line)
        else:
            kept.append(f"{CELL_MARK}{cell}, line {line}" if cell else f"# %% line {line}")
        kept += written
        last_cell, next_line = cell, line + len(written)
    text = "\n".join(kept)
    return source.text if text == source.text.rstrip() else text


def excerpt(named: ClassName) -> tuple[str, tuple[int, ...]]:
    """Return a file's class with all that it needs, and each line's number in its file or cell.

    What was typed comes whole, with no numbers.
    """
    source, lines = named.source, named.source.text.encode().splitlines()
    try:
        statements = statements_for(named) if source.origin else []
    except CodeError:
        statements = []
    shown: list[tuple[str, int]] = []
    for each in statements:
        first, written = _as_written(each.node, lines)
        if shown and isinstance(each.node, ast.ClassDef | ast.FunctionDef):
            shown.append(("", 0))
        shown += zip(written, count(source.cell_and_line(first)[1]))
    if not shown:
        return source.text, ()
    texts, numbers = zip(*shown, strict=True)
    return "\n".join(texts), numbers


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
