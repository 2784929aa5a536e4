"""Turning commands into actions and menus."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

from losslab.core.i18n.keys import with_stand_ins
from losslab.core.i18n.language import tr

Role = QAction.MenuRole
# Left to guess from the words, Qt would move "Settings" to macOS's application menu too.
_STAYS = Role.NoRole


class Command(NamedTuple):
    name: str
    title: str
    run: Callable[[], object]
    keys: tuple[str, ...] = ()
    enabled: Callable[[], object] = lambda: True
    checked: Callable[[], bool] | None = None
    listed: bool = True  # False where it serves a button or a key, and would repeat another entry
    role: Role = _STAYS


class SubmenuItem(NamedTuple):
    title: str
    run: Callable[[], object]
    ticked: bool | None = None


class Submenu(NamedTuple):
    """A menu that is filled afresh each time it opens."""

    name: str
    title: str
    items: Callable[[], list[SubmenuItem]]


class Folder(NamedTuple):
    """A fixed submenu, for entries that would make their menu too long."""

    title: str
    entries: "list[MenuEntry]"


MenuEntry = Command | Submenu | Folder | None  # None is a separator
MOST_ENTRIES = 12


def commands_in(entries: list[MenuEntry]) -> Iterator[Command]:
    for entry in entries:
        if isinstance(entry, Folder):
            yield from commands_in(entry.entries)
        elif isinstance(entry, Command):
            yield entry


class Menus(QMenuBar):
    def __init__(
        self, window: QWidget, entries: dict[str, list[MenuEntry]], unblank: Callable[[], bool]
    ) -> None:
        super().__init__()
        self._window, self._unblank = window, unblank
        self._commands: list[Command] = []
        self._typing = False
        self.by_name: dict[str, QAction] = {}
        for title, listed in entries.items():
            self._add_entries(self.addMenu(title), listed)
        self.refresh()

    def _add_entries(self, menu: QMenu, entries: list[MenuEntry]) -> None:
        for entry in entries:
            if entry is None:
                menu.addSeparator()
            elif isinstance(entry, Folder):
                self._add_entries(_menu_in(menu, entry.title), entry.entries)
            elif isinstance(entry, Submenu):
                _add_submenu(menu, entry)
            else:
                self._add_command(menu, entry)

    def _add_command(self, menu: QMenu, command: Command) -> None:
        action = self.by_name[command.name] = QAction(command.title, self)
        action.setShortcuts([QKeySequence(key) for key in with_stand_ins(command.keys)])
        action.setMenuRole(command.role)
        action.setCheckable(command.checked is not None)
        action.triggered.connect(lambda: self._run(command))
        self._commands.append(command)
        self._window.addAction(action)  # so that its keys work while the menu bar is hidden
        if command.listed:
            menu.addAction(action)

    def _run(self, command: Command) -> None:
        # The first key after blanking only brings the picture back.
        if not self._unblank() or command.name == "quit":
            command.run()
        self.refresh()

    def drop_from(self, button: QWidget, names: list[str | None]) -> None:
        """Show those commands in a menu under the button. None is a separator."""
        menu = QMenu(button)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for name in names:
            menu.addAction(self.by_name[name]) if name else menu.addSeparator()
        menu.popup(button.mapToGlobal(button.rect().bottomLeft()))

    def leave_letters_for_typing(self, typing: bool) -> None:
        """Take away the shortcuts that are also text, or give them back."""
        if typing != self._typing:
            self._typing = typing
            for command in self._commands:
                keys = with_stand_ins(command.keys)
                keys = tuple(key for key in keys if not (typing and _is_text(key)))
                self.by_name[command.name].setShortcuts([QKeySequence(key) for key in keys])

    def refresh(self) -> None:
        for command in self._commands:
            action = self.by_name[command.name]
            action.setEnabled(bool(command.enabled()))
            if command.checked is not None:
                action.setChecked(command.checked())


def _is_text(key: str) -> bool:
    return len(key.removeprefix("Shift+")) == 1


def _menu_in(parent: QMenu, title: str) -> QMenu:
    menu = parent.addMenu(title)
    menu.menuAction().setMenuRole(_STAYS)
    return menu


def _add_submenu(parent: QMenu, submenu: Submenu) -> None:
    menu = _menu_in(parent, submenu.title)
    menu.setObjectName(submenu.name)
    menu.aboutToShow.connect(lambda: _fill(menu, submenu.items()))


def _fill(menu: QMenu, items: list[SubmenuItem]) -> None:
    menu.clear()
    for earlier in menu.findChildren(QMenu):
        earlier.deleteLater()
    shown = items if len(items) <= MOST_ENTRIES else items[: MOST_ENTRIES - 1]
    for title, run, ticked in shown:
        action = menu.addAction(title.replace("&", "&&"))
        action.setMenuRole(_STAYS)
        action.setCheckable(ticked is not None)
        action.setChecked(bool(ticked))
        action.triggered.connect(lambda _=False, run=run: run())
    if rest := items[len(shown) :]:
        _fill(_menu_in(menu, tr("More…")), rest)
    if not items:
        menu.addAction(tr("None")).setEnabled(False)
