"""Play, step and scrub."""

import math
from functools import partial

from PySide6.QtWidgets import QVBoxLayout, QWidget

from losslab.core.i18n.language import number, tr
from losslab.core.runs.experiment import MAX_EPOCHS
from losslab.core.scenes.frame import Frame
from losslab.core.scenes.lesson import turns
from losslab.core.scenes.panels import TURNING
from losslab.core.scenes.view import FULL_TURN
from losslab.gui.panels.names import epoch_shown, part_of_epoch
from losslab.gui.plotting.axis import epoch_ticks
from losslab.gui.state.intents import Intents
from losslab.gui.state.player import SPEEDS, Player
from losslab.gui.widgets.buttons import Dropdown, IconButton
from losslab.gui.widgets.card import Card, Strip
from losslab.gui.widgets.fields import NumberField
from losslab.gui.widgets.slider import Slider
from losslab.gui.widgets.text import Text
from losslab.gui.widgets.theme import text_width


class EpochSlider(Slider):
    """Its value is the epoch, on a logarithmic track, or else the degrees of a line that turns."""

    _in_degrees = False

    def value_at(self, share: float) -> int:
        if self._in_degrees:
            return super().value_at(share)
        return round(math.expm1(share * math.log1p(self.maximum())))

    def share_of(self, epoch: float) -> float:
        return math.log1p(epoch) / math.log1p(self.maximum())

    def show_epoch(self, epoch: float, last: int) -> None:
        self._in_degrees = False
        self.show_value(int(epoch), last, math.log1p(epoch) / math.log1p(last))
        self.ticks = [(self.share_of(tick), text) for tick, text in epoch_ticks(last)]

    def show_turn(self, degrees: float) -> None:
        self._in_degrees, full = True, round(FULL_TURN)
        self.show_value(round(degrees), full, degrees / full)
        self.ticks = [(tick / full, f"{tick}°") for tick in range(0, full + 1, 90)]


class Timeline(Card):
    def __init__(self, player: Player, intents: Intents) -> None:
        super().__init__(across=True)
        self._player, self._trained, self._turning = player, MAX_EPOCHS, False
        self.play = IconButton("play", tr("Play or pause"), player.toggle, size=70)
        self.buttons = {
            "first": IconButton("first", tr("First epoch"), partial(player.go_to, 0)),
            "back": IconButton("back", tr("One epoch back"), partial(player.step_epoch, -1)),
            "play": self.play,
            "forward": IconButton(
                "forward", tr("One epoch forward"), partial(player.step_epoch, 1)
            ),
            "last": IconButton("last", tr("Last epoch"), player.to_end),
        }
        self.state = Text(size="small", colour="muted")
        self.epoch = NumberField(tr("Epoch"), intents.refuse, player.go_to, whole_numbers=True)
        self.slider = EpochSlider(tr("Timeline"))
        speeds = ((speed, tr("Speed {factor}×", factor=number(speed))) for speed in SPEEDS)
        self.speed = Dropdown(tr("Speed"), player.set_speed, speeds)
        self._counter = QWidget()
        column = QVBoxLayout(self._counter)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.state)
        column.addWidget(self.epoch)
        for widget in (
            Strip(*self.buttons.values(), spacing=6),
            self._counter,
            self.slider,
            self.speed,
        ):
            self.box.addWidget(widget, int(widget is self.slider))
        self.slider.sliderPressed.connect(player.pause)
        self.slider.chosen.connect(player.go_to)
        player.changed.connect(self._show_player)
        self._show_player()

    def restyle(self) -> None:
        super().restyle()
        theme = self.theme
        self.setFixedHeight(theme.px(92))
        # A card's usual margins would cut the letters above the epoch's number.
        self.box.setContentsMargins(theme.padding, theme.px(3), theme.padding, theme.px(3))
        self._counter.setFixedWidth(theme.px(210))
        self.speed.setFixedWidth(
            max(text_width(self.speed.itemText(0), max(13, theme.small)) + theme.px(56), 1)
        )
        self.epoch.setStyleSheet(
            f"QLineEdit {{ font-size: {theme.key}px; font-weight: bold; padding: 0; }}"
            "QLineEdit:!focus:!hover { border-color: transparent; }"
        )

    def _show_player(self) -> None:
        self.play.show_icon("pause" if self._player.playing else "play")
        self.speed.select(self._player.speed)

    def show_progress(self, epochs: int) -> None:
        self._trained = epochs
        ready = 1.0 if self._turning else min(1.0, round(self.slider.share_of(epochs), 2))
        if ready != self.slider.ready:
            self.slider.ready = ready
            self.slider.update()

    def draw(self, frame: Frame) -> None:
        self._turning = turns(frame.scene)
        for widget in (*self.buttons.values(), self.epoch, self.slider):
            widget.setEnabled(frame.scene.last_epoch > 0 or self._turning)
        self.slider.colour = self.theme.line_colour(frame.scene.colour)
        if self._turning:
            self.state.show_text(tr("Degrees turned"))
            self.epoch.show_value(round(frame.scene.view.of(TURNING).turn))
            self.slider.show_turn(frame.scene.view.of(TURNING).turn)
        else:
            self._show_epoch(frame)
        self.show_progress(self._trained)

    def _show_epoch(self, frame: Frame) -> None:
        experiment, cursor = frame.scene.experiment, frame.cursor
        state = (
            tr("No epochs") if all(run.one_step for run in frame.scene.experiments) else tr("Epoch")
        )
        if not frame.caught_up:
            state = tr("Training to {epoch}…", epoch=frame.scene.cursor.epoch)
        else:
            state += part_of_epoch(frame)
        self.state.show_text(state)
        self.epoch.show_value(epoch_shown(frame))
        now = cursor.epoch + cursor.update / experiment.updates_per_epoch
        self.slider.show_epoch(now, experiment.epochs)
