"""Opening and saving `.losslab` files, and deciding what is not saved yet."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from losslab.core.i18n.language import Message, joined, tr
from losslab.core.scenes.lesson import Document, Resume, in_lessons
from losslab.core.scenes.scene import Scene
from losslab.gui.state import recovery
from losslab.gui.state.background import Background
from losslab.gui.state.backups import Backups
from losslab.gui.state.intents import Intents
from losslab.gui.state.lecture import Lecture
from losslab.gui.state.notices import Notice, Offer
from losslab.gui.state.preferences import Preferences
from losslab.gui.state.saved_file import SavedFile
from losslab.gui.state.session import Session
from losslab.gui.state.writes import Writes

_BACKUP_DELAY_MS = 800
_SAVING = "saving"


def _built_in_lesson(name: str) -> Document:
    from losslab.core.files import lesson_file

    return lesson_file.built_in_lesson(name)


class Documents(QObject):
    changed = Signal()
    opened = Signal()
    name_wanted = Signal()  # to save under

    def __init__(
        self,
        session: Session,
        lecture: Lecture,
        background: Background,
        intents: Intents,
        preferences: Preferences,
    ) -> None:
        super().__init__(session)
        self._session, self._lecture = session, lecture
        self._background, self._intents, self._preferences = background, intents, preferences
        self._file: SavedFile | None = None
        self._saving: SavedFile | None = None  # under a new name, which a quick Ctrl+S follows
        self._saved: Document | None = Document((session.scene,))
        self._saves, self._backups = Writes(background, _SAVING), Backups(background, intents)
        self._conflict: Message | None = None
        self._copy = recovery.new_copy()
        self._points_copies = 0
        self._delay = QTimer(self, singleShot=True, interval=_BACKUP_DELAY_MS)
        self._delay.timeout.connect(self._back_up)
        session.changed.connect(self._note_change)
        lecture.changed.connect(self._note_change)

    @property
    def path(self) -> Path | None:
        return self._file.path if self._file else None

    @property
    def unsaved(self) -> bool:
        saved, shown = self._saved, self._session.scene
        if saved is None:
            return True
        if self._lecture.scenes:
            return self._lecture.scenes != saved.scenes or self._lecture.off_script
        return saved.is_lesson or shown.work != saved.scenes[0].work

    def open(self, path: Path) -> None:
        file = SavedFile(path)
        self._background.load(path.name, file.read, partial(self._adopt, file))

    def open_built_in(self, name: str = "lesson") -> None:
        read = partial(_built_in_lesson, name)
        self._background.load(tr("the lesson"), read, partial(self._adopt, None))

    def start_afresh(self, scene: Scene) -> None:
        self._background.stop_loading()
        self._adopt(None, Document((scene,)))

    def _adopt(self, file: SavedFile | None, document: Document) -> None:
        written = self._lecture.scenes and (
            not self._saved or self._lecture.scenes != self._saved.scenes
        )
        restore = Offer(Message("Restore"), partial(self.restore, self._copy))
        self._back_up()
        self._copy, self._points_copies, self._saving = recovery.new_copy(), 0, None
        self._saved, self._file = document, file
        if resume := document.resume:
            self._saved = None
            self._file = SavedFile(Path(resume.path), resume.fingerprint) if resume.path else None
        elif file:
            self._preferences.remember(file.path)
        if refusal := self._intents.notices.about(_SAVING):
            self._intents.refuse(refusal.message, _SAVING)  # Its offers were for the last file.
        self._lecture.open(document)
        self.opened.emit()
        if written:
            kept = Message("The lesson that you had not saved is under File → Unsaved work.")
            self._intents.notices.post(Notice(kept, (restore,), private=True))

    def save(self) -> None:
        if file := self._saving or self._file:
            self._save(file)
        else:
            self.name_wanted.emit()

    def save_as(self, path: Path) -> None:
        """The user has agreed to replace any file of that name."""
        self._saving = SavedFile(path, may_replace=True)
        self._save(self._saving)

    def _save(self, file: SavedFile) -> None:
        document = Document(self._lecture.scenes or (self._session.scene,))
        copy, name = self._copy, file.path.name
        message = Message("Saved {name}.", name=name)
        if self._lecture.off_script:
            message = Message("Saved {name}. The changes on screen are in no scene yet.", name=name)

        def write() -> bool:
            written = False
            try:
                return (written := file.write(document))
            finally:
                if self._saving is file and not written:
                    self._saving = None

        def done(written: bool) -> None:
            if not written:
                self._report_conflict(file, copy)
                return
            self._preferences.remember(file.path)
            if copy == self._copy:  # else another file has been opened since
                self._saved, self._file = document, file
                self._note_change()
            self._intents.notices.say(message)

        self._intents.notices.move_on()
        self._intents.notices.withdraw(_SAVING)
        self._saves.start(file.path, write, done)

    def _report_conflict(self, file: SavedFile, copy: Path) -> None:
        name = file.path.name
        message = self._conflict = (
            Message("Not saved: another window or program changed {name}.", name=name)
            if file.fingerprint
            else Message("Not saved: {name} may be newer than this restored work.", name=name)
        )
        offers = (
            Offer(Message("Save as…"), self.name_wanted.emit),
            Offer(Message("Replace it"), partial(self.save_as, file.path)),
        )
        if copy != self._copy:
            self._intents.refuse(message, _SAVING)
        else:
            self._intents.notices.post(Notice(message, offers, alarming=True, topic=_SAVING))

    def earlier_work(self) -> list[Path]:
        return [copy for copy in self._backups.copies() if copy != self._copy]

    def greet(self, trouble: Message | None) -> None:
        """At the start: report any trouble, and offer the work that was last left unsaved."""
        copies = self.earlier_work()
        if copies and copies[0].name > self._preferences.declined:
            message = Message("There is unsaved work from {when}.", when=recovery.when(copies[0]))
            offers = (
                Offer(Message("Restore"), partial(self.restore, copies[0])),
                Offer(Message("Not now"), partial(self._decline, copies[0])),
            )
            self._intents.notices.post(
                Notice(joined(trouble, message) if trouble else message, offers, private=True)
            )
        elif trouble:
            self._intents.refuse(trouble)

    def _decline(self, copy: Path) -> None:
        self._preferences.declined = max(copy.name, self._preferences.declined)
        self.changed.emit()

    def restore(self, copy: Path) -> None:
        def adopt(document: Document) -> None:
            self._adopt(None, document)
            self._backups.replace(copy, self._copy)
            self._back_up()
            self._decline(copy)

        self._back_up()  # points that were left a moment ago belong in their copy
        self._background.load(tr("unsaved work"), self._backups.reader(copy), adopt)

    def _note_change(self) -> None:
        if not self._delay.isActive():
            self._delay.start()
        self.changed.emit()

    def _back_up(self) -> None:
        self._delay.stop()
        lecture, file = self._lecture, self._file
        resume = Resume(self._session.scene, lecture.place.scene, None)
        if file:
            resume = resume._replace(path=str(file.path.absolute()), fingerprint=file.fingerprint)
        copies = {self._copy: Document(lecture.scenes, resume) if self.unsaved else None}
        left = in_lessons(lecture.left_behind)
        self._points_copies = max(self._points_copies, len(left))
        for part in range(self._points_copies):
            copies[recovery.points_copy(self._copy, part)] = None
        for part, scenes in enumerate(left):
            last = Resume(scenes[-1], len(scenes) - 1, None)
            copies[recovery.points_copy(self._copy, part)] = Document(scenes, last)
        self._backups.keep(copies)

    def finish_writing(self) -> Message | None:
        """Before quitting. The message says what has not reached the disk, and why."""
        self._conflict = None
        refusal = self._saves.finish() or self._conflict
        self._back_up()
        if trouble := self._backups.finish():
            return Message("Unsaved work will be lost: it has no backup. {cause}", cause=trouble)
        return refusal

    def close(self) -> None:
        self._delay.stop()
