"""A column of controls beside the stage, in which plain keys belong to the controls."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent

from losslab.gui.widgets.card import Card

_STILL_THE_WINDOWS = (Qt.Key.Key_Escape, Qt.Key.Key_F5, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class Drawer(Card):
    def restyle(self) -> None:
        theme = self.theme
        self.setFixedWidth(max(260, theme.px(420)))
        self.box.setContentsMargins(theme.padding, theme.gap, theme.gap, theme.gap)
        self.box.setSpacing(theme.px(8))

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            held = event.modifiers() & (
                Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
            )
            if not held and event.key() not in _STILL_THE_WINDOWS:
                event.accept()
                return True
        return super().event(event)
