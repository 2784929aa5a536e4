"""Peak resident memory of a whole process, and quitting with a lesson of large data sets."""

import resource
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from losslab.core.data.dataset import Dataset
from losslab.core.scenes.edits import with_model, with_settings
from losslab.core.scenes.lesson import Document
from losslab.core.scenes.scene import Caption, scene_of
from tests.core.support import experiment_of
from tests.gui.driver import wait_until

from .common import blobs, open_app, row, run_event_loop, show, timed


def peak():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6


def training(app, points, epochs, units=None):
    """Train, play to the end and give a verdict."""
    scene = with_model(scene_of(blobs(points, epochs=epochs, cost="logistic")), units)
    app.model.session.show(scene)
    wait_until(lambda: app.model.session.settled, seconds=3600)
    app.press("Space")
    app.play_out()
    assert app.frame.chosen.verdict
    return peak()


def flipping(app, flips):
    show(app, blobs(100_000, epochs=2))
    for _ in range(flips):
        app.press("N", "F", settle=False)
    app.settle()
    assert app.experiment.data.edited
    return peak()


def filming(app, side):
    show(app, blobs(100))
    with tempfile.TemporaryDirectory() as folder:
        files, path = app.window.files, Path(folder, "film.gif")
        files.exporter.start(files.request("gif", size=(side, side)), path)
        export_to_the_end(app)
        assert path.exists()
    return peak()


def export_to_the_end(app):
    while app.window.files.exporter.busy:
        run_event_loop(0.5)


def start_longest_history(app, path):
    """It has six runs of six classes, each of 100,000 epochs."""
    points = np.random.RandomState(0).normal(size=(60, 2))
    data = Dataset("six", points, np.arange(60.0) % 6, class_names=tuple("abcdef"))
    runs = tuple(experiment_of(data, epochs=100_000, rate=0.001 * n) for n in range(1, 7))
    app.model.session.show(replace(scene_of(runs[0]), experiments=runs))
    app.window.files.exporter.start(app.window.files.request("csv"), path)


def listing_history(app):
    with tempfile.TemporaryDirectory() as folder:
        start_longest_history(app, Path(folder, "history.csv"))
        export_to_the_end(app)
        with Path(folder, "history.csv").open("rb") as file:
            assert sum(1 for _ in file) == 1 + 36 * 100_001
    return peak()


def quitting_an_export(app):
    with tempfile.TemporaryDirectory() as folder:
        start_longest_history(app, Path(folder, "history.csv"))
        while sum(file.stat().st_size for file in Path(folder).iterdir()) < 10_000_000:
            run_event_loop(0.5)
        return timed(app.close)


def quitting(app, data_sets):
    """Just after typing, while the first backup is being written."""
    scene = replace(scene_of(blobs(100_000, epochs=2)), captions={"en": Caption("Large")})
    data = scene.experiment.data
    scenes = (
        with_settings(scene, data=replace(data, points=data.points + shift / 7))
        for shift in range(data_sets)
    )
    app.model.lecture.open(Document(tuple(scenes)))
    app.press("L")
    app.type(app.workspace.scenes.title, "Typed", enter=False, settle=False)
    app.model.documents._delay.timeout.emit()
    app.type(app.workspace.scenes.title, "Last words", enter=False, settle=False)
    return timed(app.close)


def measured(work, *numbers):
    """In a process of its own."""
    command = [sys.executable, "-m", __spec__.name, work.__name__, *map(str, numbers)]
    return float(subprocess.run(command, check=True, capture_output=True).stdout)


def report():
    base = measured(training, 10_000, 10_000)
    row(
        "memory, 10,000 points, 10,000 epochs",
        f"{base:.0f} MB",
        target="under 400 MB",
        met=base < 400,
    )
    network = measured(training, 10_000, 10_000, 8)
    row("the same with eight units", f"{network:.0f} MB", target="under 600 MB", met=network < 600)
    for what, size in (("points", (100_000, 10_000)), ("epochs", (10_000, 100_000))):
        larger = measured(training, *size)
        row(
            f"memory, 10× the {what}",
            f"{larger:.0f} MB",
            f"{base:.0f} MB",
            larger / base,
            "linear at worst",
            larger <= 10 * base,
        )
    one, many = measured(flipping, 1), measured(flipping, 200)
    row(
        "memory, 200 flips at 100,000 points",
        f"{many:.0f} MB",
        f"one flip: {one:.0f} MB",
        many / one,
        "under 300 MB more",
        many - one < 300,
    )
    film = measured(filming, 2000)
    row("memory, a GIF of 2000×2000", f"{film:.0f} MB", target="under 600 MB", met=film < 600)
    history = measured(listing_history)
    what = "a history CSV of 3.6 million rows"
    row(f"memory, {what}", f"{history:.0f} MB", target="under 600 MB", met=history < 600)
    seconds = measured(quitting_an_export)
    row(f"quitting during {what}", f"{seconds:.2f} s", target="within 2 s", met=seconds <= 2)
    for count in (3, 8, 10):
        seconds = measured(quitting, count)
        what = f"quitting with {count} data sets of 100,000 points"
        row(what, f"{seconds:.2f} s", target="within 2 s", met=seconds <= 2)


if len(sys.argv) > 1:
    app = open_app()
    print(globals()[sys.argv[1]](app, *map(int, sys.argv[2:])))
    app.close()
else:
    report()
