"""A sweep of 25 runs of 1,000 epochs on 100 points, and a point dragged under many runs."""

import time
from dataclasses import replace
from itertools import count

import numpy as np
from PySide6.QtCore import QEventLoop, QPointF
from PySide6.QtTest import QTest

from losslab.core.runs.run import Cursor
from losslab.core.scenes import comparing, edits
from losslab.core.scenes.scene import scene_of

from .common import bare_loop, blobs, frame_times, ms, open_app, paint, row, run_event_loop, within

_BETWEEN_MOVES = 1 / 60


def swept(experiment):
    """The rates are too low for any run to come to rest, after which we would skip its loop."""
    scene = comparing.sweeping(scene_of(experiment), "rate")
    return comparing.with_range(scene, experiment.rate / 100, experiment.rate, 25)


def wait_for(app, condition):
    loop, session = QEventLoop(), app.model.session
    session.results.advanced.connect(loop.quit)
    while not condition(session):
        loop.exec()
    session.results.advanced.disconnect(loop.quit)


def first_and_last(app, scene):
    """Return the times until a line of the scene is painted, and until all its runs are trained."""
    start = time.perf_counter()
    app.model.session.show(scene)
    wait_for(app, lambda session: session.frame.traces and session.frame.scene == scene)
    paint()
    first = time.perf_counter() - start
    wait_for(app, lambda session: all(trace.run.finished for trace in session.latest.traces))
    last = time.perf_counter() - start
    app.settle()
    return first, last


def training(app, base):
    rounds, seeds = [], count(1)
    for _ in range(9):
        times = []
        for make in (scene_of, swept):
            # The first brings the panels, and each seed makes runs that no result is kept for.
            first_and_last(app, make(replace(base, seed=next(seeds))))
            scene = make(replace(base, seed=next(seeds)))
            times += first_and_last(app, scene)
        start = time.perf_counter()
        for run in scene.experiments:
            bare_loop(run)
        rounds.append([*times, time.perf_counter() - start])
    single, _, first, last, bare = np.median(rounds, axis=0)
    within("sweep of 25, first line", first, "a single run’s", single, 3)
    within("sweep of 25, all trained", last, "25 bare loops", bare, 2)


def plain_frames(app, base):
    app.model.session.show(scene_of(base))
    app.settle()
    return frame_times(app)


def playing(app, base):
    ours, plain = [], []
    for _ in range(3):
        plain += plain_frames(app, base)
        app.model.session.show(edits.with_view(swept(base), outcome="cost"))
        app.settle()
        ours += frame_times(app)
    within("sweep of 25, frame in play", np.median(ours), "one run", np.median(plain), 1.5)


def dragging(app, scene):
    """Move the pointer 60 times a second. Return how late each move was painted, and the frames.

    A move that falls due while the window is busy waits, and that wait counts.
    """
    app.model.session.show(replace(scene, cursor=Cursor(1000)))
    app.settle()
    held, frames, delays = app.plot.mapping.pixel(*scene.experiment.data.points[0]), [], []
    app.drag(app.plot, [held, held - QPointF(10, 0)], release=False)
    app.model.session.framed.connect(frames.append)
    due = time.perf_counter()
    for move in range(180):
        due = max(due + _BETWEEN_MOVES, time.perf_counter())
        while time.perf_counter() < due:
            run_event_loop(max(0.001, due - time.perf_counter()))
        # It visits a new pixel each time, and stays near enough for a small plot.
        at = (held + QPointF(move % 30 - 15, 3 * (move // 30) - 9)).toPoint()
        QTest.mouseMove(app.plot.viewport(), at)
        paint()
        delays.append(time.perf_counter() - due)
        assert app.plot.held.geometry().contains(at)
    app.model.session.framed.disconnect(frames.append)
    app.plot.let_go()
    return delays, len(frames)


def main():
    app, base = open_app(), blobs(100, epochs=1000, rate=1e-4)
    training(app, base)
    playing(app, base)
    single = scene_of(base)
    for runs, scene in ((1, single), (4, edits.comparing(single, on=True)), (25, swept(base))):
        plain = np.median(plain_frames(app, base))
        delays, frames = dragging(app, scene)
        within(f"dragged point, runs: {runs}", np.median(delays), "frame in play", plain, 1.5)
        row("the same, 95th percentile", ms(np.percentile(delays, 95)), target="report")
        row("the same, lines redrawn in 180 moves", str(frames), target="report")
    app.close()


main()
