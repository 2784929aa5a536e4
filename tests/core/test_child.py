"""A call in a child process: its result, its errors, and its end."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from losslab.core.i18n.language import InputError, parse_number, set_language, tr
from losslab.core.plumbing.child import ChildEnded, in_child
from losslab.core.runs.run import finish

ROOT = Path(__file__).parents[2]


def noisy(value):
    print("chatter", flush=True)
    os.write(1, b"more chatter")
    return value, sys.stdin.read(), os.getpid()


def sleep_after_signing(file):
    file.with_suffix(".part").write_text(str(os.getpid()))
    file.with_suffix(".part").rename(file)
    time.sleep(600)


def test_the_result_comes_from_another_process_whatever_it_prints_or_reads():
    large = bytes(range(256)) * 10_000
    value, typed, pid = finish(in_child(noisy, large))
    assert (value == large, typed, pid == os.getpid()) == (True, "", False)


def test_the_child_speaks_our_language():
    set_language("pt_BR")
    assert finish(in_child(tr, "Cancel")) == "Cancelar"


def test_errors_are_raised_here_and_a_bug_keeps_its_traceback():
    with pytest.raises(InputError, match="“x” is not a number"):
        finish(in_child(parse_number, "x"))
    with pytest.raises(AttributeError) as raised:
        finish(in_child(parse_number, None))
    assert "in parse_number" in raised.value.__notes__[0]


def test_a_crash_is_only_an_exception():
    with pytest.raises(ChildEnded):
        finish(in_child(os._exit, 3))


def test_closing_the_job_ends_the_child(tmp_path):
    job = in_child(sleep_after_signing, tmp_path / "pid")
    while not (tmp_path / "pid").exists():
        assert next(job) is None
    child = psutil.Process(int((tmp_path / "pid").read_text()))
    job.close()
    while child.is_running():
        time.sleep(0.01)


def test_the_child_ends_with_a_parent_that_is_killed(tmp_path):
    # A child is not told of the current folder, so the tests' own is named in full.
    program = f"""
import sys
sys.path.append({str(ROOT)!r})
from tests.core.test_child import *
finish(in_child(sleep_after_signing, Path({str(tmp_path / "pid")!r})))
"""
    with subprocess.Popen([sys.executable, "-c", program], cwd=ROOT) as parent:
        while not (tmp_path / "pid").exists():
            assert parent.poll() is None
            time.sleep(0.01)
        child = psutil.Process(int((tmp_path / "pid").read_text()))
        parent.kill()
    with suppress(psutil.NoSuchProcess):
        while child.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.01)


@pytest.mark.parametrize("package", ["losslab.core", "core"])
@pytest.mark.slow
def test_a_script_with_no_main_guard_runs_once(tmp_path, package):
    (tmp_path / "mine.py").write_text(f"""
import pathlib, sys
sys.path.append({str(ROOT)!a})
import main
from {package}.tables import read_table
print(read_table(pathlib.Path({str(ROOT / "tests/data/tables/old.xls")!a})).row_count)
with open("runs", "a") as runs:
    runs.write("x")
""")
    printed = subprocess.check_output([sys.executable, "mine.py"], cwd=tmp_path, text=True)
    assert (printed, (tmp_path / "runs").read_text()) == ("7\n", "x")
