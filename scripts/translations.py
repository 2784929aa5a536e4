"""Bring each catalogue in core/i18n up to date with the messages in the source.

New messages are added untranslated, and the tests fail until someone translates them.
"""

import ast
from pathlib import Path

import polib

ROOT = Path(__file__).resolve().parent.parent
MARKERS = ("tr", "Message")


def source_files() -> list[Path]:
    return [
        ROOT / "main.py",
        *sorted((ROOT / "core").rglob("*.py")),
        *sorted((ROOT / "gui").rglob("*.py")),
    ]


def templates() -> dict[str, str]:
    """Return each literal passed to `tr` or `Message`, with the first file that uses it."""
    found: dict[str, str] = {}
    for path in source_files():
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            match node:
                case ast.Call(ast.Name(name), [ast.Constant(str(text)), *_]) if name in MARKERS:
                    found.setdefault(text, path.relative_to(ROOT).as_posix())
    return found


def update(path: Path) -> None:
    old, new = polib.pofile(str(path)), polib.POFile(wrapwidth=0)
    known = {entry.msgid: entry.msgstr for entry in old}
    new.metadata = old.metadata
    for text, file in templates().items():
        new.append(polib.POEntry(msgid=text, msgstr=known.get(text, ""), occurrences=[(file, "")]))
    new.save(str(path))
    print(f"{path.name}: {len(new.untranslated_entries())} of {len(new)} untranslated")


if __name__ == "__main__":
    for catalogue in (ROOT / "core" / "i18n").glob("*.po"):
        update(catalogue)
