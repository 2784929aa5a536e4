"""This opens, watches and runs the code of users' own classes."""

import os
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal

from losslab.core.i18n.language import Message, joined
from losslab.core.runs.experiment import Experiment
from losslab.core.runs.run import train
from losslab.core.scenes import edits
from losslab.core.scenes.carried_code import load_carried, unrun_in
from losslab.core.scenes.scene import Scene
from losslab.core.usercode import remote
from losslab.core.usercode.code_file import read_source
from losslab.core.usercode.inspection import Report
from losslab.core.usercode.source import CodeError, Source
from losslab.core.usercode.user_classes import Loaded, UserClass, load_classes
from losslab.gui.state.background import Background
from losslab.gui.state.intents import Intents
from losslab.gui.state.notices import Notice, Offer
from losslab.gui.state.player import Player
from losslab.gui.state.session import Session
from losslab.gui.state.worker import Task, cancel

_SETTLE_MS = 150  # an editor may save in several writes
_TRIAL_SECONDS = 0.2
Use = Callable[[Scene, list[UserClass]], Scene]


def _opened(scene: Scene, classes: list[UserClass]) -> Scene:
    reloaded = edits.with_reloaded(scene, classes)
    in_use = set(reloaded.user_classes) & set(classes)
    return reloaded if in_use else edits.with_class(reloaded, classes[-1])


def _edited(scene: Scene, classes: list[UserClass]) -> Scene:
    return edits.beside(scene, classes[-1])


def _trial(experiment: Experiment) -> Iterator[None]:
    """Raise what the start of a run would end with, while the last good run is still on screen."""
    deadline = None
    for run in train(experiment):
        if run and run.failure:
            raise run.failure
        deadline = deadline or (run and time.monotonic() + _TRIAL_SECONDS)
        if deadline and time.monotonic() > deadline:
            return
        yield None


def _tried(source: Source, scene: Scene, use: Use) -> Iterator[Loaded | CodeError | None]:
    try:
        for loaded in load_classes(source, len(scene.experiment.start)):  # noqa: B007
            yield None
        assert loaded is not None
        for experiment in use(scene, loaded.classes).experiments:
            if experiment not in scene.experiments and not experiment.data.missing:
                yield from _trial(experiment)
    except CodeError as error:
        yield error
    else:
        yield loaded


class Classes(QObject):
    changed = Signal()  # those on offer
    consent_wanted = Signal(list)  # sources that a file carries, which have not been run
    findings_wanted = Signal(list)  # messages, too many for one line

    def __init__(
        self, session: Session, player: Player, background: Background, intents: Intents
    ) -> None:
        super().__init__(session)
        self._session, self._player = session, player
        self._background, self._intents = background, intents
        self._loaded: dict[str, Loaded] = {}  # by origin
        self._watched: dict[str, tuple[Path, Source | None]] = {}  # and what it held when last read
        self._tasks: dict[str, Task] = {}
        self._opened_on: tuple[str, object] | None = (
            None  # a file yet to load, and the work on screen
        )
        self._watcher = QFileSystemWatcher(self)
        self._settle = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._settle.timeout.connect(self._reload)
        for signal in (self._watcher.fileChanged, self._watcher.directoryChanged):
            signal.connect(lambda _: self._settle.start())
        intents.code_entered.connect(self.run_edit)
        intents.carried_code_wanted.connect(self.ask_about_unrun)

    @property
    def offered(self) -> list[UserClass]:
        loaded = (each for source in self._loaded.values() for each in source.classes)
        return list(dict.fromkeys([*loaded, *self._session.scene.user_classes]))

    def choose(self, chosen: UserClass) -> None:
        self._session.edit(partial(edits.with_class, chosen=chosen))
        self._reload()  # Its file may have changed while the class was not in use.
        if report := remote.reports.get(chosen.named.source):
            doubts = report.doubts.get(chosen.name, [])
            self._report([each.message for each in doubts], alarming=False)

    def open(self, path: Path) -> None:
        path = Path(os.path.abspath(path))  # noqa: PTH100 (a link keeps its own name)
        origin = self._origin_of(path)
        self._watched[origin] = path, None
        self._opened_on = origin, self._session.scene.work
        self._watch(path)
        self._background.load_job(origin, self._read(origin, _opened), partial(self._use, _opened))

    def _origin_of(self, path: Path) -> str:
        """Return its name, with as many of its folders as tell it from the other open files."""
        taken = {origin for origin, (other, _) in self._watched.items() if other != path}
        tails = ("/".join(path.parts[-count:]) for count in range(1, len(path.parts) + 1))
        return next(tail for tail in tails if tail not in taken)

    def _watch(self, path: Path) -> None:
        # Many editors save by replacing the file, which only its folder sees.
        known = {*self._watcher.files(), *self._watcher.directories()}
        for each in (path, path.parent):
            if each.as_posix() not in known and each.exists():
                self._watcher.addPath(each.as_posix())

    def _read(self, origin: str, use: Use) -> Iterator[Loaded | CodeError | None]:
        """It gives nothing where the code is as it was."""
        watched = self._watched
        if origin not in watched:  # Another document has been opened meanwhile.
            return
        path, before = watched[origin]
        source = replace(read_source(path), origin=origin.encode(errors="replace").decode())
        if source != before:
            yield from _tried(source, self._session.scene, use)
            watched[origin] = path, source

    def _reload(self) -> None:
        for name, (path, _) in self._watched.items():
            if path.exists():
                self._watch(path)
                if self._is_wanted(name):
                    self._start(name, self._read(name, edits.with_reloaded), edits.with_reloaded)

    def _is_wanted(self, origin: str) -> bool:
        """A file's next version runs only while the user is plainly working on that file."""
        scene = self._session.scene
        if any(each.named.source.origin == origin for each in scene.user_classes):
            return True
        return self._opened_on == (origin, scene.work)  # The user may be mending it.

    def stop_watching(self) -> None:
        for task in self._tasks.values():
            cancel(task)
        self._watched, self._tasks = {}, {}
        if paths := [*self._watcher.files(), *self._watcher.directories()]:
            self._watcher.removePaths(paths)

    def run_edit(self, text: str) -> None:
        def job() -> Iterator[Loaded | CodeError | None]:
            yield from _tried(Source(text), self._session.scene, _edited)

        self._intents.notices.move_on()
        self._intents.notices.say(Message("Trying the code…"))
        self._start("", job(), _edited)

    def _start(self, origin: str, job: Iterator[Loaded | CodeError | None], use: Use) -> None:
        cancel(self._tasks.get(origin))
        self._tasks[origin] = self._background.start(
            job, partial(self._use, use), self._intents.refuse
        )

    def _use(self, use: Use, loaded: Loaded | CodeError | None) -> None:
        if isinstance(loaded, CodeError):
            self._report([loaded.message], alarming=True)
            if use is _edited:
                self._intents.code_blamed.emit(loaded.line, True)
        elif loaded is not None:
            self._adopt(use, loaded)

    def _adopt(self, use: Use, loaded: Loaded) -> None:
        origin, report = loaded.source.origin, loaded.report
        self._loaded[origin] = loaded
        if self._opened_on and self._opened_on[0] == origin:
            self._opened_on = None
        self._session.edit(lambda scene: use(scene, loaded.classes))
        self.changed.emit()
        names = [each.name for each in loaded.classes]
        news = Message("{file} gives {names}.", file=origin, names=names) if origin else None
        if not origin and not any(self._session.scene.cursor):
            self._player.play()
        if report.printed:
            printed = Message("It printed “{text}”.", text=report.printed)
            news = joined(news, printed) if news else printed
        self._review(report, origin, news)

    def _review(self, report: Report, origin: str, news: Message | None) -> None:
        """The line is for the class on screen. Of any other, it says that it is not that one."""
        run = self._session.scene.experiment
        own = (part for part in (run.cost, run.algorithm) if isinstance(part, UserClass))
        used = [each.name for each in own if each.named.source.origin == origin]
        errors = [error for name, error in report.refused.items() if name in used]
        findings = errors + [doubt for name in used for doubt in report.doubts.get(name, [])]
        messages = [each.message for each in findings] + [
            Message("Left out: {error}", error=error.message)
            for name, error in report.refused.items()
            if name not in used
        ]
        idle = {name: found for name, found in report.doubts.items() if found and name not in used}
        if idle:
            pointer = Message("Not in use, and worth a look: {names}.", names=list(idle))
            news = joined(news, pointer) if news else pointer
        messages += [news] if news else []
        messages += [doubt.message for found in idle.values() for doubt in found]
        failed = bool(errors or (report.refused and not findings))
        self._report(messages, alarming=failed)
        if not origin:
            line = next((each.line for each in (*findings, *report.errors)), 0)
            self._intents.code_blamed.emit(line, failed)

    def _report(self, messages: list[Message], alarming: bool) -> None:
        show_all = Offer(Message("Show all"), partial(self.findings_wanted.emit, messages))
        offers = (show_all,) if len(messages) > 1 else ()
        self._intents.notices.move_on()
        if messages:
            self._intents.notices.post(Notice(messages[0], offers, alarming))

    @property
    def unrun(self) -> list[Source]:
        return unrun_in((*self._session.lesson, self._session.scene))

    def ask_about_unrun(self) -> None:
        if self.unrun:
            self.consent_wanted.emit(self.unrun)

    def run_carried(self, agreed: list[Source] | None = None) -> None:
        """Run the sources that the user has read and agreed to, or all of a file they trust."""

        def done(errors: list[CodeError]) -> None:
            self._session.recompute()
            self._report([each.message for each in errors], alarming=True)

        scenes = [*self._session.lesson, self._session.scene]
        if agreed is not None:
            scenes = [scene for scene in scenes if set(unrun_in([scene])) <= set(agreed)]
        job = load_carried(scenes)
        self._background.load_job(Message("the code"), job, done)

    def close(self) -> None:
        self._settle.stop()
        self._watcher.blockSignals(True)
        remote.stop()
