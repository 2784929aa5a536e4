"""The open lesson: walking its beats, and writing its scenes."""

from collections.abc import Hashable
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from losslab.core.experiments.data import Dataset
from losslab.core.i18n.language import Message, current_language, tr
from losslab.core.scenes import edits
from losslab.core.scenes.lesson import (
    MAX_TEXT,
    Beat,
    Document,
    Place,
    Slide,
    as_taught,
    at_mark,
    no_room,
    places,
)
from losslab.core.scenes.scene import Caption, Scene
from losslab.gui.state.history import Moment
from losslab.gui.state.intents import Intents, Notice, Offer
from losslab.gui.state.player import Player
from losslab.gui.state.session import Session
from losslab.gui.state.text_change import TextChange


def _opening(scene: Scene) -> Scene:
    """Pinned values would answer the question, so they wait for the run."""
    return edits.with_view(scene, pinned=None) if scene.mark > scene.cursor else scene


def _at(scenes: tuple[Scene, ...], place: Place) -> Moment:
    """As it was written."""
    scene = scenes[place.scene]
    shown = _opening(scene) if place.beat == Beat.QUESTION else at_mark(scene)
    return Moment(shown, scenes, place)


class Lecture(QObject):
    changed = Signal()

    def __init__(self, session: Session, player: Player, intents: Intents) -> None:
        super().__init__(session)
        self._session, self._player, self._intents = session, player, intents
        self._left: dict[Dataset, Scene] = {}
        session.returned.connect(self._follow_undo)

    @property
    def scenes(self) -> tuple[Scene, ...]:
        return self._session.lesson

    @property
    def place(self) -> Place:
        return self._session.place

    @property
    def current(self) -> Scene:
        return self.scenes[self.place.scene]

    @property
    def slide(self) -> Slide | None:
        if not self.scenes:
            return None
        return Slide(
            self.current.caption,
            self.place.scene + 1,
            len(self.scenes),
            self.place.beat == Beat.ANSWER,
        )

    @property
    def off_script(self) -> bool:
        return self._session.moment.off_script

    @property
    def left_behind(self) -> list[Scene]:
        """Views with the user's own points that the lesson moved on from, and no scene holds."""
        held = {scene.experiment.data for scene in self.scenes}
        return [scene for data, scene in self._left.items() if data not in held]

    def open(self, document: Document) -> None:
        self._player.pause()
        self._left = {}
        if resume := document.resume:
            moment = Moment(resume.scene, document.scenes, Place(resume.index_in_lesson))
        elif document.is_lesson:
            moment = _at(document.scenes, Place())
        else:
            moment = Moment(document.scenes[0])
        self._intents.noticed.emit(None)
        self._session.begin(moment)
        self.changed.emit()

    def jump(self, index: int) -> None:
        self._go(Place(index))

    def _go(self, place: Place) -> None:
        self._leave_for(_at(self.scenes, place))

    def _leave_for(self, moment: Moment) -> None:
        self._player.pause()
        shown = self._session.scene
        data = shown.experiment.data
        if (data.edited or not data.built_in) and data != self.current.experiment.data:
            # Undo brings them back too, but ends with the window or the file.
            titles = {code: Caption(text.title) for code, text in self.current.captions.items()}
            self._left[data] = replace(shown, captions=titles)
        self._intents.noticed.emit(None)
        self._session.go(moment)
        self.changed.emit()

    def _stay(self, scenes: tuple[Scene, ...], place: Place, merging: Hashable = None) -> None:
        """What is on screen stays."""
        self._session.go(Moment(self._session.scene, scenes, place), merging)
        self.changed.emit()

    def _follow_undo(self, to_another_scene: bool) -> None:
        if to_another_scene:
            self._player.pause()
        self.changed.emit()

    def forward(self) -> None:
        """Within a scene, whatever the lecturer has changed stays changed."""
        scene, session = self.current, self._session
        cut_short = self._player.playing and self.place.beat == Beat.RUN
        if cut_short:
            self._player.seek(scene.mark)
        place = next((place for place in places(self.scenes) if place > self.place), None)
        if place is None:
            self._intents.noticed.emit(Notice(Message("That was the last scene.")))
        elif place.scene == self.place.scene:
            if place.beat == Beat.RUN:
                if session.scene.view.pinned is None:
                    self._intents.view(pinned=scene.view.pinned)
                if session.scene.cursor >= scene.mark:
                    session.seek(scene.cursor)
                self._player.play(scene.mark)
            self._stay(self.scenes, place)
        elif not cut_short:
            self._go(place)

    def back(self) -> None:
        earlier = [place for place in places(self.scenes) if place < self.place]
        self._go(earlier[-1] if earlier else Place())

    def restore(self) -> None:
        """Back to the scene's question."""
        if self.scenes:
            self.jump(self.place.scene)

    def add(self) -> bool:
        """Whether there was room."""
        index = self.place.scene + 1 if self.scenes else 0
        scene = as_taught(self._on_screen(), {current_language(): Caption(tr("New scene"))})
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
        scene = as_taught(shown, old.captions)
        if self.place.beat == Beat.QUESTION and shown.cursor == old.cursor:
            # The run has not been played yet, so what it would have revealed is kept.
            mark = edits.with_runs(
                at_mark(old), shown.experiments, shown.chosen, linked=shown.linked
            ).cursor
            pinned = old.view.pinned if shown.view.pinned is None else shown.view.pinned
            scene = replace(edits.with_view(scene, pinned=pinned), cursor=shown.cursor, mark=mark)
        scenes, number = self._with_current(scene), self.place.scene + 1
        if scenes == self.scenes:
            same = Message("Scene {number} shows this view already.", number=number)
            self._intents.noticed.emit(Notice(same))
        elif self._fits(scenes):
            self._stay(scenes, self.place)
            self._offer_undo(Message("Scene {number} now shows this view.", number=number))

    def write(self, part: str, text: str) -> None:
        """Set the caption's title, question or answer."""
        scene = self.current
        change = TextChange.between(getattr(scene.caption, part), text)
        caption = replace(scene.caption, **{part: change.within(MAX_TEXT)})
        scene = replace(scene, captions={**scene.captions, current_language(): caption})
        # Erasing is a step apart from typing, or undo could not bring back what was just typed.
        if not change.is_keystroke:
            self._session.history.end_step()
        self._stay(self._with_current(scene), self.place, merging=(part, bool(change.added)))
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
            self._leave_for(_at(rest, Place(min(index, len(rest) - 1))))
        else:
            self._stay((), Place())
        self._offer_undo(Message("Scene {number} was deleted.", number=index + 1))

    def _offer_undo(self, message: Message) -> None:
        """The next step takes the notice away, so the offer can only undo this one."""
        undo = Offer(Message("Undo"), self._session.undo)
        self._intents.noticed.emit(Notice(message, (undo,)))
