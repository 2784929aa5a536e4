"""The stage: the cards that an audience sees. The window has one, and exports another."""

from dataclasses import replace

from PySide6.QtCore import QPoint, QRect
from PySide6.QtGui import QCursor, QResizeEvent
from PySide6.QtWidgets import QWidget

from losslab.core.i18n.language import tr
from losslab.core.scenes.frame import Frame
from losslab.core.scenes.lesson import Slide
from losslab.core.scenes.panels import BOUNDARY, PENALTY, SIDE_PANELS, WHOLE_VIEW
from losslab.core.scenes.scene import Scene
from losslab.gui.panels.boundary import BoundaryCard
from losslab.gui.panels.caption import CaptionCard
from losslab.gui.panels.page import PanelCard
from losslab.gui.panels.penalty import PenaltyCard
from losslab.gui.panels.recipe import RecipeCard
from losslab.gui.panels.run_bar import RunBar
from losslab.gui.panels.side import SideCard
from losslab.gui.state.intents import Intents
from losslab.gui.widgets.card import Divider
from losslab.gui.widgets.theme import Themed, apply_theme

_USUAL_ACROSS = 0.525  # the same in every view, so that the boundary's axes hold still
_ACROSS_ALONE = 0.62  # where the boundary has only the strips beside it
_MOST_CAPTION = 0.45  # of the stage's height


def _share(pixels: float, of: int) -> float:
    return round(min(0.75, max(0.25, pixels / max(1, of))), 3)


class Stage(QWidget, Themed):
    def __init__(self, intents: Intents) -> None:
        super().__init__()
        self._intents = intents
        self.caption, self.recipe = CaptionCard(), RecipeCard(intents)
        self.runs = RunBar(intents)
        self.boundary, self.penalty = BoundaryCard(intents), PenaltyCard(intents)
        self.side = SideCard(intents)
        self._sides = [self.side]  # and another, once two of its panels are shown side by side
        for card in (self.caption, self.runs, self.recipe, self.boundary, self.penalty, self.side):
            card.setParent(self)
        self.across = Divider(True, tr("Divider between left and right"), self)
        self.down = Divider(False, tr("Divider between top and bottom"), self)
        self.boundary.tools_toggled.connect(self.restyle)
        self.across.moved.connect(self._move_across)
        self.down.moved.connect(self._move_down)
        self.across.reset.connect(lambda: intents.view(across=None))
        self.down.reset.connect(lambda: intents.view(down=None))
        self.caption.hide()
        self.runs.hide()
        self.frame: Frame | None = None
        self.cards: list[PanelCard] = []  # those on show
        self._answer_to_come = False  # which a verdict on the scoreboard would give away
        self._right = QRect()  # the room of the cards on the right

    def draw(self, frame: Frame) -> None:
        self.frame = frame
        self.runs.setVisible(frame.scene.kept and not self.theme.presenting)
        if frame.scene.kept:
            self.runs.show_scene(frame.scene)
        self.recipe.draw(frame)
        self._arrange(frame.scene)
        if self._answer_to_come and any(trace.verdict for trace in frame.traces):
            frame = replace(frame, traces=tuple(replace(t, verdict=None) for t in frame.traces))
        around = self.boundary.height_around_plots()
        for card in self.cards:
            card.draw(frame)
        if around != self.boundary.height_around_plots():
            self._arrange(frame.scene)
            for card in self.cards:
                card.draw(frame)

    def show_slide(self, slide: Slide | None) -> None:
        self.caption.setVisible(slide is not None)
        self._answer_to_come = bool(slide and slide.caption.answer and not slide.answered)
        if slide is not None:
            self.caption.show_slide(slide)
        # An answer leads, and the count of epochs would outweigh it.
        self.recipe.epoch.size_name = "body" if slide and self.caption.answer.text else "key"
        self.recipe.epoch.updateGeometry()
        self.recipe.epoch.update()
        self.restyle()

    def restyle(self) -> None:
        if self.frame is not None:
            self.draw(self.frame)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.restyle()

    def pointed_at(self) -> str:
        """Return the panel under the pointer, or else the first."""
        at = self.mapFromGlobal(QCursor.pos())
        return next((c for c in self.cards if c.geometry().contains(at)), self.cards[0]).panel

    def _move_across(self, to: QPoint) -> None:
        self._intents.view(across=_share(to.x() - self.theme.gap / 2, self.width()))

    def _move_down(self, to: QPoint) -> None:
        top = self._right.top() + self.theme.gap / 2
        self._intents.view(down=_share(to.y() - top, self._right.height()))

    def _cards_for(self, scene: Scene) -> list[PanelCard]:
        panels = scene.panels
        names = [panel.name for panel in panels if panel.side]
        if len(names) > len(self._sides):
            self._sides.append(SideCard(self._intents))
            self._sides[-1].setParent(self)
            apply_theme(self._sides[-1], self.theme)
        for card, name in zip(self._sides, reversed(names), strict=False):
            # One that stands in for the penalty panel is not the user's to change.
            card.take(name, len(panels), tabbed=card is self.side or bool(scene.view.stage))
        by_name = {c.panel: c for c in (self.boundary, self.penalty, *self._sides[: len(names)])}
        return [by_name[panel.name] for panel in panels]

    def _height_of(self, strip: QWidget, width: int) -> int:
        if strip is self.caption:
            return min(self.caption.height_for(width), round(_MOST_CAPTION * self.height()))
        return self.recipe.height_for(width) if strip is self.recipe else self.theme.px(40)

    def _strips_to_move(self, scene: Scene, column: int) -> list[QWidget]:
        """Return those that must go beside the plane, for it to keep half the window's height."""
        theme, moved = self.theme, list[QWidget]()
        if theme.exporting or BOUNDARY not in scene.panels:
            return moved
        heights = {
            strip: self._height_of(strip, self.width()) + theme.gap
            for strip in (self.runs, self.caption, self.recipe)
            if strip is self.recipe or not strip.isHidden()
        }
        if self.caption in heights and not theme.presenting:
            # With room for an answer, so that the cards hold still when it comes.
            heights[self.caption] = max(heights[self.caption], theme.px(150))
        wanted = self.window().height() / 2 + self.boundary.height_around_plots()
        lacking = wanted + sum(heights.values()) - self.height()
        widths = {self.runs: self.runs.width_wanted(), self.recipe: self.recipe.width_wanted()}
        for strip, height in heights.items():
            if lacking > 0 and widths.get(strip, 0) <= column:
                moved.append(strip)
                lacking -= height
        return moved

    def _stack(self, strips: list[QWidget], room: QRect) -> QRect:
        """Put the strips at the top of the room, and return the rest of it."""
        for strip in strips:
            height = self._height_of(strip, room.width())
            strip.setGeometry(room.left(), room.top(), room.width(), height)
            room = room.adjusted(0, height + self.theme.gap, 0, 0)
        return room

    def _arrange(self, scene: Scene) -> None:
        """Place the cards without a layout, so that no text can push a plot about."""
        width, gap, cards = self.width(), self.theme.gap, self._cards_for(scene)
        share = _ACROSS_ALONE if len(cards) == 1 else scene.view.across or _USUAL_ACROSS
        split = round(width * share)
        plane_first = cards[0] is self.boundary
        moved = self._strips_to_move(scene, width - split - gap if plane_first else split)
        # With the whole stage to itself, the plane takes the recipe's room and keeps its width.
        zoomed = len(cards) == 1 and self.caption.isHidden()
        self.recipe.setVisible(not (zoomed and moved))
        multiples = scene.several and not (scene.view.overlaid or scene.swept)
        wide = multiples or scene.experiment.data.feature_count == 1
        if zoomed or (wide and len(cards) == 1):  # Such plots need width more than height.
            moved = []
        strips = [each for each in (self.caption, self.runs, self.recipe) if not each.isHidden()]
        room = self._stack([each for each in strips if each not in moved], self.rect())
        left, right = room.adjusted(0, 0, split - width, 0), room.adjusted(split + gap, 0, 0, 0)
        beside = self._stack(
            [each for each in strips if each in moved], right if plane_first else left
        )
        left, right = (left, beside) if plane_first else (beside, right)
        self._right = right
        upper = self._penalty_height(scene, right.height()) if len(cards) == 3 else 0
        if len(cards) == 3 and not upper:
            del cards[1]
        places = {
            1: [left if moved else room],
            2: [left, right],
            3: [
                left,
                right.adjusted(0, 0, 0, upper - right.height()),
                right.adjusted(0, upper + gap, 0, 0),
            ],
        }[len(cards)]
        for card, place in zip(cards, places, strict=True):
            card.setGeometry(place)
        for card in (self.boundary, self.penalty, *self._sides):
            card.setVisible(card in cards)
        self.cards = cards
        self.across.setGeometry(split, room.top(), gap, room.height())
        self.down.setGeometry(right.left(), right.top() + upper, right.width(), gap)
        self.across.setVisible(len(cards) > 1)
        self.down.setVisible(len(cards) > 2)

    def _penalty_height(self, scene: Scene, room: int) -> int:
        if scene.view.down:
            return round(scene.view.down * room)
        wanted = room - self.side.page.height_wanted(scene, self.theme, room)
        typed = scene.experiment.cost.formula and not self.theme.exporting
        field = self.penalty.height_of_field() if typed else 0
        if field and not self.side.page.enlarges:  # a plot can give way, where text cannot
            return round(max(wanted, room * 0.56))
        # Squeezed any further, its curves could not be told apart.
        squeezed = wanted - field < min(0.4 * room, self.theme.px(270))
        return field if squeezed else round(wanted)


def card_for(panel: str, intents: Intents) -> Stage | PanelCard:
    """Return what shows one panel alone, or the whole view."""
    if panel in SIDE_PANELS:
        card = SideCard(intents)
        card.take(panel, sharing=3)
        return card
    cards: dict[str, type[Stage | BoundaryCard | PenaltyCard]] = {
        WHOLE_VIEW: Stage,
        BOUNDARY.name: BoundaryCard,
        PENALTY.name: PenaltyCard,
    }
    return cards[panel](intents)
