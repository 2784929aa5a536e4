"""The Edit menu's commands for the clipboard, of which a Mac needs the usual four."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QApplication, QLineEdit, QPlainTextEdit

from losslab.core.i18n.keys import on_mac
from losslab.core.i18n.language import tr
from losslab.gui.window.file_commands import FileCommands
from losslab.gui.window.menus import Command, Role


def clipboard_commands(files: FileCommands) -> list[Command]:
    if not on_mac():
        return [Command("paste", tr("Paste a table"), files.paste, ("Ctrl+V",))]
    return [
        _standard("cut", "Cut", "Ctrl+X"),
        _standard("copy", "Copy", "Ctrl+C", files.copy_picture),
        _standard("paste", "Paste", "Ctrl+V", files.paste),
        _standard("selectAll", "Select All", "Ctrl+A"),
    ]


def _standard(
    method: str, title: str, key: str, otherwise: Callable[[], object] | None = None
) -> Command:
    """Return an item that macOS also hands to the fields of its own dialogs.

    Qt gives it that role only by its title, which must be Qt's own word for it.
    """
    return Command(
        f"edit:{method}",
        QCoreApplication.translate("QCocoaMenuItem", title),
        partial(_in_field, method, otherwise),
        (key,),
        role=Role.TextHeuristicRole,
    )


def _in_field(method: str, otherwise: Callable[[], object] | None) -> None:
    field = QApplication.focusWidget()
    if isinstance(field, QLineEdit | QPlainTextEdit):
        getattr(field, method)()
    elif otherwise is not None:
        otherwise()
