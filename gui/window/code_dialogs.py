"""Asking before a file's code is run, and listing what was found in a class."""

from collections.abc import Callable

from PySide6.QtWidgets import QDialogButtonBox, QWidget

from losslab.core.i18n.language import Message, tr
from losslab.core.usercode.source import Source
from losslab.gui.widgets.code_editor import CodeEditor
from losslab.gui.widgets.dialog import Dialog, Question, plain_label

_MOST_FINDINGS = 12


def ask_to_run(window: QWidget, run: Callable[[], object], sources: list[Source]) -> None:
    text = tr(
        "This file carries the Python code below, which has not been run. Code can do anything "
        "that you can do on this computer, so run it only if you trust its author."
    )
    dialog = Question(window, tr("Run this code?"), text, {tr("Run it"): run})
    editor = CodeEditor(tr("The file’s code"))
    editor.setReadOnly(True)
    # No part of a line may hide beyond the edge.
    editor.setLineWrapMode(CodeEditor.LineWrapMode.WidgetWidth)
    editor.setPlainText("\n\n\n".join(source.text for source in sources))
    dialog.box.addWidget(editor, 1)
    dialog.resize(window.width() * 3 // 4, window.height() * 3 // 4)
    dialog.open()


def show_findings(window: QWidget, findings: list[Message]) -> None:
    dialog = Dialog(window, tr("About your code"))
    for finding in findings[:_MOST_FINDINGS]:
        dialog.box.addWidget(plain_label(str(finding)))
    dialog.buttons.addButton(tr("Close"), QDialogButtonBox.ButtonRole.RejectRole)
    dialog.setMinimumWidth(window.width() * 2 // 3)
    dialog.open()
