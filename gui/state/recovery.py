"""Copies of unsaved work, which survive a crash, a kill or a quit."""

import os
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from losslab.core.i18n.language import InputError, Message, tr
from losslab.core.scenes.lesson import SUFFIX, Document
from losslab.core.support.atomic import reason, write_bytes
from losslab.gui.state.preferences import home

_KEPT = 20
_POINTS = "-points"
_STAMP = "%Y-%m-%d_%H-%M-%S-%f"


def copies() -> list[Path]:
    """The newest first."""
    try:
        return sorted((home() / "unsaved").glob(f"*{SUFFIX}"), reverse=True)
    except OSError:
        return []


def new_copy() -> Path:
    """Each piece of work has its own file, which no later one and no other window erases."""
    return home() / "unsaved" / f"{datetime.now():{_STAMP}}_{os.getpid()}{SUFFIX}"


def points_copy(copy: Path, part: int) -> Path:
    """For points left behind in a lesson. It sorts as older, so the lesson is offered first."""
    return copy.with_stem(f"{copy.stem}{_POINTS}{part + 1}")


def title(copy: Path) -> str:
    if _POINTS in copy.stem:
        return tr("{when}, points placed during a lesson", when=when(copy))
    return when(copy)


def when(copy: Path) -> str:
    day, _, time = copy.stem.partition("_")
    return f"{day} {time[:5].replace('-', ':')}"


def read(copy: Path) -> Document:
    from losslab.core.files import lesson_file

    return lesson_file.read(copy)


def keep(copy: Path, document: Document | None, replaced: Path | None = None) -> None:
    """Write the copy, or with no document remove it. Only then does the one it replaces go."""
    if document is None:
        discard(copy)
    else:
        _write(copy, document)
    if replaced:
        discard(replaced)
    for old in copies()[_KEPT:] if document is not None else ():
        if old != copy:
            discard(old)


def _write(copy: Path, document: Document) -> None:
    from losslab.core.files import lesson_file

    content = lesson_file.content_of(document, copy.name)
    try:
        write_bytes(copy, content, make_folder=True)
    except InputError as error:
        assert isinstance(error.__cause__, OSError)
        raise InputError(
            Message(
                "Writing failed: {reason} ({folder}).",
                reason=reason(error.__cause__),
                folder=str(copy.parent),
            )
        ) from error


def discard(copy: Path) -> None:
    with suppress(OSError):
        copy.unlink()
