"""Presenting: in the window itself, or on a projector beside it, as screens come and go."""

from collections.abc import Iterable
from threading import Event, Thread

from PySide6.QtCore import QElapsedTimer, QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QGuiApplication, QScreen, QWindowStateChangeEvent
from PySide6.QtWidgets import QWidget

from losslab.gui.presenting.placement import DeskPlace, fill_screen, projector_for, return_to
from losslab.gui.presenting.projector import Curtain, Projector
from losslab.gui.state.model import Model

# A desktop reports a change of screens or of a window's state in several steps.
_SETTLING_MS = 250


def _keep_awake(released: Event) -> None:
    """Keep the screen from sleeping until the event is set."""
    from wakepy import keep

    with keep.presenting(on_fail="pass"):
        released.wait()


class Presentation(QObject):
    changed = Signal()

    def __init__(self, window: QWidget, model: Model) -> None:
        super().__init__(window)
        self._window, self._model = window, model
        self.on = self.blank = False
        self.projector: Projector | None = None
        self.clock = QElapsedTimer()
        self._screen: QScreen | None = None  # the projector's
        self._desk: DeskPlace | None = None
        self._actions: list[QAction] = []
        self._released = Event()
        self._curtain = Curtain(window)
        self._curtain.clicked.connect(self.unblank)
        self._screens_settle = QTimer(self, singleShot=True, interval=_SETTLING_MS)
        self._screens_settle.timeout.connect(self.place)
        self._state_settles = QTimer(self, singleShot=True, interval=_SETTLING_MS)
        self._state_settles.timeout.connect(self._follow_the_system)
        window.installEventFilter(self)
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        application.screenAdded.connect(self._watch)
        application.screenRemoved.connect(self.place_soon)
        for screen in application.screens():
            self._watch(screen)

    @property
    def fills_window(self) -> bool:
        """Say whether the audience sees the window itself."""
        return self._desk is not None

    def use_actions(self, actions: Iterable[QAction]) -> None:
        """Rebuild the projector with the menus' actions, as after a change of language."""
        self._actions = list(actions)
        self._close_projector()
        self.place()

    def start(self) -> None:
        if not self.on:
            self.on, self._released = True, Event()
            # A desktop can be slow to answer.
            Thread(target=_keep_awake, args=(self._released,), name="awake", daemon=True).start()
            self.clock.start()
            self.place()

    def stop(self) -> None:
        if self.on:
            self.close()
            self.place()
            self._window.activateWindow()

    def close(self) -> None:
        """End the presentation without moving the main window, which may be closing too."""
        self.on = self.blank = False
        self._released.set()
        self._close_projector()
        self._screens_settle.stop()
        self._state_settles.stop()

    def _watch(self, screen: QScreen) -> None:
        screen.geometryChanged.connect(self.place_soon)
        self.place_soon()

    def place_soon(self) -> None:
        if self.on:
            self._screens_settle.start()

    def place(self) -> None:
        screen = projector_for(self._window, self._model.preferences.screen) if self.on else None
        if screen is not self._screen:
            self._close_projector()
        alone = self.on and screen is None
        if alone and self._desk is None:
            self._desk = fill_screen(self._window)
            self._window.activateWindow()
        elif self._desk is not None and not alone:
            desk, self._desk = self._desk, None
            return_to(self._window, desk)
            self._state_settles.stop()
        if screen is not None and self.projector is None:
            self.projector, self._screen = Projector(self._model, self._actions, screen), screen
            self.projector.curtain.clicked.connect(self.unblank)
            self.projector.installEventFilter(self)
        elif self.projector is not None:
            self.projector.follow_preferences()
        self._show_blank(self.blank)

    def _close_projector(self) -> None:
        projector, self.projector, self._screen = self.projector, None, None
        if projector is not None:
            projector.close()  # on macOS, a full screen that is only hidden stays as a black Space
            projector.deleteLater()

    def blank_out(self) -> None:
        self._model.player.pause()
        self._show_blank(True)

    def unblank(self) -> bool:
        """Say whether the screen was blank."""
        if was_blank := self.blank:
            self._show_blank(False)
        return was_blank

    def _show_blank(self, blank: bool) -> None:
        self.blank = blank
        self._curtain.close_over(blank and self.fills_window)
        if self.projector is not None:
            self.projector.curtain.close_over(blank)
        self.changed.emit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QWindowStateChangeEvent):
            shown = self.projector or self._window
            was_full = event.oldState() & Qt.WindowState.WindowFullScreen
            if self.on and watched is shown and was_full and not shown.isFullScreen():
                self._state_settles.start()
        elif event.type() == QEvent.Type.Close and watched is self.projector:
            QTimer.singleShot(0, self, self.stop)  # it must not be closed again from within this
        return False

    def _follow_the_system(self) -> None:
        if not (self.projector or self._window).isFullScreen():
            self.stop()
