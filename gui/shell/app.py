"""Starting the application."""

import signal
import sys
from dataclasses import dataclass
from functools import partial
from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from losslab.core.version import VERSION
from losslab.gui.shell.commands import menus_of
from losslab.gui.shell.errors import Safeguard
from losslab.gui.shell.translation import use_language
from losslab.gui.shell.window import Window
from losslab.gui.state import preferences
from losslab.gui.widgets.theme import load_fonts


def prepare(application: QApplication) -> None:
    application.setApplicationName("LossLab")
    application.setApplicationVersion(VERSION)
    application.setDesktopFileName("losslab")
    application.setWindowIcon(QIcon(str(files("losslab.gui.assets") / "icon.png")))
    application.setStyle("Fusion")  # the one style that takes our colours on every system
    load_fonts()
    # When the worker is in a long import or read, the window gets the GIL back this soon.
    sys.setswitchinterval(0.001)


@dataclass(frozen=True)
class Code:
    """What the command line says about users' code."""

    file: Path | None = None  # to open
    trusted: bool = False  # whether to run what the opened lesson carries, unasked
    shown: Path | None = None  # what `show` has handed over


def open_window(
    file: str | None = None,
    present: bool = False,
    language: str | None = None,
    code: Code | None = None,
) -> Window:
    remembered, trouble = preferences.load()
    use_language(language or remembered.language)
    window, code = Window(remembered, menus_of), code or Code()
    window.show()
    window.activateWindow()
    window.present(present)
    model, window.files.trusting = window.model, code.trusted
    if code.shown is not None:
        from losslab.gui.shell.shown import open_shown

        open_shown(code.shown, model, window.files.importer)
    elif file is not None:
        window.files.open_named(file)

    def carry_on() -> None:
        window.files.trusting = False
        if code.file is not None:
            model.classes.open(code.file)

    model.background.when_loaded(carry_on)
    model.background.when_loaded(partial(model.documents.greet, trouble))
    return window


def run(file: str | None, present: bool, language: str | None, code: Code) -> int:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python never sees Ctrl+C while Qt waits
    application = QApplication(["losslab"])
    prepare(application)
    window = open_window(file, present, language, code)
    window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    Safeguard(window.model.intents).install()
    application.aboutToQuit.connect(window.close)
    window.destroyed.connect(application.quit)
    return application.exec()
