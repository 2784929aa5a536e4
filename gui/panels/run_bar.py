"""The kept runs by name: click one to choose it, keep it again, or remove it."""

from functools import partial

from losslab.core.i18n.language import tr
from losslab.core.scenes import edits
from losslab.core.scenes.scene import MOST_KEPT, Scene
from losslab.gui.state.intents import Intents
from losslab.gui.widgets.buttons import Button
from losslab.gui.widgets.card import Card


def keep_button(intents: Intents) -> Button:
    tip = tr("Leave this run on screen, and run the next change beside it (K)")
    return Button(tr("Keep run"), partial(intents.edited.emit, edits.keeping), "small", tip)


class RunBar(Card):
    def __init__(self, intents: Intents) -> None:
        super().__init__(across=True)
        self.chips = [Button("", partial(intents.choose, run), "run") for run in range(MOST_KEPT)]
        self.keep = keep_button(intents)
        self.remove = Button(
            tr("Remove"),
            partial(intents.edited.emit, edits.removing_chosen),
            "small",
            tr("Remove the chosen run (Shift+K)"),
        )
        for chip in self.chips:
            self.box.addWidget(chip)
        self.box.addStretch(1)
        for button in (self.keep, self.remove):
            self.box.addWidget(button)

    def restyle(self) -> None:
        self.box.setContentsMargins(0, 0, 0, 0)
        self.box.setSpacing(self.theme.px(8))
        for button in (self.keep, self.remove):
            button.setMinimumWidth(button.sizeHint().width())  # long names give way first

    def fill_and_edge(self) -> None:
        return None

    def show_scene(self, scene: Scene) -> None:
        for run, chip in enumerate(self.chips):
            chip.setVisible(run < len(scene.experiments))
            if run < len(scene.experiments):
                chip.relabel(scene.names[run], scene.colours[run])
                chip.mark(run == scene.chosen)
        self.keep.setVisible(len(scene.experiments) < MOST_KEPT)
