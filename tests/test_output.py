"""What the commands print, when it goes to a pipe."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

MAIN = Path(__file__).parents[1] / "main.py"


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
