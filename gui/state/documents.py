"""Opening and saving `.losslab` files, and keeping a copy of the work that is in none."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from losslab.core.i18n.language import Message, joined, tr
from losslab.core.scenes.carried_code import carried_by, unrun_in
from losslab.core.scenes.lesson import Document, Resume
from losslab.core.scenes.listing import listing_of
from losslab.core.scenes.panels import CODE
from losslab.core.scenes.scene import Scene
from losslab.core.scenes.students import secrets_in
from losslab.gui.state.background import Background
from losslab.gui.state.copies import Copies, copies_folder
from losslab.gui.state.history import Moment
from losslab.gui.state.intents import Intents
from losslab.gui.state.lecture import Lecture
from losslab.gui.state.notices import Notice, Offer
from losslab.gui.state.own_work import (
    Copy,
    Label,
    Piece,
    abandoned,
    changes_to,
    label_for,
    pieces_in,
    pieces_in_lesson,
)
from losslab.gui.state.preferences import Preferences
from losslab.gui.state.session import Session
from losslab.gui.state.writes import SavedFile, Writes

_BACKUP_DELAY_MS = 800
_SAVING = "saving"


def _built_in_lesson(name: str) -> Document:
    from losslab.core.files import lesson_file

    return lesson_file.built_in_lesson(name)


def _is_copy(path: Path, document: Document) -> bool:
    """Tell a copy of unsaved work from a lesson that was saved with changes on screen."""
    names_a_file = bool(document.resume and document.resume.path)
    return names_a_file or not document.scenes or path.parent == copies_folder()


def _on_screen(moment: Moment) -> set[Piece]:
    pieces = pieces_in([moment.scene])
    if moment.lesson:
        pieces |= changes_to(moment.lesson[moment.place.scene], moment.scene)
    return pieces


def _gone(before: Moment, after: Moment, by_edit: bool) -> set[Piece]:
    """Return the pieces that have left the screen, other than by being reworked there."""
    if by_edit:
        return abandoned(before.scene, after.scene)
    return _on_screen(before) - _on_screen(after)


def _pieces_of(document: Document) -> set[Piece]:
    return pieces_in(document.every_scene) | pieces_in_lesson(document.scenes)


@dataclass
class _Departed:
    """Work that has left the screen. It has a copy while neither lesson nor file holds it.

    It is watched even while they do, since Update, Delete or a save can drop it from them later.
    """

    moment: Moment
    pieces: set[Piece]
    copy: Copy | None = None


class Documents(QObject):
    changed = Signal()
    opened = Signal(bool)  # True for restored work whose code the user had run already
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
        self._departed: list[_Departed] = []
        self._being_saved: Document | None = None
        self._delay = QTimer(self, singleShot=True, interval=_BACKUP_DELAY_MS)
        self._delay.timeout.connect(self._back_up)
        session.changed.connect(self._note_change)
        lecture.changed.connect(self._note_change)
        session.departing.connect(self._note_departure)
        session.undoing.connect(self._note_undo)
        intents.code_typed.connect(self._note_draft)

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
        return self._scene_is_changed and (self._lecture.place.scene, shown.work) != in_file

    @property
    def _scene_is_changed(self) -> bool:
        return bool(self._lecture.scenes) and self._session.scene.work != self._lecture.current.work

    @property
    def _lesson_is_unsaved(self) -> bool:
        lecture, saved = self._lecture, self._saved
        in_file = saved and (saved.scenes, saved.titles, saved.student)
        in_window = lecture.scenes_with_changes, lecture.titles, lecture.student
        return bool(lecture.scenes) and in_window != in_file

    def open(self, path: Path, index: int | None = None) -> None:
        """Open a file, at the scene with that index if one is given."""
        file = SavedFile(path)
        self._background.load(path.name, file.read, partial(self._adopt, file, index=index))

    def open_built_in(self, name: str = "lesson") -> None:
        read = partial(_built_in_lesson, name)
        self._background.load(tr("the lesson"), read, partial(self._adopt, None))

    def start_afresh(self, scene: Scene) -> None:
        self._background.stop_loading()
        self._adopt(None, Document((scene,)))

    def _adopt(
        self,
        file: SavedFile | None,
        document: Document,
        copy: Copy | None = None,
        index: int | None = None,
    ) -> None:
        """Put a document on screen. Restored work carries on in its `copy`."""
        written = self._lesson_is_unsaved
        restore = Offer(Message("Restore"), partial(self.restore, self._copy))
        self._departed = [each for each in self._departed if not copy or each.copy is not copy]
        self._back_up()
        self._copy, self._departed = copy or Copy(), []
        self._saving = self._being_saved = None
        self._saved, self._file = document, file
        resume = document.resume
        if resume and (file is None or _is_copy(file.path, document)):
            self._saved = None
            self._file = SavedFile(Path(resume.path), resume.fingerprint) if resume.path else None
        elif file:
            self._preferences.remember(file.path)
        if refusal := self._intents.notices.about(_SAVING):
            self._intents.refuse(refusal.message, _SAVING)  # Its offers were for the last file.
        self._lecture.open(document, index)
        if resume and document.scenes:  # Its scene can be replaced without ever being shown.
            scene, moment = self._lecture.current, self._session.moment
            for unseen in Document((scene,)).every_scene:
                self._note_departure(moment._replace(scene=unseen), moment, by_edit=False)
        self.opened.emit(bool(copy and resume and resume.code_has_run))
        if written:
            kept = Message("The lesson that you had not saved is under File → Unsaved work.")
            self._intents.notices.post(Notice(kept, (restore,), private=True))

    def save(self) -> None:
        if file := self._saving or self._file:
            self._save(file)
        else:
            self.name_wanted.emit()

    def save_as(self, path: Path) -> None:
        """Save under a name that the user has agreed to, replacing any file there."""
        self._saving = SavedFile(path, may_replace=True)
        self._save(self._saving)

    def _save(self, file: SavedFile) -> None:
        lecture, shown = self._lecture, self._session.scene
        copy, name = self._copy, file.path.name
        document = Document(
            lecture.scenes_with_changes or (shown,), titles=lecture.titles, student=lecture.student
        )
        message = Message("Saved {name}.", name=name)
        if lecture.attempt:
            message = Message("Saved {name}, with your answers and your changes.", name=name)
        elif self._scene_is_changed:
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
                self._saved, self._file = document, file
                self._release_drafts_in(document)
                self._note_change()
            self._report_saved(message, file.path, document)

        self._intents.notices.move_on()
        self._intents.notices.withdraw(_SAVING)
        self._being_saved = document
        self._copy_departed()  # What this save drops from the file is copied first.
        self.copies.write()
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
        self._copy_departed()
        return [copy for copy in self.copies.listed() if copy is not self._copy]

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
            if document.resume and self._is_scene_of_open_lesson(copy, document):
                self._restore_scene(copy, document.resume)
            else:
                self._adopt(None, document, copy)
            self._back_up()

        if copy.draft:
            self._restore_draft(copy)
        else:
            self._background.load(tr("unsaved work"), self.copies.reader(copy), adopt)

    def _is_scene_of_open_lesson(self, copy: Copy, document: Document) -> bool:
        if copy.label.whole_lesson or document.student not in ("", self._lecture.student):
            return False
        index = document.resume.index_in_lesson if document.resume else 0
        then, now = (
            [(scene.captions, scene.substance) for scene in scenes[index : index + 1]]
            for scenes in (document.scenes, self._lecture.scenes)
        )
        return bool(now) and then == now

    def _restore_scene(self, copy: Copy, resume: Resume) -> None:
        """Put one scene's work back, without rolling back what was written in the others since."""
        self._departed = [each for each in self._departed if each.copy is not copy]
        self._lecture.bring_back(resume)
        self.copies.release(copy)
        if unrun_in([resume.scene]):
            others = unrun_in(Document(self._lecture.scenes).every_scene)
            self.opened.emit(resume.code_has_run and not others)

    def _restore_draft(self, copy: Copy) -> None:
        """Put the draft in the Code panel, where it waits to be trained."""
        self._offer_no_more()
        self._take_from_editor(copy)
        scene = self._session.scene
        self._intents.drafts[listing_of(scene.experiment, scene.view.of(CODE).loop).text] = copy
        self._intents.view(side=CODE.name, stage=())
        self._intents.drafts_swapped.emit()
        self._note_draft(copy)

    def discard(self, copy: Copy) -> None:
        self.copies.discard(copy)
        self._take_from_editor(copy)
        self._intents.drafts_swapped.emit()

    def _take_from_editor(self, copy: Copy) -> None:
        drafts = self._intents.drafts
        self._intents.drafts = {listing: each for listing, each in drafts.items() if each != copy}

    def _note_change(self) -> None:
        back = _on_screen(self._session.moment) if self._departed else set()
        for each in self._departed:
            each.pieces -= back
        if not self._delay.isActive():
            self._delay.start()
        self.changed.emit()

    def _note_draft(self, copy: Copy) -> None:
        self.copies.keep_draft(copy)
        self._note_change()

    def _release_drafts_in(self, document: Document) -> None:
        """Release the drafts that the file holds whole. It keeps only what a class needs."""
        saved = carried_by(document.every_scene)
        for copy in self._intents.drafts.values():
            if any(copy.draft.strip() in source.text for source in saved):
                self.copies.release(copy)

    def _in_file(self) -> set[Piece]:
        if self._saved is None:
            return set()
        return _pieces_of(self._saved) & _pieces_of(self._being_saved or self._saved)

    def _note_departure(self, before: Moment, after: Moment, by_edit: bool) -> None:
        if gone := _gone(before, after, by_edit):
            self._departed.append(_Departed(before, gone))

    def _note_undo(self, before: Moment, after: Moment, by_edit: bool) -> None:
        """Watch only what the lesson or the file holds, since to undo is to discard the rest."""
        if gone := _gone(before, after, by_edit):
            gone &= pieces_in_lesson(after.lesson) | self._in_file()
            self._departed.append(_Departed(before, gone))

    def _copy_departed(self) -> None:
        """Give a copy to the departed work that nothing else holds, and release the others."""
        if not self._departed:
            return
        held = pieces_in_lesson(self._lecture.scenes_with_changes) | self._in_file()
        for each in self._departed:
            if (lost := each.pieces - held) and each.copy is None:
                each.copy = Copy()
                self._keep(each.copy, label_for(each.moment.scene, lost), each.moment)
            elif each.copy and not lost:
                self.copies.release(each.copy)
                each.copy = None
        self._departed = [each for each in self._departed if each.pieces]

    def _keep(
        self, copy: Copy, label: Label, moment: Moment, file: SavedFile | None = None
    ) -> None:
        has_run = not unrun_in((moment.scene, *Document(moment.lesson).every_scene))
        resume = Resume(moment.scene, moment.place.scene, None, code_has_run=has_run)
        if file:
            resume = resume._replace(path=str(file.path.absolute()), fingerprint=file.fingerprint)
        titles = moment.titles if moment.lesson else {}
        self.copies.keep(
            copy, label, Document(moment.lesson, resume, titles, self._lecture.student)
        )

    def _back_up(self) -> None:
        self._delay.stop()
        self._copy_departed()
        if self.unsaved:
            moment = self._session.moment._replace(lesson=self._lecture.scenes_with_changes)
            in_lesson = pieces_in_lesson(moment.lesson)
            # Restored, the copy would know nothing of such work, and Ctrl+S would write over it.
            only_in_file = any(each.pieces - in_lesson for each in self._departed if not each.copy)
            file = None if only_in_file else self._file
            self._keep(self._copy, self._label(), moment, file)
        else:
            self.copies.release(self._copy)
        self.copies.write()

    def _label(self) -> Label:
        lecture, shown = self._lecture, self._session.scene
        if self._lesson_is_unsaved:
            title = lecture.title or lecture.scenes[0].caption.title or tr("New scene")
            return Label("answers" if lecture.attempt else "lesson", title)
        return label_for(shown, pieces_in([shown]) - self._in_file())

    def finish_writing(self) -> Message | None:
        """Write all that waits, before quitting. Return what has not reached the disk, and why."""
        self._conflict = None
        refusal = self._saves.finish() or self._conflict
        self._back_up()
        if trouble := self.copies.finish():
            return Message("Unsaved work will be lost: it has no backup. {cause}", cause=trouble)
        return refusal

    def close(self) -> None:
        self._delay.stop()
        self.copies.close()
