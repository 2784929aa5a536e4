"""Copies of unsaved work, which survive a crash, a kill or a quit."""

import os
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from losslab.core.i18n.language import InputError, Message
from losslab.core.scenes.lesson import SUFFIX, Document
from losslab.gui.state.preferences import home

_KEPT = 20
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


def when(copy: Path) -> str:
    day, _, time = copy.stem.partition("_")
    return f"{day} {time[:5].replace('-', ':')}"


def keep(copy: Path, document: Document | None) -> None:
    """Write the copy, or with no document remove it."""
    if document is None:
        discard(copy)
        return
    from losslab.core.files import lesson_file

    with suppress(OSError):  # if this fails, so does the write, with a better message
        copy.parent.mkdir(parents=True, exist_ok=True)
    try:
        lesson_file.write(copy, document)
    except InputError as error:
        raise InputError(
            Message("Unsaved work is not being backed up. {cause}", cause=error.message)
        ) from error
    for old in copies()[_KEPT:]:
        if old != copy:
            discard(old)


def discard(copy: Path) -> None:
    with suppress(OSError):
        copy.unlink()
