"""Opening and saving `.losslab` files, and keeping a copy of whatever is not saved yet."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from losslab.core.i18n.language import InputError, Message, joined, tr
from losslab.core.scenes.lesson import Document, Resume
from losslab.core.scenes.scene import Scene
from losslab.gui.state import recovery
from losslab.gui.state.background import Background
from losslab.gui.state.intents import Intents, Notice, Offer
from losslab.gui.state.lecture import Lecture
from losslab.gui.state.player import Player
from losslab.gui.state.preferences import Preferences
from losslab.gui.state.session import Session

_BACKUP_DELAY_MS = 800


def _read(path: Path | None) -> Document:
    from losslab.core.files import lesson_file

    return lesson_file.read(path) if path else lesson_file.built_in_lesson()


def _write(path: Path, document: Document) -> None:
    from losslab.core.files import lesson_file

    lesson_file.write(path, document)


class Documents(QObject):
    changed = Signal()

    def __init__(
        self,
        session: Session,
        player: Player,
        lecture: Lecture,
        background: Background,
        intents: Intents,
        preferences: Preferences,
    ) -> None:
        super().__init__(session)
        self._session, self._player, self._lecture = session, player, lecture
        self._background, self._intents, self._preferences = background, intents, preferences
        self.path: Path | None = None
        self._saved: Document | None = Document((session.scene,))
        self._copy = recovery.new_copy()
        self._restored_from: Path | None = None
        self._warned = False
        self._unwritten: list[Callable[[], None]] = []  # writes that the worker has not finished
        self._delay = QTimer(self, singleShot=True, interval=_BACKUP_DELAY_MS)
        self._delay.timeout.connect(self._back_up)
        session.changed.connect(self._note_change)
        lecture.changed.connect(self._note_change)

    @property
    def unsaved(self) -> bool:
        saved, shown = self._saved, self._session.scene
        if saved is None:
            return True
        if self._lecture.scenes:
            return self._lecture.scenes != saved.scenes or self._lecture.off_script
        return shown.work != saved.scenes[0].work

    def open(self, path: Path | None) -> None:
        """With no path, the built-in lesson."""
        self._background.load(
            path.name if path else tr("the lesson"),
            partial(_read, path),
            partial(self._adopt, path),
        )

    def start_afresh(self, scene: Scene) -> None:
        self._background.stop_loading()
        self._adopt(None, Document((scene,)))

    def _adopt(self, path: Path | None, document: Document) -> None:
        written = self._lecture.scenes and (
            not self._saved or self._lecture.scenes != self._saved.scenes
        )
        restore = Offer(Message("Restore"), partial(self.restore, self._copy))
        if self.unsaved:
            self._back_up()
        self._copy, self._restored_from = recovery.new_copy(), None
        self._saved, self.path = document, path
        self._player.pause()
        if document.resume:
            self._saved, self.path = (
                None,
                Path(document.resume.path) if document.resume.path else None,
            )
            self._lecture.open(document.scenes, document.resume.index_in_lesson)
            self._session.show(document.resume.scene)
        elif document.is_lesson:
            self._lecture.open(document.scenes)
        else:
            self._lecture.open(())
            self._session.show(document.scenes[0])
        if path and not document.resume:
            self._preferences.remember(path)
        if written:
            kept = Message("The lesson that you had not saved is under File → Unsaved work.")
            self._intents.noticed.emit(Notice(kept, (restore,)))
        self.changed.emit()

    def save(self, path: Path) -> None:
        document, off_script = (
            Document(self._lecture.scenes or (self._session.scene,)),
            self._lecture.off_script,
        )
        work = self._copy

        def done() -> None:
            self._preferences.remember(path)
            if work == self._copy:  # else another file has been opened since
                self._saved, self.path = document, path
                self._note_change()
            message = Message("Saved {name}.", name=path.name)
            if off_script:
                message = Message(
                    "Saved {name}. The changes on screen are in no scene yet.", name=path.name
                )
            self._intents.noticed.emit(Notice(message))

        self._write_later(partial(_write, path, document), done)

    def _write_later(self, write: Callable[[], None], then: Callable[[], None]) -> None:
        def work() -> None:
            try:
                write()
            finally:
                self._unwritten.remove(write)

        self._unwritten.append(write)
        self._background.run(work, lambda _: then())

    def earlier_work(self) -> list[Path]:
        return [copy for copy in recovery.copies() if copy not in (self._copy, self._restored_from)]

    def greet(self, trouble: Message | None) -> None:
        """At the start: report any trouble, and offer the work that was last left unsaved."""
        copies = self.earlier_work()
        if copies and copies[0].name > self._preferences.declined:
            message = Message("There is unsaved work from {when}.", when=recovery.when(copies[0]))
            offers = (
                Offer(Message("Restore"), partial(self.restore, copies[0])),
                Offer(Message("Not now"), partial(self._decline, copies[0])),
            )
            self._intents.noticed.emit(
                Notice(joined(trouble, message) if trouble else message, offers)
            )
        elif trouble:
            self._intents.refuse(trouble)

    def _decline(self, copy: Path) -> None:
        self._preferences.declined = max(copy.name, self._preferences.declined)
        self.changed.emit()

    def restore(self, copy: Path) -> None:
        def adopt(document: Document) -> None:
            self._adopt(None, document)
            self._restored_from = copy
            self._decline(copy)

        self._background.load(tr("unsaved work"), partial(_read, copy), adopt)

    def _note_change(self) -> None:
        if not self._delay.isActive():
            self._delay.start()
        self.changed.emit()

    def _backup(self) -> Callable[[], None]:
        """What the disk should hold for the work as it is now, as a write to do at any time."""
        resume = Resume(
            self._session.scene,
            self._lecture.place.scene,
            str(self.path.absolute()) if self.path else None,
        )
        document = Document(self._lecture.scenes, resume) if self.unsaved else None
        copy, superseded = self._copy, self._restored_from

        def write() -> None:
            try:
                recovery.keep(copy, document)
            except InputError:
                warned, self._warned = self._warned, True
                if not warned:  # once is enough: it must not nag through a lecture
                    raise
            else:
                if superseded:
                    recovery.discard(superseded)

        return write

    def _back_up(self) -> None:
        self._delay.stop()
        self._write_later(self._backup(), lambda: None)

    def close(self) -> None:
        """Once the worker has stopped, do the writes that it had not reached."""
        self._delay.stop()
        for write in (*self._unwritten, self._backup()):
            with suppress(InputError):
                write()
