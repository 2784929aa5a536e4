"""Keeping the copies of unsaved work up to date. One that the disk refuses waits in memory."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from losslab.core.i18n.language import InputError, Message
from losslab.core.scenes.lesson import Document
from losslab.gui.state import recovery
from losslab.gui.state.background import Background
from losslab.gui.state.intents import Intents
from losslab.gui.state.notices import Notice
from losslab.gui.state.writes import Writes


def _write(copy: Path, document: Document | None, replaced: Path | None) -> Message | None:
    try:
        recovery.keep(copy, document, replaced)
    except InputError as error:
        return error.message
    return None


class Backups:
    def __init__(self, background: Background, intents: Intents) -> None:
        self._writes, self._intents = Writes(background), intents
        self._unwritten: dict[Path, Document | None] = {}  # None is a copy to remove
        self._replaces: dict[Path, Path] = {}
        self._trouble: Message | None = None
        self._warned = False

    def copies(self) -> list[Path]:
        """The newest first."""
        known = {*recovery.copies(), *self._unwritten} - {*self._replaces.values()}
        return sorted((copy for copy in known if self._unwritten.get(copy, True)), reverse=True)

    def reader(self, copy: Path) -> Callable[[], Document]:
        document = self._unwritten.get(copy)
        return partial(recovery.read, copy) if document is None else lambda: document

    def replace(self, old: Path, new: Path) -> None:
        """Restored work moves to a new copy. The old one goes once that is on disk."""
        self._unwritten.pop(old, None)
        self._replaces[new] = old

    def keep(self, documents: dict[Path, Document | None]) -> None:
        """Any copy that failed before is tried again."""
        self._unwritten |= documents
        for copy, document in self._unwritten.items():
            write = partial(_write, copy, document, self._replaces.get(copy))
            self._writes.start(copy, write, partial(self._written, copy, document))

    def finish(self) -> Message | None:
        """Write all that is waiting. The message says why some work has no copy."""
        self._writes.finish()
        return self._trouble if any(self._unwritten.values()) else None

    def _written(self, copy: Path, document: Document | None, trouble: Message | None) -> None:
        if trouble is not None:
            # Once is enough for a lecture.
            if not self._warned:
                self._warned = True
                message = Message("Unsaved work is not being backed up. {cause}", cause=trouble)
                self._intents.notices.post(
                    Notice(message, alarming=True, topic="copies", private=True)
                )
            self._trouble = trouble
        elif copy in self._unwritten and self._unwritten[copy] is document:
            del self._unwritten[copy]
            self._replaces.pop(copy, None)
            if document and not any(self._unwritten.values()):
                self._warned = False
