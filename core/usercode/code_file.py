"""Reading a `.py` or `.ipynb` file as a source. Nothing here runs it."""

import ast
import json
import re
from pathlib import Path

from ..i18n.language import InputError, Message
from ..support.atomic import reason
from ..support.decoding import text_of
from .source import CELL_MARK, Source

MAX_MEGABYTES = 50  # a notebook's pictures are in it too
_MAGIC = re.compile(r"^(\s*)[%!].*$", re.MULTILINE)


def read_source(path: Path) -> Source:
    name = path.name.encode(errors="replace").decode()
    try:
        with path.open("rb") as file:
            content = file.read(MAX_MEGABYTES * 1_000_000 + 1)
    except OSError as error:
        raise InputError(
            Message("Could not open {name}: {reason}.", name=name, reason=reason(error))
        ) from error
    if len(content) > MAX_MEGABYTES * 1_000_000:
        message = Message("{name} is over the limit of {limit} MB.", name=name, limit=MAX_MEGABYTES)
        raise InputError(message)
    text = text_of(content)
    if text is None:
        raise InputError(Message("{name} is not a Python file or a notebook.", name=name))
    if path.suffix.lower() == ".ipynb":
        text = _cells(text, name)
    return Source(re.sub(r"\r\n?", "\n", text), name)


def _cells(notebook: str, name: str) -> str:
    """The code cells under their numbers, which count every cell from the top."""
    try:
        cells = [
            (number, "".join(cell["source"]))
            for number, cell in enumerate(json.loads(notebook)["cells"], start=1)
            if cell["cell_type"] == "code"
        ]
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise InputError(
            Message("{name} is not a Python file or a notebook.", name=name)
        ) from error
    return "\n".join(
        f"{CELL_MARK}{number}\n{code}" for number, cell in cells if (code := as_python(cell))
    )


def as_python(cell: str) -> str:
    """Without IPython's own lines. A broken cell is left out, unless it defines a class."""
    for code in (cell, _MAGIC.sub(r"\1pass", cell)):
        try:
            ast.parse(code)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
        return code
    return code if re.search(r"def get_(gradient|w)\b", code) else ""
