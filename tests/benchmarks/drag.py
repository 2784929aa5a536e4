"""The time from a move of the mouse until four lines have followed it and been painted."""

from dataclasses import replace
from itertools import count

from PySide6.QtCore import QEventLoop, QPointF
from PySide6.QtTest import QTest

from losslab.core.costs import FOUR_COSTS
from losslab.core.experiments.catalogue import built_in, set_up
from losslab.core.experiments.run import Cursor

from .common import bare_loop, open_app, paint, show, side_by_side, within


def main():
    app, experiment = open_app(), replace(set_up(built_in("unit-square")), epochs=1000)
    for layout, overlaid in (("small multiples", False), ("overlaid", True)):
        show(app, experiment, compared=FOUR_COSTS, side="scores", overlaid=overlaid)
        app.model.session.seek(Cursor(1000))
        app.settle()
        ours, bare = measure(app, experiment)
        within(f"drag, four 1,000-epoch lines, {layout}", ours, "four bare loops", bare, 2)
    app.close()


def measure(app, experiment):
    held, moves = app.plot.mapping.pixel(*experiment.data.points[0]), count(20)
    app.drag(app.plot, [held, held - QPointF(10, 0)], release=False)

    def move():
        before, loop = app.experiment, QEventLoop()
        app.model.session.framed.connect(loop.quit)
        QTest.mouseMove(
            app.plot.viewport(), (held - QPointF(20 + 12 * (next(moves) % 9), 0)).toPoint()
        )
        loop.exec()
        paint()
        assert app.frame.scene.experiment != before
        assert [trace.cursor.epoch for trace in app.frame.traces] == [1000] * 4

    def bare():
        for cost in FOUR_COSTS:
            bare_loop(replace(experiment, cost=cost))

    times = side_by_side(move, bare, rounds=40)
    app.plot.let_go()
    return times


main()
