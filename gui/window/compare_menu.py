"""The Compare button drops a menu of all that can be varied."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from losslab.core.i18n.language import tr
from losslab.core.scenes import comparing, edits
from losslab.core.scenes.scene import Scene
from losslab.gui.state.intents import Edit, Intents


def compare_menu(
    button: QWidget, scene: Scene, intents: Intents, actions: Mapping[str, QAction]
) -> QMenu:
    """`actions` has the commands whose keys do the same as two of the entries."""
    menu = QMenu(button)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def add(title: str, edit: Edit, ticked: bool = False, like: str = "") -> None:
        key = f"\t{actions[like].shortcut().toString()}" if like else ""
        action = menu.addAction(title + key, partial(intents.edited.emit, edit))
        action.setCheckable(ticked)
        action.setChecked(ticked)

    add(tr("Costs"), partial(edits.comparing, on=not scene.linked), scene.linked, like="compare")
    add(tr("Algorithms"), comparing.with_algorithms)
    for setting in comparing.settings_to_vary(scene.experiment):
        on = scene.swept == setting.name
        edit = edits.alone if on else partial(comparing.sweeping, name=setting.name)
        add(str(setting.plural or setting.title), edit, on)
    menu.addSeparator()
    add(tr("Keep this run"), edits.keeping, like="keep")
    if scene.several:
        add(tr("Stop comparing"), edits.alone)
    return menu
