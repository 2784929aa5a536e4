"""The Compare button drops a menu of all that can be varied."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from losslab.core.i18n.language import tr
from losslab.core.scenes import comparing, edits
from losslab.core.scenes.panels import SWEEP
from losslab.core.scenes.scene import Scene
from losslab.gui.panels.sweep_page import outcomes_of
from losslab.gui.state.intents import Edit, Intents
from losslab.gui.widgets.buttons import Button

_MOST_SETTINGS = 7  # which keeps the menu within 12 entries


def compare_menu(
    button: Button, scene: Scene, intents: Intents, actions: Mapping[str, QAction]
) -> QMenu:
    """`actions` has the commands whose keys do the same as two of the entries."""
    menu = QMenu(button)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def add(title: str, edit: Edit, ticked: bool = False, like: str = "", to: QMenu = menu) -> None:
        key = f"\t{actions[like].shortcut().toString()}" if like else ""
        action = to.addAction(title + key, partial(intents.edited.emit, edit))
        action.setCheckable(ticked)
        action.setChecked(ticked)

    add(tr("Costs"), partial(edits.comparing, on=not scene.linked), scene.linked, like="compare")
    add(tr("Algorithms"), comparing.with_algorithms)
    settings, folder = comparing.settings_to_vary(scene.experiment), menu
    for position, setting in enumerate(settings, start=1):
        if position == _MOST_SETTINGS < len(settings):
            folder = menu.addMenu(tr("More…"))
        on = scene.swept == setting.name
        edit = edits.alone if on else partial(comparing.sweeping, name=setting.name)
        add(str(setting.plural or setting.title), edit, on, to=folder)
    menu.addSeparator()
    if scene.swept and button.theme.presenting:  # which hides the buttons under the sweep's plot
        folder = menu.addMenu(tr("Outcome"))
        for name, title in outcomes_of(scene).items():
            on = name == scene.view.of(SWEEP).outcome
            add(str(title), partial(edits.with_view, outcome=name), on, to=folder)
    add(tr("Keep this run"), edits.keeping, like="keep")
    if scene.several:
        add(tr("Stop comparing"), edits.alone)
    return menu
