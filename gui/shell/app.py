"""Starting the application."""

import signal
import sys
from functools import partial
from importlib.resources import files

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


def open_window(
    file: str | None = None, present: bool = False, language: str | None = None
) -> Window:
    remembered, trouble = preferences.load()
    use_language(language or remembered.language)
    window = Window(remembered, menus_of)
    window.show()
    window.activateWindow()
    window.present(present)
    if file is not None:
        window.files.open_named(file)
    window.model.background.when_loaded(partial(window.model.documents.greet, trouble))
    return window


def run(file: str | None, present: bool, language: str | None) -> int:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python never sees Ctrl+C while Qt waits
    application = QApplication(["losslab"])
    prepare(application)
    window = open_window(file, present, language)
    window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    Safeguard(window.model.intents).install()
    application.aboutToQuit.connect(window.close)
    window.destroyed.connect(application.quit)
    return application.exec()
