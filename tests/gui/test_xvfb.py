"""The program as a user starts it, on a real X server of its own."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from PIL import ImageColor, ImageGrab

from losslab.gui.widgets.theme import LIGHT

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="Xvfb is for Linux"),
]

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


class Desk:
    """The display, and the program on it."""

    def __init__(self, display, folder):
        self.display, self.folder, self.errors = display, folder, folder / "stderr.txt"
        self.environment = os.environ | {"DISPLAY": display, "QT_QPA_PLATFORM": "xcb"}

    def run(self, *words):
        done = subprocess.run(
            words, env=self.environment, capture_output=True, text=True, timeout=60
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def press(self, *keys):
        self.run("xdotool", "key", *keys)

    def focus(self, title):
        window = self.run("xdotool", "search", "--onlyvisible", "--name", title)
        self.run("xdotool", "windowfocus", "--sync", window)

    def pixels(self, box):
        return np.asarray(ImageGrab.grab(box, xdisplay=self.display).convert("RGB"))

    def line_in(self, colour, box=(60, 200, 690, 530)):
        """Its pixels, by default in the decision boundary plot."""
        return (self.pixels(box) == ImageColor.getrgb(colour)).all(axis=2)

    def wait_for(self, condition):
        deadline = time.monotonic() + 120  # only turns a hang into a failure
        while not condition():
            assert self.program.poll() is None, self.errors.read_text()
            assert time.monotonic() < deadline, "the screen never got there"
            time.sleep(0.02)

    @contextmanager
    def started(self, *arguments):
        """Until the keys have quit it, which must leave no error behind."""
        options = {"env": self.environment, "cwd": self.folder}
        with (
            self.errors.open("w") as stderr,
            running(sys.executable, MAIN, *arguments, stderr=stderr, **options) as self.program,
        ):
            self.wait_for(lambda: self.line_in(PURPLE).sum() > 300)
            yield
            assert self.program.wait(120) == 0
        assert "Traceback" not in self.errors.read_text()
        assert not (self.folder / "home" / "errors.log").exists()


@pytest.fixture
def desk(display, tmp_path):
    return Desk(display, tmp_path)


def test_it_starts_plays_changes_cost_and_quits_cleanly(desk):
    with desk.started():
        desk.wait_for(lambda: desk.line_in(PURPLE).sum() > 500)
        start = desk.line_in(PURPLE)
        desk.focus("^LossLab$")
        desk.press("space")
        desk.wait_for(lambda: (desk.line_in(PURPLE) & ~start).sum() > 500)
        desk.press("Home")
        desk.wait_for(lambda: np.array_equal(desk.line_in(PURPLE), start))
        desk.press("3")
        desk.wait_for(lambda: desk.line_in(GREEN).sum() > 500 and not desk.line_in(PURPLE).any())
        desk.press("space", "ctrl+q")


@pytest.mark.parametrize("layout", ["fr", "ru"])
def test_a_clickers_blank_key_works_whatever_is_written_on_it(desk, layout):
    places_of_b_and_full_stop = "56", "60"
    desk.press("shift")  # the first key from xdotool resets the layout
    desk.run("setxkbmap", layout)
    with desk.started("--present"):
        desk.focus("^LossLab$")
        for key in places_of_b_and_full_stop:
            desk.press(key)
            desk.wait_for(lambda: not desk.pixels((60, 200, 690, 530)).any())
            desk.press(key)
            desk.wait_for(lambda: desk.line_in(PURPLE).any())
        desk.run("setxkbmap", "us")
        desk.press("ctrl+q")


@pytest.mark.skipif(not shutil.which("xrandr"), reason="xrandr makes the second screen")
def test_a_projector_can_be_unplugged_and_plugged_in_again(desk):
    def plug_in():
        desk.run("xrandr", "--setmonitor", "projector", "440/100x330/75+840+0", "none")

    projector = (860, 0, 1280, 330)
    desk.run("xrandr", "--setmonitor", "*laptop", "840/200x720/170+0+0", "screen")
    plug_in()
    with desk.started("--present"):
        desk.wait_for(lambda: desk.line_in(PURPLE, projector).any())
        desk.focus("projector$")
        desk.press("3")
        desk.wait_for(lambda: desk.line_in(GREEN, projector).any())
        desk.run("xrandr", "--delmonitor", "projector")
        desk.wait_for(lambda: not desk.pixels(projector).any() and desk.line_in(GREEN).any())
        plug_in()
        desk.wait_for(lambda: desk.line_in(GREEN, projector).any())
        desk.focus("projector$")
        desk.press("ctrl+q")
