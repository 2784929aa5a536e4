"""Every number and switch of the experiment that is not in the top bar."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout, QScrollArea, QSizePolicy, QVBoxLayout, QWidget

from losslab.core.data.dataset import Dataset, LabelNoise, Sample, with_label_noise
from losslab.core.data.features import EXTRA_SYMBOLS, extras_for
from losslab.core.data.holding_out import FRESH_POINTS
from losslab.core.i18n.language import number, percent, tr
from losslab.core.plumbing.limits import MAX_SEED
from losslab.core.runs.experiment import NUMBERS, SETTINGS, SWITCHES, Experiment
from losslab.core.runs.notation import strength_of
from losslab.core.runs.settings import Extras, Setting, Start, Switch
from losslab.core.scenes import edits
from losslab.core.scenes.scene import Scene
from losslab.gui.panels.names import subscripted
from losslab.gui.panels.run_bar import keep_button
from losslab.gui.state.intents import Intents
from losslab.gui.widgets.buttons import Button, Dropdown
from losslab.gui.widgets.card import Drawer, Strip
from losslab.gui.widgets.fields import NumberField
from losslab.gui.widgets.slider import Slider
from losslab.gui.widgets.text import RIGHT, Text
from losslab.gui.widgets.theme import Themed, apply_theme
from losslab.gui.window.importer import Holding
from losslab.gui.window.own_code import CallSettings

_RATE_DECADES = 5
_RATE_STEPS = 500
_SHARES = (0.2, 0.3, 0.5)
_FLIPPED_SHARES = (0.0, 0.05, 0.1, 0.2, 0.3)


class RateSlider(Slider):
    """A slider over five decades around the safe learning rate, with the limit marked."""

    def __init__(self, intents: Intents) -> None:
        super().__init__(tr("Learning rate"))
        self._intents, self._lowest, self._shift = intents, -5, 0
        self.setSingleStep(_RATE_STEPS // 50)
        self.sliderPressed.connect(intents.drag_began)
        self.sliderReleased.connect(intents.drag_ended)
        self.chosen.connect(self._choose)

    def _share(self, rate: float) -> float:
        return (math.log10(rate) - self._lowest) / _RATE_DECADES

    def _choose(self, value: int) -> None:
        power = self._lowest + value / _RATE_STEPS * _RATE_DECADES
        self._intents.settings(rate=float(f"{10**power:.2g}"))

    def show_experiment(self, experiment: Experiment) -> None:
        limit = experiment.rate_limit
        usual = (round(math.log10(experiment.safe_rate)) if len(experiment.data) else -2) - 3
        power = math.log10(experiment.rate)
        if not self.isSliderDown():  # the span makes room for a rate that was typed beyond it
            self._shift = min(0, math.floor(power) - usual) + max(
                0, math.ceil(power) - usual - _RATE_DECADES
            )
        self._lowest = usual + self._shift
        share, self.limit = self._share(experiment.rate), limit and self._share(limit)
        self.show_value(round(share * _RATE_STEPS), _RATE_STEPS, share)
        self.setAccessibleDescription(number(experiment.rate, 6))  # its value is only a position
        self.ticks = [
            (0.0, number(10.0**self._lowest)),
            (1.0, number(10.0 ** (self._lowest + _RATE_DECADES))),
        ]
        if limit:
            self.ticks.insert(1, (min(0.62, self._share(limit)), tr("limit {limit}", limit=limit)))
        self.update()


class StartFields(QWidget, Themed):
    """A field for each start weight, three to a row, under the name of its group."""

    def __init__(self, intents: Intents) -> None:
        super().__init__()
        self._intents = intents
        self.fields: list[NumberField] = []
        self._titles: list[Text] = []
        self._groups: list[tuple[str, int]] = []
        self._weights: list[float] = []
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._add_field()  # so that the later ones can follow it in the order of Tab

    def restyle(self) -> None:
        self._grid.setSpacing(self.theme.px(6))

    def _add_field(self) -> None:
        index = len(self.fields)
        name = tr("Start weight {number}", number=index)
        field = NumberField(name, self._intents.refuse, partial(self._set, index))
        field.setParent(self)
        if self.fields:
            self.setTabOrder(self.fields[-1], field)
        self.fields.append(field)

    def _set(self, index: int, value: float) -> None:
        start = (value if at == index else weight for at, weight in enumerate(self._weights))
        self._intents.settings(start=tuple(start))

    def _arrange(self) -> None:
        while len(self.fields) < len(self._weights):
            self._add_field()
        self._titles += [Text(size="small") for _ in self._groups[len(self._titles) :]]
        for widget in (*self._titles, *self.fields):
            self._grid.removeWidget(widget)
        fields, row = iter(self.fields), 0
        for title, (text, count) in zip(self._titles, self._groups, strict=False):
            title.show_text(text)
            self._grid.addWidget(title, row, 0, 1, 3)
            for place in range(count):
                self._grid.addWidget(next(fields), row + 1 + place // 3, place % 3)
            row += 1 + math.ceil(count / 3)
        for widget in (*self._titles, *self.fields):
            widget.setVisible(self._grid.indexOf(widget) >= 0)
        apply_theme(self, self.theme)

    def show_experiment(self, experiment: Experiment) -> None:
        self._weights, groups = experiment.initial_weights.tolist(), _start_groups(experiment)
        if groups != self._groups:
            self._groups = groups
            self._arrange()
        for index, (field, weight) in enumerate(zip(self.fields, self._weights, strict=False)):
            field.setEnabled(experiment.uses("start") and (index > 0 or experiment.bias))
            field.show_value(weight)


def _start_groups(experiment: Experiment) -> list[tuple[str, int]]:
    """Return the title and the size of each group of weights, in their order."""
    plain, extras = 1 + experiment.data.feature_count, experiment.extras
    if units := experiment.hidden:
        names = (subscripted("u", unit + 1) for unit in range(units))
        return [
            (tr("Start for {features}, bias first", features="v"), 1 + units),
            *((tr("Start for {features}", features=name), plain + len(extras)) for name in names),
        ]
    title = tr("Start for {features}", features=[EXTRA_SYMBOLS[name] for name in extras])
    return [(str(SETTINGS["start"].title), plain), *([(title, len(extras))] if extras else [])]


class SettingsDrawer(Drawer):
    def __init__(
        self,
        intents: Intents,
        resample: Callable[..., object],
        hold_out: Callable[[Dataset, Holding, int], object],
        take_over: Callable[[], object],
    ) -> None:
        super().__init__()
        self._intents, self._resample, self._hold_out = intents, resample, hold_out
        self._experiment: Experiment | None = None
        self._held_choices: dict[Holding, str] = {}
        self.fields: dict[str, NumberField] = {}
        self.checks: dict[str, QCheckBox] = {}
        inside, scroll = QWidget(), QScrollArea()
        self._column = QVBoxLayout(inside)
        self.rate_slider = RateSlider(intents)
        self.strength = Text(size="small", colour="muted", align=RIGHT)
        self._start = StartFields(intents)
        self.start = self._start.fields
        self.random = Button(tr("Random"), self._draw_start, "small")
        self.new_sample = Button(tr("New sample"), self._draw_again, "small")
        self.zero = Button(tr("Zero"), intents.start_at_zero, "small")
        self._take_over = Button(tr("Continue from here"), take_over, "small")
        self._sample_rows = [
            self._field("size", tr("Points"), partial(self._set_sample, "size"), whole=True),
            self._field("noise", tr("Noise"), partial(self._set_sample, "noise")),
        ]
        self._sample_rows.append(Strip(None, self.new_sample))
        self.held_out = Dropdown(tr("Held-out points"), self._set_held_out)
        shares = [(share, percent(share)) for share in _FLIPPED_SHARES]
        self.flip = Dropdown(tr("Flipped labels"), self._set_label_noise, shares)
        self.keep = keep_button(intents)
        self._rows: dict[str, QWidget] = {}  # of the numbers, by setting
        held_out = Strip(Text(tr("Held-out points"), "small"), 1, self.held_out, 1)
        self.call = CallSettings(intents)
        flip = Strip(Text(tr("Flipped labels"), "small"), 1, self.flip, 1)
        for widget in (self.call, *self._sample_rows, held_out, flip, *self._setting_rows()):
            # Never squeezed: where they do not all fit, the drawer scrolls.
            widget.setSizePolicy(widget.sizePolicy().horizontalPolicy(), QSizePolicy.Policy.Fixed)
            self._column.addWidget(widget)
        self._column.addStretch(1)
        scroll.setWidget(inside)
        scroll.setWidgetResizable(True)
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.box.addWidget(Strip(Text(tr("Settings"), bold=True), 1, self.keep))
        self.box.addWidget(scroll, 1)

    def restyle(self) -> None:
        super().restyle()
        self._column.setContentsMargins(0, 0, self.theme.px(7), 0)
        self._column.setSpacing(self.theme.px(7))
        self.call.box.setSpacing(self.theme.px(7))

    def _setting_rows(self) -> Iterator[QWidget]:
        for kind, settings in groupby((s for s in SETTINGS.values() if not s.of_model), type):
            if kind is Switch:  # those that stand together share a row
                yield Strip(*(self._check(each.name, str(each.title)) for each in settings))
            else:
                for setting in settings:
                    yield from self._rows_of(setting)

    def _rows_of(self, setting: Setting) -> Iterator[QWidget]:
        name, title = setting.name, str(setting.title)
        if isinstance(setting, Start):
            yield self._start
            yield Strip(None, self.random, self.zero, self._take_over, spacing=6)
        elif isinstance(setting, Extras):
            yield Text(title, "small")
            yield Strip(*(self._check(extra, symbol) for extra, symbol in EXTRA_SYMBOLS.items()))
        else:
            self._rows[name] = self._field(name, title, whole=NUMBERS[name].whole)
            yield self._rows[name]
        if setting is SETTINGS["rate"]:
            yield self.rate_slider
        elif setting is SETTINGS["l2"]:
            yield self.strength

    def _field(
        self,
        name: str,
        title: str,
        commit: Callable[[Any], object] | None = None,
        whole: bool = False,
    ) -> QWidget:
        commit = commit or (lambda value: self._intents.settings(**{name: value}))
        self.fields[name] = NumberField(title, self._intents.refuse, commit, whole)
        return Strip(Text(title, "small"), 4, self.fields[name], 3)

    def _check(self, name: str, title: str) -> QCheckBox:
        check = self.checks[name] = QCheckBox(title)
        check.setAccessibleName(title)
        check.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # so that Space still plays after a click
        if name in EXTRA_SYMBOLS:
            check.clicked.connect(self._set_extras)
        else:
            check.clicked.connect(lambda on: self._intents.settings(**{name: on}))
        return check

    def _set_extras(self) -> None:
        extras = tuple(name for name in EXTRA_SYMBOLS if self.checks[name].isChecked())
        self._intents.edited.emit(lambda scene: edits.with_extras(scene, extras))

    def _draw_start(self) -> None:
        """Let the seed decide a network's start, or take the next seed if it does already."""
        if self._experiment and self._experiment.draws_start:
            self._intents.settings(seed=(self._experiment.seed + 1) % MAX_SEED)
        else:
            self._intents.start(())

    def _set_sample(self, name: str, value: Any) -> None:
        if self._experiment and (data := self._experiment.data).sample:
            self._resample(data, **{name: value})

    def _set_label_noise(self, share: float) -> None:
        if experiment := self._experiment:
            noise = LabelNoise(share, experiment.seed) if share else None
            self._intents.data(partial(with_label_noise, noise=noise))

    def _show_label_noise(self, data: Dataset) -> None:
        share = data.label_noise.share if data.label_noise else 0.0
        if self.flip.findData(share) < 0:  # a file can hold any share
            self.flip.addItem(percent(share), share)
        self.flip.select(share)
        self.flip.setEnabled(bool(len(data) or share))

    def _set_held_out(self, choice: Holding) -> None:
        if experiment := self._experiment:
            self._hold_out(experiment.data, choice, experiment.seed)
            self._show_held_out(self._experiment.data)  # until the new points arrive, if they do

    def _show_held_out(self, data: Dataset) -> None:
        held = data.held_out
        now: Holding = None
        if held is not None:
            now = held.share if held.source == "share" else held.source
        shares = sorted({*_SHARES, *([now] if isinstance(now, float) else [])})
        choices: dict[Holding, str] = {None: tr("None")}
        choices |= {share: percent(share) for share in shares}
        if data.sample:
            choices["fresh"] = tr("{count} fresh", count=FRESH_POINTS)
        given = tr("{count} others…", count=data.held_count)
        choices["table"] = given if now == "table" else tr("A table…")
        if choices != self._held_choices:
            self._held_choices = choices
            self.held_out.hidePopup()
            self.held_out.clear()
            for choice, title in choices.items():
                self.held_out.addItem(title, choice)
        self.held_out.setCurrentIndex(list(choices).index(now) if now in choices else 0)

    def _draw_again(self) -> None:
        if self._experiment and (sample := self._experiment.data.sample):
            self._set_sample("seed", (sample.seed + 1) % MAX_SEED)

    def show_scene(self, scene: Scene) -> None:
        experiment = self._experiment = scene.experiment
        values = vars(experiment.data.sample or Sample()) | vars(experiment)
        values["batch_size"] = experiment.points_per_update
        for name, field in self.fields.items():
            field.show_value(values[name])
        for name, row in self._rows.items():
            row.setVisible(experiment.uses(name) or not SETTINGS[name].particular)
            self.fields[name].setEnabled(experiment.uses(name))
        self.fields["epochs"].setEnabled(any(run.uses("epochs") for run in scene.experiments))
        self.fields["seed"].setEnabled(True)  # it also picks the flipped and held-out points
        for name in SWITCHES:
            self.checks[name].setChecked(values[name])
            self.checks[name].setEnabled(experiment.uses(name))
        for name in EXTRA_SYMBOLS:
            self.checks[name].setChecked(name in experiment.extras)
            self.checks[name].setVisible(name in extras_for(experiment.data))
        self._start.show_experiment(experiment)
        self.random.setVisible(bool(experiment.hidden))
        for row in self._sample_rows:
            row.setVisible(experiment.data.sample is not None)
        self.call.show_experiment(experiment)
        self._show_held_out(experiment.data)
        self._show_label_noise(experiment.data)
        self._take_over.setEnabled(not experiment.data.many_classes)
        self.rate_slider.setEnabled(experiment.uses("rate"))
        self.rate_slider.show_experiment(experiment)
        strength = strength_of(experiment)
        self.strength.show_text(tr("in scikit-learn, {strength}", strength=strength))
        self.strength.setVisible(bool(strength))
        self.keep.setVisible(not scene.kept)  # the bar of runs has one
