"""A preview of a table, in which the user confirms the columns and the two classes."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QAbstractItemView,
    QDialogButtonBox,
    QGridLayout,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from losslab.core.experiments.data import Dataset
from losslab.core.experiments.features import remarks
from losslab.core.i18n.language import InputError, Message, tr
from losslab.core.tables import AmbiguousNumbers, Choice, Table, to_dataset
from losslab.gui.widgets.buttons import Dropdown
from losslab.gui.widgets.dialog import Dialog, plain_label
from losslab.gui.widgets.theme import mixed

_PREVIEW_ROWS = 30
_MOST_CLASSES = 200


class TableDialog(Dialog):
    def __init__(
        self,
        window: QWidget,
        table: Table,
        guess: Choice,
        use: Callable[[Dataset, list[Message]], object],
    ) -> None:
        super().__init__(window, tr("Choose columns and classes"))
        self._table, self._use = table, use
        self._outcome: tuple[Dataset, list[Message]] | None = None
        names = list(enumerate(table.column_names))
        numeric = [names[column] for column in table.numeric_columns]
        dropdown = partial(Dropdown, chosen=lambda _: self._try())
        self.across = dropdown(tr("Across, x₁"), items=numeric)
        self.up = dropdown(tr("Up, x₂"), items=numeric)
        self.label = Dropdown(tr("Label column"), lambda _: self._list_classes(), names)
        self.negative, self.positive = dropdown(tr("Class −1")), dropdown(tr("Class +1"))
        marks = ((".", tr("Point: 1.234 is about one")), (",", tr("Comma: 1,234 is about one")))
        self.decimal = dropdown(tr("Decimal mark"), items=marks)
        self.decimal.setCurrentIndex(-1)
        self.summary = plain_label()
        self.preview = self._preview()
        grid = QGridLayout()
        for place, chooser in enumerate(
            (self.across, self.up, self.label, self.negative, self.positive, self.decimal)
        ):
            row, column = divmod(place, 3)
            title = plain_label(chooser.accessibleName())
            grid.addWidget(title, 2 * row, column)
            grid.addWidget(chooser, 2 * row + 1, column)
            grid.setColumnStretch(column, 1)
        self._decimal_widgets = (title, self.decimal)
        for widget in self._decimal_widgets:
            widget.hide()
        self.box.addWidget(
            plain_label(tr("{name}: {count} rows", name=table.name, count=table.row_count))
        )
        self.box.addWidget(self.preview, 1)
        self.box.addLayout(grid)
        self.box.addWidget(self.summary)
        if table.credit:
            self.box.addWidget(plain_label(table.credit))
        self.use_button = self.buttons.addButton(
            tr("Use these points"), QDialogButtonBox.ButtonRole.AcceptRole
        )
        self.buttons.addButton(tr("Cancel"), QDialogButtonBox.ButtonRole.RejectRole)
        for chooser, column in zip(
            (self.across, self.up, self.label), (*guess.features, guess.label), strict=True
        ):
            chooser.select(column)
        self._list_classes(guess.classes)
        self.use_button.setDefault(True)
        self.use_button.setFocus()
        self.resize(
            min(window.width() - 40, max(720, self.theme.px(1100))),
            min(window.height() - 40, max(540, self.theme.px(820))),
        )

    def _preview(self) -> QTableWidget:
        rows = self._table.preview(_PREVIEW_ROWS)
        preview = QTableWidget(len(rows), len(self._table.column_names))
        preview.setAccessibleName(tr("The first rows"))
        preview.setHorizontalHeaderLabels(list(self._table.column_names))
        preview.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        preview.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        preview.setTabKeyNavigation(False)
        preview.verticalHeader().hide()
        for row, cells in enumerate(rows):
            for column, text in enumerate(cells):
                preview.setItem(row, column, QTableWidgetItem(text[:60]))
        return preview

    def showEvent(self, event: object) -> None:
        self.preview.resizeColumnsToContents()

    def _list_classes(self, chosen: tuple[str, ...] = ()) -> None:
        classes = self._table.classes(self.label.currentData())[:_MOST_CLASSES]
        for index, chooser in enumerate((self.negative, self.positive)):
            chooser.clear()
            for name in dict.fromkeys((*classes, *chosen)):
                chooser.addItem(name[:60], name)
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
        self.summary.setText(" ".join(lines))
        self.summary.setStyleSheet(f"color: {colours.ink if self._outcome else colours.alarm}")
        self.use_button.setEnabled(self._outcome is not None)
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

    def accept(self) -> None:
        if self._outcome is not None:
            super().accept()
            self._use(*self._outcome)
