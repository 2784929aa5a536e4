"""These dialogs ask before a file's code is run, and list what was found in a class."""

import re
from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QDialogButtonBox, QWidget

from losslab.core.i18n.language import Message, tr
from losslab.core.usercode.source import Source
from losslab.gui.widgets.code_editor import CodeEditor
from losslab.gui.widgets.dialog import Dialog, Question, plain_label

_MOST_MESSAGES = 12
_CONSENT = "consent"


def _unpadded(code: str) -> str:
    """Shorten runs of blank lines and spaces, which could push code out of sight."""
    lines = [re.sub(r"\s{41,}", " … ", line.rstrip()) for line in code.splitlines()]
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip("\n") + "\n"


def ask_to_run(
    window: QWidget, run: Callable[[list[Source]], object], sources: list[Source]
) -> None:
    for earlier in window.findChildren(Question, _CONSENT):
        earlier.reject()
    code = "\n".join(_unpadded(source.whole_text) for source in sources)
    text = tr(
        "This file carries the Python code below, which has not been run. Code can do anything "
        "that you can do on this computer, so run it only if you trust its author."
    )
    length = tr("Lines of code: {count}.", count=sum(map(bool, code.split("\n"))))
    answers = {tr("Run it"): partial(run, sources)}
    dialog = Question(window, tr("Run this code?"), f"{text} {length}", answers)
    dialog.setObjectName(_CONSENT)
    editor = CodeEditor(tr("The file’s code"))
    editor.setReadOnly(True)
    # No part of a line may hide beyond the edge.
    editor.setLineWrapMode(CodeEditor.LineWrapMode.WidgetWidth)
    editor.setPlainText(code)
    dialog.box.addWidget(editor, 1)
    dialog.resize(window.width() * 3 // 4, window.height() * 3 // 4)
    dialog.open()


def show_details(window: QWidget, messages: list[Message], advice: str) -> None:
    dialog = Dialog(window, tr("About your code"))
    for message in messages[:_MOST_MESSAGES]:
        dialog.box.addWidget(plain_label(str(message)))
    if advice:
        editor = CodeEditor(tr("Add this to your file"))
        editor.setReadOnly(True)
        editor.setPlainText(advice)
        editor.setMinimumHeight(window.height() // 4)
        dialog.box.addWidget(editor, 1)
    dialog.buttons.addButton(tr("Close"), QDialogButtonBox.ButtonRole.RejectRole)
    dialog.setMinimumWidth(window.width() * 2 // 3)
    dialog.open()
