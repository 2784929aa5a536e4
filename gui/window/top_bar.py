"""The top bar: a dropdown for the data and for each ingredient, and the window's main buttons."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QPoint, QRect, Qt, Signal
from PySide6.QtGui import QAction, QColor, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QMenu

from losslab.core.data.catalogue import BUILT_IN
from losslab.core.formula.cost import COST_NAMES, cost_named
from losslab.core.i18n.language import tr
from losslab.core.runs.algorithm_list import ALGORITHMS
from losslab.core.runs.cost_list import Cost
from losslab.core.runs.defaults import USUAL_UNITS
from losslab.core.runs.experiment import ACTIVATION_TITLES, MAX_UNITS, Experiment
from losslab.core.scenes import comparing, edits
from losslab.core.scenes.colours import colour_of
from losslab.core.scenes.naming import files_to_name
from losslab.core.scenes.panels import SWEEP
from losslab.core.scenes.scene import Scene
from losslab.core.usercode.user_code import UserClass
from losslab.gui.panels.names import data_title
from losslab.gui.panels.sweep_page import outcomes_of
from losslab.gui.state.classes import Classes
from losslab.gui.state.intents import Edit, Intents
from losslab.gui.widgets.buttons import Button, Dropdown
from losslab.gui.widgets.card import Card
from losslab.gui.widgets.text import Text
from losslab.gui.window.importer import WHOLE_TABLES

OWN_DATA, OPEN_FILE, WHOLE = "own", "open", "whole:"
_DROPDOWN_WIDTHS = (310, 330, 300, 290)  # at most; they shrink in proportion


def cost_choices() -> dict[str, str]:
    def title(cost: Cost) -> str:
        if cost.formula:
            return tr("Type a formula…")
        return tr("{name} (deliberate)", name=cost.title) if cost.flaw else str(cost.title)

    return {name: title(cost_named(name)) for name in COST_NAMES}


class ModelDropdown(Dropdown):
    """The current model and its neighbours: other numbers of units, then other activations.

    A value is "neuron", or the units and the activation, as in "4 tanh".
    """

    def __init__(self, intents: Intents) -> None:
        super().__init__(tr("Model"), self._chosen)
        self.setPlaceholderText(tr("Its own"))
        self._intents = intents
        self._listed_for: object = None

    def _chosen(self, value: str) -> None:
        units, activation = (0, None) if value == "neuron" else value.split()
        edit = partial(edits.with_model, hidden=int(units) or None, activation=activation)
        self._intents.edited.emit(edit)

    def _add_network(self, units: int, activation: str) -> None:
        name = ACTIVATION_TITLES[activation]
        title = tr("{count} units, {activation}", count=units, activation=name)
        if units == 1:
            title = tr("1 unit, {activation}", activation=name)
        self.addItem(title, f"{units} {activation}")

    def show_model(self, experiment: Experiment) -> None:
        hidden, activation = experiment.hidden, experiment.activation
        if self._listed_for != (hidden, activation):
            self._listed_for = hidden, activation
            self.clear()
            self.addItem(tr("One neuron"), "neuron")
            if not hidden:
                self.addItem(tr("Hidden layer"), f"{USUAL_UNITS} {activation}")
            self.insertSeparator(self.count())
            for units in range(1, MAX_UNITS + 1):
                self._add_network(units, activation)
            if hidden:
                self.insertSeparator(self.count())
                for other in ACTIVATION_TITLES:
                    if other != activation:
                        self._add_network(hidden, other)
        if experiment.algorithm.has_own_model:
            self.setCurrentIndex(-1)
        else:
            self.select(f"{hidden} {activation}" if hidden else "neuron")


class TopBar(Card):
    compared = Signal()  # something was chosen under Compare

    def __init__(
        self,
        intents: Intents,
        actions: Mapping[str, QAction],
        choose_data: Callable[[str], object],
        choose_cost: Callable[[str], object],
        classes: Classes,
    ) -> None:
        super().__init__()
        self._scene: Scene | None = None
        self._classes = classes
        self._listed: list[UserClass] = []  # after our own; their position is their item's value
        self._choose_data, self._cost_sheet = choose_data, ""
        self.data = Dropdown(
            tr("Data"), self._data_chosen, ((name, str(title)) for name, title in BUILT_IN.items())
        )
        for name, title in WHOLE_TABLES.items():
            self.data.addItem(str(title), WHOLE + name)
        self.data.addItem(tr("Open a file…"), OPEN_FILE)
        algorithms = ((name, str(algorithm.title)) for name, algorithm in ALGORITHMS.items())
        self.algorithm = Dropdown(
            tr("Training algorithm"),
            partial(self._chosen, lambda name: intents.settings(algorithm=ALGORITHMS[name])),
            algorithms,
        )
        self.cost = Dropdown(
            tr("Cost function"), partial(self._chosen, choose_cost), cost_choices().items()
        )
        self.model = ModelDropdown(intents)
        self.dropdowns = (self.data, self.algorithm, self.cost, self.model)
        titles = {
            "lesson": tr("Lesson"),
            "compare": tr("Compare"),
            "settings": tr("Settings"),
            "present": tr("Present"),
        }
        pressed = {name: actions[name].trigger for name in titles}
        pressed["compare"] = partial(self._offer_comparisons, intents, actions)
        self.buttons = {name: Button(title, pressed[name]) for name, title in titles.items()}
        self.cost.setPlaceholderText(tr("Takes none"))
        classes.argument_wanted.connect(self._open_settings)
        self._grid = QGridLayout()
        self.box.addLayout(self._grid)
        for column, dropdown in enumerate(self.dropdowns):
            self._grid.addWidget(Text(dropdown.accessibleName(), "small", "muted"), 0, column)
            self._grid.addWidget(dropdown, 1, column)
            self._grid.setColumnStretch(column, _DROPDOWN_WIDTHS[column])
        self._grid.setColumnStretch(len(self.dropdowns), 1)
        for column, button in enumerate(self.buttons.values(), start=len(self.dropdowns) + 1):
            self._grid.addWidget(button, 1, column)
        # It stands above the buttons and outside the grid, so that nothing moves when it comes.
        back = actions["opening_view"]
        tip = tr("One run and the usual three panels. The points and the settings stay.")
        self.way_back = Button(back.text(), back.trigger, "link", tip)
        self.way_back.setParent(self)
        self.way_back.hide()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_way_back()

    def _place_way_back(self) -> None:
        size, inset = self.way_back.sizeHint(), self.box.contentsMargins()
        corner = QPoint(self.width() - inset.right() - size.width(), inset.top())
        self.way_back.setGeometry(QRect(corner, size))

    def fill_and_edge(self) -> tuple[str, str] | None:
        """Give it a background while presenting, when it floats over the stage."""
        return (self.theme.colours.page, self.theme.colours.axis) if self.theme.presenting else None

    def restyle(self) -> None:
        theme = self.theme
        self.box.setContentsMargins(*[theme.gap if theme.presenting else 0] * 4)
        self._grid.setHorizontalSpacing(theme.gap)
        self._grid.setVerticalSpacing(theme.px(3))
        for dropdown, width in zip(self.dropdowns, _DROPDOWN_WIDTHS, strict=True):
            dropdown.setFixedHeight(theme.control_height)
            dropdown.setMaximumWidth(theme.px(width))
            dropdown.setStyleSheet(f"QComboBox, QListView {{ font-size: {theme.body}px; }}")
        for index, name in enumerate(cost_choices()):
            self.cost.setItemData(
                index,
                QColor(theme.line_colour(colour_of(cost_named(name)))),
                Qt.ItemDataRole.ForegroundRole,
            )
        self.buttons["present"].mark(theme.presenting)
        self._place_way_back()
        self._cost_sheet = ""
        if self._scene is not None:
            self.show_scene(self._scene)

    def _offer_comparisons(self, intents: Intents, actions: Mapping[str, QAction]) -> None:
        if self._scene is not None:
            button = self.buttons["compare"]
            menu = compare_menu(button, self._scene, intents, actions)
            menu.triggered.connect(self.compared)
            menu.popup(button.mapToGlobal(button.rect().bottomLeft()))

    def _open_settings(self) -> None:
        if not self.buttons["settings"].isChecked():
            self.buttons["settings"].click()

    def _chosen(self, choose_ours: Callable[[str], object], value: str | int) -> None:
        if isinstance(value, int):
            self._classes.choose(self._listed[value])
        else:
            choose_ours(value)

    def _list_classes(self) -> None:
        offered = self._classes.offered
        if offered == self._listed:
            return
        self._listed, files = offered, files_to_name(offered)
        for dropdown in (self.algorithm, self.cost):
            while isinstance(dropdown.itemData(dropdown.count() - 1), int):
                dropdown.removeItem(dropdown.count() - 1)
        for position, each in enumerate(offered):
            dropdown = getattr(self, each.slot)
            dropdown.addItem(str(each.title)[:60] + files.get(each, "")[:60], position)

    def _data_chosen(self, name: str) -> None:
        if name != OWN_DATA:
            self._choose_data(name)
        if self._scene is not None:
            self.show_scene(self._scene)  # it names the data on screen until the new data arrives

    def show_scene(self, scene: Scene) -> None:
        self._scene, experiment, data = scene, scene.experiment, scene.experiment.data
        own = data.edited or data.label_noise is not None or not data.built_in
        listed = self.data.itemData(0) == OWN_DATA
        if own and not listed:
            self.data.insertItem(0, "", OWN_DATA)
        elif listed and not own:
            self.data.removeItem(0)
        if own:
            self.data.setItemText(0, data_title(data)[:60])
        self.data.select(OWN_DATA if own else data.name)
        self.model.show_model(experiment)
        self._list_classes()
        for dropdown, part in (
            (self.algorithm, experiment.algorithm),
            (self.cost, experiment.cost),
        ):
            places = (at for at, each in enumerate(self._listed) if each.named == part.named)
            dropdown.select(next(places, part.name))
        self.buttons["compare"].mark(scene.several)
        sheet = (
            f"QComboBox, QListView {{ font-size: {self.theme.body}px; font-weight: bold; }}"
            f"QComboBox {{ color: {self.theme.line_colour(scene.colour_of(experiment.cost))}; }}"
        )
        if sheet != self._cost_sheet:
            self._cost_sheet = sheet
            self.cost.setStyleSheet(sheet)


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

    if not scene.experiment.cost.only_measures:
        costs = partial(edits.comparing, on=not scene.linked)
        add(tr("Costs"), costs, scene.linked, like="compare")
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
