import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QGraphicsSimpleTextItem

from .driver import items_of
from .support import (
    FOUR,
    TWELVE,
    cells,
    column,
    descend,
    epoch,
    figure,
    marked,
    on_line,
    plots,
    start_from,
    use_table,
    weights,
    words,
)


def names_on(plot):
    return items_of(plot, QGraphicsSimpleTextItem)


def test_the_four_costs_run_from_one_start_on_shared_axes(app):
    app.pick(data="twelve")
    app.press("C")
    assert column(app, "Cost") == list(FOUR)
    assert column(app, "Error term") == [
        *("y − s", "y − sign(s)", "y if m < 1, else 0", "y − tanh(s)")
    ]
    assert column(app, "Wrong") == ["9"] * 4
    app.go_to(20)
    assert column(app, "Verdict") == [""] * 4
    for plot, norm, (title, (colour, rule)) in zip(
        plots(app), column(app, "‖w‖"), FOUR.items(), strict=True
    ):
        w = descend(rule, 20)
        assert norm == figure(np.linalg.norm(w))
        assert title in words(plot)
        assert all(marked(plot, colour, on_line(w, [-0.5, 0.5]), tolerance=40))
        assert plot.mapping.bounds == pytest.approx(app.plot.mapping.bounds, abs=0.05)
    app.press("C")
    assert len(plots(app)) == 1
    assert (epoch(app), app.stage.side.pages["scores"].view.isVisible()) == ("20", False)


def test_overlaid_lines_share_one_plot_and_are_named_on_it(app):
    app.pick(data="twelve")
    app.press("C")
    app.go_to(10)
    app.click(app.stage.boundary.switches["overlaid"])
    assert len(plots(app)) == 1
    assert set(FOUR) <= set(words(app.plot))
    for colour, rule in FOUR.values():
        w = descend(rule, 10)
        along = np.outer(np.linspace(-2.5, 2.5, 21), (w[2], -w[1]) / np.hypot(*w[1:]))
        assert sum(marked(app.plot, colour, along - w[0] * w[1:] / (w[1:] @ w[1:]))) >= 8


@pytest.mark.parametrize("size", [(1024, 768), (1280, 720), (1920, 1080)])
@pytest.mark.parametrize("language", ["en", "pt_BR"])
def test_no_point_covers_the_name_of_a_line(launch, language, size):
    app = launch(language=language, size=size)
    app.pick(data="twelve")
    app.press("C", "O")
    app.go_to(10)
    app.plot.grab()
    names = names_on(app.plot)
    assert len(names) == 4
    for name in names:
        box = name.deviceTransform(app.plot.viewportTransform()).mapRect(name.boundingRect())
        assert not any(box.contains(*pixel) for pixel in app.plot.mapping.pixels(TWELVE))


@pytest.mark.slow
def test_on_iris_the_bug_alone_falls_short(app):
    app.pick(data="iris")
    start_from(app, 0, 0, 0)
    app.click(app.workspace.top_bar.buttons["compare"])
    app.choose_from_popup("Costs")
    app.click(app.stage.recipe.chips["sigmoid-mismatch"])
    app.press("End")
    assert column(app, "Right") == ["100%", "100%", "100%", "100%", "91%"]
    assert column(app, "Wrong") == ["0", "0", "0", "0", "9"]
    assert column(app, "Verdict") == [
        "Settled",
        "Settled",
        "Settled",
        "Harmless growth",
        "Faulty growth",
    ]
    assert len(plots(app)) == 5


@pytest.mark.slow
def test_one_cost_diverging_leaves_the_others_running(app):
    app.pick(data="twelve")
    app.set(rate=0.056)
    app.press("C", "End")
    assert epoch(app) == "1,000"
    assert column(app, "Verdict") == ["Diverged", "Settled", "Settled", "Harmless growth"]
    logistic = descend(FOUR["Logistic"][1], 1000, 0.056)
    assert column(app, "‖w‖")[3] == figure(np.linalg.norm(logistic))


@pytest.mark.slow
def test_any_set_can_be_compared_and_a_click_chooses_among_them(app):
    app.pick(data="twelve")
    app.press("C")
    chips, scores = app.stage.recipe.chips, app.stage.side.pages["scores"].view
    app.click(chips["widrow-hoff"])
    app.click(chips["hinge"])
    assert column(app, "Cost") == ["Perceptron", "Logistic"]
    app.click(scores, QPointF(20, min(scores.height() / 3, scores.theme.body * 1.9) * 2.5))
    assert app.workspace.top_bar.cost.currentText() == "Logistic"
    app.click(chips["logistic"])
    app.click(chips["perceptron"])
    assert column(app, "Cost") == ["Perceptron"]


@pytest.mark.slow
def test_compared_costs_see_the_points_in_the_same_order(app):
    app.pick(data="twelve")
    app.set(epochs=5)
    app.pick(algorithm="single")
    app.press("C", "Right")
    seen = []
    for _ in range(4):
        app.press("Down", "1")
        seen.append(cells(app.stage.side.pages["arithmetic"].view)[1])
        app.press("3")
        assert cells(app.stage.side.pages["arithmetic"].view)[1] == seen[-1]
    assert [row[0] for row in seen] != [f"x of point {number}" for number in (1, 2, 3, 4)]


@pytest.mark.slow
def test_a_far_correct_point_harms_widrow_hoff_alone(app):
    app.pick(data="twelve")
    app.set(rate=0.004)
    for _ in range(3):
        app.wheel(app.plot, app.plot.mapping.pixel(0, 0), -4)
    app.drag(app.plot, [app.plot.mapping.pixel(2, 2.5), app.plot.mapping.pixel(12, 15)])
    app.press("C", "End")
    assert column(app, "Wrong") == ["3", "0", "0", "0"]


@pytest.mark.slow
def test_no_cost_solves_xor_until_the_product_is_a_feature(app, tmp_path):
    table = tmp_path / "signs.csv"
    table.write_text("a,b,label\n1,1,1\n-1,-1,1\n1,-1,-1\n-1,1,-1\n")
    use_table(app, table)
    app.set(rate=0.01)
    start_from(app, 0, -1, 0.5)
    app.press("C", "End")
    assert "0" not in column(app, "Wrong")
    app.press("S")
    app.click(app.workspace.settings.checks["x1*x2"])
    app.go_to(37)
    assert column(app, "Wrong") != ["0"] * 4
    app.press("Right")
    assert column(app, "Wrong") == ["0"] * 4
    app.press("C", "End")
    assert weights(app).endswith(" 1.00)")
    assert app.colour_at(0.5, 0.5) == app.colour_at(-0.5, -0.5) != app.colour_at(0.5, -0.5)
