"""The window. `show` is its one public name; everything else here may change."""

import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from losslab.gui.desktop.notebook import show

__all__ = ["show"]

if sys.platform == "win32":
    import ctypes

    # Qt needs Windows' own ICU. Conda has an unlike library of the same name, which would win.
    _SEARCH_SYSTEM32 = 0x800
    with suppress(OSError):
        ctypes.WinDLL("icuuc.dll", winmode=_SEARCH_SYSTEM32)


def __getattr__(name: str) -> Any:
    # The window itself imports this package, and has no need of `show`.
    if name == "show":
        from losslab.gui.desktop.notebook import show

        return show
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
