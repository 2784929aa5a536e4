"""The opening view, the dropdowns and the boundary."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF

from losslab.core.scenes.geometry import Bounds
from losslab.gui.plotting.plot import Plot
from losslab.gui.widgets.theme import LIGHT

from .driver import pixels
from .support import (
    BLUE,
    CREAM,
    GREEN,
    LABELS,
    ORANGE,
    PURPLE,
    ROWS,
    RUST,
    SKY,
    TABLES,
    TWELVE,
    descend,
    epoch,
    ink,
    like,
    marked,
    on_line,
    ringed,
    use_table,
    weights,
    widrow_hoff,
    words,
)


def test_it_opens_ready_to_play_with_three_plots_and_no_dialog(app):
    bar = app.workspace.top_bar
    chosen = [box.currentText() for box in (bar.data, bar.algorithm, bar.cost)]
    assert chosen == ["Unit square", "SGD: full batch", "Widrow-Hoff"]
    assert {"18 of 20 wrong", "10% correct", "w = (2.00, −2.00, −1.50)"} <= set(words(app.stage))
    assert (epoch(app), app.dialogs(), app.workspace.settings.isVisible()) == ("0", [], False)
    others = [p for p in app.window.findChildren(Plot) if p.isVisible() and p is not app.plot]
    assert len(others) == 2
    assert all(plot.height() < app.plot.height() for plot in others)


@pytest.mark.slow
def test_keys_1_to_6_choose_the_cost_and_the_recipe_follows(app):
    app.pick(data="twelve")
    recipe, sentences = app.stage.recipe, set()
    for key, title, term, classic in [
        ("2", "Perceptron", "y − sign(s)", "Vectorised perceptron"),
        ("3", "Hinge", "y if m < 1, else 0", ""),
        ("4", "Logistic", "y − tanh(s)", "Logistic regression"),
        ("5", "Sigmoid bug (deliberate)", "y − σ(s)", ""),
        ("6", "Sigmoid 0/1", "(y + 1)/2 − σ(s)", ""),
        ("1", "Widrow-Hoff", "y − s", "Adaline by gradient"),
    ]:
        app.press(key)
        assert app.workspace.top_bar.cost.currentText() == title
        assert (recipe.rule.text, recipe.error_term.text) == ("w ← w + η Σ r x", f"r = {term}")
        assert recipe.classic.text == classic
        sentences.add(recipe.sentence.text)
    assert len(sentences) == 6
    assert like(pixels(recipe.error_term), PURPLE).any()
    assert not like(pixels(recipe.rule), PURPLE).any()
    app.pick(algorithm="single", cost="perceptron")
    assert (recipe.rule.text, recipe.classic.text) == ("w ← w + η r x", "Rosenblatt’s perceptron")


@pytest.mark.slow
def test_the_pseudo_inverse_jumps_and_the_last_choice_wins(app):
    bar = app.workspace.top_bar
    app.pick(cost="hinge")
    app.pick(algorithm="pinv")
    assert (weights(app), app.count) == ("w = (−2.20, 1.40, 2.59)", "1 of 20 wrong")
    assert bar.cost.currentText() == "Widrow-Hoff"
    assert "Widrow-Hoff only. The cost is now Widrow-Hoff" in app.status
    assert app.stage.recipe.classic.text == "Adaline by pseudo-inverse"
    app.press("Space")
    assert not app.model.player.playing
    app.pick(cost="perceptron")
    assert (bar.algorithm.currentText(), bar.cost.currentText()) == (
        "SGD: full batch",
        "Perceptron",
    )
    assert "The algorithm is now full batch" in app.status


def test_points_regions_line_and_rings_agree_with_the_weights(app):
    app.pick(data="twelve")
    assert app.count == "9 of 12 wrong"
    assert marked(app.plot, BLUE, TWELVE, 0) == (LABELS > 0).tolist()
    assert marked(app.plot, ORANGE, TWELVE, 0) == (LABELS < 0).tolist()
    assert (app.colour_at(-1, 2), app.colour_at(1.5, -1.5)) == (SKY, CREAM)
    assert all(marked(app.plot, PURPLE, [(-1.4, -2.8), (0, 0), (1.4, 2.8)]))
    assert np.abs(ink(app.plot, PURPLE) @ (-1, 0.5)).max() < 0.06
    assert ringed(app.plot, LIGHT.ink, 14) == [0, 1, 4, 5, 6, 7, 8, 9, 10]
    app.press("End")
    assert (app.count, ringed(app.plot, LIGHT.ink, 14)) == ("0 of 12 wrong", [])


def test_earlier_lines_leave_a_trail_that_fades(app):
    app.pick(data="twelve")
    app.go_to(3)

    def darkness(w):
        x, y = app.plot.mapping.pixels(on_line(w, [-2.9])[0]).astype(int)
        row = (pixels(app.plot)[y, x - 8 : x + 9] >> 8 & 255).astype(int)
        return (max(row[0], row[-1]) - row).sum()

    assert darkness(descend(widrow_hoff, 1)) > 20
    newer = darkness(descend(widrow_hoff, 0))
    app.go_to(20)
    assert 0 < darkness(descend(widrow_hoff, 0)) < newer


def test_only_hinge_has_a_margin_band(app):
    app.pick(data="twelve", cost="hinge")
    w, heights = (0, -1, 0.5), np.linspace(-1.4, -0.4, 9)
    for score in (-1, 1):
        assert sum(marked(app.plot, GREEN, on_line(w, heights, score), 3, 70)) >= 6
    assert app.colour_at(-0.5, 0.4) != SKY
    assert app.colour_at(-1.5, 2) == SKY
    app.press("2")
    assert app.colour_at(-0.5, 0.4) == SKY


@pytest.mark.slow
def test_a_vertical_line_runs_from_top_to_bottom(app):
    use_table(app, TABLES / "vertical.csv")
    app.pick(algorithm="pinv")
    x, y = ink(app.plot, PURPLE).T
    assert (weights(app), app.count) == ("w = (0.00, 1.00, 0.00)", "0 of 4 wrong")
    assert np.abs(x).max() < 0.03
    assert y.min() < -1.2 < 1.2 < y.max()
    assert (app.colour_at(-0.5, 0), app.colour_at(0.5, 0)) == (CREAM, SKY)


@pytest.mark.slow
def test_rounding_noise_on_xor_is_drawn_as_no_boundary(app):
    use_table(app, TABLES / "xor.csv")
    app.pick(algorithm="pinv")
    assert (weights(app), app.count) == ("w = (0.00, 0.00, 0.00)", "2 of 4 wrong")
    assert "No boundary\nEverything is called −1" in "\n".join(words(app.plot))
    assert {app.colour_at(x, y) for x in (0.2, 0.8) for y in (0.2, 0.7)} == {CREAM}


@pytest.mark.slow
def test_an_arrow_points_to_the_line_that_has_left_the_plot(app):
    axes = app.plot.mapping
    app.press("5", "End")
    assert app.count == "7 of 20 wrong"
    assert "The line is off the plot\nEverything is called −1" in "\n".join(words(app.plot))
    assert app.plot.mapping == axes
    # The weights head for (−61, −27, 23), whose line lies up and to the left.
    x, y = max(ink(app.plot, RUST), key=lambda place: place[1])
    assert x < 0.2
    assert y > 1.05
    assert {app.colour_at(x, 0.55) for x in (-0.3, 0.6, 1.3)} == {CREAM}


def test_logistic_costs_can_shade_the_plane_by_probability(app):
    app.pick(data="twelve")
    switch = app.stage.boundary.switches["probability"]
    assert not switch.isVisible()
    app.press("4")
    places = [(-0.2, 0.8), (-0.8, 0.8), (-2, 2)]
    assert {app.colour_at(*place) for place in places} == {SKY}
    app.click(switch)
    reds = [app.colour_at(*place) >> 16 for place in places]
    assert reds[0] > reds[1] > reds[2]


@pytest.mark.parametrize(("scale", "offset"), [(69, 0), (1e-3, 0), (1, 2000), (0.01, 1e6)])
@pytest.mark.slow
def test_the_printed_weights_describe_the_line_on_screen(app, tmp_path, scale, offset):
    points = TWELVE * scale + offset
    rows = "".join(
        f"{a!r},{b!r},{y:.0f}\n" for (a, b), y in zip(points.tolist(), LABELS, strict=True)
    )
    (tmp_path / "far.csv").write_text("a,b,label\n" + rows)
    use_table(app, tmp_path / "far.csv")
    app.pick(algorithm="pinv")
    printed = weights(app).splitlines()[-1].replace("−", "-").partition("(")[2].partition(")")[0]
    w = np.array(printed.split(", "), dtype=float)
    assert w[0] + points @ w[1:] == pytest.approx(ROWS @ np.linalg.lstsq(ROWS, LABELS)[0], abs=0.05)


@pytest.mark.slow
def test_points_on_one_spot_show_their_number_and_both_classes(app, tmp_path):
    rows = ["1,1,1"] * 3 + ["1,1,-1"] * 2 + ["4,2,1"] * 7 + ["2,4,-1"]
    (tmp_path / "stacked.csv").write_text("\n".join(["a,b,label", *rows]))
    use_table(app, tmp_path / "stacked.csv")
    assert sorted(text for text in words(app.plot) if text.startswith("×")) == ["×2", "×3", "×7"]
    for colour in (BLUE, ORANGE):
        assert marked(app.plot, colour, [(1, 1)], 10) == [True]
    app.click(app.plot, app.plot.mapping.pixel(1, 1) - QPointF(7, 0))
    assert "y = −1  (×2)" in app.stage.boundary.readout.text.replace("\xa0", " ")


@pytest.mark.slow
def test_points_in_every_corner_stay_visible(app, tmp_path):
    corners = [(x, y) for x in (0, 0.4, 9.6, 10) for y in (0, 0.5, 5.5, 6)]
    rows = [f"{x},{y},{'a rather long name' if x > 5 else 'b'}" for x, y in corners]
    (tmp_path / "corners.csv").write_text("\n".join(["a,b,label", *rows]))
    use_table(app, tmp_path / "corners.csv")
    seen = np.add(*(marked(app.plot, colour, corners, 0) for colour in (BLUE, ORANGE)))
    assert seen.all()
    assert "a rather long name (−1)" in words(app.stage.boundary)


def test_a_view_of_one_region_says_nothing_of_the_points_outside_it(app):
    app.model.intents.view(bounds=Bounds(50, 51, -51, -50))
    app.settle()
    assert "All in view is called −1" in words(app.plot)
