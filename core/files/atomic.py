"""Writing a file so that a failure leaves the old one whole and no new one half-made."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..i18n.language import InputError, Message


def reason(error: OSError) -> Message:
    return {
        errno.ENOSPC: Message("the disk is full"),
        errno.EDQUOT: Message("the disk is full"),
        errno.EACCES: Message("permission was refused"),
        errno.EPERM: Message("permission was refused"),
        errno.EROFS: Message("the folder is read-only"),
        errno.ENOENT: Message("there is no such file or folder"),
        errno.ENOTDIR: Message("there is no such file or folder"),
        errno.EISDIR: Message("it is a folder"),
    }.get(error.errno or 0, Message("the system says “{text}”", text=error.strerror or str(error)))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary file beside `path`, which takes its place only if all goes well."""
    target = Path(os.path.realpath(path))
    temporary = target.parent / f".losslab-{secrets.token_hex(6)}.tmp"
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, "")
        temporary.touch(exist_ok=False)
        yield temporary
        with temporary.open("rb+") as written:
            os.fsync(written.fileno())
        with suppress(OSError):
            shutil.copymode(target, temporary)
        temporary.replace(target)
    except OSError as error:
        raise InputError(
            Message("Could not write {name}: {reason}.", name=path.name, reason=reason(error))
        ) from error
    finally:
        with suppress(OSError):
            temporary.unlink()


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as temporary:
        temporary.write_bytes(content)
