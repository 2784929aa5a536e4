"""A preview of a table, in which the user confirms the sheet, the columns and the classes."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QAbstractItemView,
    QDialogButtonBox,
    QHBoxLayout,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from losslab.core.data.dataset import MAX_CLASSES, Dataset
from losslab.core.data.features import remarks
from losslab.core.i18n.language import InputError, Message, signed, tr
from losslab.core.tables import (
    ENCODINGS,
    NO_LABEL,
    AmbiguousNumbers,
    Choice,
    Preview,
    Training,
    to_dataset,
)
from losslab.gui.state.background import Background
from losslab.gui.state.worker import Task, cancel
from losslab.gui.widgets.buttons import Dropdown
from losslab.gui.widgets.dialog import Dialog, plain_label
from losslab.gui.widgets.theme import mixed

_PREVIEW_ROWS = 30
_MOST_CLASSES = 200
_LONGEST_TEXT = 60
_NO_COLUMN = -1


def _short(text: str) -> str:
    """Cut out the middle of a long name, since names often differ only in their last words."""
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


class _Titled(QWidget):
    def __init__(self, chooser: Dropdown) -> None:
        super().__init__()
        self._chooser, self._title = chooser, plain_label(chooser.accessibleName())
        box = QVBoxLayout(self)
        box.setContentsMargins(0, 0, 0, 0)
        box.addStretch()
        box.addWidget(self._title)
        box.addWidget(chooser)

    def retitle(self, title: str) -> None:
        self._title.setText(title)
        self._chooser.setAccessibleName(title)


class TableDialog(Dialog):
    """The preview of a table. With `training`, its points become that data's test set."""

    def __init__(
        self,
        window: QWidget,
        preview: Preview,
        read: Callable[..., Iterator[Preview | None]],  # it takes a sheet or an encoding
        background: Background,
        use: Callable[[Dataset, list[Message]], object],
        training: Training | None = None,
    ) -> None:
        title = tr("Choose the held-out points") if training else tr("Choose columns and classes")
        super().__init__(window, title)
        self._training = training
        self._table = table = preview[0]
        self._read, self._background, self._use = read, background, use
        self._outcome: tuple[Dataset, list[Message]] | None = None
        self._reading: Task | None = None
        self.heading, self.summary = plain_label(), plain_label()
        sheets = [(name, name) for name in table.sheets]
        self.sheet = Dropdown(tr("Sheet"), lambda name: self._read_again(sheet=name), sheets)
        self.sheet.select(table.sheet)
        encodings = [(name, str(title)) for name, title in ENCODINGS.items()]
        self.encoding = Dropdown(
            tr("Encoding"), lambda name: self._read_again(encoding=name), encodings
        )
        self.encoding.select(table.encoding)
        self.preview = _cells()
        dropdown = partial(Dropdown, chosen=lambda _: self._try())
        self.across, self.up = dropdown(tr("Across, x₁")), dropdown(tr("Up, x₂"))
        self.label = Dropdown(tr("Label column"), lambda _: self._list_classes())
        self.count = Dropdown(tr("Classes"), lambda _: self._count_classes())
        self.classes = [dropdown(tr("Class {name}", name=at + 1)) for at in range(MAX_CLASSES)]
        marks = ((".", tr("Point: 1.234 is about one")), (",", tr("Comma: 1,234 is about one")))
        self.decimal = dropdown(tr("Decimal mark"), items=marks)
        self._choosers = self.across, self.up, self.label, self.count, *self.classes
        self._titled = {each: _Titled(each) for each in (*self._choosers, self.decimal)}
        top = QHBoxLayout()
        self.box.addLayout(top)
        self.box.addWidget(self.preview, 1)
        top.addWidget(self.heading, 2)
        for chooser, wanted in ((self.sheet, len(sheets) > 1), (self.encoding, table.encoding)):
            for stretch, widget in enumerate((plain_label(chooser.accessibleName()), chooser)):
                top.addWidget(widget, 2 * stretch)
                widget.setVisible(bool(wanted))
        for choosers in (self._choosers[:4], self.classes, [self.decimal]):
            row = QHBoxLayout()
            self.box.addLayout(row)
            for chooser in choosers:
                row.addWidget(self._titled[chooser], 1)
        self.box.addWidget(self.summary)
        if table.credit:
            self.box.addWidget(plain_label(table.credit))
        self.use_button = self.buttons.addButton(
            tr("Hold these points out") if training else tr("Use these points"),
            QDialogButtonBox.ButtonRole.AcceptRole,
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
        for chooser, columns in (
            (self.across, table.numeric_columns),
            (self.up, table.numeric_columns),
            (self.label, range(len(names))),
        ):
            chooser.clear()
            for column in columns:
                chooser.addItem(names[column], column)
        across, up = (*guess.features, _NO_COLUMN)[:2]
        if not self._training:
            self.up.insertItem(0, tr("None: one feature"), _NO_COLUMN)
        elif guess.label == NO_LABEL:
            self.label.insertItem(0, tr("(not in this table)"), NO_LABEL)
        self._titled[self.up].setVisible(not self._training or up != _NO_COLUMN)
        for chooser, chosen in ((self.across, across), (self.up, up), (self.label, guess.label)):
            chooser.select(chosen)
        for chooser in self._choosers:
            chooser.setEnabled(True)
        self._forget_decimal()
        self._list_classes(guess.classes)

    def _forget_decimal(self) -> None:
        self.decimal.setCurrentIndex(-1)
        self._titled[self.decimal].hide()

    def _read_again(self, **how: str) -> None:
        """Clear the preview, and read the file with another sheet or encoding."""
        cancel(self._reading)
        self._outcome = None
        self.heading.setText(self._table.name)
        self.preview.setColumnCount(0)
        for chooser in self._choosers:
            chooser.clear()
            chooser.setEnabled(False)
        self._forget_decimal()
        self._say(tr("Loading {name}…", name=self._table.name), self.theme.colours.ink)
        refused = partial(self._say, colour=self.theme.colours.alarm)
        self._reading = self._background.start(self._read(**how), self._show, refused)

    def _say(self, text: object, colour: str) -> None:
        self.summary.setText(str(text))
        self.summary.setStyleSheet(f"color: {colour}")
        self.use_button.setEnabled(self._outcome is not None)

    def showEvent(self, event: object) -> None:
        self.preview.resizeColumnsToContents()

    @property
    def _class_count(self) -> int:
        return len(self._training.classes) if self._training else int(self.count.currentData())

    def _list_classes(self, chosen: tuple[str | None, ...] = ()) -> None:
        label, training = self.label.currentData(), self._training
        classes = () if label == NO_LABEL else self._table.classes(label)[:_MOST_CLASSES]
        chosen = chosen or (training.found_in(self._table, label) if training else classes[:2])
        self.count.clear()
        for count in range(2, max(2, min(len(classes), MAX_CLASSES)) + 1):
            text = tr("{count}, the limit", count=count) if count == MAX_CLASSES else str(count)
            self.count.addItem(
                tr("All {count}", count=count) if count == len(classes) else text, count
            )
        self.count.select(max(2, len(chosen)))
        self._titled[self.count].setVisible(len(classes) > 2 and not training)
        for index, chooser in enumerate(self.classes):
            chooser.clear()
            absent = [None] if training else []
            for name in dict.fromkeys((*classes, *chosen, *absent)):
                chooser.addItem(tr("(not in this table)") if name is None else _short(name), name)
            chooser.setCurrentIndex(chooser.findData(chosen[index]) if chosen[index:] else 0)
        self._count_classes()

    def _count_classes(self) -> None:
        """Show a dropdown for each class. A new one offers a class that is not chosen yet."""
        taken: list[str] = []
        for index, chooser in enumerate(self.classes):
            if chooser.currentData() in taken and not self._training:
                names = (chooser.itemData(row) for row in range(chooser.count()))
                chooser.select(next((name for name in names if name not in taken), taken[0]))
            taken.append(chooser.currentData())
            self._titled[chooser].setVisible(index < self._class_count)
        for index, chooser in enumerate(self.classes[: self._class_count]):
            name = signed(index) if self._class_count == 2 else str(index + 1)
            name = _short(self._training.classes[index]) if self._training else name
            self._titled[chooser].retitle(tr("Class {name}", name=name))
        self._try()

    def _try(self) -> None:
        """Make the data set now, so that any trouble shows while it can still be put right."""
        across, up, label = (each.currentData() for each in (self.across, self.up, self.label))
        features = (across,) if up in (_NO_COLUMN, None) else (across, up)
        classes = tuple(each.currentData() for each in self.classes[: self._class_count])
        read = self._training.points_of if self._training else to_dataset
        self._outcome, colours = None, self.theme.colours
        try:
            self._outcome = data, notices = read(
                self._table, Choice(features, label, classes, self.decimal.currentData())
            )
            lines = [
                tr("{count} points", count=len(data)) + ".",
                *map(str, notices + ([] if self._training else remarks(data))),
            ]
        except InputError as error:
            lines = [str(error)]
            if isinstance(error, AmbiguousNumbers):
                self._titled[self.decimal].show()
        self._say(" ".join(lines), colours.ink if self._outcome else colours.alarm)
        for column in range(self.preview.columnCount()):
            used = column in (label, *features)
            tint = mixed(colours.card, colours.classes[column != label], 0.16 if used else 0)
            for row in range(self.preview.rowCount()):
                if item := self.preview.item(row, column):
                    item.setBackground(QColor(tint))

    def done(self, result: int) -> None:
        cancel(self._reading)
        super().done(result)

    def accept(self) -> None:
        if self._outcome is not None:
            super().accept()
            self._use(*self._outcome)
