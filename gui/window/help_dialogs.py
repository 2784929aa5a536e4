"""The list of keys, and the About box."""

from collections.abc import Iterable

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QDialogButtonBox, QGridLayout, QLabel, QPlainTextEdit, QWidget

from losslab.core.i18n.keys import key_name
from losslab.core.i18n.language import tr
from losslab.core.support.version import VERSION
from losslab.gui.widgets.dialog import Dialog, plain_label


def show_keys(window: QWidget, actions: Iterable[QAction], cost_count: int) -> None:
    dialog, grid = Dialog(window, tr("Keys")), QGridLayout()
    rows = [(f"1–{cost_count}", tr("Choose the cost"))]
    rows += [
        (key_name(action.shortcut().toString()), action.text().rstrip("…"))
        for action in actions
        if action.shortcuts()
    ]
    height = -(-len(rows) // 2)
    for index, (key, meaning) in enumerate(rows):
        column, row = divmod(index, height)
        name = QLabel(key)
        name.setStyleSheet("font-weight: bold")
        grid.addWidget(name, row, 2 * column)
        grid.addWidget(QLabel(meaning), row, 2 * column + 1)
    grid.setVerticalSpacing(dialog.theme.px(3))
    grid.setHorizontalSpacing(dialog.theme.px(30))
    dialog.box.addLayout(grid)
    dialog.buttons.addButton(tr("Close"), QDialogButtonBox.ButtonRole.RejectRole)
    dialog.open()


def credits_text() -> str:
    """Return the credits for data and software. It is slow, since it imports scikit-learn."""
    from losslab.core.tables import SKLEARN_TABLES, sklearn_table
    from losslab.gui.desktop.licences import third_party

    data = [f"{title}: {sklearn_table(name).credit}" for name, title in SKLEARN_TABLES.items()]
    software = [
        f"{name} {version}".strip() + f": {licence}" for name, version, licence in third_party()
    ]
    return "\n\n".join(
        [tr("Data"), *data, tr("Third-party software and its licences"), "\n".join(software)]
    )


def show_about(window: QWidget, credits_: str) -> None:
    dialog = Dialog(window, tr("About LossLab"))
    theme, icon, title = dialog.theme, QLabel(), QLabel(f"LossLab {VERSION}")
    icon.setPixmap(window.windowIcon().pixmap(theme.px(96)))
    title.setStyleSheet(f"font-size: {theme.key}px; font-weight: bold")
    heading = QGridLayout()
    heading.addWidget(icon, 0, 0, 2, 1)
    heading.addWidget(title, 0, 1)
    heading.addWidget(plain_label(tr("One training recipe, with the cost function swapped.")), 1, 1)
    heading.setColumnStretch(1, 1)
    details = QPlainTextEdit()
    details.setPlainText(credits_)
    details.setReadOnly(True)
    details.setAccessibleName(tr("Credits and licences"))
    dialog.box.addLayout(heading)
    dialog.box.addWidget(details, 1)
    dialog.buttons.addButton(tr("Close"), QDialogButtonBox.ButtonRole.RejectRole)
    dialog.resize(max(560, theme.px(900)), max(460, theme.px(760)))
    dialog.open()
