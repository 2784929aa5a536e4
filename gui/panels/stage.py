"""The cards that an audience sees. The window shows one stage, and exports paint another."""

from PySide6.QtCore import QRect
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from losslab.core.scenes.frame import Frame
from losslab.core.scenes.lesson import Slide
from losslab.core.scenes.panels import SIDE_PANELS, WHOLE_VIEW
from losslab.core.scenes.scene import Scene
from losslab.gui.panels.boundary import BoundaryCard
from losslab.gui.panels.caption import CaptionCard
from losslab.gui.panels.penalty import PenaltyCard
from losslab.gui.panels.recipe import RecipeCard
from losslab.gui.panels.run_bar import RunBar
from losslab.gui.panels.side import SideCard
from losslab.gui.state.intents import Intents
from losslab.gui.widgets.theme import Themed


class Stage(QWidget, Themed):
    def __init__(self, intents: Intents) -> None:
        super().__init__()
        self.caption, self.recipe = CaptionCard(), RecipeCard(intents)
        self.runs = RunBar(intents)
        self.boundary, self.penalty, self.side = (
            BoundaryCard(intents),
            PenaltyCard(intents),
            SideCard(intents),
        )
        for card in (self.caption, self.runs, self.recipe, self.boundary, self.penalty, self.side):
            card.setParent(self)
        self.caption.hide()
        self.runs.hide()
        self.frame: Frame | None = None

    def draw(self, frame: Frame) -> None:
        self.frame = frame
        self.runs.setVisible(frame.scene.kept and not self.theme.presenting)
        if frame.scene.kept:
            self.runs.show_scene(frame.scene)
        self._arrange()
        for card in (self.recipe, self.boundary, self.penalty, self.side):
            card.draw(frame)

    def show_slide(self, slide: Slide | None) -> None:
        self.caption.setVisible(slide is not None)
        if slide is not None:
            self.caption.show_slide(slide)
        self._arrange()

    def restyle(self) -> None:
        if self.frame is not None:
            self.draw(self.frame)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.restyle()

    def _arrange(self) -> None:
        """By hand rather than by a layout, so that no text can push a plot about."""
        if self.frame is None:
            return
        theme, width, top = self.theme, self.width(), 0
        caption = 104 if theme.presenting else 92
        for card, height in ((self.caption, caption), (self.runs, 40), (self.recipe, 68)):
            if not card.isHidden():
                card.setGeometry(0, top, width, theme.px(height))
                top += theme.px(height) + theme.gap
        height = self.height() - top
        # The same in every view, so that the boundary's axes hold still.
        left, upper = round(width * 0.525), self._penalty_height(self.frame.scene, height)
        right = QRect(left + theme.gap, top, width - left - theme.gap, height)
        self.boundary.setGeometry(0, top, left, height)
        self.penalty.setVisible(upper > 0)
        if upper:
            self.penalty.setGeometry(right.adjusted(0, 0, 0, upper - height))
        self.side.setGeometry(right.adjusted(0, upper and upper + theme.gap, 0, 0))

    def _penalty_height(self, scene: Scene, room: int) -> int:
        wanted = room - self.side.pages[scene.view.side].height_wanted(scene, self.theme, room)
        if scene.experiment.cost.formula and not self.theme.exporting:
            wanted = max(wanted, room * 0.56)  # it holds the formula's field too
        # Squeezed any further, its curves could not be told apart.
        squeezed = wanted < min(0.4 * room, self.theme.px(270))
        return 0 if squeezed else round(wanted)


def card_for(panel: str, intents: Intents) -> Stage | BoundaryCard | PenaltyCard | SideCard:
    """What shows one panel alone, or the whole view."""
    cards: dict[str, type[Stage | BoundaryCard | PenaltyCard]] = {
        WHOLE_VIEW: Stage,
        "boundary": BoundaryCard,
        "penalty": PenaltyCard,
    }
    return SideCard(intents) if panel in SIDE_PANELS else cards[panel](intents)
