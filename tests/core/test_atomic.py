import errno
import os
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import pytest

from losslab.core.i18n.language import InputError
from losslab.core.plumbing import atomic
from losslab.core.plumbing.atomic import replacing, write_bytes

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes and links")


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "work.losslab"
    path.write_bytes(b"old")
    return path


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_save_leaves_only_the_new_file(old):
    write_bytes(old, b"new")
    assert contents(old.parent) == {"work.losslab": b"new"}


@pytest.mark.parametrize(
    ("owner", "step", "code", "reason"),
    [
        (Path, "touch", errno.EACCES, "permission was refused"),
        (Path, "touch", errno.EROFS, "the folder is read-only"),
        (Path, "write_bytes", errno.ENOSPC, "the disk is full"),
        (os, "fsync", errno.ENOSPC, "the disk is full"),
        (Path, "replace", errno.EIO, "the system says “trouble”"),
    ],
)
def test_a_failure_at_any_step_keeps_the_old_file(old, monkeypatch, owner, step, code, reason):
    def fail(*_, **__):
        raise OSError(code, "trouble")

    with monkeypatch.context() as patch, pytest.raises(InputError) as refusal:
        patch.setattr(owner, step, fail)
        write_bytes(old, b"new")
    assert str(refusal.value) == f"Could not write work.losslab: {reason}."
    assert contents(old.parent) == {"work.losslab": b"old"}


@pytest.mark.parametrize(
    ("system", "refusals", "kept"),
    [("win32", 3, b"new"), ("win32", 99, b"old"), ("linux", 1, b"old")],
)
def test_only_windows_tries_a_refused_rename_again(old, monkeypatch, system, refusals, kept):
    left, rename, pauses = iter(range(refusals)), Path.replace, []

    def held_for_a_while(source, target):
        if next(left, None) is not None:
            raise PermissionError(errno.EACCES, "held")
        return rename(source, target)

    monkeypatch.setattr(Path, "replace", held_for_a_while)
    monkeypatch.setattr(atomic, "sys", SimpleNamespace(platform=system))
    monkeypatch.setattr(atomic, "time", SimpleNamespace(sleep=pauses.append))
    with nullcontext() if kept == b"new" else pytest.raises(InputError, match="permission"):
        write_bytes(old, b"new")
    assert contents(old.parent) == {"work.losslab": kept}
    assert sum(pauses) < 2


def test_a_read_only_file_is_not_replaced(old, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # root may write to anything
    with pytest.raises(InputError, match="permission"):
        write_bytes(old, b"new")
    assert old.read_bytes() == b"old"


@pytest.mark.skipif(os.name != "nt", reason="only Windows refuses")
def test_a_file_that_is_open_elsewhere_is_said_to_be(tmp_path):
    path = tmp_path / "revisão.csv"
    path.write_bytes(b"old")
    with path.open(), pytest.raises(InputError, match="another program has it open"):
        write_bytes(path, b"new")
    assert contents(tmp_path) == {path.name: b"old"}


def test_a_cancelled_save_leaves_nothing_behind(old):
    with pytest.raises(KeyboardInterrupt), replacing(old) as temporary:
        temporary.write_bytes(b"half")
        raise KeyboardInterrupt
    assert contents(old.parent) == {"work.losslab": b"old"}


def test_a_missing_folder_is_reported(tmp_path):
    with pytest.raises(InputError, match="no such file or folder"):
        write_bytes(tmp_path / "gone" / "work.losslab", b"new")


@posix_only
def test_saving_through_a_link_keeps_the_link_and_the_mode(old):
    link = old.with_name("link")
    link.symlink_to(old)
    old.chmod(0o600)
    write_bytes(link, b"new")
    assert (link.is_symlink(), old.read_bytes(), old.stat().st_mode & 0o777) == (
        True,
        b"new",
        0o600,
    )


STALLING_SAVE = """
import sys
import main
from pathlib import Path
from losslab.core.plumbing.atomic import write_bytes

def write_half(path, content):
    path.write_text("ne")
    print("writing", flush=True)
    sys.stdin.read()

Path.write_bytes = write_half
write_bytes(Path(sys.argv[1]), b"new")
"""


def test_a_kill_during_a_save_loses_nothing(old):
    with subprocess.Popen(
        [sys.executable, "-c", STALLING_SAVE, str(old)],
        cwd=Path(__file__).parents[2],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as saver:
        assert saver.stdout.readline() == "writing\n"
        saver.kill()
        saver.wait()
    assert old.read_bytes() == b"old"
    write_bytes(old, b"next")
    assert old.read_bytes() == b"next"
