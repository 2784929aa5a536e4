"""Ways to set the window up and to read its plots, and an oracle for the twelve points."""

import errno
import os
from pathlib import Path
from unittest import mock

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPainter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QGraphicsSimpleTextItem, QToolButton

from losslab.gui.plotting.plot import Plot
from losslab.gui.widgets.theme import LIGHT

from .driver import LEFT, NO_KEYS, pixels, rgb, wait_until
from .projector import unpainted

ROOT = Path(__file__).parents[2]
DISK_FAULTS = [(errno.ENOSPC, "the disk is full"), (errno.EROFS, "the folder is read-only")]
TABLES = Path(__file__).parents[1] / "data" / "tables"
PURPLE, SLATE, GREEN, PINK, RUST, TEAL, *_ = LIGHT.lines
ORANGE, BLUE, *_ = LIGHT.classes
CREAM, SKY, *_ = map(rgb, LIGHT.regions)
TWELVE = np.array([
    (1, 0), (-1, 0), (0, 1.5), (0, -1.5), (2, 1), (-2, -0.5),
    (1, 2), (-1.5, -2), (2.5, -0.5), (-2.5, 1), (2, 2.5), (0.5, -2.5),
])  # fmt: skip
LABELS = np.tile([1.0, -1.0], 6)
ROWS = np.column_stack([np.ones(12), TWELVE])


def descend(error_term, epochs, rate=0.01, l2=0.0, rows=ROWS, start=(0, -1, 0.5)):
    """Full-batch descent on the twelve points, sharing no code with the product."""
    w = np.array(start, dtype=float)
    for _ in range(epochs):
        w = w + rate * (error_term(LABELS, rows @ w) @ rows - 12 * l2 * w * (0, 1, 1))
    return w


def widrow_hoff(y, s):
    return y - s


def figure(x):
    """Three significant digits, and two decimals at least."""
    short = f"{x:.3g}"
    return (short if len(short.partition(".")[2]) > 2 else f"{x:.2f}").replace("-", "−")


def written(w):
    return f"w = ({', '.join(map(figure, w))})"


def weights(app):
    return app.stage.boundary.weights.text


def epoch(app):
    return app.workspace.timeline.epoch.text()


def cells(table):
    assert table.isVisible()
    return [[cell.text for cell in row.cells] for row in table.rows]


def words(widget):
    """Every piece of text that the widget paints, in order."""
    seen, draw_text = [], QPainter.drawText

    def note(painter, *arguments):
        seen.append(arguments[-1])
        draw_text(painter, *arguments)

    with mock.patch.object(QPainter, "drawText", note):
        widget.grab()
    seen += [each.accessibleName() for each in widget.findChildren(QToolButton) if each.isVisible()]
    for plot in [widget] if isinstance(widget, Plot) else widget.findChildren(Plot):
        items = plot.scene().items(Qt.SortOrder.AscendingOrder) if plot.isVisible() else []
        texts = (item for item in items if isinstance(item, QGraphicsSimpleTextItem))
        seen += [text.text() for text in texts if text.isVisible()]
    return seen


def like(image, colour, tolerance=12):
    gaps = [abs((image >> n & 255).astype(int) - (rgb(colour) >> n & 255)) for n in (0, 8, 16)]
    return np.maximum.reduce(gaps) <= tolerance


def ink(plot, colour, tolerance=12):
    """Where the colour is, in the plot's own coordinates."""
    area, window = plot.mapping.area, plot.mapping.bounds
    down, across = np.nonzero(like(pixels(plot), colour, tolerance))
    x = window.left + (across + 0.5 - area.left()) / area.width() * window.width
    y = window.top - (down + 0.5 - area.top()) / area.height() * window.height
    places = np.column_stack([x, y])
    return places[plot.mapping.shows(places)]


def marked(plot, colour, places, reach=2, tolerance=12):
    """Whether the colour is within `reach` pixels of each place."""
    found = like(pixels(plot), colour, tolerance)
    return [
        bool(found[y - reach : y + reach + 1, x - reach : x + reach + 1].any())
        for x, y in plot.mapping.pixels(places).astype(int).tolist()
    ]


def ringed(plot, colour, radius):
    """The rows of the twelve points with a ring of that many pixels around them."""
    found, turns = like(pixels(plot), colour, 70), np.linspace(0, 2 * np.pi, 24, endpoint=False)
    rings = np.multiply.outer(radius + np.array([-1, 0, 1]), [np.cos(turns), np.sin(turns)])
    around = (rings + plot.mapping.pixels(TWELVE)[:, None, :, None]).astype(int)
    shares = found[around[:, :, 1], around[:, :, 0]].any(axis=1).mean(axis=1)
    return np.flatnonzero(shares > 0.8).tolist()


def on_line(w, heights, score=0):
    return [((score - w[0] - w[2] * y) / w[1], y) for y in heights]


def unplug_clock(app):
    app.model.player.findChild(QTimer).blockSignals(True)


def play(app, seconds):
    """Press Space, and give the player exactly this long."""
    unplug_clock(app)
    app.press("Space")
    app.model.player.advance(seconds)
    app.settle()


def release(app, at):
    QTest.mouseRelease(app.plot.viewport(), LEFT, NO_KEYS, at.toPoint())
    app.settle()


def use_table(app, path):
    app.drop(path)
    confirm(app)


def confirm(app):
    (dialog,) = app.dialogs()
    app.click(dialog.use_button)
    app.activate()
    app.settle()


def start_from(app, *start):
    app.press("S")
    for field, weight in zip(app.workspace.settings.start, start, strict=False):
        app.type(field, str(weight))
    app.press("Esc")


FOUR = {
    "Widrow-Hoff": (PURPLE, widrow_hoff),
    "Perceptron": (SLATE, lambda y, s: y - np.sign(s)),
    "Hinge": (GREEN, lambda y, s: y * (y * s < 1)),
    "Logistic": (PINK, lambda y, s: y - np.tanh(s)),
}


def column(app, head):
    heads, *rows = cells(app.stage.side.pages["scores"].view)
    return [row[heads.index(head)] for row in rows]


def plots(app):
    return [plot for plot in app.stage.boundary.plots if plot.isVisible()]


def break_the_disk(monkeypatch, code):
    """A full disk fails half-way through a write, and a read-only one at its start."""

    def write(path, content):
        if code == errno.ENOSPC:
            with path.open("wb") as file:
                file.write(content[: len(content) // 2])
        raise OSError(code, os.strerror(code))

    def flush(_descriptor):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(Path, "write_bytes", write)
    monkeypatch.setattr(os, "fsync", flush)  # A file that is streamed fails here.
    if code != errno.ENOSPC:
        monkeypatch.setattr(Path, "touch", lambda path, **_: write(path, b""))


def offers(app):
    return {button.text(): button for button in app.workspace.status.buttons if button.isVisible()}


def show_everything(app):
    """Visit each set of controls, giving the widget that holds it."""
    yield app.workspace
    app.pick(data="blobs", algorithm="minibatch", cost="logistic")
    app.set(epochs=5)
    for keys in ("EV", "VT", "K", "CS"):
        with unpainted(app):
            app.press(*keys)
        yield app.workspace
    app.click(app.workspace.settings.checks[next(reversed(app.workspace.settings.checks))])
    yield app.workspace
    app.press("Esc")
    app.pick(cost="formula")
    app.press("Esc", "End")
    yield app.workspace
    app.press("Ctrl+Shift+N")
    yield app.workspace
    app.press("Esc")
    for summon in (
        lambda: app.command("picture"),
        lambda: app.command("keys"),
        lambda: app.command("about"),
        lambda: app.pick(data="whole:iris"),
    ):
        summon()
        (dialog,) = app.dialogs()
        dialog.activateWindow()
        wait_until(dialog.isActiveWindow)
        yield dialog
        dialog.reject()
        app.activate()
