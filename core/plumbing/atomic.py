"""Writing a file so that a failure leaves the old one whole and no new one half-made."""

import errno
import os
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..i18n.language import InputError, Message

_PAUSES = (0.02, 0.05, 0.1, 0.2, 0.4, 0.8)  # in seconds, between tries of a rename


def reason(error: OSError) -> Message:
    if error.errno == errno.EACCES and _is_held_open(error.filename2 or error.filename):
        return Message("another program has it open; close it there and try again")
    return {
        errno.ENOSPC: Message("the disk is full"),
        errno.EDQUOT: Message("the disk is full"),
        errno.EACCES: Message("permission was refused"),
        errno.EPERM: Message("permission was refused"),
        errno.EROFS: Message("the folder is read-only"),
        errno.ENOENT: Message("there is no such file or folder"),
        errno.ENOTDIR: Message("there is no such file or folder"),
        errno.EEXIST: Message("a file has the name that a folder needs"),
        errno.EISDIR: Message("it is a folder"),
    }.get(error.errno or 0, Message("the system says “{text}”", text=error.strerror or str(error)))


def _is_held_open(name: str | Path | None) -> bool:
    """Say whether another program has the file open, which Windows reports as no permission."""
    if sys.platform == "win32" and name:
        import ctypes

        system = ctypes.WinDLL("kernel32", use_last_error=True)
        read, existing, sharing_violation = 1, 3, 32
        handle = system.CreateFileW(str(name), read, 0, None, existing, 0, None)
        if handle == -1:
            return ctypes.get_last_error() == sharing_violation
        system.CloseHandle(handle)
    return False


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except NotADirectoryError as error:  # the same cause, further up the path
        raise FileExistsError(errno.EEXIST, "") from error


def _rename(temporary: Path, target: Path) -> None:
    # Windows refuses while a virus scanner or a sync program has either file open for a moment.
    if sys.platform == "win32":
        for pause in _PAUSES:
            with suppress(PermissionError):
                temporary.replace(target)
                return
            time.sleep(pause)
    temporary.replace(target)


@contextmanager
def replacing(path: Path, make_folder: bool = False) -> Iterator[Path]:
    """Yield a temporary file beside `path`, which takes its place only if all goes well."""
    target = Path(os.path.realpath(path))
    temporary = target.parent / f".losslab-{os.urandom(6).hex()}.tmp"
    try:
        if make_folder:
            _make_folder(target.parent)
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, "")
        temporary.touch(exist_ok=False)
        yield temporary
        with temporary.open("rb+") as written:
            os.fsync(written.fileno())
        with suppress(OSError):
            shutil.copymode(target, temporary)
        _rename(temporary, target)
    except OSError as error:
        raise InputError(
            Message("Could not write {name}: {reason}.", name=path.name, reason=reason(error))
        ) from error
    finally:
        with suppress(OSError):
            temporary.unlink()


def write_bytes(path: Path, content: bytes, make_folder: bool = False) -> None:
    with replacing(path, make_folder) as temporary:
        temporary.write_bytes(content)
