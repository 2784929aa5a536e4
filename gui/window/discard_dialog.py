"""The user chooses here which copies of unsaved work to discard."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from losslab.core.i18n.language import tr
from losslab.gui.state.own_work import Copy
from losslab.gui.widgets.dialog import Question


def ask_to_discard(window: QWidget, copies: list[Copy], discard: Callable[[Copy], object]) -> None:
    listed = QListWidget()
    listed.setAccessibleName(tr("Unsaved work"))
    for copy in copies:
        QListWidgetItem(copy.title, listed).setCheckState(Qt.CheckState.Unchecked)

    def discard_ticked() -> None:
        for row, copy in enumerate(copies):
            if listed.item(row).checkState() == Qt.CheckState.Checked:
                discard(copy)

    text = tr("Tick the copies that you no longer need. Discarding cannot be undone.")
    dialog = Question(window, tr("Unsaved work"), text, {tr("Discard"): discard_ticked})
    dialog.box.addWidget(listed, 1)
    dialog.resize(window.width() * 2 // 3, window.height() // 2)
    dialog.open()
