"""The run bar, which names the kept runs and lets the user choose, keep or remove one."""

import html
from functools import partial

from PySide6.QtGui import QResizeEvent

from losslab.core.i18n.keys import key_name
from losslab.core.i18n.language import tr
from losslab.core.scenes import edits
from losslab.core.scenes.naming import full_names_of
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
            tr("Remove the chosen run ({key})", key=key_name("Shift+K")),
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
            button.setMinimumWidth(button.sizeHint().width())

    def fill_and_edge(self) -> None:
        return None

    def show_scene(self, scene: Scene) -> None:
        full_names = full_names_of(scene.experiments)
        for run, chip in enumerate(self.chips):
            chip.setVisible(run < len(scene.experiments))
            if run < len(scene.experiments):
                chip.relabel(scene.names[run], scene.colours[run])
                chip.mark(run == scene.chosen)
                chip.setToolTip(f"<p>{html.escape(full_names[run])}</p>")
        self.keep.setVisible(len(scene.experiments) < MOST_KEPT)
        self._share_room()

    def width_wanted(self) -> int:
        """Return the width in which no name is cut."""
        buttons = [each for each in (*self.chips, self.keep, self.remove) if not each.isHidden()]
        return sum(button.sizeHint().width() + self.box.spacing() for button in buttons)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_room()

    def _share_room(self) -> None:
        """Shorten the longest names first. A layout would take as much from the shortest."""
        chips = [chip for chip in self.chips if not chip.isHidden()]
        others = [button for button in (self.keep, self.remove) if not button.isHidden()]
        room = self.width() - sum(button.minimumWidth() for button in others)
        room -= self.box.spacing() * (len(chips) + len(others) - 1)
        for given, chip in enumerate(sorted(chips, key=lambda chip: chip.sizeHint().width())):
            chip.setFixedWidth(max(1, min(chip.sizeHint().width(), room // (len(chips) - given))))
            room -= chip.width()
