"""A start that has no terminal and fails must still say so, even if it is a crash inside Qt.

So a second process waits until the window is up, and shows a message if LossLab ends first.
Any installed package may be the broken part, so this module needs only the standard library.
"""

import ctypes
import faulthandler
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path

DESKTOP = "--from-desktop"  # how the application menu starts LossLab
WATCHER = "--watch-start"
# scripts/bootstrap.py does its own watching, in its terminal. It names a file to be created.
_SIGN = "LOSSLAB_STARTED"
_REASON_LETTERS = 300


@contextmanager
def watched(from_desktop: bool) -> Iterator[Callable[[], None]]:
    """Yield what to call once the start has succeeded."""
    sign, release = os.environ.pop(_SIGN, ""), None
    if from_desktop and not sign:
        with suppress(OSError):  # with a full disk, LossLab itself may still start
            release = _start_watcher()
    if sign or release:
        faulthandler.enable(2)

    @cache
    def started() -> None:
        if sign or release:
            faulthandler.disable()  # Windows has it report exceptions that are then handled
        with suppress(OSError):
            if release:
                release()
            elif sign:
                Path(sign).touch()

    try:
        yield started
    except Exception:
        if not release:
            raise
        # Left to the bundle's loader, it would be shown in a second box.
        sys.excepthook(*sys.exc_info())
        sys.exit(1)


def _start_watcher() -> Callable[[], None]:
    main = Path(__file__).resolve().parents[2] / "main.py"
    script = [] if getattr(sys, "frozen", False) else ["-P", str(main)]
    log, path = tempfile.mkstemp(prefix="losslab-start-", suffix=".txt")
    watcher = subprocess.Popen(
        [sys.executable, *script, WATCHER, path],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    usual = os.dup(2) if sys.stderr else os.open(os.devnull, os.O_WRONLY)
    _move_to_stderr(log)
    # A Windows program with no console has no stream at all.
    sys.stderr = sys.stderr or os.fdopen(2, "w", 1, "utf-8", "replace", closefd=False)
    return partial(_release, watcher, usual)


def _move_to_stderr(descriptor: int) -> None:
    if descriptor != 2:
        os.dup2(descriptor, 2)
        os.close(descriptor)


def _release(watcher: subprocess.Popen[bytes], usual: int) -> None:
    _move_to_stderr(usual)
    assert watcher.stdin is not None
    with watcher.stdin:
        watcher.stdin.write(b"started")


def watch(log: Path) -> None:
    """Wait, in the watcher. The pipe closes with nothing in it if LossLab ends too soon."""
    if os.read(0, 1):
        with suppress(OSError):
            log.unlink()
        return
    reason = _reason(log.read_text(encoding="utf-8", errors="replace"))
    _show("\n\n".join(filter(None, (_advice(log), reason))))


def _reason(output: str) -> str:
    """Return the line with the cause: Qt's and a crash's come first, an exception's last."""
    lines = [line for line in output.splitlines() if line.strip()]
    crashed = "most recent call first" in output
    return "".join(lines[:1] if crashed else lines[-1:])[:_REASON_LETTERS]


def _advice(log: Path) -> str:
    try:
        from losslab.core.i18n import language

        language.set_language(language.language_of_environment())
        language.translate("")  # reads the catalogue, while a failure can still be met
        tr = language.tr
    except Exception:
        tr = str.format  # type: ignore[assignment]
    return tr(
        "LossLab could not start. Try once more. If it fails again, double-click the launcher in "
        "the LossLab folder, or install LossLab afresh; your lessons are not affected. "
        "The details are in {path}",
        path=str(log),
    )


def _show(text: str) -> None:
    """Use the system's own means, since Qt may be what failed."""
    if sys.platform == "win32":
        error_icon, in_front = 0x10, 0x10000
        ctypes.windll.user32.MessageBoxW(None, text, "LossLab", error_icon | in_front)
        return
    alert = 'on run argv\ndisplay alert "LossLab" message (item 1 of argv) as critical\nend run'
    latin = os.fsdecode(text.encode("latin-1", "replace"))  # all that xmessage can read
    commands = (
        ["osascript", "-e", alert, text],
        ["zenity", "--error", "--no-markup", "--title=LossLab", f"--text={text}"],
        ["kdialog", "--title", "LossLab", "--error", text],
        ["notify-send", "--urgency=critical", "LossLab", text],
        ["xmessage", "-center", "-xrm", "*message.wrap: word", "-geometry", "640x220", latin],
    )
    if found := next((command for command in commands if shutil.which(command[0])), None):
        subprocess.call(found, env=system_environment())


def system_environment() -> dict[str, str]:
    """Return an environment for the system's programs, which the bundle's libraries break."""
    return os.environ | ({"LD_LIBRARY_PATH": ""} if getattr(sys, "frozen", False) else {})
