"""This part of Settings shows how a user's class is called, and changes it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QVBoxLayout, QWidget

from losslab.core.i18n.language import tr
from losslab.core.runs.experiment import Experiment
from losslab.core.scenes.class_edits import with_call
from losslab.core.usercode.call import CHOICES, Argument, ModelCall
from losslab.gui.state.intents import Intents
from losslab.gui.widgets.buttons import Dropdown
from losslab.gui.widgets.card import Strip
from losslab.gui.widgets.fields import NumberField
from losslab.gui.widgets.text import Text


class CallSettings(QWidget):
    def __init__(self, intents: Intents) -> None:
        super().__init__()
        self._intents = intents
        self._title = Text(size="small", bold=True)
        self.choices = {
            name: Dropdown(
                str(choice.title),
                partial(self._choose, name),
                ((option, str(words)) for option, words in choice.options.items()),
            )
            for name, choice in CHOICES.items()
        }
        self.fields: dict[str, NumberField] = {}
        self._rows: dict[str, QWidget] = {}  # of every argument that has been shown so far
        self.box = QVBoxLayout(self)
        self.box.setContentsMargins(0, 0, 0, 0)
        for widget in (self._title, *self.choices.values()):
            self.box.addWidget(widget)

    def _change(self, change: Callable[[ModelCall], ModelCall]) -> None:
        self._intents.edited.emit(
            lambda scene: with_call(scene, change(scene.experiment.algorithm.call))
        )

    def _choose(self, name: str, option: str) -> None:
        self._change(lambda call: call.choosing(**{name: option}))

    def _give(self, name: str, value: float) -> None:
        self._change(lambda call: call.giving({name: value}))

    def _add(self, name: str) -> None:
        self.fields[name] = NumberField(name, self._intents.refuse, partial(self._give, name))
        self.fields[name].setPlaceholderText(tr("needed"))
        self._rows[name] = Strip(Text(name, "small"), 4, self.fields[name], 3)

    def show_experiment(self, experiment: Experiment) -> None:
        call: ModelCall | None = experiment.algorithm.call
        self.setVisible(call is not None)
        if call is None:
            return
        self._title.show_text(tr("How {name} is called", name=experiment.algorithm.title))
        for name, dropdown in self.choices.items():
            dropdown.select(getattr(call, name))
        self.choices["classes"].setVisible(experiment.data.many_classes)
        arguments = {each.name: each for each in call.arguments if not each.is_counted}
        for place, argument in enumerate(arguments.values(), start=1):
            self._show_argument(place, argument)
        for name, row in self._rows.items():
            row.setVisible(name in arguments)

    def _show_argument(self, place: int, argument: Argument) -> None:
        if argument.name not in self._rows:
            self._add(argument.name)
        if self.box.indexOf(row := self._rows[argument.name]) != place:
            self.box.insertWidget(place, row)
        self.fields[argument.name].show_value(argument.value)
