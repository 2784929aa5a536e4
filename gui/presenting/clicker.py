"""The keys that clickers send, and getting them past an open list."""

from collections.abc import Mapping

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import QComboBox

from losslab.gui.state.preferences import Preferences

# A clicker sends the place of B or the full stop on an American keyboard, whatever is written
# there: a colon on AZERTY, and these two letters on a Russian one.
BLANK_KEYS = ("B", ".", ":", "\N{CYRILLIC CAPITAL LETTER I}", "\N{CYRILLIC CAPITAL LETTER YU}")
_PAGES = {Qt.Key.Key_PageDown: "next_beat", Qt.Key.Key_PageUp: "previous_beat"}
_ARROWS = {Qt.Key.Key_Right: "forward", Qt.Key.Key_Left: "back"}
CLICKS = (*_PAGES.values(), *_ARROWS.values())


class ClickThrough(QObject):
    """A filter that closes a dropdown which a clicker's Enter has opened, at its next click."""

    def __init__(
        self, dropdown: QComboBox, actions: Mapping[str, QAction], preferences: Preferences
    ) -> None:
        super().__init__(dropdown)
        self._dropdown, self._actions, self._preferences = dropdown, actions, preferences
        dropdown.view().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress):
            return False
        keys = _PAGES | _ARROWS if self._preferences.arrows_walk else _PAGES
        name = next((name for key, name in keys.items() if key == event.key()), None)
        if name is not None:
            self._dropdown.hidePopup()
            self._actions[name].trigger()
        return name is not None
