"""Opening, watching and running the files of users' own classes."""

import os
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal

from losslab.core.i18n.language import Message, joined
from losslab.core.runs.experiment import Experiment
from losslab.core.runs.run import result_of, train
from losslab.core.scenes.carried_code import load_carried, unrun_in
from losslab.core.scenes.class_edits import beside, opening, with_class, with_reloaded
from losslab.core.scenes.lesson import Document
from losslab.core.scenes.scene import Scene
from losslab.core.usercode import remote
from losslab.core.usercode.code_file import read_source
from losslab.core.usercode.source import CodeError, Source
from losslab.core.usercode.user_code import UserClass, UserCode, edited, load
from losslab.gui.state.background import Background
from losslab.gui.state.intents import Intents
from losslab.gui.state.notices import Notice, Offer
from losslab.gui.state.player import Player
from losslab.gui.state.session import Session
from losslab.gui.state.worker import Task, cancel

_SETTLE_MS = 150  # an editor may save in several writes
_TRIAL_SECONDS = 0.2
Use = Callable[[Scene, UserCode], Scene]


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


def _lacks_an_argument(experiment: Experiment) -> bool:
    return bool(experiment.algorithm.call and experiment.algorithm.call.missing)


def _tried(source: Source, scene: Scene, use: Use) -> Iterator[UserCode | CodeError | None]:
    try:
        code = yield from result_of(load(source, scene.experiment))
        for experiment in use(scene, code).experiments:
            can_run = not (experiment.data.missing or _lacks_an_argument(experiment))
            if can_run and experiment not in scene.experiments:
                yield from _trial(experiment)
    except CodeError as error:
        yield error
    else:
        yield code


class Classes(QObject):
    changed = Signal()  # those on offer
    lesson_changed = Signal()  # a reloaded class has reached its scenes
    consent_wanted = Signal(list)  # sources that a file carries, which have not been run
    details_wanted = Signal(list)  # messages too many for one line
    argument_wanted = Signal()  # the class on screen lacks one

    def __init__(
        self, session: Session, player: Player, background: Background, intents: Intents
    ) -> None:
        super().__init__(session)
        self._session, self._player = session, player
        self._background, self._intents = background, intents
        self._loaded: dict[str, UserCode] = {}  # by origin
        self._watched: dict[str, tuple[Path, Source | None]] = {}  # and what it held when last read
        self._tasks: dict[str, Task] = {}
        self._opened_on: tuple[str, object] | None = None  # a file yet to load, and the work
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
        scene = self._session.scene
        # A class that is on screen is offered as it is called there.
        everyone = (*loaded, *scene.user_classes, *scene.experiment.user_parts)
        return list({each.named: each for each in everyone}.values())

    def choose(self, chosen: UserClass) -> None:
        self._session.edit(partial(with_class, chosen=chosen))
        self._reload()  # Its file may have changed while the class was not in use.
        if code := self._loaded.get(chosen.named.source.origin):
            notices = code.notices.get(chosen.named, [])
            self._report([each.message for each in notices], alarming=False)
        self._ask_for_arguments()

    def _ask_for_arguments(self) -> None:
        if _lacks_an_argument(self._session.scene.experiment):
            self._intents.notices.move_on()  # The verdict says which.
            self.argument_wanted.emit()

    def open(self, path: Path) -> None:
        path = Path(os.path.abspath(path))  # noqa: PTH100 (a link keeps its own name)
        origin = self._origin_of(path)
        self._watched[origin] = path, None
        self._opened_on = origin, self._session.scene.work
        self._watch(path)
        self._background.load_job(origin, self._read(origin, opening), partial(self._use, opening))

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

    def _watch_modules(self) -> None:
        for path, source in self._watched.values():
            for module in source.modules if source else ():
                self._watch(path.parent / module.origin)

    def _read(self, origin: str, use: Use) -> Iterator[UserCode | CodeError | None]:
        """Load a watched file again, as a job that yields nothing if its code is unchanged."""
        watched = self._watched
        if origin not in watched:  # Another document has been opened meanwhile.
            return
        path, before = watched[origin]
        source = replace(read_source(path), origin=origin.encode(errors="replace").decode())
        if source != before:
            yield from _tried(source, self._session.scene, use)
            watched[origin] = path, source

    def _reload(self) -> None:
        self._watch_modules()
        for name, (path, _) in self._watched.items():
            if path.exists():
                self._watch(path)
                if self._is_wanted(name):
                    self._start(name, self._read(name, with_reloaded), with_reloaded)

    def _is_wanted(self, origin: str) -> bool:
        """Say whether the user is plainly working on a file, so that its next version may run."""
        scene = self._session.scene
        in_use = (each for one in (scene, *self._session.lesson) for each in one.user_classes)
        if any(each.named.source.origin == origin for each in in_use):
            return True
        return self._opened_on == (origin, scene.work)  # The user may be mending it.

    def stop_watching(self) -> None:
        for task in self._tasks.values():
            cancel(task)
        self._watched, self._tasks = {}, {}
        if paths := [*self._watcher.files(), *self._watcher.directories()]:
            self._watcher.removePaths(paths)

    def run_edit(self, text: str) -> None:
        def job() -> Iterator[UserCode | CodeError | None]:
            scene = self._session.scene
            yield from _tried(edited(text, scene.experiment), scene, beside)

        self._intents.notices.move_on()
        self._intents.notices.say(Message("Trying the code…"))
        self._start("", job(), beside)

    def _start(self, origin: str, job: Iterator[UserCode | CodeError | None], use: Use) -> None:
        cancel(self._tasks.get(origin))
        self._tasks[origin] = self._background.start(
            job, partial(self._use, use), self._intents.refuse
        )

    def _use(self, use: Use, loaded: UserCode | CodeError | None) -> None:
        if isinstance(loaded, CodeError):
            self._report([loaded.message], alarming=True)
            if use is beside:
                self._intents.code_blamed.emit(loaded.line, True)
        elif loaded is not None:
            self._adopt(use, loaded)

    def _adopt(self, use: Use, code: UserCode) -> None:
        origin, session = code.source.origin, self._session
        self._loaded[origin] = code
        if self._opened_on and self._opened_on[0] == origin:
            self._opened_on = None
        lesson = tuple(with_reloaded(each, code) if origin else each for each in session.lesson)
        if lesson == session.lesson:
            session.edit(lambda scene: use(scene, code))
        else:
            session.go(session.moment._replace(scene=use(session.scene, code), lesson=lesson))
            self.lesson_changed.emit()
        self._watch_modules()
        self.changed.emit()
        names = [each.title for each in code.classes]
        news = Message("{file} gives {names}.", file=origin, names=names) if origin else None
        if not origin and not any(session.scene.cursor):
            self._player.play()
        if code.printed:
            printed = Message("It printed “{text}”.", text=code.printed)
            news = joined(news, printed) if news else printed
        self._review(code, news)
        self._ask_for_arguments()

    def _review(self, code: UserCode, news: Message | None) -> None:
        """Report the errors and notices of loaded code, first those of the class on screen."""
        origin = code.source.origin
        own = (each.named for each in self._session.scene.experiment.user_parts)
        used = {(named.name, named.cell) for named in own if named.source.origin == origin}
        errors, left_out, notices, idle = list[CodeError](), list[CodeError](), [], {}
        for named, error in code.refused.items():
            (errors if (named.name, named.cell) in used else left_out).append(error)
        for named, found in code.notices.items():
            if (named.name, named.cell) in used:
                notices += found
            elif found:
                idle[named.title] = found
        messages = [each.message for each in (*errors, *notices)]
        messages += [Message("Left out: {error}", error=each.message) for each in left_out]
        if idle:
            pointer = Message("Not in use, and worth a look: {names}.", names=list(idle))
            news = joined(news, pointer) if news else pointer
        messages += [news] if news else []
        messages += [each.message for found in idle.values() for each in found]
        failed = bool(errors or (left_out and not notices))
        self._report(messages, alarming=failed)
        if not origin:
            line = next((each.line for each in (*errors, *notices, *left_out)), 0)
            self._intents.code_blamed.emit(line, failed)

    def _report(self, messages: list[Message], alarming: bool) -> None:
        show = Offer(Message("Show all"), partial(self.details_wanted.emit, messages))
        offers = (show,) if len(messages) > 1 else ()
        self._intents.notices.move_on()
        if messages:
            self._intents.notices.post(Notice(messages[0], offers, alarming))

    @property
    def unrun(self) -> list[Source]:
        return unrun_in(self._scenes())

    def _scenes(self) -> list[Scene]:
        return [*Document(self._session.lesson).every_scene, self._session.scene]

    def ask_about_unrun(self) -> None:
        if self.unrun:
            self.consent_wanted.emit(self.unrun)

    def run_carried(self, agreed: list[Source] | None = None) -> None:
        """Run the sources that the user has read and agreed to, or all of a file they trust."""

        def done(errors: list[CodeError]) -> None:
            self._session.recompute()
            self._report([each.message for each in errors], alarming=True)

        scenes = self._scenes()
        if agreed is not None:
            scenes = [scene for scene in scenes if set(unrun_in([scene])) <= set(agreed)]
        job = load_carried(scenes)
        self._background.load_job(Message("the code"), job, done)

    def close(self) -> None:
        self._settle.stop()
        self._watcher.blockSignals(True)
        remote.stop()
