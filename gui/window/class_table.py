"""The lecturer's table of a whole class's answers."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import (
    QDialogButtonBox,
    QHeaderView,
    QPlainTextEdit,
    QProgressBar,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from losslab.core.i18n.language import InputError, tr
from losslab.gui.state.model import Model
from losslab.gui.state.worker import Task, cancel
from losslab.gui.widgets.dialog import Dialog, ask_for_file, plain_label

if TYPE_CHECKING:
    from losslab.core.files.class_answers import ClassAnswers

_FILE, _SCENE, _ANSWER = 1, 2, 4  # columns
_WIDTHS = (0.12, 0.12, 0.07, 0.18, 0.0, 0.13)  # of the dialog's; the answer takes the rest


class ClassTable(Dialog):
    """A row for each student and scene. It hides to show a scene, and comes back as it was."""

    def __init__(self, window: QWidget, model: Model, folder: Path) -> None:
        from losslab.core.files.class_answers import read_answers

        super().__init__(window, tr("The class’s answers"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, False)
        self._model, self._folder = model, folder
        self._answers: ClassAnswers | None = None
        self.label, self.progress = plain_label(), QProgressBar(textVisible=False)
        self.table = self._make_table()
        self.left_out = QPlainTextEdit(readOnly=True)
        self.left_out.hide()
        self.left_out.setAccessibleName(tr("Files that were left out"))
        self.left_out.setMaximumHeight(max(60, self.theme.px(100)))
        self.left_out.setStyleSheet(f"color: {self.theme.colours.alarm}")
        for widget in (self.label, self.progress, self.table, self.left_out):
            self.box.addWidget(widget)
        role = QDialogButtonBox.ButtonRole
        self.save = self.buttons.addButton(tr("Save as CSV…"), role.ActionRole)
        self.save.clicked.connect(self._ask_for_name)
        self.save.setEnabled(False)
        for button in (self.save, self.buttons.addButton(tr("Close"), role.RejectRole)):
            button.setAutoDefault(False)  # Enter opens the row.
        self.resize(window.size() * 0.94)
        for column, share in enumerate(_WIDTHS):
            self.table.setColumnWidth(column, round(share * self.width()))
        self._task = model.session.results.second_worker.start(read_answers(folder), self._report)
        self.rejected.connect(self.stop)

    def _make_table(self) -> QTableWidget:
        titles = [tr("Name"), tr("File"), tr("Scene"), tr("Question"), tr("Answer"), tr("Changes")]
        table = QTableWidget(0, len(titles))
        table.setTabKeyNavigation(False)
        table.setAccessibleName(self.windowTitle())
        table.setHorizontalHeaderLabels(titles)
        table.horizontalHeader().setSectionResizeMode(_ANSWER, QHeaderView.ResizeMode.Stretch)
        table.verticalHeader().hide()
        table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        table.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        table.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        table.setVerticalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        table.activated.connect(self._open_scene)
        return table

    def stop(self) -> None:
        cancel(self._task)

    @property
    def has_rows(self) -> bool:
        return self.table.rowCount() > 0

    def _report(self, task: Task) -> None:
        self.progress.setVisible(not task.done)
        if isinstance(task.error, InputError):
            self.label.setText(str(task.error))
        elif task.error is not None:
            raise task.error
        elif task.done:
            self._fill(task.result)
        elif isinstance(task.result[0], int):
            done, total = task.result
            self.label.setText(tr("Read {done} of {total} files.", done=done, total=total))
            self.progress.setRange(0, total)
            self.progress.setValue(done)

    def _fill(self, answers: "ClassAnswers") -> None:
        self._answers, table = answers, self.table
        table.setRowCount(len(answers.rows))
        for row, answer in enumerate(answers.rows):
            for column, value in enumerate(answer):
                item = QTableWidgetItem()
                item.setData(Qt.ItemDataRole.DisplayRole, value)
                table.setItem(row, column, item)
        table.sortByColumn(_SCENE, Qt.SortOrder.AscendingOrder)  # One question is read at a time.
        table.setSortingEnabled(True)
        table.horizontalHeader().sortIndicatorChanged.connect(table.resizeRowsToContents)
        table.resizeRowsToContents()
        count = len({answer.file for answer in answers.rows})
        text = tr("Files read: {count}. Double-click a row to open that scene.", count=count)
        self.label.setText(text if count else tr("No file holds a student’s answers."))
        self.left_out.setPlainText("\n".join(map(str, answers.left_out)))
        self.left_out.setVisible(bool(answers.left_out))
        self.save.setEnabled(self.has_rows)

    def _open_scene(self, index: QModelIndex) -> None:
        file, number = (index.siblingAtColumn(column).data() for column in (_FILE, _SCENE))
        self.hide()
        self._model.documents.open(self._folder / file, number - 1)

    def _ask_for_name(self) -> None:
        name = Path(tr("answers") + ".csv")
        ask_for_file(self, self._folder, tr("Export"), "CSV (*.csv)", self._write, name)

    def _write(self, path: Path) -> None:
        assert self._answers is not None
        try:
            self._answers.write(path)
        except InputError as error:
            self.label.setText(str(error))
        else:
            self.label.setText(tr("Exported {name}.", name=path.name))
