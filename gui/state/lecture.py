"""Stepping through the open lesson, and editing its scenes."""

from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from losslab.core.i18n.language import Message, current_language, tr
from losslab.core.runs.run import Cursor
from losslab.core.scenes import edits
from losslab.core.scenes.lesson import (
    MAX_TEXT,
    Beat,
    Document,
    Place,
    Resume,
    Slide,
    Titles,
    as_taught,
    at_beat,
    at_mark,
    beats_of,
    is_revealed,
    no_room,
    places,
    revealing_beat,
    title_in,
    turns,
)
from losslab.core.scenes.panels import PENALTY
from losslab.core.scenes.scene import Attempt, Caption, Reveal, Scene
from losslab.core.scenes.students import secrets_in, with_changes
from losslab.core.scenes.view import FULL_TURN
from losslab.gui.state.history import Moment
from losslab.gui.state.intents import Intents
from losslab.gui.state.notices import Offer
from losslab.gui.state.player import Player
from losslab.gui.state.session import Session

# These are written like the parts of a caption.
LESSON_TITLE, STUDENTS_ANSWER = "lesson", "attempt"


def _shared_start(one: str, other: str) -> str:
    differences = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return one[: next(differences, len(other))]


class TextChange(NamedTuple):
    """What one keystroke or paste did to a text."""

    head: str
    removed: str
    added: str
    tail: str

    @staticmethod
    def between(old: str, new: str) -> "TextChange":
        head = _shared_start(old, new)
        old, new = old[len(head) :], new[len(head) :]
        tail = _shared_start(old[::-1], new[::-1])[::-1]
        return TextChange(head, old.removesuffix(tail), new.removesuffix(tail), tail)

    def within(self, limit: int) -> str:
        """Return the new text. What was there already stays, and what was added is cut to fit."""
        room = max(0, limit - len(self.head) - len(self.tail))
        return self.head + self.added[:room] + self.tail

    @property
    def is_keystroke(self) -> bool:
        """Whether one character changed, as opposed to a paste or a whole selection."""
        return len(self.removed) + len(self.added) <= 1


def _at(scenes: tuple[Scene, ...], place: Place) -> Moment:
    """Return that place of the lesson as it was written."""
    return Moment(at_beat(scenes[place.scene], place.beat), scenes, place)


def _as_left(scenes: tuple[Scene, ...], place: Place) -> Moment:
    """Return that place of the lesson, with the changes that a student left there."""
    attempt = scenes[place.scene].attempt
    return Moment(attempt.scene, scenes, place) if attempt and attempt.scene else _at(scenes, place)


class Lecture(QObject):
    changed = Signal()

    def __init__(self, session: Session, player: Player, intents: Intents) -> None:
        super().__init__(session)
        self._session, self._player, self._intents = session, player, intents
        self.student = ""  # the name on a worksheet
        self.handed_in = False  # whether a lecturer has opened it from the class's table
        session.returned.connect(self._follow_undo)

    @property
    def scenes(self) -> tuple[Scene, ...]:
        return self._session.lesson

    @property
    def titles(self) -> Titles:
        return self._session.titles if self.scenes else {}

    @property
    def title(self) -> str:
        return title_in(self.titles)

    @property
    def place(self) -> Place:
        return self._session.place

    @property
    def current(self) -> Scene:
        return self.scenes[self.place.scene]

    @property
    def attempt(self) -> Attempt | None:
        """The student's answer and changes, those on screen included, if the scene takes any."""
        return with_changes(self.current, self._session.scene).attempt if self.scenes else None

    @property
    def is_worksheet(self) -> bool:
        """Whether this is a students' copy, whose scenes can be answered but not rewritten."""
        return self.attempt is not None and not secrets_in(self.scenes)

    @property
    def scenes_with_changes(self) -> tuple[Scene, ...]:
        """The scenes, with a student's changes on screen added to the current one."""
        if not self.scenes or self.current.attempt is None:
            return self.scenes
        return self._with_current(with_changes(self.current, self._session.scene))

    @property
    def as_set(self) -> bool:
        return self._session.scene.substance == self.current.substance

    @property
    def slide(self) -> Slide | None:
        if not self.scenes:
            return None
        return Slide(
            self.current.caption,
            self.place.scene + 1,
            len(self.scenes),
            self.place.beat == Beat.ANSWER,
            self.current.shows_verdict or self.off_script,
        )

    @property
    def off_script(self) -> bool:
        return self._session.moment.off_script

    @property
    def answer_to_come(self) -> bool:
        return (
            bool(self.scenes)
            and self.place.beat < Beat.ANSWER
            and Beat.ANSWER in beats_of(self.current)
        )

    @property
    def stepping(self) -> bool:
        """Say whether the next click makes one more update."""
        return (
            self._runs_by_update
            and self._player.position < self._reachable_mark()
            and not self._session.latest.at_end
        )

    @property
    def _runs_by_update(self) -> bool:
        scene = self.current
        return self.place.beat == Beat.RUN and scene.by_update and not turns(scene)

    def _reachable_mark(self) -> Cursor:
        """Return the scene's mark, or the run's end if the lecturer has shortened the run."""
        (epoch, update), shown = self.current.mark, self._session.scene
        update = min(update, shown.experiment.updates_per_epoch - 1)
        return min(Cursor(epoch, update), Cursor(shown.last_epoch))

    def open(self, document: Document, index: int | None = None) -> None:
        """Show the scene at `index` of a handed-in file, or else the document as it was left."""
        self._player.pause()
        self.student, self.handed_in = document.student, index is not None
        if index is not None and index < len(document.scenes):
            moment = _as_left(document.scenes, Place(index))
        elif resume := document.resume:
            moment = Moment(resume.scene, document.scenes, Place(resume.index_in_lesson))
        elif document.is_lesson:
            moment = _as_left(document.scenes, Place())
        else:
            moment = Moment(document.scenes[0])
        self._intents.notices.move_on()
        self._session.begin(moment._replace(titles=document.titles))
        self.changed.emit()

    def jump(self, index: int) -> None:
        self._go(Place(index))

    def bring_back(self, resume: Resume) -> None:
        """Show an earlier version of a scene, after the one that it replaces has been on screen."""
        place = Place(resume.index_in_lesson)
        self._leave_for(_as_left(self.scenes_with_changes, place))
        self._leave_for(Moment(resume.scene, self.scenes_with_changes, place))

    def _go(self, place: Place) -> None:
        scenes = self.scenes_with_changes
        moment = _at(scenes, place)
        if place.scene != self.place.scene:
            moment = _as_left(scenes, place)
        elif self.current.attempt and not self.as_set:  # A student's changes outlive a step back.
            shown = self._session.scene
            cursor = min(shown.cursor, Cursor(moment.scene.cursor.epoch))
            moment = moment._replace(scene=replace(shown, cursor=cursor))
        self._leave_for(moment)

    def _leave_for(self, moment: Moment) -> None:
        self._player.pause()
        self._intents.notices.move_on()
        self._session.go(moment._replace(titles=self.titles))
        self.changed.emit()

    def _stay(self, scenes: tuple[Scene, ...], place: Place) -> None:
        """Change the lesson or the place in it, and keep what is on screen."""
        self._session.go(Moment(self._session.scene, scenes, place, self.titles))
        self.changed.emit()

    def _follow_undo(self, to_another_scene: bool) -> None:
        if to_another_scene:
            self._player.pause()
        self.changed.emit()

    def forward(self) -> None:
        """Go to the next beat. Within a scene, whatever the lecturer has changed stays."""
        if self.stepping:
            self._make_update()
            return
        cut_short = self._player.playing and self.place.beat == Beat.RUN
        if cut_short and turns(self.current):
            self._player.turn_to(FULL_TURN)
        elif cut_short:
            self._player.seek(self.current.mark)
        place = next((place for place in places(self.scenes) if place > self.place), None)
        if place is None:
            self._intents.notices.say(Message("That was the last scene."))
        elif place.scene == self.place.scene:
            self._stay(self.scenes, place)
            if place.beat == revealing_beat(self.current):
                self._intents.view(hidden=())
            if place.beat == Beat.RUN:
                self._run()
        elif not cut_short:
            self._go(place)

    def _run(self) -> None:
        scene, session = self.current, self._session
        if session.scene.view.of(PENALTY).pinned is None:
            self._intents.view(pinned=scene.view.of(PENALTY).pinned)
        if turns(scene):
            session.seek(at_mark(scene).cursor)
            self._player.sweep()
        elif scene.mark > scene.cursor:
            if session.scene.cursor >= scene.mark:
                session.seek(scene.cursor)
            self._make_update() if scene.by_update else self._player.play(scene.mark)

    def _make_update(self) -> None:
        player, mark = self._player, self._reachable_mark()
        player.pause()
        player.find_update(1, lambda cursor: player.seek(min(cursor, mark)))

    def back(self) -> None:
        def take_back(cursor: Cursor) -> None:
            if cursor > self.current.cursor:
                self._player.seek(min(cursor, self.current.mark))
            else:
                self.jump(self.place.scene)

        if self._runs_by_update and self._player.position > self.current.cursor:
            self._player.pause()
            self._player.find_update(-1, take_back)
        else:
            earlier = [place for place in places(self.scenes) if place < self.place]
            self._go(earlier[-1] if earlier else Place())

    def restore(self) -> None:
        """Go back to the scene's question, as it was written."""
        if self.scenes:
            self._leave_for(_at(self.scenes_with_changes, Place(self.place.scene)))

    def show_changes(self) -> None:
        self._leave_for(_as_left(self.scenes_with_changes, self.place))

    def discard_changes(self) -> None:
        assert self.attempt is not None
        scenes = self._with_current(replace(self.current, attempt=Attempt(self.attempt.answer)))
        self._leave_for(_at(scenes, Place(self.place.scene)))
        self._offer_undo(Message("The changes to this scene were discarded."))

    def take_answers(self) -> None:
        """Give every scene room for a student's answer and changes."""
        scenes = (replace(scene, attempt=scene.attempt or Attempt()) for scene in self.scenes)
        self._stay(tuple(scenes), self.place)

    def sign(self, name: str) -> None:
        self.student = name
        self.changed.emit()

    def add(self) -> bool:
        """Add the view on screen as a scene, and say whether there was room."""
        index = self.place.scene + 1 if self.scenes else 0
        scene = as_taught(self._on_screen(), {current_language(): Caption(tr("New scene"))})
        if self.attempt:
            scene = replace(scene, attempt=Attempt())
        scenes = (*self.scenes[:index], scene, *self.scenes[index:])
        if fits := self._fits(scenes):
            self._stay(scenes, Place(index, Beat.ANSWER))
        return fits

    def _fits(self, scenes: tuple[Scene, ...]) -> bool:
        if refusal := no_room(scenes, self.scenes):
            self._intents.refuse(refusal)
        return refusal is None

    def _on_screen(self) -> Scene:
        self._player.pause()
        return replace(self._session.scene, cursor=self._player.position)

    def update(self) -> None:
        old, shown = self.current, self._on_screen()
        scene = replace(
            as_taught(shown, old.captions),
            by_update=old.by_update,
            with_verdict=old.with_verdict,
            attempt=old.attempt,
        )
        if old.reveal != "never" or not old.view.shows("line"):  # Its author has had their say.
            scene = replace(scene, reveal=old.reveal)
        if is_revealed(old, self.place.beat):
            layers = tuple(dict.fromkeys((*old.view.hidden, *shown.view.hidden)))
            scene = edits.with_view(scene, hidden=layers)
        if self.place.beat == Beat.QUESTION and shown.cursor == old.cursor:
            # The run has not been played yet, so what it would have revealed is kept.
            mark = edits.with_runs_of(at_mark(old), shown).cursor
            pinned = shown.view.of(PENALTY).pinned
            if pinned is None:
                pinned = old.view.of(PENALTY).pinned
            scene = replace(edits.with_view(scene, pinned=pinned), cursor=shown.cursor, mark=mark)
        scenes, number = self._with_current(scene), self.place.scene + 1
        if scenes == self.scenes:
            same = Message("Scene {number} shows this view already.", number=number)
            self._intents.notices.say(same)
        elif self._fits(scenes):
            self._stay(scenes, self.place)
            self._offer_undo(Message("Scene {number} now shows this view.", number=number))

    def reveal_at(self, reveal: Reveal) -> None:
        """Choose when the hidden layers appear, and show this beat as the class will see it."""
        scene = replace(self.current, reveal=reveal)
        hidden = at_beat(scene, self.place.beat).view.hidden
        shown = edits.with_view(self._session.scene, hidden=hidden)
        self._session.go(Moment(shown, self._with_current(scene), self.place, self.titles))
        self.changed.emit()

    def step_by_update(self, on: bool) -> None:
        self._stay(self._with_current(replace(self.current, by_update=on)), self.place)
        if on and self.current.mark <= self.current.cursor:
            hint = Message("The scene has no updates yet: step to its last one, then press Update.")
            self._intents.notices.say(hint)

    def show_verdict(self, on: bool) -> None:
        self._stay(self._with_current(replace(self.current, with_verdict=on)), self.place)

    def written(self, part: str) -> str:
        """Return the lesson's title, a student's answer, or a part of the caption."""
        if part == LESSON_TITLE:
            return self.title
        if part == STUDENTS_ANSWER:
            return self.attempt.answer if self.attempt else ""
        return str(getattr(self.current.caption, part)) if self.scenes else ""

    def write(self, part: str, text: str) -> None:
        scene, moment, language = self.current, self._session.moment, current_language()
        change = TextChange.between(self.written(part), text)
        kept = change.within(MAX_TEXT)
        if part == LESSON_TITLE:
            moment = moment._replace(titles={**self.titles, language: kept})
        elif part == STUDENTS_ANSWER:
            attempt = replace(scene.attempt or Attempt(), answer=kept)
            moment = moment._replace(lesson=self._with_current(replace(scene, attempt=attempt)))
        else:
            captions = {**scene.captions, language: replace(scene.caption, **{part: kept})}
            # Left open, the choice would follow the answer, and its box would untick itself.
            verdict = scene.shows_verdict if part == "answer" else scene.with_verdict
            scene = replace(scene, captions=captions, with_verdict=verdict)
            moment = moment._replace(lesson=self._with_current(scene))
        # Erasing is a step apart from typing, or undo could not bring back what was just typed.
        if not change.is_keystroke:
            self._session.history.end_step()
        self._session.go(moment, merging=(part, bool(change.added)))
        self.changed.emit()
        if len(text) > MAX_TEXT:
            self._intents.refuse(
                Message(
                    "This field holds {limit} characters. Left out of what you added: {count}.",
                    limit=MAX_TEXT,
                    count=len(text) - MAX_TEXT,
                )
            )

    def _with_current(self, scene: Scene) -> tuple[Scene, ...]:
        index = self.place.scene
        return (*self.scenes[:index], scene, *self.scenes[index + 1 :])

    def move(self, by: int) -> None:
        scenes, index = list(self.scenes), self.place.scene
        if 0 <= index + by < len(scenes):
            scenes.insert(index + by, scenes.pop(index))
            self._stay(tuple(scenes), self.place._replace(scene=index + by))

    def delete(self) -> None:
        index = self.place.scene
        if rest := (*self.scenes[:index], *self.scenes[index + 1 :]):
            self._leave_for(_as_left(rest, Place(min(index, len(rest) - 1))))
        else:
            self._stay((), Place())
        self._offer_undo(Message("Scene {number} was deleted.", number=index + 1))

    def _offer_undo(self, message: Message) -> None:
        """Say what was done, with an offer to undo it that goes at the next step."""
        undo = Offer(Message("Undo"), self._session.undo)
        self._intents.notices.say(message, undo)
