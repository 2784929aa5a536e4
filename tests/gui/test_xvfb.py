"""The program as a user starts it, on a real X server of its own."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from PIL import ImageColor, ImageGrab

from losslab.gui.widgets.theme import LIGHT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Xvfb is for Linux")

MAIN = Path(__file__).parents[2] / "main.py"
PURPLE, _, GREEN, *_ = LIGHT.lines


@contextmanager
def running(*command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@pytest.fixture
def display():
    reader, writer = os.pipe()
    command = f"Xvfb -displayfd {writer} -screen 0 1280x720x24 -nolisten tcp -noreset"
    with running(*command.split(), pass_fds=[writer]), os.fdopen(reader) as pipe:
        os.close(writer)
        number = pipe.readline().strip()
        assert number, "Xvfb did not start"
        yield f":{number}"


def test_it_starts_plays_changes_cost_and_quits_cleanly(display, tmp_path):
    environment = os.environ | {"DISPLAY": display, "QT_QPA_PLATFORM": "xcb"}

    def xdotool(*words):
        done = subprocess.run(
            ["xdotool", *words], env=environment, capture_output=True, text=True, timeout=60
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def line_in(colour):
        """Its pixels in the decision boundary plot."""
        plot = np.asarray(ImageGrab.grab((60, 200, 690, 530), xdisplay=display).convert("RGB"))
        return (plot == ImageColor.getrgb(colour)).all(axis=2)

    def wait_for(condition):
        deadline = time.monotonic() + 120  # only turns a hang into a failure
        while not condition():
            assert program.poll() is None, errors.read_text()
            assert time.monotonic() < deadline, "the screen never got there"
            time.sleep(0.02)

    errors = tmp_path / "stderr.txt"
    with (
        errors.open("w") as stderr,
        running(sys.executable, MAIN, env=environment, cwd=tmp_path, stderr=stderr) as program,
    ):
        wait_for(lambda: line_in(PURPLE).sum() > 500)
        start = line_in(PURPLE)
        xdotool("windowfocus", "--sync", xdotool("search", "--onlyvisible", "--name", "^LossLab$"))
        xdotool("key", "space")
        wait_for(lambda: (line_in(PURPLE) & ~start).sum() > 500)
        xdotool("key", "Home")
        wait_for(lambda: np.array_equal(line_in(PURPLE), start))
        xdotool("key", "3")
        wait_for(lambda: line_in(GREEN).sum() > 500 and not line_in(PURPLE).any())
        xdotool("key", "space", "ctrl+q")
        assert program.wait(120) == 0
    assert "Traceback" not in errors.read_text()
    assert not (tmp_path / "home" / "errors.log").exists()
