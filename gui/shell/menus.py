"""Turning the commands into actions and menus."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from losslab.core.i18n.language import LANGUAGES, tr
from losslab.gui.shell.commands import UNLISTED, Command, menus_of
from losslab.gui.state import recovery

if TYPE_CHECKING:
    from losslab.gui.shell.window import Window

Choice = tuple[
    str, Callable[[], object], bool | None
]  # its words, its effect, whether it is ticked


class Menus(QMenuBar):
    def __init__(self, window: "Window") -> None:
        super().__init__()
        self._window = window
        self._commands: list[Command] = []
        self.by_name: dict[str, QAction] = {}
        for title, entries in menus_of(window).items():
            menu = self.addMenu(title)
            for entry in entries:
                if entry is None:
                    menu.addSeparator()
                elif isinstance(entry, str):
                    self._add_choices(menu, entry)
                else:
                    self._add_command(menu, entry)
        window.model.session.changed.connect(self.refresh)
        window.model.lecture.changed.connect(self.refresh)
        self.refresh()

    def _add_command(self, menu: QMenu, command: Command) -> None:
        action = self.by_name[command.name] = QAction(command.title, self)
        action.setShortcuts([QKeySequence(key) for key in command.keys])
        action.setCheckable(command.checked is not None)
        action.triggered.connect(lambda: self._run(command))
        self._commands.append(command)
        self._window.addAction(action)  # so that its keys work while the menu bar is hidden
        if command.name not in UNLISTED:
            menu.addAction(action)

    def _run(self, command: Command) -> None:
        # The first key after blanking only brings the picture back.
        if not self._window.unblank() or command.name == "quit":
            command.run()
        self.refresh()

    def refresh(self) -> None:
        for command in self._commands:
            action = self.by_name[command.name]
            action.setEnabled(bool(command.enabled()))
            if command.checked is not None:
                action.setChecked(command.checked())

    def _add_choices(self, parent: QMenu, name: str) -> None:
        title, choices = {
            "recent": (tr("Recent files"), self._recent),
            "unsaved": (tr("Unsaved work"), self._unsaved),
            "screens": (tr("Present on"), self._screens),
            "languages": (tr("Language"), self._languages),
        }[name]
        menu = parent.addMenu(title)
        menu.setObjectName(name)
        menu.aboutToShow.connect(lambda: _fill(menu, choices()))

    def _recent(self) -> list[Choice]:
        return [
            (name, partial(self._window.files.open, Path(name)), None)
            for name in self._window.model.preferences.recent
        ]

    def _unsaved(self) -> list[Choice]:
        documents = self._window.model.documents
        return [
            (recovery.when(copy), partial(documents.restore, copy), None)
            for copy in documents.earlier_work()
        ]

    def _screens(self) -> list[Choice]:
        names = {"": tr("The screen that the window is on")}
        for screen in QGuiApplication.screens():
            names[screen.name()] = names.get(
                screen.name(), f"{screen.name()} ({screen.size().width()}×{screen.size().height()})"
            )
        chosen = self._window.model.preferences.screen
        return [
            (title, partial(self._window.prefer, screen=name), name == chosen)
            for name, title in names.items()
        ]

    def _languages(self) -> list[Choice]:
        names, chosen = (
            {"": tr("As the system")} | LANGUAGES,
            self._window.model.preferences.language,
        )
        return [
            (title, partial(self._window.speak, code), code == chosen)
            for code, title in names.items()
        ]


def _fill(menu: QMenu, choices: list[Choice]) -> None:
    menu.clear()
    for title, choose, ticked in choices:
        action = menu.addAction(title.replace("&", "&&"))
        action.setCheckable(ticked is not None)
        action.setChecked(bool(ticked))
        action.triggered.connect(lambda _=False, choose=choose: choose())
    if not choices:
        menu.addAction(tr("None")).setEnabled(False)
