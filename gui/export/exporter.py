"""Exporting from the window, which stays alive and offers progress and cancel meanwhile."""

from collections.abc import Callable, Generator, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QGuiApplication, QImage

from losslab.core.i18n.language import InputError, Message, percent
from losslab.core.support.atomic import write_bytes
from losslab.gui.export.request import PICTURES, Request
from losslab.gui.state.intents import Intents
from losslab.gui.state.notices import Notice, Offer
from losslab.gui.state.results import Results
from losslab.gui.state.worker import Task, at_once, cancel

if TYPE_CHECKING:
    from losslab.gui.export.figure import Sheet

_EXPORT = "export"


class Exporter(QObject):
    def __init__(self, results: Results, intents: Intents) -> None:
        super().__init__(results)
        self._results, self._intents = results, intents
        self._task: Task | None = None
        self._painting: Generator[Any, None, None] | None = None
        self._request: Request | None = None
        self._path: Path | None = None
        self._painted: Any = None
        self._count = self._total = 0
        self._cancel = (Offer(Message("Cancel"), self.cancel),)
        self._timer = QTimer(self, interval=8)  # the pause lets the window paint and listen
        self._timer.timeout.connect(self._paint_one)

    @property
    def busy(self) -> bool:
        return self._request is not None

    def start(self, request: Request, path: Path | None) -> None:
        """With no path, the picture goes to the clipboard."""
        from losslab.gui.export import pipeline, texts

        if self.busy:
            self._intents.refuse(Message("Another export is still running."))
            return
        self._request, self._path = request, path
        self._intents.notices.move_on()
        self._progress(0)
        known = self._results.finished()
        if request.kind in PICTURES:
            self._in_worker(pipeline.compute(request, known), self._begin_painting)
        else:
            self._in_worker(texts.text_of(request, known), self._write)

    def cancel(self) -> None:
        self.stop()
        self._intents.notices.say(Message("The export was cancelled. No file was written."))

    def stop(self) -> None:
        cancel(self._task)
        self._timer.stop()
        self._intents.notices.withdraw(_EXPORT)
        if self._painting is not None:
            self._painting.close()
        self._request = self._task = self._painting = self._painted = None

    def _progress(self, share: float) -> None:
        self._intents.notices.post(
            Notice(Message("Exporting… {share}", share=percent(share)), self._cancel, topic=_EXPORT)
        )

    def _in_worker(self, job: Iterator[Any], then: Callable[[Any], object]) -> None:
        def report(task: Task) -> None:
            if task.error is not None:
                self.stop()
                if not isinstance(task.error, InputError):
                    raise task.error
                self._intents.refuse(task.error.message, _EXPORT)
            elif task.done:
                then(task.result)

        self._task = self._results.second_worker.start(job, report)

    def _begin_painting(self, sheets: list["Sheet"]) -> None:
        from losslab.gui.export import pipeline

        assert self._request is not None
        self._painting, self._count, self._total = (
            pipeline.paint(self._request, sheets),
            0,
            len(sheets) + 1,
        )
        self._timer.start()

    def _paint_one(self) -> None:
        from losslab.gui.export import pipeline

        assert self._painting is not None and self._request is not None
        try:
            self._painted = next(self._painting)
        except StopIteration:
            self._timer.stop()
            if self._path is None:
                self._copy(self._painted)
            else:
                self._in_worker(pipeline.encode(self._request, self._painted), self._write)
        except Exception:
            self.stop()
            raise
        else:
            self._count += 1
            self._progress(0.9 * self._count / self._total)

    def _copy(self, image: QImage) -> None:
        QGuiApplication.clipboard().setImage(image)
        self._finish(Message("The picture is on the clipboard."))

    def _write(self, content: bytes) -> None:
        """From here it is too late to cancel, so the offer is withdrawn."""
        path = self._path
        assert path is not None
        self._intents.notices.post(
            Notice(Message("Exporting… {share}", share=percent(0.99)), topic=_EXPORT)
        )
        written = Message("Exported {name}.", name=path.name)
        self._in_worker(
            at_once(partial(write_bytes, path, content)), lambda _: self._finish(written)
        )

    def _finish(self, message: Message) -> None:
        self.stop()
        self._intents.notices.say(message)
