"""The first ↓ of a one-point-at-a-time run whose first epoch is still training."""

from dataclasses import replace
from itertools import count

import numpy as np
from PySide6.QtCore import QEventLoop, Qt
from PySide6.QtTest import QTest

from losslab.core.runs.cost_list import FOUR_COSTS
from losslab.core.runs.run import Cursor
from losslab.core.scenes.scene import scene_of

from .common import blobs, open_app, paint, timed, within

SEEDS = count(1)  # so that no result can be one that was kept


def main():
    app, few, many = open_app(), *(blobs(n, algorithm="single") for n in (100, 100_000))
    for what, costs in (("one cost", FOUR_COSTS[:1]), ("Compare", FOUR_COSTS)):
        times = [[first_step(app, each, costs) for each in (many, few)] for _ in range(15)]
        ours, small = np.median(times, axis=0)
        within(f"the first ↓, 100,000 points, {what}", ours, "100 points", small, 3)
    app.close()


def first_step(app, experiment, costs):
    """From the key until the update's arithmetic has been painted."""
    seed, session = next(SEEDS), app.model.session
    runs = tuple(replace(experiment, cost=cost, seed=seed) for cost in costs)
    scene = replace(scene_of(experiment), experiments=runs, linked=len(runs) > 1)
    session.show(scene)
    painted(app, lambda frame: frame.scene.experiments == runs and frame.traces)

    def step():
        QTest.keyClick(app.window, Qt.Key.Key_Down)
        painted(app, lambda frame: frame.cursor == Cursor(0, 1) and frame.chosen.update)

    return timed(step)


def painted(app, ready):
    loop = QEventLoop()
    app.model.session.framed.connect(loop.quit)
    while not ready(app.frame):
        loop.exec()
    paint()


main()
