"""Dialogs that ask before code is run or sent, list its classes, and set how one is called."""

import re
from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtWidgets import QDialogButtonBox, QVBoxLayout, QWidget

from losslab.core.i18n.language import Message, tr
from losslab.core.runs.experiment import Experiment
from losslab.core.scenes.carried_code import about_excess
from losslab.core.scenes.class_edits import with_call
from losslab.core.usercode.call import CHOICES, Argument, ModelCall
from losslab.core.usercode.source import Source
from losslab.gui.state.intents import Intents
from losslab.gui.widgets.buttons import Dropdown
from losslab.gui.widgets.card import Strip
from losslab.gui.widgets.code_editor import CodeEditor
from losslab.gui.widgets.dialog import Dialog, Question, plain_label
from losslab.gui.widgets.fields import NumberField
from losslab.gui.widgets.text import Text

_MOST_MESSAGES = 12
_CONSENT = "consent"


def _unpadded(code: str) -> str:
    """Shorten runs of blank lines and spaces, which could push code out of sight."""
    lines = [re.sub(r"\s{41,}", " … ", line.rstrip()) for line in code.splitlines()]
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip("\n") + "\n"


def _ask_about_code(
    window: QWidget,
    sources: list[Source],
    title: str,
    text: str,
    answers: Mapping[str, Callable[[], object]],
) -> Question:
    """Open a question above all the code that it is about."""
    code = "\n".join(_unpadded(source.whole_text) for source in sources)
    length = tr("Lines of code: {count}.", count=sum(map(bool, code.split("\n"))))
    words = [text, length, str(about_excess(sources) or "")]
    dialog = Question(window, title, " ".join(words).strip(), answers)
    editor = CodeEditor(tr("The file’s code"))
    editor.setReadOnly(True)
    # No part of a line may hide beyond the edge.
    editor.setLineWrapMode(CodeEditor.LineWrapMode.WidgetWidth)
    editor.setPlainText(code)
    dialog.box.addWidget(editor, 1)
    dialog.resize(window.size() * 0.75)
    dialog.open()
    return dialog


def ask_to_run(
    window: QWidget, run: Callable[[list[Source]], object], sources: list[Source]
) -> None:
    for earlier in window.findChildren(Question, _CONSENT):
        earlier.reject()
    text = tr(
        "This file carries the Python code below, which has not been run. Code can do anything "
        "that you can do on this computer, so run it only if you trust its author."
    )
    answers = {tr("Run it"): partial(run, sources)}
    _ask_about_code(window, sources, tr("Run this code?"), text, answers).setObjectName(_CONSENT)


def show_code_to_send(window: QWidget, sources: list[Source], save: Callable[[], object]) -> None:
    """Show all the code that a copy for students will carry, before it is written."""
    text = tr(
        "The copy will carry the code below, comments included. Students can read all of it, "
        "so check that it holds nothing private."
    )
    _ask_about_code(window, sources, tr("A copy for students"), text, {tr("Save…"): save})


def show_details(window: QWidget, messages: list[Message]) -> None:
    dialog = Dialog(window, tr("About your code"))
    for message in messages[:_MOST_MESSAGES]:
        dialog.box.addWidget(plain_label(str(message)))
    dialog.buttons.addButton(tr("Close"), QDialogButtonBox.ButtonRole.RejectRole)
    dialog.setMinimumWidth(window.width() * 2 // 3)
    dialog.open()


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

    def _add(self, argument: Argument) -> None:
        name, whole = argument.name, argument.role == "epochs"
        give = partial(self._give, name)
        self.fields[name] = NumberField(name, self._intents.refuse, give, whole)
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
            self._add(argument)
        if self.box.indexOf(row := self._rows[argument.name]) != place:
            self.box.insertWidget(place, row)
        self.fields[argument.name].show_value(argument.value)
