"""The open lesson: walking its beats, and writing its scenes."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from losslab.core.i18n.language import Message, current_language, tr
from losslab.core.scenes import edits
from losslab.core.scenes.lesson import MAX_SCENES, Beat, Place, Slide, as_taught, at_mark, places
from losslab.core.scenes.scene import Caption, Scene
from losslab.gui.state.intents import Intents, Notice, Offer
from losslab.gui.state.player import Player
from losslab.gui.state.session import Session


def _opening(scene: Scene) -> Scene:
    """Pinned values would answer the question, so they wait for the run."""
    return edits.with_view(scene, pinned=None) if scene.mark > scene.cursor else scene


class Lecture(QObject):
    changed = Signal()

    def __init__(self, session: Session, player: Player, intents: Intents) -> None:
        super().__init__(session)
        self._session, self._player, self._intents = session, player, intents
        self.scenes: tuple[Scene, ...] = ()
        self.place = Place()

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
        return bool(self.scenes) and self._session.scene.work != self.current.work

    def open(self, scenes: tuple[Scene, ...], index: int = 0) -> None:
        self.scenes, self.place = scenes, Place(index)
        if scenes:
            self._go(self.place)
        else:
            self.changed.emit()

    def jump(self, index: int) -> None:
        self._go(Place(index))

    def _go(self, place: Place) -> None:
        self.place = place
        self._player.pause()
        self._intents.noticed.emit(None)
        self._session.show(
            _opening(self.current) if place.beat == Beat.QUESTION else at_mark(self.current)
        )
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
            self.place = place
            if place.beat == Beat.RUN:
                if session.scene.view.pinned is None:
                    self._intents.view(pinned=scene.view.pinned)
                if session.scene.cursor >= scene.mark:
                    session.seek(scene.cursor)
                self._player.play(scene.mark)
            self.changed.emit()
        elif not cut_short:
            self._go(place)

    def back(self) -> None:
        earlier = [place for place in places(self.scenes) if place < self.place]
        self._go(earlier[-1] if earlier else Place())

    def restore(self) -> None:
        """Back to the scene's question, as one step that can be undone."""
        if self.scenes:
            self.place = Place(self.place.scene)
            self._player.pause()
            self._session.edit(lambda _: _opening(self.current))
            self.changed.emit()

    def add(self) -> None:
        if len(self.scenes) >= MAX_SCENES:
            self._intents.refuse(
                Message("A lesson holds at most {limit} scenes.", limit=MAX_SCENES)
            )
            return
        index = self.place.scene + 1 if self.scenes else 0
        captions = {current_language(): Caption(tr("New scene"))}
        self.scenes = (
            *self.scenes[:index],
            as_taught(self._on_screen(), captions),
            *self.scenes[index:],
        )
        self.place = Place(index, Beat.ANSWER)
        self.changed.emit()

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
        scenes, index = self.scenes, self.place.scene
        self._replace(scene)
        self._offer_undo(
            Message("Scene {number} now shows this view.", number=index + 1), scenes, index
        )

    def retitle(self, caption: Caption) -> None:
        self._replace(
            replace(self.current, captions={**self.current.captions, current_language(): caption})
        )

    def _replace(self, scene: Scene) -> None:
        index = self.place.scene
        self.scenes = (*self.scenes[:index], scene, *self.scenes[index + 1 :])
        self.changed.emit()

    def move(self, by: int) -> None:
        scenes, index = list(self.scenes), self.place.scene
        if 0 <= index + by < len(scenes):
            scenes.insert(index + by, scenes.pop(index))
            self.scenes, self.place = tuple(scenes), self.place._replace(scene=index + by)
            self.changed.emit()

    def delete(self) -> None:
        scenes, index = self.scenes, self.place.scene
        self.open((*scenes[:index], *scenes[index + 1 :]), max(0, min(index, len(scenes) - 2)))
        self._offer_undo(Message("Scene {number} was deleted.", number=index + 1), scenes, index)

    def _offer_undo(self, message: Message, scenes: tuple[Scene, ...], index: int) -> None:
        undo = Offer(Message("Undo"), lambda: self.open(scenes, index))
        self._intents.noticed.emit(Notice(message, (undo,)))
