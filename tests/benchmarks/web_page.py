"""Measure the first lesson as a web page, exported from the window."""

import tempfile
from pathlib import Path

from losslab.core.files.lesson_file import built_in_lesson
from losslab.gui.export.request import Request, walkthrough

from .common import open_app, row, run_event_loop, timed


def export(app, path):
    exporter = app.window.files.exporter
    exporter.start(Request("html", walkthrough(built_in_lesson().scenes)), path)
    while exporter.busy:
        run_event_loop(0.1)


app = open_app()
with tempfile.TemporaryDirectory() as folder:
    page = Path(folder, "lesson.html")
    seconds = timed(lambda: export(app, page))
    size = page.stat().st_size / 1e6
row("lesson 1 as a web page, time", f"{seconds:.0f} s", target="under 60 s", met=seconds < 60)
row("lesson 1 as a web page, size", f"{size:.2f} MB", target="under 3 MB", met=size < 3)
app.close()
