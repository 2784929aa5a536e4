"""The time from a move of the mouse until the lines have followed it and been painted."""

from contextlib import contextmanager
from dataclasses import replace
from itertools import count

import numpy as np
from PySide6.QtCore import QEventLoop, QPointF
from PySide6.QtTest import QTest

from losslab.core.data.catalogue import built_in
from losslab.core.runs.defaults import set_up
from losslab.core.runs.run import Cursor, finish
from losslab.core.usercode.course import cost_listing
from losslab.core.usercode.source import Source
from losslab.core.usercode.user_code import load

from .common import open_app, paint, show, timed, within


def main():
    app, experiment = open_app(), replace(set_up(built_in("unit-square")), epochs=1000)
    (own,) = finish(load(Source(cost_listing(experiment.cost)), experiment)).classes
    times = [[], []]
    for _ in range(3):
        for samples, cost in zip(times, (own, experiment.cost), strict=True):
            at_the_end(app, replace(experiment, cost=cost))
            with dragging(app) as move:
                samples += [timed(move) for _ in range(20)]
    ours, built_in_cost = map(np.median, times)
    within("drag, a user’s cost, 1,000 epochs", ours, "a built-in one", built_in_cost, 2)
    app.close()


def at_the_end(app, experiment):
    show(app, experiment)
    app.model.session.seek(Cursor(1000))
    app.settle()


@contextmanager
def dragging(app):
    held, moves = app.plot.mapping.pixel(*app.experiment.data.points[0]), count(20)
    app.drag(app.plot, [held, held - QPointF(10, 0)], release=False)

    def move():
        """To more places than there are results kept, so that each move has to train."""
        before, loop = app.experiment, QEventLoop()
        app.model.session.framed.connect(loop.quit)
        QTest.mouseMove(
            app.plot.viewport(), (held - QPointF(20 + 4 * (next(moves) % 29), 0)).toPoint()
        )
        loop.exec()
        paint()
        assert app.frame.scene.experiment != before
        assert {trace.cursor.epoch for trace in app.frame.traces} == {1000}

    yield move
    app.plot.let_go()


main()
