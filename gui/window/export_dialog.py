"""The dialogs that ask what an export should hold."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from losslab.core.i18n.language import InputError, parse_whole, tr
from losslab.core.scenes.panels import PANELS, WHOLE_VIEW
from losslab.gui.export.request import PICTURES, POINTS, UPDATES, Request, default_size
from losslab.gui.widgets.buttons import Dropdown
from losslab.gui.widgets.dialog import Dialog, plain_label

MakeRequest = Callable[[str, str, tuple[int, int]], Request]


class PictureDialog(Dialog):
    def __init__(
        self,
        window: QWidget,
        kind: str,
        make: MakeRequest,
        save: Callable[[Request], object],
        copy: Callable[[Request], object],
    ) -> None:
        super().__init__(window, tr("Export"))
        self._make = make
        panels = {WHOLE_VIEW: tr("The whole view")} | {n: str(p.title) for n, p in PANELS.items()}
        kinds = (
            tr("PNG picture"),
            tr("SVG vector drawing"),
            tr("PDF vector drawing"),
            tr("GIF animation of the run"),
        )
        self.panel = Dropdown(tr("What"), self._suggest_size, panels.items())
        self.kind = Dropdown(tr("Format"), self._suggest_size, zip(PICTURES, kinds, strict=True))
        self.kind.select(kind)
        self.sides = QLineEdit(), QLineEdit()
        for field, name in zip(
            self.sides, (tr("Width in pixels"), tr("Height in pixels")), strict=True
        ):
            field.setAccessibleName(name)
        form = QFormLayout()
        for widget in (self.panel, self.kind, *self.sides):
            form.addRow(widget.accessibleName(), widget)
        self.trouble = plain_label()
        self.trouble.setStyleSheet(f"color: {self.theme.colours.alarm}")
        self.box.addLayout(form)
        self.box.addWidget(self.trouble)
        self.save = self.buttons.addButton(tr("Save…"), QDialogButtonBox.ButtonRole.ActionRole)
        self.copy = self.buttons.addButton(tr("Copy"), QDialogButtonBox.ButtonRole.ActionRole)
        self.buttons.addButton(tr("Cancel"), QDialogButtonBox.ButtonRole.RejectRole)
        self.save.setDefault(True)
        self.save.setFocus()
        self.save.clicked.connect(lambda: self._finish(save))
        self.copy.clicked.connect(lambda: self._finish(copy))
        self.setMinimumWidth(max(420, self.theme.px(620)))
        self._suggest_size()

    def _suggest_size(self, _: object = None) -> None:
        self.copy.setEnabled(self.kind.currentData() == "png")
        for field, side in zip(
            self.sides, default_size(self.kind.currentData(), self.panel.currentData()), strict=True
        ):
            if not field.isModified():
                field.setText(str(side))

    def _finish(self, then: Callable[[Request], object]) -> None:
        try:
            width, height = (parse_whole(field.text()) for field in self.sides)
            request = self._make(self.kind.currentData(), self.panel.currentData(), (width, height))
        except InputError as error:
            self.trouble.setText(str(error))
        else:
            self.accept()
            then(request)


class OptionsDialog(Dialog):
    """A dialog with a dropdown for each question, which passes the choices to `save`."""

    def __init__(
        self,
        window: QWidget,
        title: str,
        questions: dict[str, dict[Any, str]],
        save: Callable[..., object],
    ) -> None:
        super().__init__(window, title)
        self._save, form = save, QFormLayout()
        self.fields = [
            Dropdown(name, lambda _: None, options.items()) for name, options in questions.items()
        ]
        for field in self.fields:
            form.addRow(field.accessibleName(), field)
        self.box.addLayout(form)
        self.save = self.buttons.addButton(tr("Save…"), QDialogButtonBox.ButtonRole.AcceptRole)
        self.buttons.addButton(tr("Cancel"), QDialogButtonBox.ButtonRole.RejectRole)
        self.save.setDefault(True)
        self.save.setFocus()
        self.setMinimumWidth(max(420, self.theme.px(620)))

    def accept(self) -> None:
        super().accept()
        self._save(*(field.currentData() for field in self.fields))


def ask_about_handout(window: QWidget, save: Callable[[bool, str], object]) -> None:
    contents = {True: tr("Questions and answers"), False: tr("Questions only, with room to write")}
    papers = {"a4": "A4", "letter": tr("Letter"), "": tr("Slides, for a screen")}
    questions: dict[str, dict[Any, str]] = {tr("What"): contents, tr("Paper"): papers}
    dialog = OptionsDialog(window, tr("Export a handout"), questions, save)
    if QLocale.system().measurementSystem() == QLocale.MeasurementSystem.ImperialUSSystem:
        dialog.fields[1].select("letter")
    dialog.open()


def ask_about_page(window: QWidget, save: Callable[[bool], object]) -> None:
    contents = {True: tr("Questions, with each answer at a tap"), False: tr("Questions only")}
    OptionsDialog(window, tr("Export a web page"), {tr("What"): contents}, save).open()


def ask_about_table(window: QWidget, save: Callable[[str], object]) -> None:
    kinds = {
        "csv": tr("The history: a row for each epoch"),
        UPDATES: tr("The updates: a row for each one"),
        POINTS: tr("The points"),
    }
    OptionsDialog(window, tr("Export a table"), {tr("What"): kinds}, save).open()
