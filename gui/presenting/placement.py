"""Where windows go: their size on a screen, and which screen is the projector."""

from typing import NamedTuple

from PySide6.QtCore import QMargins, QRect, QSize, Qt
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QWidget

from losslab.gui.state.preferences import Preferences

_LEAST_SIZE = QSize(800, 560)
_TITLE_BAR = 40
_FRAME = QMargins(8, 8, 8, 8)


def _under_title_bar(window: QWidget) -> QRect:
    return window.screen().availableGeometry().adjusted(0, _TITLE_BAR, 0, 0)


def _limit_size(window: QWidget) -> None:
    window.setMinimumSize(_LEAST_SIZE.boundedTo(_under_title_bar(window).size().shrunkBy(_FRAME)))


def size_as_remembered(window: QWidget, preferences: Preferences) -> None:
    room = window.screen().availableSize()
    usual = (room * 5 / 6).expandedTo(QSize(1280, 720)).boundedTo(_under_title_bar(window).size())
    _limit_size(window)
    size = QSize(preferences.width or usual.width(), preferences.height or usual.height())
    window.resize(size.boundedTo(room))
    if preferences.maximised:
        window.setWindowState(Qt.WindowState.WindowMaximized)


class DeskPlace(NamedTuple):
    """How a window stood before it filled its screen."""

    geometry: QRect
    state: Qt.WindowState
    room: QRect  # what its screen had


def fill_screen(window: QWidget) -> DeskPlace:
    before = DeskPlace(window.geometry(), window.windowState(), _under_title_bar(window))
    window.setMinimumSize(1, 1)  # at 150%, a 720p projector has 480 lines
    window.showFullScreen()
    return before


def return_to(window: QWidget, place: DeskPlace) -> None:
    window.setWindowState(place.state)
    _limit_size(window)
    # macOS leaves full screen in an animation that has yet to run, and restores the place itself.
    restored = QGuiApplication.platformName() == "cocoa"
    if place.state == Qt.WindowState.WindowNoState and not restored:
        geometry, room = QRect(place.geometry), _under_title_bar(window)
        if room != place.room and not room.contains(geometry):
            geometry.setSize(geometry.size().boundedTo(room.size().shrunkBy(_FRAME)))
            geometry.moveCenter(room.center())
        window.setGeometry(geometry)


def projector_for(window: QWidget, name: str) -> QScreen | None:
    """Return the screen of that name, or else another. None stands for the window's own."""
    screens, own = QGuiApplication.screens(), window.screen().geometry()
    named = [screen for screen in screens if name and screen.name() == name]
    # A screen that mirrors the window's may be listed too, in the same place.
    return next((s for s in named or screens if not s.geometry().intersects(own)), None)
