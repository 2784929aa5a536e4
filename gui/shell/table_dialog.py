"""A preview of a table, in which the user confirms the sheet, the columns and the two classes."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QAbstractItemView,
    QDialogButtonBox,
    QGridLayout,
    QHBoxLayout,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from losslab.core.experiments.data import Dataset
from losslab.core.experiments.features import remarks
from losslab.core.i18n.language import InputError, Message, tr
from losslab.core.tables import AmbiguousNumbers, Choice, Preview, to_dataset
from losslab.gui.state.background import Background
from losslab.gui.state.worker import Task, cancel
from losslab.gui.widgets.buttons import Dropdown
from losslab.gui.widgets.dialog import Dialog, plain_label
from losslab.gui.widgets.theme import mixed

_PREVIEW_ROWS = 30
_MOST_CLASSES = 200
_LONGEST_TEXT = 60


def _short(text: str) -> str:
    """Both ends, since long names often differ only in their last words."""
    half = _LONGEST_TEXT // 2
    return text if len(text) <= _LONGEST_TEXT else f"{text[:half]}…{text[-half:]}"


def _cells() -> QTableWidget:
    cells = QTableWidget()
    cells.setAccessibleName(tr("The first rows"))
    cells.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
    cells.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
    cells.setTabKeyNavigation(False)
    cells.verticalHeader().hide()
    return cells


class TableDialog(Dialog):
    def __init__(
        self,
        window: QWidget,
        preview: Preview,
        reading_sheet: Callable[[str], Iterator[Preview | None]],
        background: Background,
        use: Callable[[Dataset, list[Message]], object],
    ) -> None:
        super().__init__(window, tr("Choose columns and classes"))
        self._table = table = preview[0]
        self._reading_sheet, self._background, self._use = reading_sheet, background, use
        self._outcome: tuple[Dataset, list[Message]] | None = None
        self._reading: Task | None = None
        self.heading, self.summary = plain_label(), plain_label()
        self.sheet = Dropdown(tr("Sheet"), self._read_sheet, [(s, s) for s in table.sheets])
        self.sheet.select(table.sheet)
        self.preview = _cells()
        dropdown = partial(Dropdown, chosen=lambda _: self._try())
        self.across, self.up = dropdown(tr("Across, x₁")), dropdown(tr("Up, x₂"))
        self.label = Dropdown(tr("Label column"), lambda _: self._list_classes())
        self.negative, self.positive = dropdown(tr("Class −1")), dropdown(tr("Class +1"))
        marks = ((".", tr("Point: 1.234 is about one")), (",", tr("Comma: 1,234 is about one")))
        self.decimal = dropdown(tr("Decimal mark"), items=marks)
        self._choosers = self.across, self.up, self.label, self.negative, self.positive
        top, grid = QHBoxLayout(), QGridLayout()
        self.box.addLayout(top)
        self.box.addWidget(self.preview, 1)
        self.box.addLayout(grid)
        top.addWidget(self.heading, 2)
        for stretch, widget in enumerate((plain_label(self.sheet.accessibleName()), self.sheet)):
            top.addWidget(widget, stretch)
            widget.setVisible(len(table.sheets) > 1)
        for place, chooser in enumerate((*self._choosers, self.decimal)):
            row, column = divmod(place, 3)
            title = plain_label(chooser.accessibleName())
            grid.addWidget(title, 2 * row, column)
            grid.addWidget(chooser, 2 * row + 1, column)
            grid.setColumnStretch(column, 1)
        self._decimal_widgets = (title, self.decimal)
        self.box.addWidget(self.summary)
        if table.credit:
            self.box.addWidget(plain_label(table.credit))
        self.use_button = self.buttons.addButton(
            tr("Use these points"), QDialogButtonBox.ButtonRole.AcceptRole
        )
        self.buttons.addButton(tr("Cancel"), QDialogButtonBox.ButtonRole.RejectRole)
        self._show(preview)
        self.use_button.setDefault(True)
        self.use_button.setFocus()
        self.resize(
            min(window.width() - 40, max(720, self.theme.px(1100))),
            min(window.height() - 40, max(540, self.theme.px(820))),
        )

    def _show(self, preview: Preview) -> None:
        self._table, guess = preview
        table, rows = self._table, self._table.preview(_PREVIEW_ROWS)
        names = [_short(name) for name in table.column_names]
        self.heading.setText(tr("{name}: {count} rows", name=table.name, count=table.row_count))
        self.preview.setRowCount(len(rows))
        self.preview.setColumnCount(len(names))
        self.preview.setHorizontalHeaderLabels(names)
        for row, cells in enumerate(rows):
            for column, text in enumerate(cells):
                self.preview.setItem(row, column, QTableWidgetItem(_short(text)))
        self.preview.resizeColumnsToContents()
        for chooser, columns, chosen in (
            (self.across, table.numeric_columns, guess.features[0]),
            (self.up, table.numeric_columns, guess.features[1]),
            (self.label, range(len(names)), guess.label),
        ):
            chooser.clear()
            for column in columns:
                chooser.addItem(names[column], column)
            chooser.select(chosen)
        for chooser in self._choosers:
            chooser.setEnabled(True)
        self._forget_decimal()
        self._list_classes(guess.classes)

    def _forget_decimal(self) -> None:
        self.decimal.setCurrentIndex(-1)
        for widget in self._decimal_widgets:
            widget.hide()

    def _read_sheet(self, sheet: str) -> None:
        """Nothing of the last sheet stays, in case this one turns out to hold no table."""
        cancel(self._reading)
        self._outcome = None
        self.heading.setText(self._table.name)
        self.preview.setColumnCount(0)
        for chooser in self._choosers:
            chooser.clear()
            chooser.setEnabled(False)
        self._forget_decimal()
        self._say(tr("Loading {name}…", name=sheet), self.theme.colours.ink)
        refused = partial(self._say, colour=self.theme.colours.alarm)
        self._reading = self._background.start(self._reading_sheet(sheet), self._show, refused)

    def _say(self, text: object, colour: str) -> None:
        self.summary.setText(str(text))
        self.summary.setStyleSheet(f"color: {colour}")
        self.use_button.setEnabled(self._outcome is not None)

    def showEvent(self, event: object) -> None:
        self.preview.resizeColumnsToContents()

    def _list_classes(self, chosen: tuple[str, ...] = ()) -> None:
        classes = self._table.classes(self.label.currentData())[:_MOST_CLASSES]
        for index, chooser in enumerate((self.negative, self.positive)):
            chooser.clear()
            for name in dict.fromkeys((*classes, *chosen)):
                chooser.addItem(_short(name), name)
            chooser.setCurrentIndex(
                chooser.findData(chosen[index]) if chosen else min(index, len(classes) - 1)
            )
        self._try()

    def _try(self) -> None:
        """Make the data set now, so that any trouble shows while it can still be put right."""
        features, label = (
            (self.across.currentData(), self.up.currentData()),
            self.label.currentData(),
        )
        classes = self.negative.currentData() or "", self.positive.currentData() or ""
        self._outcome, colours = None, self.theme.colours
        try:
            self._outcome = data, notices = to_dataset(
                self._table, Choice(features, label, classes, self.decimal.currentData())
            )
            lines = [
                tr("{count} points", count=len(data)) + ".",
                *map(str, notices + remarks(data)),
            ]
        except InputError as error:
            lines = [str(error)]
            if isinstance(error, AmbiguousNumbers):
                for widget in self._decimal_widgets:
                    widget.show()
        self._say(" ".join(lines), colours.ink if self._outcome else colours.alarm)
        for column in range(self.preview.columnCount()):
            tint = (
                colours.classes[0]
                if column == label
                else colours.classes[1]
                if column in features
                else colours.card
            )
            for row in range(self.preview.rowCount()):
                if item := self.preview.item(row, column):
                    item.setBackground(QColor(mixed(colours.card, tint, 0.16)))

    def done(self, result: int) -> None:
        cancel(self._reading)
        super().done(result)

    def accept(self) -> None:
        if self._outcome is not None:
            super().accept()
            self._use(*self._outcome)
