"""A user's code as text, and the names by which its classes are known."""

import ast
import re
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import NamedTuple

from ..i18n.language import InputError, Message

SUFFIXES = (".py", ".ipynb")
MAX_CHARACTERS = 200_000
MAX_MODULES = 50
ORIGIN = "notebook"  # of the code that `show` sends
CELL_MARK = "# %% cell "  # and its number, above each cell of a notebook
PACKED = "# Only the definitions and values that the class uses."  # the first line of a pack
# In a pack, a mark also says which line of the cell or file comes next.
_MARK = re.compile(r"# %% (?:cell (\d{1,9})(?:, line (\d{1,9}))?|line (\d{1,9}))")


@dataclass(frozen=True)
class Source:
    text: str
    origin: str = ""  # the file's name; empty for what was typed in the window
    modules: tuple["Source", ...] = ()  # those beside it; each one's origin is its path from there
    folder: str = field(default="", compare=False)  # where it runs; this is never saved

    def __post_init__(self) -> None:
        if len(self.text) > MAX_CHARACTERS:
            raise InputError(
                Message("The code is longer than {limit} characters.", limit=MAX_CHARACTERS)
            )

    @property
    def is_from_file(self) -> bool:
        return PurePath(self.origin).suffix.lower() in SUFFIXES

    @property
    def is_packed(self) -> bool:
        return self.text.startswith(PACKED)

    @property
    def module_name(self) -> str:
        return self.origin.removesuffix(".py").removesuffix("/__init__").replace("/", ".")

    @property
    def package(self) -> str:
        """The package from which the module's relative imports start."""
        return self.origin.rpartition("/")[0].replace("/", ".")

    @property
    def whole_text(self) -> str:
        """All the code that could run, for the user to read before agreeing to it."""
        modules = (f"# ── {each.origin!r} ──\n{each.text}" for each in self.modules)
        return "\n\n".join([self.text, *modules])

    def cell_and_line(self, line: int) -> tuple[int, int]:
        """Return that line's place as the user's editor counts. Outside notebooks the cell is 0."""
        in_notebook = self.origin.lower().endswith(".ipynb")
        lines = self.text.split("\n")[:line] if self.is_from_file else []
        for above, text in enumerate(reversed(lines)):
            mark = _MARK.fullmatch(text)
            if mark and bool(mark[1]) == in_notebook:
                return int(mark[1] or 0), int(mark[2] or mark[3] or 1) + above - 1
        return 0, line

    def mark(self, line: int) -> list[str]:
        """Return the lines to put above a copy of that line, so that errors name its place."""
        if not (line and self.is_from_file):
            return [""]
        cell, line = self.cell_and_line(line)
        return ["", f"{CELL_MARK}{cell}, line {line}" if cell else f"# %% line {line}"]

    def place(self, line: int) -> Message:
        cell, line = self.cell_and_line(line)
        if cell:
            return Message("cell {cell}, line {line}", cell=str(cell), line=str(line))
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


class ClassName(NamedTuple):
    """The name of a class in a source, or of a variable that holds a scikit-learn model."""

    source: Source
    name: str
    cell: int = 0  # of its definition, where a notebook has more than one
    until: int = 0  # the cell that defines it anew, from which nothing runs

    @property
    def title(self) -> Message:
        if self.cell:
            return Message("{name} (cell {cell})", name=self.name, cell=str(self.cell))
        if self.source.origin:
            return Message("{text}", text=self.name)
        return Message("{name} (edited)", name=self.name)

    @property
    def unique(self) -> str:
        """The name in tables and JSON, which is the same in every language."""
        return f"{self.name}@{self.cell}" if self.cell else self.name


class CodeError(InputError):
    """A fault in users' code. `line` is 0 where no line is to blame."""

    def __init__(self, message: Message, line: int = 0) -> None:
        super().__init__(message)
        self.line = line

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.message, self.line)
