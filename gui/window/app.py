"""Starting the application."""

import signal
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from losslab.core.support.version import VERSION
from losslab.gui.state import preferences
from losslab.gui.widgets.theme import load_fonts
from losslab.gui.window.commands import menus_of
from losslab.gui.window.errors import Safeguard, with_whole_errors
from losslab.gui.window.main_window import Window, use_language

_SETTLED_MS = 2000  # a window that has lived this long has been painted, and has started
_SECONDS_BETWEEN_COLLECTIONS = 0.5


class Application(QApplication):
    """The application, which also opens the files that macOS hands over as events."""

    _window: Window | None = None

    def deliver_files_to(self, window: Window | None) -> None:
        self._window = window

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QFileOpenEvent):
            return super().event(event)
        if self._window is not None and event.file():
            # Its answer would be applied to the wrong document.
            if dialog := self.activeModalWidget():
                dialog.close()
            self._window.files.open(Path(event.file()))
        return True


def prepare(application: QApplication) -> None:
    application.setApplicationName("LossLab")
    application.setApplicationVersion(VERSION)
    application.setDesktopFileName("losslab")
    application.setWindowIcon(QIcon(str(files("losslab.gui.assets") / "icon.png")))
    application.setStyle("Fusion")  # the one style that takes our colours on every system
    load_fonts()
    # When the worker is in a long import or read, the window gets the GIL back this soon.
    sys.setswitchinterval(0.001)


@cache
def _collect_garbage_in_this_thread() -> object:
    """Collect on a timer, since Qt crashes if a worker's collection destroys its objects."""
    # pyqtgraph binds to the Qt library that is loaded already, so it comes after PySide6.
    from pyqtgraph.util.garbage_collector import GarbageCollector

    return GarbageCollector(_SECONDS_BETWEEN_COLLECTIONS)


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
    _collect_garbage_in_this_thread()
    remembered, trouble = preferences.load()
    use_language(language or remembered.language)
    window, code = Window(remembered, menus_of), code or Code()
    window.show()
    window.activateWindow()
    window.present(present)
    model = window.model
    if code.shown is not None:
        from losslab.gui.window.shown import open_shown

        open_shown(code.shown, model, window.files.importer)
    elif file is not None:
        window.files.open_named(file)
        window.files.trusting = code.trusted

    def carry_on() -> None:
        window.files.trusting = False
        if code.file is not None:
            model.classes.open(code.file)

    model.background.when_loaded(carry_on)
    model.background.when_loaded(partial(model.documents.greet, trouble))
    return window


def run(
    file: str | None, present: bool, language: str | None, code: Code, started: Callable[[], None]
) -> int:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python never sees Ctrl+C while Qt waits
    # macOS announces a command line's words as files to open, unless Qt knows them as arguments.
    application = Application(["losslab", *(sys.orig_argv[1:] if sys.platform == "darwin" else [])])
    prepare(application)
    window = with_whole_errors(partial(open_window, file, present, language, code))
    window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    Safeguard(window.model.intents).install()
    application.deliver_files_to(window)
    application.aboutToQuit.connect(window.close)
    window.destroyed.connect(application.quit)
    QTimer.singleShot(_SETTLED_MS, started)
    return with_whole_errors(application.exec)
