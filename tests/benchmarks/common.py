import time
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QTimer
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QApplication

from losslab.core.data.catalogue import built_in
from losslab.core.data.dataset import Sample
from losslab.core.runs.defaults import set_up
from losslab.core.runs.run import Cursor
from losslab.core.scenes.scene import scene_of
from losslab.gui.window.app import prepare
from tests.core.support import experiment_of
from tests.gui.driver import Driver, pump

# As play visits them: evenly in the logarithm.
EPOCHS = np.unique(np.expm1(np.linspace(1, np.log(999), 130)).astype(int)).tolist()
ERROR_TERMS = {
    "widrow-hoff": lambda y, s: y - s,
    "perceptron": lambda y, s: y - np.sign(s),
    "hinge": lambda y, s: np.where(y * s < 1, y, 0),
    "logistic": lambda y, s: y - np.tanh(s),
}


def row(what, ours, beside="", ratio=None, target="", met=None):
    verdict = "" if met is None else "yes" if met else "**no**"
    cells = (what, ours, beside, f"{ratio:.2f}×" if ratio else "", target, verdict)
    print("| " + " | ".join(cells) + " |", flush=True)


def within(what, ours, beside_what, beside, most):
    ratio = ours / beside
    row(
        what,
        ms(ours),
        f"{beside_what}: {ms(beside)}",
        ratio,
        f"within {most}×" if most else "report",
        most and ratio <= most,
    )


def ms(seconds):
    return f"{seconds * 1000:,.1f} ms"


def timed(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def side_by_side(*works, rounds):
    """The median time of each, taking turns so that a busy moment hits all alike."""
    return np.median([[timed(work) for work in works] for _ in range(rounds)], axis=0)


def bare_loop(experiment):
    """Full-batch descent as a student would write it, recording nothing."""
    X, y, w = experiment.design.X, experiment.design.y, np.array(experiment.start)
    rate, error_term = experiment.rate, ERROR_TERMS[experiment.cost.name]
    for _ in range(experiment.epochs):
        w = w + rate * (X.T @ error_term(y, X @ w))
    return w


def blobs(points, **settings):
    return experiment_of(set_up(built_in("overlapping-blobs", Sample(size=points))), **settings)


def open_app():
    prepare(QApplication(["benchmark"]))
    return Driver(size=(1920, 1080))


def show(app, experiment, compared=(), **view):
    scene = scene_of(experiment)
    if compared:
        scene = replace(
            scene,
            experiments=tuple(replace(experiment, cost=cost) for cost in compared),
            linked=True,
        )
    app.model.session.show(replace(scene, view=scene.view.changed(**view)))
    app.settle()


def paint():
    """Paint what is due, and wait until the X server has it."""
    for kind in (QEvent.Type.LayoutRequest, QEvent.Type.UpdateRequest):
        QApplication.sendPostedEvents(None, kind)
    QCursor.pos()  # a question that the server answers only after all that came before it


def frame_times(app):
    def frame(epoch):
        app.model.session.seek(Cursor(epoch))
        paint()
        assert app.frame.cursor.epoch == epoch

    times = []
    for epoch in EPOCHS:
        pump()  # a worker that has work is now in the middle of a slice
        times.append(timed(partial(frame, epoch)))
    return times


def run_event_loop(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(seconds * 1000), loop.quit)
    loop.exec()


def median_frames(app, cases):
    times = [[] for _ in cases]
    for _ in range(3):
        for samples, (experiment, view) in zip(times, cases, strict=True):
            show(app, experiment, **view)
            samples += frame_times(app)
    return [np.median(samples) for samples in times]
