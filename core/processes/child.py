"""Calling a function in a process of its own, which can be stopped and whose crash costs nothing.

`multiprocessing` would run the user's script again in the child, or need its `__main__` guard.
So the child is LossLab itself, started with `FLAG`, and the call travels as a pickle.
"""

import os
import pickle
import subprocess
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO, Any, NoReturn, TypeVar

from ..i18n.language import InputError, current_language, set_language

Result = TypeVar("Result")
_Outcome = tuple[Any, Exception | None]

FLAG = "--child-process"
MAX_MEMORY = 1_500_000_000
_WAIT_SECONDS = 0.002
_SECONDS_BETWEEN_MEASURES = 0.05


class ChildEnded(Exception):
    """The child crashed, or was stopped for using more than `MAX_MEMORY` bytes."""


def in_child(function: Callable[..., Result], *arguments: object) -> Iterator[Result | None]:
    """A job that yields None while it waits, then the result. Closing it ends the child.

    The function must be importable by its name. What it raises is raised here.
    """
    request = pickle.dumps((current_language(), function, arguments))
    outcomes: SimpleQueue[_Outcome] = SimpleQueue()
    process = _start()
    try:
        Thread(target=_exchange, args=(process, request, outcomes), daemon=True).start()
        measured = time.monotonic()
        while True:
            with suppress(Empty):
                result, error = outcomes.get(timeout=_WAIT_SECONDS)
                break
            if time.monotonic() - measured > _SECONDS_BETWEEN_MEASURES:
                if _memory(process.pid) > MAX_MEMORY:
                    raise ChildEnded
                measured = time.monotonic()
            yield None
    finally:
        process.kill()
    if error is not None:
        raise error
    yield result


def _start() -> subprocess.Popen[bytes]:
    # -P keeps our own folder, with its `core` and `gui`, from hiding the user's modules.
    script = ["-P", str(Path(__file__).resolve().parents[2] / "main.py")]
    return subprocess.Popen(
        [sys.executable, *([] if getattr(sys, "frozen", False) else script), FLAG],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def _exchange(
    process: subprocess.Popen[bytes], request: bytes, outcomes: SimpleQueue[_Outcome]
) -> None:
    assert process.stdin is not None and process.stdout is not None
    with suppress(OSError), process:
        try:
            process.stdin.write(request)
            process.stdin.flush()
            outcomes.put(pickle.load(process.stdout))
        except (OSError, EOFError, pickle.UnpicklingError):
            outcomes.put((None, ChildEnded()))
        except Exception as error:
            outcomes.put((None, error))


def _memory(pid: int) -> int:
    """Only Linux enforces `setrlimit`. On Windows, a venv's Python starts the real one."""
    import psutil

    with suppress(psutil.Error):
        child = psutil.Process(pid)
        return sum(each.memory_info().rss for each in (child, *child.children()))
    return 0


def serve() -> NoReturn:
    """The child's side: answer one call."""
    # Nothing that the function prints or reads may touch the pipes.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for standard in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), standard)
    outcome: _Outcome
    try:
        language, function, arguments = pickle.load(requests)
        Thread(target=_end_with_parent, args=(requests,), daemon=True).start()
        set_language(language)
        outcome = function(*arguments), None
    except InputError as error:
        outcome = None, error
    except Exception as error:
        error.add_note(traceback.format_exc())  # a pickle has no traceback
        outcome = None, error
    pickle.dump(outcome, replies)
    replies.flush()
    os._exit(0)


def _end_with_parent(requests: IO[bytes]) -> None:
    os.read(requests.fileno(), 1)
    os._exit(1)
