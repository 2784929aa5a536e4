"""The one store of unsaved work: copies in LossLab's folder, which outlive a crash or a quit.

A copy's file is named `when_window_kind_name`, so that listing the copies parses none of them.
A window holds a lock while it is open, and no other window lists or touches its copies.
"""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path
from urllib.parse import quote, unquote

from PySide6.QtCore import QLockFile

from losslab.core.i18n.language import InputError, Message
from losslab.core.plumbing.atomic import reason, write_bytes
from losslab.core.scenes.lesson import SUFFIX, Document
from losslab.gui.state.background import Background
from losslab.gui.state.notices import Notice, Notices
from losslab.gui.state.own_work import STAMP, TRIVIAL, Copy, Label, label_for_draft
from losslab.gui.state.preferences import home
from losslab.gui.state.writes import Writes

MOST_TRIVIAL = 10  # Of each trivial kind, this many are kept. Other copies never make way.
# The second release wrote no kind or name, and put `-points1` after the window.
_NAME = re.compile(r"([\d-]{10}_[\d-]{15})_([0-9a-f]+)(?:[-_]([a-z]+)\d*(?:_(.*))?)?")
_MOST_NAME_BYTES = 48
_TOPIC = "copies"


def copies_folder() -> Path:
    return home() / "unsaved"


class Copies:
    def __init__(self, background: Background, notices: Notices) -> None:
        self._writes, self._notices = Writes(background), notices
        self._folder, self._window = copies_folder(), os.urandom(4).hex()
        self._lock = self._lock_of(self._window)
        self._own: set[Copy] = set()  # This window made these, or has taken them over.
        self._unwritten: dict[Copy, Document | str | None] = {}  # None removes the copy.
        self._trouble: Message | None = None

    def listed(self) -> list[Copy]:
        """Return the copies that can be restored: real work first, and then the newest first."""
        return _best_first([*self._left_by_others(SUFFIX), *self._drafts_left(), *self._own])

    def _drafts_left(self) -> list[Copy]:
        # The second release kept them in a folder of their own.
        paths = {*(home() / "drafts").glob("*.py")} - self._taken()
        typed = {copy.path: copy.changed for copy in self._left_by_others(".py") if copy.path}
        drafts = []
        for path in paths | typed.keys():
            with suppress(OSError):
                code = path.read_bytes().decode(errors="replace")
                changed = typed.get(path) or datetime.fromtimestamp(path.stat().st_mtime)
                drafts.append(Copy(label_for_draft(code), changed, path, code))
        return [copy for copy in drafts if copy.draft]

    def reader(self, copy: Copy) -> Callable[[], Document]:
        """Return a function that reads the document, from memory if the disk has refused it."""
        waiting = self._unwritten.get(copy)

        def read() -> Document:
            from losslab.core.files import lesson_file

            if isinstance(waiting, Document):
                return waiting
            assert copy.path is not None
            return lesson_file.read(copy.path)

        return read

    def keep(self, copy: Copy, label: Label, content: Document | str) -> None:
        copy.label, copy.changed = label, datetime.now()
        self._own.add(copy)
        self._unwritten[copy] = content

    def keep_draft(self, copy: Copy) -> None:
        if copy.draft:
            self.keep(copy, label_for_draft(copy.draft), copy.draft)
        else:
            self.release(copy)

    def release(self, copy: Copy) -> None:
        """Remove the copy once all the others are on disk, since its work may have moved there."""
        if copy in self._own or copy.path is not None:
            self._own.discard(copy)
            self._unwritten[copy] = None

    def discard(self, copy: Copy) -> None:
        """Remove the copy at once, since the user may be making room on a full disk."""
        _remove(copy)
        self.release(copy)
        self.write()

    def write(self) -> None:
        """Start writing all that has changed, and whatever failed before."""
        if batch := dict(self._unwritten):
            self._writes.start(
                self._folder, partial(self._write_all, batch), partial(self._written, batch)
            )

    def finish(self) -> Message | None:
        """Write all that is waiting. The message says why some work has no copy."""
        self._writes.finish()
        return self._trouble if any(self._unwritten.values()) else None

    def close(self) -> None:
        self._lock.unlock()

    def _lock_of(self, window: str) -> QLockFile:
        return QLockFile(str(self._folder / f"{window}.lock"))

    def _is_open(self, window: str) -> bool:
        lock = self._lock_of(window)
        if os.path.lexists(lock.fileName()) and lock.tryLock(0):
            lock.unlock()  # It was left by a crash.
        return lock.error() == QLockFile.LockError.LockFailedError

    def _taken(self) -> set[Path]:
        return {copy.path for copy in (*self._own, *self._unwritten) if copy.path}

    def _left_by_others(self, suffix: str) -> list[Copy]:
        copies = []
        for path in set(self._folder.glob(f"*{suffix}")) - self._taken():
            if (named := _NAME.fullmatch(path.stem)) and not self._is_open(named[2]):
                label = Label(named[3] or "", unquote(named[4] or "", errors="ignore"))
                with suppress(ValueError):
                    copies.append(Copy(label, datetime.strptime(named[1], STAMP), path))
        return copies

    def _write_all(self, batch: dict[Copy, Document | str | None]) -> dict[Copy, Message]:
        """Write in the worker's thread, and return why each copy that failed did so."""
        troubles = {}
        for copy, content in batch.items():
            try:
                if content is not None:
                    self._write_one(copy, content)
            except InputError as error:
                troubles[copy] = error.message
                if isinstance(cause := error.__cause__, OSError):
                    troubles[copy] = Message(
                        "Writing failed: {reason} ({folder}).",
                        reason=reason(cause),
                        folder=str(self._folder),
                    )
        for copy, content in batch.items():
            if content is None and not troubles:
                _remove(copy)
        return troubles

    def _write_one(self, copy: Copy, content: Document | str) -> None:
        name = quote(copy.label.name.encode(errors="replace")[:_MOST_NAME_BYTES], safe=" ")
        stem = f"{copy.stamp}_{self._window}_{copy.label.kind}_{name}"
        if isinstance(content, str):
            path, encoded = self._folder / f"{stem}.py", content.encode(errors="replace")
        else:
            from losslab.core.files import lesson_file

            path = self._folder / f"{stem}{SUFFIX}"
            encoded = lesson_file.content_of(content, path.name)
        with suppress(OSError):  # The write will report a folder that cannot be made.
            self._folder.mkdir(parents=True, exist_ok=True)
            if not self._lock.isLocked():
                self._lock.tryLock(0)
        if copy.path is not None:
            with suppress(OSError):  # Another window may have taken it over first.
                copy.path = copy.path.replace(path)
        write_bytes(path, encoded, make_folder=True)
        copy.path = path

    def _written(
        self, batch: dict[Copy, Document | str | None], troubles: dict[Copy, Message]
    ) -> None:
        for copy, content in batch.items():
            failed = bool(troubles) if content is None else copy in troubles
            if not failed and self._unwritten.get(copy, ()) is content:
                del self._unwritten[copy]
        warned, self._trouble = self._trouble, next(iter(troubles.values()), None)
        if self._trouble is None:
            self._notices.withdraw(_TOPIC)
            self._thin_out()
        elif not warned:
            message = Message("Unsaved work is not being backed up. {cause}", cause=self._trouble)
            self._notices.post(Notice(message, alarming=True, topic=_TOPIC, private=True))

    def _thin_out(self) -> None:
        copies = _best_first([*self._left_by_others(SUFFIX), *self._own])
        for kind in TRIVIAL:
            for copy in [each for each in copies if each.label.kind == kind][MOST_TRIVIAL:]:
                _remove(copy)
                self.release(copy)


def _best_first(copies: list[Copy]) -> list[Copy]:
    return sorted(copies, key=lambda each: (not each.label.trivial, each.changed), reverse=True)


def _remove(copy: Copy) -> None:
    if copy.path is not None:
        with suppress(OSError):
            copy.path.unlink()
        copy.path = None
