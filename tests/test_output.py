"""What the commands print, when it goes to a pipe."""

import ctypes
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from losslab.core.i18n import language

MAIN = Path(__file__).parents[1] / "main.py"


@pytest.mark.slow
def test_a_pipe_gets_utf8_whatever_the_systems_code_page():
    printed = subprocess.check_output(
        [sys.executable, MAIN, "train", "iris", "--cost", "hinge"],
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
    )
    assert "−1 is setosa" in printed.decode("utf-8")


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_reader_that_has_left_ends_the_command_quietly(unbuffered):
    with subprocess.Popen(
        [sys.executable, MAIN, "train", "twelve", "--cost", "hinge"],
        env=os.environ | {"PYTHONUNBUFFERED": unbuffered},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as command:
        command.stdout.close()
        assert (command.stderr.read(), command.wait()) == (b"", 141)


@pytest.mark.parametrize(
    ("system_language", "variable", "spoken"),
    [(0x0416, "", "pt_BR"), (0x0816, "", "pt_BR"), (0x0409, "", "en"), (0x0416, "en", "en")],
)
def test_commands_speak_the_language_of_windows(monkeypatch, system_language, variable, spoken):
    kernel = SimpleNamespace(GetUserDefaultUILanguage=lambda: system_language)
    monkeypatch.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel), raising=False)
    monkeypatch.setattr(language, "sys", SimpleNamespace(platform="win32"))
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.setenv(name, variable)
    assert language.language_of_environment() == spoken
