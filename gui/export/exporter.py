"""Export from the window, in the background, with progress and an offer to cancel."""

from collections.abc import Callable, Generator, Iterable, Iterator
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QGuiApplication, QImage

from losslab.core.files.history_csv import Chunk
from losslab.core.i18n.language import InputError, Message, percent
from losslab.gui.export.request import PAINTED, Request
from losslab.gui.state.intents import Intents
from losslab.gui.state.notices import Notice, Offer
from losslab.gui.state.results import Results
from losslab.gui.state.worker import Task, cancel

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
        """Start exporting to `path`, or to the clipboard if there is none."""
        from losslab.gui.export import pipeline, texts

        if self.busy:
            self._intents.refuse(Message("Another export is still running."))
            return
        self._request, self._path = request, path
        self._intents.notices.move_on()
        self._progress(0)
        known = self._results.finished()
        if request.kind in PAINTED:
            self._in_worker(pipeline.compute(request, known), self._begin_painting)
        else:
            self._save(texts.chunks_of(request, known))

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

    def _progress(self, share: float, cancellable: bool = True) -> None:
        message = Message("Exporting… {share}", share=percent(round(share, 2)))
        notice = Notice(message, self._cancel if cancellable else (), topic=_EXPORT)
        if notice != self._intents.notices.about(_EXPORT):
            self._intents.notices.post(notice)

    def _in_worker(
        self,
        job: Iterator[Any],
        then: Callable[[Any], object],
        meanwhile: Callable[[Any], object] = lambda _: None,
    ) -> None:
        def report(task: Task) -> None:
            if task.error is not None:
                self.stop()
                if not isinstance(task.error, InputError):
                    raise task.error
                self._intents.refuse(task.error.message, _EXPORT)
            elif task.done:
                then(task.result)
            elif task.result is not None:
                meanwhile(task.result)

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
        self._save([Chunk(content, 1)])

    def _save(self, chunks: Iterable[Chunk | None]) -> None:
        from losslab.gui.export.texts import saving

        path, too_late = self._path, Event()
        assert path is not None

        def follow(share: float) -> None:
            """Show progress, and withdraw the offer to cancel before the file takes its place."""
            if share < 1:
                self._progress(share)
            else:
                self._progress(0.99, cancellable=False)
                too_late.set()

        written = Message("Exported {name}.", name=path.name)
        job = saving(path, chunks, too_late.is_set)
        self._in_worker(job, lambda _: self._finish(written), follow)

    def _finish(self, message: Message) -> None:
        self.stop()
        self._intents.notices.say(message)
