"""The base of our dialogs, none of which blocks the event loop."""

import os
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QLabel,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from losslab.core.i18n.language import tr
from losslab.gui.widgets.theme import Theme, Themed, apply_theme


def plain_label(text: str = "") -> QLabel:
    """Return a label that shows users' text as it is, even if that looks like HTML."""
    label = QLabel()
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setWordWrap(True)
    label.setText(text)
    return label


class Dialog(QDialog):
    def __init__(self, window: QWidget, title: str) -> None:
        super().__init__(window)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.theme = window.theme if isinstance(window, Themed) else Theme()
        self.box = QVBoxLayout(self)
        self.box.setSpacing(self.theme.gap)
        self.box.setContentsMargins(*[self.theme.padding] * 4)
        self.buttons = QDialogButtonBox()
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)

    def open(self) -> None:
        # Until the buttons have joined the dialog, it knows neither its default nor its focus.
        focused = self.buttons.focusWidget()
        defaults = [each for each in self.buttons.findChildren(QPushButton) if each.isDefault()]
        self.box.addWidget(self.buttons)
        for button in defaults:
            button.setDefault(False)
            button.setDefault(True)
        if focused is not None:
            focused.setFocus()
        apply_theme(self, self.theme)
        super().open()


class Question(Dialog):
    """A question with a button for each answer. Enter and Esc cancel, so no key loses work."""

    def __init__(
        self, window: QWidget, title: str, text: str, answers: Mapping[str, Callable[[], object]]
    ) -> None:
        super().__init__(window, title)
        self.label = plain_label(text)
        self.box.addWidget(self.label)
        for words, act in answers.items():
            button = self.buttons.addButton(words, QDialogButtonBox.ButtonRole.ActionRole)
            button.clicked.connect(partial(self._answer, act))
        self._cancel = self.buttons.addButton(tr("Cancel"), QDialogButtonBox.ButtonRole.RejectRole)

    def open(self) -> None:
        super().open()
        self._cancel.setDefault(True)
        self._cancel.setFocus()

    def _answer(self, act: Callable[[], object], _checked: bool = False) -> None:
        self.accept()
        act()


def _with_ending(window: QWidget, ending: str, then: Callable[[Path], object], typed: Path) -> None:
    """Add the file's ending, and ask before replacing a file that the dialog did not see."""
    path = typed if typed.suffix.lower() == ending else typed.with_name(typed.name + ending)
    if path != typed and os.path.lexists(path):
        text = tr("{name} exists already. Replace it?", name=path.name)
        Question(window, tr("Replace a file"), text, {tr("Replace it"): partial(then, path)}).open()
    else:
        then(path)


def ask_for_file(
    window: QWidget,
    folder: Path,
    title: str,
    kinds: str,
    then: Callable[[Path], object],
    save_as: Path | None = None,
) -> None:
    dialog = QFileDialog(window, title, str(folder), kinds)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    # Qt's own catalogue misses these two.
    dialog.setLabelText(QFileDialog.DialogLabel.LookIn, tr("Folder:"))
    dialog.setLabelText(QFileDialog.DialogLabel.FileType, tr("Kind of file:"))
    if save_as is None:
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    else:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        # No default suffix: some systems' dialogs add it only after they have asked.
        then = partial(_with_ending, window, save_as.suffix, then)
        dialog.selectFile(str(save_as))
    dialog.fileSelected.connect(lambda name: then(Path(name)))
    dialog.open()
