"""Keyboard shortcuts under the names that this system's users know them by.

Keys are written as Qt reads them, such as "Ctrl+Shift+S". On a Mac, Qt's Ctrl is the ⌘ key.
"""

import sys

from .language import tr

# A MacBook lacks these keys, or needs fn for them, so there another one does the same.
_MAC_STAND_INS = {
    "F5": "Ctrl+Alt+P",
    "PgDown": "Ctrl+Right",
    "PgUp": "Ctrl+Left",
    "Home": "Ctrl+Up",
    "End": "Ctrl+Down",
    "Del": "Backspace",
}
_ARROWS = {"Left": "←", "Right": "→", "Up": "↑", "Down": "↓"}
_NAMES = _ARROWS | {"PgDown": "PgDn"}
_MAC_NAMES = _ARROWS | {"Enter": "↩", "Backspace": "⌫", "Esc": "esc"}
_MAC_MODIFIERS = {"Alt": "⌥", "Shift": "⇧", "Ctrl": "⌘"}  # in the order of a Mac's menus


def on_mac() -> bool:
    return sys.platform == "darwin"


def with_stand_ins(keys: tuple[str, ...]) -> tuple[str, ...]:
    """Return all the keys of a command, first the one that a menu should show."""
    if not on_mac():
        return keys
    stand_ins = [_MAC_STAND_INS[key] for key in keys if key in _MAC_STAND_INS]
    return tuple(dict.fromkeys((*stand_ins, *keys)))


def key_name(key: str) -> str:
    """Return what to tell the user to press, such as "Ctrl+Z" or "⌘Z"."""
    key = with_stand_ins((key,))[0]
    modifiers = key[:-1].split("+")[:-1]  # the last character may be the plus key
    last = key.split("+", len(modifiers))[-1]
    if last == "Space":
        last = tr("Space")
    if not on_mac():
        return "+".join([*modifiers, _NAMES.get(last, last)])
    signs = [sign for name, sign in _MAC_MODIFIERS.items() if name in modifiers]
    return "".join([*signs, _MAC_NAMES.get(last, last)])
