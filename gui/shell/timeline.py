"""Play, step and scrub."""

import math
from functools import partial

from PySide6.QtWidgets import QVBoxLayout, QWidget

from losslab.core.experiments.experiment import MAX_EPOCHS
from losslab.core.experiments.run import Cursor
from losslab.core.i18n.language import number, tr
from losslab.core.scenes.frame import Frame
from losslab.gui.panels.names import part_of_epoch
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
    """Its value is the epoch, on a logarithmic track."""

    def value_at(self, share: float) -> int:
        return round(math.expm1(share * math.log1p(self.maximum())))

    def share_of(self, epoch: float) -> float:
        return math.log1p(epoch) / math.log1p(self.maximum())

    def show_epoch(self, epoch: float, last: int) -> None:
        self.show_value(int(epoch), last, math.log1p(epoch) / math.log1p(last))
        self.ticks = [(self.share_of(tick), text) for tick, text in epoch_ticks(last)]


class Timeline(Card):
    def __init__(self, player: Player, intents: Intents) -> None:
        super().__init__(across=True)
        self._player, self._trained = player, MAX_EPOCHS
        self.play = IconButton("play", tr("Play or pause"), player.toggle, size=70)
        self.buttons = {
            "first": IconButton("first", tr("First epoch"), partial(player.seek, Cursor())),
            "back": IconButton("back", tr("One epoch back"), partial(player.step_epoch, -1)),
            "play": self.play,
            "forward": IconButton(
                "forward", tr("One epoch forward"), partial(player.step_epoch, 1)
            ),
            "last": IconButton("last", tr("Last epoch"), player.to_end),
        }
        self.state = Text(size="small", colour="muted")
        self.epoch = NumberField(
            tr("Epoch"),
            intents.refuse,
            lambda epoch: player.seek(Cursor(epoch)),
            whole_numbers=True,
        )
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
        self.slider.chosen.connect(lambda epoch: player.seek(Cursor(epoch)))
        player.changed.connect(self._show_player)
        self._show_player()

    def restyle(self) -> None:
        super().restyle()
        theme = self.theme
        self.setFixedHeight(theme.px(92))
        self._counter.setFixedWidth(theme.px(210))
        self.speed.setFixedWidth(
            max(text_width(self.speed.itemText(0), max(13, theme.small)) + theme.px(56), 1)
        )
        self.epoch.setStyleSheet(
            f"QLineEdit {{ font-size: {theme.key}px; font-weight: bold; padding: 0; }}"
            "QLineEdit:!focus:!hover { border-color: transparent; }"
        )

    def _show_player(self) -> None:
        self.play.icon_name = "pause" if self._player.playing else "play"
        self.play.update()
        self.speed.select(self._player.speed)

    def show_progress(self, epochs: int) -> None:
        self._trained = epochs
        ready = min(1.0, round(self.slider.share_of(epochs), 2))
        if ready != self.slider.ready:
            self.slider.ready = ready
            self.slider.update()

    def draw(self, frame: Frame) -> None:
        experiment, cursor = frame.scene.experiment, frame.cursor
        for widget in (*self.buttons.values(), self.epoch, self.slider):
            widget.setEnabled(frame.scene.last_epoch > 0)
        state = (
            tr("No epochs") if all(run.one_step for run in frame.scene.experiments) else tr("Epoch")
        )
        if not frame.caught_up:
            state = tr("Training to {epoch}…", epoch=frame.scene.cursor.epoch)
        else:
            state += part_of_epoch(frame)
        self.state.show_text(state)
        self.epoch.show_value(cursor.epoch)
        self.slider.colour = self.theme.line_colour(frame.scene.colour)
        now = cursor.epoch + cursor.update / experiment.updates_per_epoch
        self.slider.show_epoch(now, experiment.epochs)
        self.show_progress(self._trained)
