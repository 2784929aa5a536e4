"""Extreme numbers give a sound picture or a plain message. A Qt warning fails any test."""

import re

import pytest

from .projector import texts, unpainted

SQUARE = [(1, 2, 1), (2, 3, 1), (-1, -2, -1), (-3, 1, -1)]
TABLES = {
    "tiny": [(x * 1e-12, y * 1e-12, label) for x, y, label in SQUARE],
    "huge": [(x / 3 * 1e12, y / 3 * 1e12, label) for x, y, label in SQUARE],
    "tiny by huge": [(x * 1e-12, y / 3 * 1e12, label) for x, y, label in SQUARE],
    "far from the origin": [(x + 9e11, y + 9e11, label) for x, y, label in SQUARE],
    "identical": [(3, 3, label) for _, _, label in SQUARE],
    "all at the origin": [(0, 0, label) for _, _, label in SQUARE],
    "two": [(0.5, 0.5, 1), (1.5, 2.5, -1)],
}


def check(app):
    shown = texts(app.workspace)
    assert [text for text in shown if re.search(r"(?i)\b(nan|inf|infinity)\b|∞", text)] == []
    assert re.fullmatch(r"\d+ of \d+ wrong", app.count)
    assert app.count in shown


def look_everywhere(app):
    """Each side panel and each cost, both penalty modes, both ends of the run, and Compare."""
    for keys in (["W", "N", "End"], "2V", "3V", "4PVT", "5V", "6CV", ["1", "O", "Down", "End"]):
        with unpainted(app):
            app.press(*keys)
        check(app)
    app.stage.grab()  # through the cached layers too
    assert app.workspace.status.heading.text  # a verdict


def load(app, folder, rows):
    path = folder / "points.csv"
    path.write_text("a,b,label\n" + "".join(f"{x!r},{y!r},{label}\n" for x, y, label in rows))
    app.drop(path)
    (dialog,) = app.dialogs()
    assert dialog.use_button.isEnabled(), dialog.summary.text()
    app.click(dialog.use_button)
    app.activate()
    assert app.count.endswith(f" of {len(rows)} wrong")


@pytest.mark.parametrize("name", TABLES)
def test_extreme_points_draw_in_every_panel(app, tmp_path, name):
    with unpainted(app):
        load(app, tmp_path, TABLES[name])
        app.set(epochs=30)
        app.press("End")
    check(app)
    if app.experiment.standardise:
        app.click(app.stage.boundary.switches["standardise"])
    assert not app.experiment.standardise
    look_everywhere(app)
    with unpainted(app):
        app.pick(algorithm="pinv")
        app.press("V", "V")
    check(app)


@pytest.mark.parametrize(
    ("algorithm", "rate"), [("batch", 1e6), ("single", 1e6), ("minibatch", 1e-12)]
)
def test_extreme_rates_draw_in_every_panel(launch, algorithm, rate):
    app = launch("twelve")
    app.pick(algorithm=algorithm)
    app.set(rate=rate, epochs=30)
    assert app.experiment.rate == rate
    look_everywhere(app)


@pytest.mark.slow
def test_a_huge_rate_on_huge_points_is_called_diverged(app, tmp_path):
    load(app, tmp_path, TABLES["huge"])
    app.click(app.stage.boundary.switches["standardise"])
    app.set(rate=1e6, l2=1, epochs=30)
    app.press("End")
    assert app.status.startswith("Diverged")
    look_everywhere(app)


def test_numbers_beyond_reason_are_refused_and_change_nothing(app):
    before = app.experiment
    for name, typed in (
        ("rate", "nan"),
        ("rate", "1e999"),
        ("rate", "1e300"),
        ("rate", "0"),
        ("epochs", "1e30"),
        ("l2", "-1"),
    ):
        app.model.intents.notices.dismiss()
        app.set(**{name: typed})
        assert app.workspace.status.notice.alarming
        assert app.experiment == before
