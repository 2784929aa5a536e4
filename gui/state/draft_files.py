"""Each draft as a Python file of its own in LossLab's folder, so that two windows cannot clash."""

import os
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from losslab.core.i18n.language import InputError, Message
from losslab.core.support.atomic import write_bytes
from losslab.gui.state.background import Background
from losslab.gui.state.drafts import Draft
from losslab.gui.state.intents import Intents
from losslab.gui.state.preferences import home
from losslab.gui.state.writes import Writes

_PAUSE_MS = 700


def _write(path: Path, text: str) -> Message | None:
    try:
        if text:
            write_bytes(path, text.encode(errors="replace"), make_folder=True)
        else:
            with suppress(OSError):
                path.unlink()
    except InputError as error:
        return error.message
    return None


class DraftFiles(QObject):
    def __init__(self, intents: Intents, background: Background) -> None:
        super().__init__(intents)
        self._intents, self._writes, self._folder = intents, Writes(background), home() / "drafts"
        self._paths: dict[Draft, Path] = {}
        self._unwritten: set[Draft] = set()
        self._warned = False
        for path in self._folder.glob("*.py"):
            with suppress(OSError):
                changed = datetime.fromtimestamp(path.stat().st_mtime)
                self._paths[Draft(path.read_bytes().decode(errors="replace"), changed)] = path
        intents.drafts.all = sorted(self._paths, key=lambda draft: draft.changed, reverse=True)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._save)
        intents.drafts.changed.connect(self._note)

    def _note(self, draft: Draft) -> None:
        self._paths.setdefault(draft, self._folder / f"{os.urandom(6).hex()}.py")
        self._unwritten.add(draft)
        self._pause.start()

    def _save(self) -> None:
        while self._unwritten:
            draft = self._unwritten.pop()
            path = self._paths[draft]
            self._writes.start(path, partial(_write, path, draft.text), partial(self._done, draft))

    def _done(self, draft: Draft, trouble: Message | None) -> None:
        if trouble:
            self._unwritten.add(draft)  # for the next pause, or for quitting
            if not self._warned:
                self._intents.refuse(
                    Message("Your draft is not being kept. {cause}", cause=trouble)
                )
        self._warned = bool(trouble)

    def close(self) -> None:
        self._pause.stop()
        self._save()
        self._writes.finish()
