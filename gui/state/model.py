"""All of one window's state. It outlives the widgets, which a change of language rebuilds."""

from dataclasses import replace

from PySide6.QtCore import QObject

from losslab.core.data.catalogue import built_in
from losslab.core.runs.defaults import set_up
from losslab.core.runs.run import Cursor
from losslab.core.scenes import edits
from losslab.core.scenes.scene import Scene, scene_of
from losslab.core.verdicts.verdict import Fix
from losslab.gui.state.background import Background
from losslab.gui.state.classes import Classes
from losslab.gui.state.documents import Documents
from losslab.gui.state.intents import Intents
from losslab.gui.state.lecture import Lecture
from losslab.gui.state.player import Player
from losslab.gui.state.preferences import Preferences
from losslab.gui.state.session import Session


def opening_scene() -> Scene:
    return scene_of(set_up(built_in("unit-square")))


class Model:
    def __init__(self, preferences: Preferences, parent: QObject) -> None:
        self.preferences = preferences
        self.intents = Intents(parent)
        self.session = Session(opening_scene(), self.intents, parent)
        self.player = Player(self.session, self.intents)
        self.lecture = Lecture(self.session, self.player, self.intents)
        self.background = Background(self.session.results.second_worker, self.intents)
        self.documents = Documents(
            self.session, self.lecture, self.background, self.intents, preferences
        )
        self.classes = Classes(self.session, self.player, self.background, self.intents)
        self.classes.lesson_changed.connect(self.lecture.changed)
        self.documents.opened.connect(self.classes.stop_watching)

    def apply_fix(self, fix: Fix) -> None:
        """Apply it and play from the start, so that the class sees it work."""

        def mend(scene: Scene) -> Scene:
            experiment = fix.experiment
            more_epochs = experiment.epochs > scene.experiment.epochs
            return replace(
                edits.with_experiment(scene, experiment),
                cursor=scene.cursor if more_epochs else Cursor(),
            )

        self.session.edit(mend)
        self.player.play()

    def close(self) -> None:
        self.player.pause()
        self.session.close()
        self.documents.close()
        self.classes.close()
