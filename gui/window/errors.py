"""An exception that nothing caught becomes a message and a log entry, and the app goes on."""

import sys
import traceback
from collections.abc import Callable
from datetime import datetime
from types import TracebackType
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from losslab.core.i18n.language import InputError, Message
from losslab.core.support.version import VERSION
from losslab.gui.state.intents import Intents
from losslab.gui.state.notices import Notice
from losslab.gui.state.preferences import home

_MAX_LOG_BYTES = 1_000_000
_Result = TypeVar("_Result")


def with_whole_errors(work: Callable[[], _Result]) -> _Result:
    """Do `work` so that an error in a method that Qt calls cannot crash the process.

    Python 3.11 passes its own errors, such as 1/0, around as bare strings until they are caught.
    PySide6 reads one as an exception object, and crashes. Inside an `except` block Python builds
    the object at once, to chain it. Python 3.12 always does.
    """
    try:
        raise RuntimeError("not a fault: the window always runs inside this")
    except RuntimeError:
        return work()


class Safeguard(QObject):
    _caught = Signal(object)

    def __init__(self, intents: Intents) -> None:
        super().__init__(intents)
        self._intents, self._last_logged = intents, ""
        # Queued, since the exception may have come from the middle of a paint or another thread.
        self._caught.connect(self._show, Qt.ConnectionType.QueuedConnection)

    def install(self) -> None:
        sys.excepthook = self.catch

    def catch(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        cause = f"{kind.__name__}: {error}"[:160]
        try:
            path = self._log("".join(traceback.format_exception(kind, error, trace)))
            message = Message(
                "Something went wrong ({cause}). LossLab goes on; details are in {path}",
                cause=cause,
                path=path,
            )
        except OSError:
            message = Message("Something went wrong ({cause}). LossLab goes on.", cause=cause)
        self._caught.emit(error.message if isinstance(error, InputError) else message)

    def _log(self, details: str) -> str:
        path = home() / "errors.log"
        if details != self._last_logged:  # a fault in a paint would repeat on every frame
            path.parent.mkdir(parents=True, exist_ok=True)
            if path.exists() and path.stat().st_size > _MAX_LOG_BYTES:
                path.replace(path.with_suffix(".old.log"))
            with path.open("a", encoding="utf-8", errors="replace") as log:
                log.write(f"{datetime.now():%Y-%m-%d %H:%M:%S} LossLab {VERSION}\n{details}\n")
            self._last_logged = details
        return str(path)

    def _show(self, message: Message) -> None:
        self._intents.notices.post(Notice(message, alarming=True, topic="fault", private=True))
