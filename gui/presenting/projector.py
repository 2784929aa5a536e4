"""The window on the second screen: the stage and its verdict, and nothing else."""

from collections.abc import Iterable

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QAction, QColor, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QScreen
from PySide6.QtWidgets import QWidget

from losslab.core.i18n.language import tr
from losslab.core.scenes.frame import Frame
from losslab.gui.panels.stage import Stage
from losslab.gui.panels.status_row import StatusRow
from losslab.gui.state.model import Model
from losslab.gui.widgets.style import sheet_for
from losslab.gui.widgets.theme import Theme, Themed, apply_theme


class Curtain(QWidget):
    """The black sheet that blanks a window."""

    clicked = Signal()

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setStyleSheet("background: black")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.resize(window.size())
        self.hide()
        window.installEventFilter(self)

    def close_over(self, closed: bool) -> None:
        self.setVisible(closed)
        if closed:
            self.raise_()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and isinstance(watched, QWidget):
            self.resize(watched.size())
        return False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.clicked.emit()


class Projector(QWidget, Themed):
    def __init__(self, model: Model, actions: Iterable[QAction], screen: QScreen) -> None:
        super().__init__()
        self._model = model
        # Before it is first shown: on Wayland, a window that is moved keeps its old screen's scale.
        self.setScreen(screen)
        self.setGeometry(screen.geometry())
        self.setWindowTitle(tr("LossLab – projector"))
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.addActions(list(actions))
        self.stage, self.status = (
            Stage(model.intents),
            StatusRow(model, with_buttons=False),
        )
        for widget in (self.stage, self.status):
            widget.setParent(self)
        self.curtain = Curtain(self)
        self.follow_preferences()
        self.status.room_changed.connect(self._arrange)
        model.session.framed.connect(self._draw)
        model.lecture.changed.connect(self._show_slide)
        self._show_slide()
        self._draw(model.session.frame)
        self.setFocus()
        self.showFullScreen()
        self.windowHandle().installEventFilter(self)

    def _draw(self, frame: Frame) -> None:
        self.stage.draw(frame)

    def _show_slide(self) -> None:
        self.stage.show_slide(self._model.lecture.slide)

    def follow_preferences(self) -> None:
        preferences = self._model.preferences
        scale = Theme.scale_for(self.width(), self.height(), preferences.zoom)
        if (theme := Theme(scale, preferences.dark, presenting=True)) != self.theme:
            self.setStyleSheet(sheet_for(theme))
            apply_theme(self, theme)
        self._arrange()

    def _arrange(self) -> None:
        theme, side = self.theme, self.theme.px(18)
        area = self.rect().adjusted(side, theme.gap, -side, -theme.px(8))
        self.stage.setGeometry(self.status.place(area))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.follow_preferences()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        return event.type() == QEvent.Type.ContextMenu  # menus belong on the laptop

    def focusNextPrevChild(self, forward: bool) -> bool:
        return True  # some clickers send Tab, and a field with the focus would take their keys

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), QColor(self.theme.colours.page))
