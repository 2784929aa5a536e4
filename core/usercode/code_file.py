"""Reading a `.py` or `.ipynb` file and the modules beside it, without running any."""

import ast
import json
import re
import warnings
from contextlib import suppress
from pathlib import Path

from ..i18n.language import InputError, Message
from ..plumbing.atomic import reason
from ..plumbing.decoding import text_of
from .source import CELL_MARK, MAX_MODULES, CodeError, Source
from .statements import imported_by

MAX_MEGABYTES = 50  # a notebook's pictures are in it too
# The body of a cell under one of these runs as Python in the notebook's own names.
_RUN_THEIR_BODY = {"time", "capture", "prun"}


def read_source(path: Path) -> Source:
    name = path.name.encode(errors="replace").decode()
    text = _text_at(path, name)
    if path.suffix.lower() == ".ipynb":
        text = _cells(text, name)
    folder = path.absolute().parent
    return Source(text, name, _modules_beside(Source(text), path.absolute()), str(folder))


def _text_at(path: Path, name: str) -> str:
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
    text = text_of(content) if content else ""
    if text is None:
        raise InputError(Message("{name} is not a Python file or a notebook.", name=name))
    return _with_plain_line_ends(text)


def _with_plain_line_ends(text: str) -> str:
    return re.sub(r"\r\n?", "\n", text)


def _modules_beside(source: Source, path: Path) -> tuple[Source, ...]:
    """Return the modules that a file imports from its folder or package, and that those import."""
    found: dict[str, Source] = {}
    waiting = [source]
    while waiting and len(found) < MAX_MODULES:
        importer = waiting.pop()
        with suppress(CodeError):  # whoever needs it will be told that it cannot be read
            for name in imported_by([importer.tree()], importer.package):
                is_itself = name == path.stem and not (path.parent / name).is_dir()
                folders = _roots_for(name, path, "from .." in source.text)
                if name not in found and not is_itself and (module := module_in(name, folders)):
                    found[name] = module
                    waiting.append(module)
    return tuple(found.values())[:MAX_MODULES]


def _roots_for(name: str, path: Path, goes_up: bool) -> list[Path]:
    """Return the file's folder, and any above it from which that import leads into its package."""
    package = name.partition(".")[0]
    above = [each.parent for each in path.parents if each.name == package]
    return [path.parent, *above, *(path.parents[1:3] if goes_up else ())]


def module_in(name: str, folders: list[Path]) -> Source | None:
    stem = name.replace(".", "/")
    for folder in folders:
        for origin in (f"{stem}/__init__.py", f"{stem}.py"):
            path = folder / origin
            with suppress(OSError):
                if path.is_file():
                    return Source(_text_at(path, origin), origin)
    return None


def _cells(notebook: str, name: str) -> str:
    """Return the code cells under their numbers, which count every cell from the top."""
    import nbformat

    try:
        with warnings.catch_warnings(action="ignore"):
            # A notebook that strays from the schema still runs in Jupyter, so none is validated.
            stored = nbformat.from_dict({"nbformat": 4} | json.loads(notebook))  # type: ignore[no-untyped-call]
            read = nbformat.convert(stored, 4)  # type: ignore[no-untyped-call]
        cells = [
            (number, _with_plain_line_ends("".join(cell.source)))
            for number, cell in enumerate(read.cells, start=1)
            if cell.cell_type == "code"
        ]
    except Exception as error:  # nbformat raises many kinds for what is no notebook
        raise InputError(
            Message("{name} is not a Python file or a notebook.", name=name)
        ) from error
    return "\n".join(
        f"{CELL_MARK}{number}\n{code}" for number, cell in cells if (code := as_python(cell))
    )


def as_python(cell: str) -> str:
    """Return the cell as IPython would run it. A broken one is left out, unless it has a class."""
    from IPython.core.inputtransformer2 import TransformerManager

    if not _parses(cell):
        cell = re.sub(r"(?m)(^\s*|=\s*)%time[ \t]+", r"\1", cell)
    code = cell
    if not _parses(cell):
        with suppress(SyntaxError, ValueError, RuntimeError):
            # The transformer drops blank lines from the top, which would shift the numbers.
            blank = cell[: len(cell) - len(cell.lstrip())].count("\n")
            transformed = TransformerManager().transform_cell(cell)  # type: ignore[no-untyped-call]
            code = "\n" * blank + transformed.rstrip("\n")
    if not _parses(code):
        return code if re.search(r"(?m)^class \w", code) else ""
    match ast.parse(code).body:
        case [
            ast.Expr(
                ast.Call(
                    ast.Attribute(attr="run_cell_magic"),
                    [ast.Constant(magic), _, ast.Constant(str(body))],
                )
            )
        ]:
            return as_python("\n" + body) if magic in _RUN_THEIR_BODY else ""
    return code


def _parses(code: str) -> bool:
    try:
        ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True
