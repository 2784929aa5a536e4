"""Starting from a desktop: files that it hands over, and failures that nobody would see."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pytest
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication, QDialog

from losslab.gui.desktop.start_watch import DESKTOP

ROOT = Path(__file__).parents[2]
LESSON = ROOT / "tests" / "data" / "version1_lesson.losslab"
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="stands in for Linux's dialogs")

CRASH_WHILE_PAINTING = """
from losslab.gui.plotting.plot import Plot
Plot.paintEvent = lambda *_: os.abort()
"""
CRASH_ONCE_STARTED = """
from losslab.gui.window import app
run = app.run
app.run = lambda *given: run(*given[:-1], lambda: (given[-1](), os.abort()))
"""
DIVIDE_BY_ZERO_WHILE_RESIZING = """
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QWidget
from losslab.gui.window import app

class Faulty(QWidget):
    def resizeEvent(self, event):
        1 / 0

def once_started():
    QTimer.singleShot(0, QApplication.quit)
    Faulty().show()

run = app.run
app.run = lambda *given: run(*given[:-1], once_started)
"""


@pytest.fixture
def start(tmp_path):
    """Runs LossLab after some sabotage, and returns its status and what the desktop showed."""
    shown, scratch = tmp_path / "shown", tmp_path / "scratch"
    scratch.mkdir()
    dialog = tmp_path / "zenity"
    dialog.write_text(f'#!/bin/sh\necho "$@" > "{shown}.part"; /bin/mv "{shown}.part" "{shown}"\n')
    dialog.chmod(0o755)

    def run(sabotage, *words, **variables):
        program = f"import main, os, sys\n{sabotage}\nsys.exit(main.main({list(words)!r}))"
        variables |= {"PATH": str(tmp_path), "TMPDIR": str(scratch)}
        status = subprocess.call(
            [sys.executable, "-c", program], cwd=ROOT, env=os.environ | variables
        )
        # The watcher ends by showing its message or by deleting its log.
        while any(scratch.iterdir()) and not shown.exists():
            time.sleep(0.02)
        return status, shown.read_text("utf-8") if shown.exists() else ""

    return run


@linux_only
@pytest.mark.parametrize(
    ("sabotage", "words", "variables", "cause"),
    [
        (CRASH_WHILE_PAINTING, [], {}, "Fatal Python error: Aborted"),
        ("", [], {"QT_QPA_PLATFORM": "absent"}, 'Qt platform plugin "absent"'),
        ("", ["one.csv", "two.csv"], {}, "unrecognized arguments: two.csv"),
    ],
    ids=["late crash", "no platform", "two files"],
)
def test_a_failed_start_from_the_menu_is_explained(start, sabotage, words, variables, cause):
    status, shown = start(sabotage, DESKTOP, *words, **variables)
    assert status != 0
    assert "Try once more" in shown and cause in shown
    assert cause in Path(shown.partition("details are in ")[2].splitlines()[0]).read_text()


@linux_only
def test_the_message_needs_none_of_the_libraries(start, tmp_path):
    (tmp_path / "numpy.py").write_text("raise ImportError('half of NumPy is missing')")
    _, shown = start("", DESKTOP, PYTHONPATH=str(tmp_path))
    assert "Try once more" in shown and "half of NumPy is missing" in shown


@linux_only
@pytest.mark.slow
def test_a_double_clicked_bundle_is_watched_and_its_commands_are_not(start, tmp_path):
    program = tmp_path / "LossLab"
    program.write_text(f'#!/bin/sh\nexec "{sys.executable}" "{ROOT / "main.py"}" "$@"\n')
    program.chmod(0o755)
    frozen = f"sys.frozen, sys.executable, sys.stderr = True, {str(program)!r}, None"
    assert start(frozen, "train", "absent.csv") == (2, "")
    assert "Try once more" in start(frozen, str(LESSON), QT_QPA_PLATFORM="absent")[1]


@linux_only
@pytest.mark.slow
def test_a_window_that_came_up_is_not_reported(start):
    status, shown = start(CRASH_ONCE_STARTED, DESKTOP)
    assert (status < 0, shown) == (True, "")


@linux_only
@pytest.mark.slow
def test_the_launcher_is_told_only_once_the_window_is_up(start, tmp_path):
    sign = tmp_path / "sign"
    start(CRASH_WHILE_PAINTING, LOSSLAB_STARTED=str(sign))
    assert not sign.exists()
    start(CRASH_ONCE_STARTED, LOSSLAB_STARTED=str(sign))
    assert sign.exists()


def test_a_file_from_finder_opens_and_ends_a_dialog_about_the_last_one(app, application):
    dialog = QDialog(app.window)
    dialog.open()
    application.deliver_files_to(app.window)
    try:
        QApplication.sendEvent(application, QFileOpenEvent(str(LESSON)))
    finally:
        application.deliver_files_to(None)
    app.settle()
    assert (app.model.documents.path, dialog.isVisible()) == (LESSON, False)


@pytest.mark.slow
def test_an_error_in_a_method_that_qt_calls_is_logged_and_is_no_crash(start, tmp_path):
    home = tmp_path / "elsewhere"
    assert start(DIVIDE_BY_ZERO_WHILE_RESIZING, LOSSLAB_HOME=str(home)) == (0, "")
    assert "ZeroDivisionError" in (home / "errors.log").read_text("utf-8")
