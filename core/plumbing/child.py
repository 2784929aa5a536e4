"""Calling a function in a process of its own, which can be stopped or crash at no cost.

`multiprocessing` would run the user's script again in the child, or need its `__main__` guard.
So the child is LossLab itself, started with `FLAG`, and the call travels as a pickle.
"""

import os
import pickle
import subprocess
import sys
import time
import traceback
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO, Any, NoReturn, TypeVar, cast

from ..i18n.language import InputError, current_language, set_language

Result = TypeVar("Result")
_Outcome = tuple[Any, Exception | None]

FLAG = "--child-process"
MAX_MEMORY = 1_500_000_000
_WAIT_SECONDS = 0.002
_SECONDS_BETWEEN_MEASURES = 0.05


class ChildEnded(Exception):
    """Error raised when the child crashed, or was stopped for passing `MAX_MEMORY` bytes."""

    def __init__(self, in_this_call: bool = True) -> None:
        super().__init__()
        self.in_this_call = in_this_call  # and not in an earlier one


class Child:
    """A child process that answers calls in the order that they were made, until it is closed."""

    def __init__(self) -> None:
        self.ended = False
        self._process = _start()
        self._calls: SimpleQueue[tuple[bytes, SimpleQueue[_Outcome]] | None] = SimpleQueue()
        Thread(target=self._exchange, daemon=True).start()

    def call(
        self, function: Callable[..., Result], *arguments: object
    ) -> Generator[None, None, Result]:
        """Call an importable function in the child, and yield while waiting for its result.

        What it raises is raised here.
        """
        outcomes: SimpleQueue[_Outcome] = SimpleQueue()
        self._calls.put((pickle.dumps((current_language(), function, arguments)), outcomes))
        measured = time.monotonic()
        while True:
            with suppress(Empty):
                result, error = outcomes.get(timeout=_WAIT_SECONDS)
                break
            if time.monotonic() - measured > _SECONDS_BETWEEN_MEASURES:
                if _memory(self._process.pid) > MAX_MEMORY:
                    self._process.kill()
                if self.ended and outcomes.empty():
                    raise ChildEnded(in_this_call=False)
                measured = time.monotonic()
            yield None
        if error is not None:
            raise error
        return cast(Result, result)

    def close(self) -> None:
        self._process.kill()
        self._calls.put(None)

    def _exchange(self) -> None:
        requests, replies = self._process.stdin, self._process.stdout
        assert requests is not None and replies is not None
        with suppress(OSError), self._process:
            while call := self._calls.get():
                request, outcomes = call
                try:
                    pickle.dump(request, requests)
                    requests.flush()
                    outcomes.put(pickle.load(replies))
                except (OSError, EOFError, pickle.UnpicklingError):
                    outcomes.put((None, ChildEnded()))
                    break
                except Exception as error:
                    outcomes.put((None, error))
            self.ended = True


def in_child(function: Callable[..., Result], *arguments: object) -> Iterator[Result | None]:
    """Make one call in a new child, as a job. Closing the job ends the child."""
    child = Child()
    try:
        result = yield from child.call(function, *arguments)
    finally:
        child.close()
    yield result


def own_command() -> list[str]:
    """Return the command that starts this same LossLab."""
    # -P keeps our own folder, with its `core` and `gui`, from hiding the user's modules.
    script = ["-P", str(Path(__file__).resolve().parents[2] / "main.py")]
    return [sys.executable, *([] if getattr(sys, "frozen", False) else script)]


def finding(folders: Iterable[str]) -> dict[str, str]:
    """Return the environment for a LossLab that also looks for modules in these folders, last.

    With PYTHONPATH, Python would run any sitecustomize.py in them, and prefer their modules.
    """
    return os.environ | {"LOSSLAB_PATH": os.pathsep.join(map(str, folders))}


def _start() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [*own_command(), FLAG],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=finding(sys.path),
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def _memory(pid: int) -> int:
    """Return the bytes that a process and its children use. A Windows venv starts a child."""
    import psutil

    with suppress(psutil.Error):
        child = psutil.Process(pid)
        return sum(each.memory_info().rss for each in (child, *child.children()))
    return 0


def serve() -> NoReturn:
    """Answer calls in the child, until the parent goes."""
    # Nothing that the function prints or reads may touch the pipes.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for standard in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), standard)
    waiting: SimpleQueue[bytes] = SimpleQueue()
    Thread(target=_listen, args=(requests, waiting), daemon=True).start()
    while True:
        pickle.dump(_answer(waiting.get()), replies)
        replies.flush()


def _answer(request: bytes) -> _Outcome:
    try:
        language, function, arguments = pickle.loads(request)
        set_language(language)
        return function(*arguments), None
    except InputError as error:
        return None, error
    except Exception as error:
        error.add_note(traceback.format_exc())  # a pickle has no traceback
        return None, error


def _listen(requests: IO[bytes], waiting: SimpleQueue[bytes]) -> None:
    """Queue the parent's requests, and end the child when they stop, even during a call."""
    try:
        while True:
            waiting.put(pickle.load(requests))
    finally:
        os._exit(1)
