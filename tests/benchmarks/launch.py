"""From starting Python until the first frame has been painted."""

import subprocess
import sys
from functools import partial

from .common import side_by_side, within

LEAVE_ONCE_PAINTED = """
import os
from PySide6.QtCore import QTimer

def leave_once_painted(kind, ready):
    paint = kind.paintEvent
    def painted(self, event):
        paint(self, event)
        if ready(self):
            QTimer.singleShot(0, lambda: os._exit(0))
    kind.paintEvent = painted
"""
EMPTY = """
import pyqtgraph as pg
leave_once_painted(pg.GraphicsView, lambda view: True)
application, window = pg.mkQApp(), pg.PlotWidget()
window.resize(1600, 900)
window.show()
application.exec()
"""
OURS = """
import main
from PySide6.QtWidgets import QApplication

def run(application, original=QApplication.exec):
    # Only now, so that everything is imported in the order of a real start.
    from losslab.gui.plotting.plot import Plot
    leave_once_painted(Plot, lambda plot: plot.frame is not None and plot.frame.traces)
    original()

QApplication.exec = run
main.main([])
"""


def start(program):
    subprocess.run([sys.executable, "-c", LEAVE_ONCE_PAINTED + program], check=True)


# Over fewer rounds, the changing speed of a shared core decides the ratio.
ours, empty = side_by_side(partial(start, OURS), partial(start, EMPTY), rounds=61)
within("launch to first painted frame", ours, "empty pyqtgraph window", empty, 1.6)
