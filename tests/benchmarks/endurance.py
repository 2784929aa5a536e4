"""A whole lecture's worth of frames, and closing in the middle of a run again and again."""

import gc
import random
import subprocess
import sys

import psutil

from tests.gui.driver import pump

from .common import open_app, row

LECTURE_SECONDS = 50 * 60
CLOSES = 100
CLOSE_MID_RUN = """
import sys
import main
from PySide6.QtCore import QTimer
from losslab.core.runs.algorithm_list import ALGORITHMS
from losslab.gui.window import app

def open_window(*arguments, original=app.open_window):
    window = original(*arguments)
    window.model.intents.settings(algorithm=ALGORITHMS["single"], epochs=100_000)
    window.menus.by_name["compare"].trigger()
    window.model.player.play()
    if int(sys.argv[1]) % 3 == 0:
        window.files.importer.open_whole("wine")

    def close():
        assert not window.model.session.results.trainer.idle
        window.close()

    QTimer.singleShot(int(sys.argv[1]), close)
    return window

app.open_window = open_window
sys.exit(main.main([]))
"""


def lecture():
    """The lesson is given over and over, by a clock that skips to ten frames a second."""
    app, seconds, readings = open_app(), 0.0, []
    while seconds < LECTURE_SECONDS:
        app.command("built_in")
        while "last scene" not in app.status:
            app.press("PgDown")
            seconds += app.play_out(0.1) + 5  # and a moment of talk at every beat
        pump()
        gc.collect()
        readings.append(psutil.Process().memory_info().rss / 1e6)
    app.close()
    first, last = readings[1], readings[-1]
    row(
        f"memory after a 50-minute lecture ({len(readings)} times through the lesson)",
        f"{last:.0f} MB",
        f"after the second time: {first:.0f} MB",
        last / first,
        "flat",
        last < 1.03 * first,
    )


def closes():
    delays = random.Random(0).sample(range(600), CLOSES)
    runs = [
        subprocess.run(
            [sys.executable, "-c", CLOSE_MID_RUN, str(delay)], capture_output=True, timeout=60
        )
        for delay in delays
    ]
    clean = sum(run.returncode == 0 and not run.stderr for run in runs)
    row(
        "closes mid-run that exit with status 0",
        f"{clean} of {CLOSES}",
        target="all",
        met=clean == CLOSES,
    )


lecture()
closes()
