"""Drives the real window with real events, and reads back what it shows."""

import os
import time
from unittest.mock import patch

import numpy as np
from PySide6.QtCore import (
    QCoreApplication,
    QEvent,
    QEventLoop,
    QMimeData,
    QPoint,
    QPointF,
    Qt,
    QUrl,
)
from PySide6.QtGui import QColor, QDragEnterEvent, QDropEvent, QImage, QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLineEdit, QMenu

from losslab.core.i18n.language import tr
from losslab.gui.presenting.placement import size_as_remembered
from losslab.gui.window.app import open_window

os.environ["WAKEPY_FAKE_SUCCESS"] = "yes"  # tests ask nothing of the desktop that they run on

LEFT = Qt.MouseButton.LeftButton
NO_KEYS = Qt.KeyboardModifier.NoModifier


def pump():
    QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.AllEvents)
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def wait_until(condition, seconds=120):
    """The limit only turns a hang into a failure."""
    deadline = time.monotonic() + seconds
    pump()
    while not condition():
        assert time.monotonic() < deadline, "the window never got there"
        time.sleep(0.0005)
        pump()


def pixels(widget):
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGB32)
    return np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1) & 0xFFFFFF


def rgb(colour):
    return QColor(colour).rgb() & 0xFFFFFF


def items_of(plot, kind):
    items = plot.view_box.childGroup.childItems()
    return [item for item in items if isinstance(item, kind) and item.isVisible()]


def _opening_at(size):
    """The offscreen screen is small, and a window that opened to fit it would be styled twice."""

    def sized(window, preferences):
        size_as_remembered(window, preferences)
        if size:
            window.resize(*size)

    return patch("losslab.gui.window.main_window.size_as_remembered", sized)


class Driver:
    def __init__(self, file=None, present=False, language=None, size=(1280, 720), code=None):
        with _opening_at(None if present else size):
            self.window = open_window(file, present, language, code)
        self.model = self.window.model
        if size:
            self.resize(*size)
        self.activate()
        self.settle()

    @property
    def workspace(self):
        return self.window.workspace

    @property
    def stage(self):
        return self.workspace.stage

    @property
    def plot(self):
        return self.stage.boundary.plots[0]

    @property
    def scene(self):
        return self.model.session.scene

    @property
    def experiment(self):
        return self.scene.experiment

    @property
    def frame(self):
        """The frame on screen."""
        return self.stage.frame

    @property
    def count(self):
        return self.stage.boundary.count.text

    @property
    def status(self):
        status = self.workspace.status
        return f"{status.heading.text} {status.text.text}".strip()

    def activate(self):
        """Stand in for the window manager, unless a dialog has taken over."""

        def active():
            if not (self.window.isActiveWindow() or self.dialogs()):
                self.window.activateWindow()
                return False
            return True

        wait_until(active)

    def resize(self, width, height):
        self.window.resize(width, height)
        pump()

    def settle(self):
        """Wait for the workers. It does not wait for play to end."""
        wait_until(lambda: self.model.session.settled and not self.window.files.exporter.busy)
        pump()

    def play_out(self, seconds_per_step=0.5):
        """Run the player's clock fast until it stops, and return the seconds it was given."""
        seconds = 0.0
        while self.model.player.playing:
            self.model.player.advance(seconds_per_step)
            seconds += seconds_per_step
            self.settle()
        return seconds

    def press(self, *keys, settle=True):
        for key in keys:
            combination = QKeySequence(key)[0]
            target = QApplication.activePopupWidget() or QApplication.focusWidget() or self.window
            QTest.keyClick(target, combination.key(), combination.keyboardModifiers())
            self.settle() if settle else pump()

    def type(self, field, text, enter=True, settle=True):
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, text)
        if enter:
            QTest.keyClick(field, Qt.Key.Key_Return)
        self.settle() if settle else pump()

    def click(self, widget, at=None, settle=True):
        assert widget.isVisible()
        target = widget.viewport() if hasattr(widget, "viewport") else widget
        spot = (
            at.toPoint()
            if at is not None
            else QPoint(min(8, target.width() // 2), target.height() // 2)
        )
        QTest.mouseClick(target, LEFT, NO_KEYS, spot)
        self.settle() if settle else pump()

    def choose(self, dropdown, value, settle=True):
        """Open the list, move to the value and press Enter."""
        row = dropdown.findData(value)
        assert row >= 0
        dropdown.showPopup()
        dropdown.view().setCurrentIndex(dropdown.model().index(row, 0))
        QTest.keyClick(dropdown.view(), Qt.Key.Key_Return)
        self.activate()
        self.settle() if settle else pump()

    def pick(self, data=None, algorithm=None, cost=None):
        bar = self.workspace.top_bar
        for dropdown, value in ((bar.data, data), (bar.algorithm, algorithm), (bar.cost, cost)):
            if value is not None:
                self.choose(dropdown, value)

    def set(self, **values):
        """Type into the settings drawer, and close it again."""
        self.press("S")
        for name, value in values.items():
            self.type(self.workspace.settings.fields[name], str(value))
        self.press("Esc")

    def go_to(self, epoch):
        self.type(self.workspace.timeline.epoch, str(epoch))

    def drag(self, widget, path, release=True, settle=True):
        target = widget.viewport() if hasattr(widget, "viewport") else widget
        QTest.mousePress(target, LEFT, NO_KEYS, path[0].toPoint())
        for spot in path[1:]:
            QTest.mouseMove(target, spot.toPoint())
            self.settle() if settle else pump()
        if release:
            QTest.mouseRelease(target, LEFT, NO_KEYS, path[-1].toPoint())
            self.settle() if settle else pump()

    def wheel(self, plot, at, notches):
        event = QWheelEvent(
            at,
            at,
            QPoint(),
            QPoint(0, 120 * notches),
            Qt.MouseButton.NoButton,
            NO_KEYS,
            Qt.ScrollPhase.NoScrollPhase,
            False,
        )
        QApplication.sendEvent(plot.viewport(), event)

    def drop(self, path, settle=True):
        mime, copy = QMimeData(), Qt.DropAction.CopyAction
        mime.setUrls([QUrl.fromLocalFile(str(path))])
        QApplication.sendEvent(
            self.window, QDragEnterEvent(QPoint(99, 300), copy, mime, LEFT, NO_KEYS)
        )
        QApplication.sendEvent(self.window, QDropEvent(QPointF(99, 300), copy, mime, LEFT, NO_KEYS))
        self.settle() if settle else pump()

    def command(self, name):
        """As a click on its menu entry."""
        self.window.menus.by_name[name].trigger()
        self.settle()

    def choose_from_popup(self, title):
        menu = QApplication.activePopupWidget()
        (action,) = (action for action in menu.actions() if action.text().startswith(title))
        QTest.mouseClick(menu, LEFT, NO_KEYS, menu.actionGeometry(action).center())
        self.activate()
        self.settle()

    def submenu(self, name):
        menu = self.window.menus.findChild(QMenu, name)
        menu.aboutToShow.emit()
        return {action.text(): action for action in menu.actions()}

    def dialogs(self, kind=QDialog):
        return [dialog for dialog in self.window.findChildren(kind) if dialog.isVisible()]

    def answer_file_dialog(self, path, settle=True, among=QDialog):
        """It must be the only open dialog of that kind."""
        (dialog,) = self.dialogs(among)
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)  # Qt's own box would block
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        self.activate()
        self.settle() if settle else pump()

    @property
    def question(self):
        (dialog,) = self.dialogs()
        return dialog.label.text()

    def answer(self, words):
        (dialog,) = self.dialogs()
        (button,) = (button for button in dialog.buttons.buttons() if button.text() == words)
        QTest.mouseClick(button, LEFT)
        if self.window.isVisible():
            self.activate()
            self.settle()

    def colour_at(self, x, y, plot=None):
        plot = plot or self.plot
        at = plot.mapping.pixel(x, y).toPoint()
        return pixels(plot)[at.y(), at.x()]

    def close(self):
        if self.window is not None:
            if not self.window.close():
                self.answer(tr("Quit without saving"))
            self.window.deleteLater()
            self.window = None
            pump()
