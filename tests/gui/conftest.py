import gc

import pytest
from PySide6.QtCore import QThread, QTimer
from PySide6.QtWidgets import QApplication

from losslab.gui.window.app import prepare
from losslab.gui.window.main_window import use_language

from .driver import Driver, pump


@pytest.fixture(scope="session")
def application(qapp):
    prepare(qapp)
    return qapp


@pytest.fixture
def launch(application, qtbot):
    """Opens windows, closes them, and fails the test on a thread, timer or window left behind.

    `qtbot` makes an exception in a slot fail the test too.
    """
    drivers, running = [], []

    def open_one(*arguments, **options):
        drivers.append(Driver(*arguments, **options))
        return drivers[-1]

    yield open_one
    for driver in drivers:
        if driver.window is not None:
            driver.window.close()
            running += [t for t in driver.window.findChildren(QThread) if t.isRunning()]
            running += [t for t in driver.window.findChildren(QTimer) if t.isActive()]
        driver.close()
    drivers.clear()
    use_language("en")
    gc.collect()
    gc.freeze()  # so that the next test's search for leaks walks only what that test has made
    pump()
    assert running == []
    assert QApplication.topLevelWidgets() == []


@pytest.fixture
def app(launch):
    return launch()
