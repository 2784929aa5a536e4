"""The same three panels in matplotlib, on a Qt canvas as large as ours."""

import numpy as np
from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from matplotlib.figure import Figure

from losslab.core.runs.cost_list import FOUR_COSTS

from .common import paint, run_event_loop


class Notebook:
    def __init__(self, run, size):
        self.run, self.design = run, run.experiment.design
        self.figure = Figure(figsize=(size.width() / 100, size.height() / 100), dpi=100)
        self.canvas = FigureCanvasQTAgg(self.figure)
        grid = self.figure.add_gridspec(
            2, 2, width_ratios=(56, 44), left=0.04, right=0.99, top=0.95, bottom=0.06
        )
        self.axes = [
            self.figure.add_subplot(place) for place in (grid[:, 0], grid[0, 1], grid[1, 1])
        ]
        self.canvas.show()
        run_event_loop(0.3)

    def _still(self):
        (plane, penalty, learning), X, y = self.axes, self.design.X, self.design.y
        margins = np.linspace(-2, 3, 200)
        for cost in FOUR_COSTS:
            penalty.plot(margins, cost.penalty(np.ones(200), margins), lw=3)
            penalty.text(-1, cost.penalty(np.ones(1), -np.ones(1))[0], cost.name, clip_on=True)
        plane.scatter(*X[y > 0, 1:].T, s=120, zorder=3)
        plane.scatter(*X[y < 0, 1:].T, s=120, marker="^", zorder=3)
        plane.set(xlim=(-5, 5), ylim=(-3, 3), title="Decision boundary")
        penalty.set(xlim=(-2, 3), ylim=(-0.3, 4), title="Penalty of one point")
        learning.set_xscale("symlog")
        learning.set(
            xlim=(0, self.run.epochs), ylim=(0, self.run.costs.max()), title="Learning curve"
        )

    def _moving(self, epoch):
        (plane, penalty, learning), X, y = self.axes, self.design.X, self.design.y
        w, across = self.run.weights[epoch], np.array([-5, 5])
        scores, line = X @ w, -(w[0] + w[1] * across) / w[2]
        wrong, cost = (scores > 0) != (y > 0), self.run.experiment.cost
        artists = [
            plane.fill_between(across, line, edge, alpha=0.15, color=colour)
            for edge, colour in ((3, "C0"), (-3, "C1"))
        ]
        for old in self.run.weights[(epoch * 0.8 ** np.arange(1, 13)).astype(int)]:
            artists += plane.plot(across, -(old[0] + old[1] * across) / old[2], "C4", alpha=0.2)
        return [
            *artists,
            *plane.plot(across, line, "C4", lw=5),
            plane.scatter(*X[wrong, 1:].T, s=400, facecolors="none", edgecolors="k"),
            plane.text(-4.8, 2.7, f"{wrong.sum()} of {len(y)} wrong", size=24),
            penalty.scatter(y * scores, cost.penalty(y, scores), s=90, color="C0"),
            *learning.plot(self.run.costs[: epoch + 1], "C4", lw=3),
        ]

    def redraw(self, epoch):
        """Clear the axes and plot again, as a notebook's loop does."""
        for axes in self.axes:
            axes.clear()
        self._still()
        self._moving(epoch)
        self.canvas.draw()
        paint()

    def prepare_to_blit(self):
        for axes in self.axes:
            axes.clear()
        self._still()
        self.canvas.draw()
        self.background = self.canvas.copy_from_bbox(self.figure.bbox)

    def blit(self, epoch):
        self.canvas.restore_region(self.background)
        for artist in self._moving(epoch):
            artist.axes.draw_artist(artist)
            artist.remove()
        self.canvas.blit(self.figure.bbox)
        paint()
