"""The menus whose items change: recent files, unsaved work, examples, screens and languages."""

from functools import partial
from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from losslab.core.i18n.language import LANGUAGES, tr
from losslab.gui.state.own_work import Copy
from losslab.gui.widgets.dialog import Question
from losslab.gui.window.main_window import Window
from losslab.gui.window.menus import Submenu, SubmenuItem


def recent(window: Window) -> Submenu:
    def items() -> list[SubmenuItem]:
        names = window.model.preferences.recent
        return [SubmenuItem(name, partial(window.files.open, Path(name))) for name in names]

    return Submenu("recent", tr("Recent files"), items)


def unsaved(window: Window) -> Submenu:
    def items() -> list[SubmenuItem]:
        documents = window.model.documents
        copies = documents.earlier_work()
        entries = [SubmenuItem(copy.title, partial(documents.restore, copy)) for copy in copies]
        if copies:
            discard = partial(_ask_to_discard, window, copies)
            entries.append(SubmenuItem(tr("Discard some…"), discard))
        return entries

    return Submenu("unsaved", tr("Unsaved work"), items)


def _ask_to_discard(window: Window, copies: list[Copy]) -> None:
    listed = QListWidget()
    listed.setAccessibleName(tr("Unsaved work"))
    for copy in copies:
        QListWidgetItem(copy.title, listed).setCheckState(Qt.CheckState.Unchecked)

    def discard_ticked() -> None:
        for row, copy in enumerate(copies):
            if listed.item(row).checkState() == Qt.CheckState.Checked:
                window.model.documents.discard(copy)

    text = tr("Tick the copies that you no longer need. Discarding cannot be undone.")
    dialog = Question(window, tr("Unsaved work"), text, {tr("Discard"): discard_ticked})
    dialog.box.addWidget(listed, 1)
    dialog.resize(window.width() * 2 // 3, window.height() // 2)
    dialog.open()


def examples(window: Window) -> Submenu:
    def item(title: str, file: str) -> SubmenuItem:
        path = Path(str(files("losslab.core.examples") / file))
        return SubmenuItem(title, partial(window.model.classes.open, path))

    def items() -> list[SubmenuItem]:
        return [item(tr("The pocket algorithm"), "pocket.py"), item("Adam", "adam.py")]

    return Submenu("examples", tr("Example classes"), items)


def screens(window: Window) -> Submenu:
    def items() -> list[SubmenuItem]:
        titles = {"": tr("Another screen, if there is one")}
        for screen in QGuiApplication.screens():
            width, height = screen.size().width(), screen.size().height()
            titles.setdefault(screen.name(), f"{screen.name()} ({width}×{height})")
        chosen = window.model.preferences.screen
        return [
            SubmenuItem(title, partial(window.prefer, screen=name), name == chosen)
            for name, title in titles.items()
        ]

    return Submenu("screens", tr("Present on"), items)


def languages(window: Window) -> Submenu:
    def items() -> list[SubmenuItem]:
        chosen = window.model.preferences.language
        return [
            SubmenuItem(title, partial(window.speak, code), code == chosen)
            for code, title in ({"": tr("As the system")} | LANGUAGES).items()
        ]

    return Submenu("languages", tr("Language"), items)
