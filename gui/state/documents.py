"""This opens and saves `.losslab` files, and sees that what is in none has a copy."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from losslab.core.i18n.language import Message, joined, tr
from losslab.core.scenes.lesson import Document, Resume
from losslab.core.scenes.scene import Scene
from losslab.core.scenes.students import secrets_in
from losslab.gui.state.background import Background
from losslab.gui.state.copies import Copies, Copy, copies_folder
from losslab.gui.state.drafts import Draft
from losslab.gui.state.history import Moment
from losslab.gui.state.intents import Intents
from losslab.gui.state.lecture import Lecture
from losslab.gui.state.notices import Notice, Offer
from losslab.gui.state.own_work import Label, Piece, abandoned, label_for, pieces_in
from losslab.gui.state.preferences import Preferences
from losslab.gui.state.saved_file import SavedFile
from losslab.gui.state.session import Session
from losslab.gui.state.writes import Writes

_BACKUP_DELAY_MS = 800
_SAVING = "saving"


def _built_in_lesson(name: str) -> Document:
    from losslab.core.files import lesson_file

    return lesson_file.built_in_lesson(name)


def _is_copy(path: Path, document: Document) -> bool:
    """Tell a copy of unsaved work from a lesson that was saved with changes on screen."""
    names_a_file = bool(document.resume and document.resume.path)
    return names_a_file or not document.scenes or path.parent == copies_folder()


def _reworks(new: Resume, old: Resume) -> bool:
    return new.index_in_lesson == old.index_in_lesson and not abandoned(old.scene, new.scene)


class Documents(QObject):
    changed = Signal()
    opened = Signal()
    name_wanted = Signal()  # The work needs a name to be saved under.
    students_copy_wanted = Signal()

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
        self._saving: SavedFile | None = None  # A quick Ctrl+S follows this new name.
        self._saved: Document | None = Document((session.scene,))
        self._saves, self.copies = Writes(background, _SAVING), Copies(background, intents.notices)
        self._conflict: Message | None = None
        self._warned: set[Path] = set()  # The user has been told that these hold answers or notes.
        self._copy = Copy()  # It holds what is on screen, while that is unsaved.
        self._aside: dict[frozenset[Piece], Copy] = {}  # These hold work that has left the screen.
        intents.drafts.all = self.copies.read_drafts()
        self._delay = QTimer(self, singleShot=True, interval=_BACKUP_DELAY_MS)
        self._delay.timeout.connect(self._back_up)
        session.changed.connect(self._note_change)
        lecture.changed.connect(self._note_change)
        session.departing.connect(self._note_departure)
        intents.drafts.changed.connect(self._note_draft)

    @property
    def path(self) -> Path | None:
        return self._file.path if self._file else None

    @property
    def unsaved(self) -> bool:
        saved, shown = self._saved, self._session.scene
        if saved is None or self._lesson_is_unsaved:
            return True
        if not self._lecture.scenes:
            return saved.is_lesson or shown.work != saved.scenes[0].work
        if self._lecture.attempt:
            return False  # A student's changes are part of the lesson.
        in_file = saved.resume and (saved.resume.index_in_lesson, saved.resume.scene.work)
        return self._lecture.off_script and (self._lecture.place.scene, shown.work) != in_file

    @property
    def _lesson_is_unsaved(self) -> bool:
        lecture, saved = self._lecture, self._saved
        in_file = saved and (saved.scenes, saved.titles)
        return bool(lecture.scenes) and (lecture.scenes_with_changes, lecture.titles) != in_file

    def open(self, path: Path) -> None:
        file = SavedFile(path)
        self._background.load(path.name, file.read, partial(self._adopt, file))

    def open_built_in(self, name: str = "lesson") -> None:
        read = partial(_built_in_lesson, name)
        self._background.load(tr("the lesson"), read, partial(self._adopt, None))

    def start_afresh(self, scene: Scene) -> None:
        self._background.stop_loading()
        self._adopt(None, Document((scene,)))

    def _adopt(self, file: SavedFile | None, document: Document, copy: Copy | None = None) -> None:
        """Put a document on screen. Restored work carries on in its `copy`."""
        written = self._lesson_is_unsaved
        restore = Offer(Message("Restore"), partial(self.restore, self._copy))
        self._aside = {pieces: each for pieces, each in self._aside.items() if each is not copy}
        self._back_up()
        self._copy, self._aside, self._saving = copy or Copy(), {}, None
        self._saved, self._file = document, file
        resume = document.resume
        if resume and (file is None or _is_copy(file.path, document)):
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
        lecture, shown = self._lecture, self._session.scene
        copy, name = self._copy, file.path.name
        document, message = (
            Document(lecture.scenes_with_changes or (shown,), titles=lecture.titles),
            Message("Saved {name}.", name=name),
        )
        if lecture.attempt:
            message = Message("Saved {name}, with your answers and your changes.", name=name)
        elif lecture.off_script:
            # It names no path, since this file is handed to other people.
            document = replace(document, resume=Resume(shown, lecture.place.scene, None))
            message = Message(
                "Saved {name}, with your changes beside scene {number} as it was written.",
                name=name,
                number=lecture.place.scene + 1,
            )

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
            if copy is self._copy:  # Otherwise another file has been opened since.
                earlier, changes = self._saved.changes if self._saved else [], document.changes
                self._saved, self._file = document, file
                for old in earlier:
                    if not any(_reworks(new, old) for new in changes):
                        self._set_aside(old.scene, pieces_in([old.scene]))
                self._note_change()
            self._report_saved(message, file.path, document)

        self._intents.notices.move_on()
        self._intents.notices.withdraw(_SAVING)
        self._saves.start(file.path, write, done)

    def _report_saved(self, message: Message, path: Path, document: Document) -> None:
        secrets = secrets_in(document.scenes)
        if secrets and path not in self._warned:
            self._warned.add(path)
            offer = Offer(Message("A copy for students…"), self.students_copy_wanted.emit)
            self._intents.notices.say(joined(message, secrets), offer)
        else:
            self._intents.notices.say(message)

    def _report_conflict(self, file: SavedFile, copy: Copy) -> None:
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
        if copy is not self._copy:
            self._intents.refuse(message, _SAVING)
        else:
            self._intents.notices.post(Notice(message, offers, alarming=True, topic=_SAVING))

    def earlier_work(self) -> list[Copy]:
        return [copy for copy in self.copies.documents() if copy is not self._copy]

    def greet(self, trouble: Message | None) -> None:
        """Report any trouble at the start, and offer the best of the work that was left unsaved."""
        if trouble:
            self._intents.refuse(trouble)
        declined = self._preferences.declined
        if copy := next((each for each in self.earlier_work() if each.stamp > declined), None):
            message = Message(
                "There is unsaved work from {when}: {what}.", when=copy.when, what=copy.label.text
            )
            offers = (
                Offer(Message("Restore"), partial(self.restore, copy)),
                Offer(Message("Not now"), self._offer_no_more),
            )
            self._intents.notices.post(Notice(message, offers, private=True))

    def _offer_no_more(self) -> None:
        stamps = [copy.stamp for copy in self.earlier_work()]
        self._preferences.declined = max([self._preferences.declined, *stamps])

    def restore(self, copy: Copy) -> None:
        def adopt(document: Document) -> None:
            self._offer_no_more()
            self._adopt(None, document, copy)
            self._back_up()

        self._background.load(tr("unsaved work"), self.copies.reader(copy), adopt)

    def _note_change(self) -> None:
        if not self._delay.isActive():
            self._delay.start()
        self.changed.emit()

    def _note_draft(self, draft: Draft) -> None:
        self.copies.keep_draft(draft)
        self._note_change()

    def _in_file(self) -> set[Piece]:
        return pieces_in(self._saved.every_scene) if self._saved else set()

    def _in_window(self) -> set[Piece]:
        return pieces_in((*self._lecture.scenes, self._session.scene))

    def _note_departure(self, before: Moment, after: Moment, by_edit: bool) -> None:
        gone = abandoned(before.scene, after.scene) if by_edit else pieces_in([before.scene])
        if gone:
            self._set_aside(before.scene, gone - pieces_in((*after.lesson, after.scene)))

    def _set_aside(self, scene: Scene, gone: set[Piece]) -> None:
        """Give a copy of its own to a scene whose work is leaving. Undo ends with the window."""
        pieces = frozenset(gone - self._in_file())
        if pieces:
            copy = self._aside.setdefault(pieces, Copy())
            self.copies.keep(
                copy, label_for(scene, {*pieces}), Document((), Resume(scene, 0, None))
            )
            self._note_change()

    def _back_up(self) -> None:
        self._delay.stop()
        scenes, shown, file = self._lecture.scenes, self._session.scene, self._file
        resume = Resume(shown, self._lecture.place.scene, None)
        if file:
            resume = resume._replace(path=str(file.path.absolute()), fingerprint=file.fingerprint)
        if self._lesson_is_unsaved:
            kind = "answers" if self._lecture.attempt else "lesson"
            label = Label(kind, self._lecture.title or scenes[0].caption.title or tr("New scene"))
        else:
            label = label_for(shown, pieces_in([shown]) - self._in_file())
        if self.unsaved:
            self.copies.keep(self._copy, label, Document(scenes, resume, self._lecture.titles))
        else:
            self.copies.release(self._copy)
        held = self._in_window() | self._in_file()
        for pieces in [each for each in self._aside if each <= held]:
            self.copies.release(self._aside.pop(pieces))
        self.copies.write()

    def finish_writing(self) -> Message | None:
        """Call this before quitting. The message says what has not reached the disk, and why."""
        self._conflict = None
        refusal = self._saves.finish() or self._conflict
        self._back_up()
        if trouble := self.copies.finish():
            return Message("Unsaved work will be lost: it has no backup. {cause}", cause=trouble)
        return refusal

    def close(self) -> None:
        self._delay.stop()
        self.copies.close()
