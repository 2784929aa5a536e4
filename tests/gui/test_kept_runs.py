"""K, and everything that must work on the set of runs that it builds."""

import csv
import json

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from sklearn.datasets import load_iris

from losslab import main
from losslab.core import SGD
from losslab.core.i18n.language import Message
from losslab.core.runs.algorithm_list import ALGORITHMS, Algorithm
from losslab.gui.widgets.theme import text_width

from .driver import pixels
from .support import (
    LABELS,
    PURPLE,
    ROWS,
    RUST,
    TEAL,
    column,
    descend,
    epoch,
    figure,
    marked,
    on_line,
    play,
    plots,
    weights,
    widrow_hoff,
    words,
    written,
)

RATES = ["η = 0.01", "η = 0.03"]


def chips(app):
    return [chip.text() for chip in app.stage.runs.chips if chip.isVisible()]


def chosen(app):
    (name,) = (
        chip.text() for chip in app.stage.runs.chips if chip.isVisible() and chip.isChecked()
    )
    return name


@pytest.fixture
def two_rates(app):
    app.pick(data="twelve")
    app.press("K")
    app.set(rate=0.03)
    return app


def test_three_named_lines_race_on_iris(app):
    app.pick(data="iris")
    app.press("K")
    app.set(rate=0.001)
    app.press("K")
    app.pick(algorithm="momentum")
    play(app, 2.6)
    names = ["η = 0.01", "η = 0.001", "momentum · η = 0.001"]
    assert chips(app) == names
    for plot in (app.plot, app.stage.side.pages["learning"].view):
        assert set(names) <= set(words(plot))
    flowers = load_iris().data[:100, [0, 2]]
    mean, spread, y = flowers.mean(0), flowers.std(0), np.repeat([-1, 1], 50)
    rows = np.column_stack([np.ones(100), (flowers - mean) / spread])
    assert epoch(app) == "3"
    for colour, rate, beta in ((PURPLE, 0.01, 0), (RUST, 0.001, 0), (TEAL, 0.001, 0.9)):
        w, v = np.array([0.5, -1, -1]), 0
        for _ in range(3):
            v = beta * v + (y - rows @ w) @ rows
            w = w + rate * v
        along = np.outer(np.linspace(-1.2, 1.2, 25), (w[2], -w[1]) / np.hypot(*w[1:]))
        places = (along - w[0] * w[1:] / (w[1:] @ w[1:])) * spread + mean
        assert sum(marked(app.plot, colour, places[app.plot.mapping.shows(places)])) >= 8


def test_the_opening_view_has_no_run_bar_and_loses_it_with_the_last_kept_run(app):
    before = pixels(app.stage)
    app.press("K")
    assert chips(app) == ["Widrow-Hoff", "Widrow-Hoff (2)"]
    assert app.status.startswith("Kept.")
    app.press("K")
    assert len(chips(app)) == 2 and "kept already" in app.status
    app.click(app.stage.runs.remove)
    assert np.array_equal(pixels(app.stage), before)


@pytest.mark.slow
def test_a_run_is_chosen_by_its_chip_its_row_its_plot_or_a_key(two_rates):
    app = two_rates
    app.go_to(3)
    app.click(app.stage.runs.chips[0])
    assert (chosen(app), weights(app)) == (RATES[0], written(descend(widrow_hoff, 3)))
    app.press("S")
    assert app.workspace.settings.fields["rate"].text() == "0.01"
    app.press("Esc", "J")
    assert (chosen(app), weights(app)) == (RATES[1], written(descend(widrow_hoff, 3, 0.03)))
    app.click(app.stage.side.tabs["scores"])
    scores = app.stage.side.pages["scores"].view
    app.click(scores, QPointF(20, min(scores.height() / 3, scores.theme.body * 1.9) * 1.5))
    assert chosen(app) == RATES[0]
    app.press("O")
    app.click(plots(app)[1], plots(app)[1].mapping.pixel(-1, 2.5))
    assert (chosen(app), epoch(app)) == (RATES[1], "3")


@pytest.mark.slow
def test_small_multiples_scoreboard_and_weight_space_show_every_run(two_rates):
    app = two_rates
    app.go_to(2)
    app.press("O")
    reached = [descend(widrow_hoff, 2, rate) for rate in (0.01, 0.03)]
    for plot, name, colour, w in zip(plots(app), RATES, (PURPLE, RUST), reached, strict=True):
        assert name in words(plot)
        assert all(marked(plot, colour, on_line(w, [-0.4, 0.4]), tolerance=40))
    app.click(app.stage.side.tabs["scores"])
    assert column(app, "Run") == RATES
    assert column(app, "Cost") == [f"{np.mean((LABELS - ROWS @ w) ** 2):.4g}" for w in reached]
    app.click(app.stage.side.tabs["weights"])
    space = app.stage.side.pages["weights"].view
    for colour, w in zip((PURPLE, RUST), reached, strict=True):
        assert marked(space, colour, [w[1:]]) == [True]


@pytest.mark.slow
def test_every_run_follows_a_dragged_point(two_rates):
    app = two_rates
    app.click(app.stage.side.tabs["scores"])
    app.go_to(5)
    app.drag(app.plot, [app.plot.mapping.pixel(2, 2.5), app.plot.mapping.pixel(-2, 2.5)])
    rows = np.column_stack([np.ones(12), app.experiment.data.points])
    assert rows[10] == pytest.approx([1, -2, 2.5], abs=0.03)
    norms = [np.linalg.norm(descend(widrow_hoff, 5, rate, rows=rows)) for rate in (0.01, 0.03)]
    assert column(app, "‖w‖") == list(map(figure, norms))


def test_undo_covers_keeping_changing_removing_and_compare(two_rates):
    app = two_rates
    app.press("C")
    assert chips(app) == [] and "Ctrl+Z brings those back" in app.status
    assert column(app, "Cost") == ["Widrow-Hoff", "Perceptron", "Hinge", "Logistic"]
    app.press("Ctrl+Z", "Shift+K")
    assert (chips(app), app.experiment.rate) == ([], 0.01)
    app.press("Ctrl+Z")
    assert (chips(app), chosen(app)) == (RATES, RATES[1])
    app.press("Ctrl+Z")
    assert chips(app) == ["Widrow-Hoff", "Widrow-Hoff (2)"]
    app.press("Ctrl+Z")
    assert chips(app) == []


@pytest.mark.slow
def test_a_fix_mends_the_chosen_run_alone(two_rates):
    app = two_rates
    app.set(rate=0.2)
    app.press("End")
    assert app.status.startswith("η = 0.2: diverged")
    app.click(app.workspace.status.buttons[0])
    app.press("End")
    assert chips(app)[0] == RATES[0] and app.status.startswith(f"{chosen(app)}: settled")


@pytest.mark.slow
def test_a_set_is_saved_reopened_and_exported(two_rates, launch, tmp_path):
    app = two_rates
    app.press("K")
    app.pick(algorithm="pinv")
    app.go_to(4)
    app.press("Ctrl+S")
    app.answer_file_dialog(tmp_path / "set.losslab")
    picture = pixels(app.stage)
    app.close()
    again = launch(str(tmp_path / "set.losslab"))
    assert chips(again) == [*RATES, "pseudo-inverse"]
    assert np.array_equal(pixels(again.stage), picture)
    for output in ("set.csv", "set.svg"):
        assert (
            main.main(["export", str(tmp_path / "set.losslab"), "-o", str(tmp_path / output)]) == 0
        )
    rows = list(csv.DictReader((tmp_path / "set.csv").read_text("utf-8-sig").splitlines()))
    assert {row["run"] for row in rows} == {"1: η = 0.01", "2: η = 0.03", "3: pseudo-inverse"}
    assert ">pseudo-inverse<" in (tmp_path / "set.svg").read_text("utf-8")


class Clipped(SGD):
    def direction(self, pull, kept):
        return np.clip(pull, -5, 5)


@pytest.mark.slow
def test_one_class_and_one_entry_make_an_algorithm(launch, monkeypatch, tmp_path, capsys):
    entry = Algorithm("clip", Message("Clipped"), Message("clipped"), Clipped)
    monkeypatch.setitem(ALGORITHMS, "clip", entry)
    expected = (0, -1, 0.5) + 0.01 * np.clip((LABELS - ROWS @ (0, -1, 0.5)) @ ROWS, -5, 5)
    app = launch("twelve")
    app.press("K")
    app.pick(algorithm="clip")
    app.press("Right", "Ctrl+S")
    app.answer_file_dialog(tmp_path / "clip.losslab")
    app.close()
    again = launch(str(tmp_path / "clip.losslab"))
    assert (chips(again), weights(again)) == (["full batch", "clipped"], written(expected))
    # It declared no rule, limit or working, so it is given none of plain descent's.
    assert again.stage.recipe.rule.text == "w = get_w(X, y)"
    assert again.window.model.session.scene.experiment.rate_limit is None
    again.press("Down")
    assert again.window.model.session.frame.chosen.update is None
    flags = "--algorithm clip --epochs 1 --start=0,-1,0.5 --json"
    assert main.main(["train", "twelve", *flags.split()]) == 0
    assert json.loads(capsys.readouterr().out)["runs"][0]["weights"] == pytest.approx(expected)


@pytest.mark.slow
def test_an_overlaid_run_whose_line_has_left_the_plot_is_still_named(app):
    app.press("5", "K", "4", "End")
    assert {"Sigmoid bug: no line in view", "Logistic"} <= set(words(app.plot))


@pytest.mark.parametrize("language", ["en", "pt_BR"])
@pytest.mark.slow
def test_six_runs_that_differ_in_much_are_read_whole_on_a_small_projector(launch, language):
    app = launch("twelve", language=language, size=(1024, 768))
    app.press("K", "3", "K")
    app.set(rate=0.06)
    app.press("K")
    app.pick(algorithm="momentum")
    app.press("K")
    app.set(l2=0.1)
    app.press("K", "4")
    bar = app.stage.runs
    assert len(set(chips(app))) == 6
    for chip, after in zip(bar.chips, [*bar.chips[1:], bar.remove], strict=True):
        assert text_width(chip.text(), bar.theme.small) < chip.width() - 4
        assert chip.geometry().right() < after.x()
    assert bar.chips[5].toolTip().count("·") == 3
