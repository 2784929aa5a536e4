"""The window. `show` is its one public name; everything else here may change."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from losslab.gui.shell.notebook import show

__all__ = ["show"]


def __getattr__(name: str) -> Any:
    # The window itself imports this package, and has no need of `show`.
    if name == "show":
        from losslab.gui.shell.notebook import show

        return show
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
