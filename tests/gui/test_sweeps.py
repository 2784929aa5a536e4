"""The Compare menu, sweeps and scikit-learn, in the real window."""

import csv
from unittest import mock

import pytest
from PySide6.QtWidgets import QApplication

from losslab.gui.state.worker import Worker
from losslab.main import main

from .driver import pixels, rgb
from .support import words


def compare(app, title):
    app.workspace.summon_bar()
    app.click(app.workspace.top_bar.buttons["compare"])
    app.choose_from_popup(title)


def on_stage(app):
    return [card.panel for card in app.stage.cards]


def click_value(app, value):
    plot, values = app.stage.cards[1].page.view.plot, app.scene.swept_values
    app.click(plot, plot.mapping.pixel(plot.places[values.index(value)], 0.5))


@pytest.mark.slow
def test_compare_offers_what_can_be_varied_in_this_run(app):
    app.pick(algorithm="momentum")
    app.click(app.workspace.top_bar.buttons["compare"])
    assert [action.text() for action in QApplication.activePopupWidget().actions()] == [
        "Costs\tC",
        "Algorithms",
        "Learning rates η",
        "L2 strengths λ",
        "Starts",
        "Seeds",
        "Batch size b",
        "Rate decay D",
        "Momentum β",
        "",
        "Keep this run\tK",
    ]
    app.choose_from_popup("Momentum β")
    assert app.scene.swept_values[::19] == [0, 0.95] and app.experiment.beta == 0.9
    compare(app, "Stop comparing")
    assert len(app.frame.traces) == 1 and on_stage(app) == ["boundary", "penalty", "learning"]


@pytest.mark.slow
def test_every_rate_in_two_clicks_while_presenting(launch):
    app = launch(present=True)
    compare(app, "Learning rates")
    assert on_stage(app) == ["boundary", "sweep"] and not app.workspace.top_bar.isVisible()
    assert app.stage.side.headline.text == "η = 0.01: on the way"
    app.press("End")
    assert app.stage.side.headline.text == "η = 0.01: arrived in epoch 427"
    plot, theme = app.stage.side.page.view.plot, app.stage.theme
    drawn = set(pixels(plot).ravel().tolist())
    for trace in app.frame.traces:
        assert trace.blown_up or rgb(theme.line_colour(trace.colour)) in drawn
    assert {"limit 0.0668", "diverged"} <= set(words(plot))
    click_value(app, 0.1)
    assert app.status.startswith("η = 0.1: diverged Rate 0.1 is above this data’s limit")
    app.workspace.summon_bar()
    app.click(app.workspace.top_bar.buttons["compare"])
    (outcomes,) = (each for each in QApplication.activePopupWidget().actions() if each.menu())
    QApplication.activePopupWidget().hide()
    outcomes.menu().actions()[1].trigger()
    assert "Mistakes" in words(plot)


@pytest.mark.slow
def test_a_diverged_run_flattens_nothing(app):
    compare(app, "Learning rates")
    page = app.stage.side.page
    app.click(page.outcomes["cost"])
    app.go_to(12)
    costs = [trace.cost for trace in app.frame.traces]
    assert max(costs) > 1e4 and max(costs[:-2]) < 2.5
    assert float(page.view.plot.levels[-1][1]) <= 3


@pytest.mark.slow
def test_the_chosen_value_has_its_arithmetic_under_the_sweep(app):
    compare(app, "Learning rates")
    app.press("Down")
    assert on_stage(app) == ["boundary", "sweep", "arithmetic"]
    click_value(app, 0.00067)
    assert app.frame.chosen.update.rate == 0.00067


@pytest.mark.slow
def test_a_change_reaches_every_run_and_the_range_can_be_typed_and_undone(app):
    compare(app, "Learning rates")
    usual, fields = app.scene.experiments, app.stage.side.page.view.fields
    for part, text in (("count", "3"), ("low", "0.001"), ("high", "0.004")):
        app.type(fields[part], text)
    assert app.scene.swept_values == [0.001, 0.002, 0.004]
    app.type(fields["low"], "5")
    assert "must end above" in app.status and fields["low"].text() == "0.001"
    app.pick(cost="hinge")
    assert {trace.experiment.cost.name for trace in app.frame.traces} == {"hinge"}
    app.pick(algorithm="sklearn")
    assert "The sweep has ended" in app.status and len(app.frame.traces) == 1
    app.press(*["Ctrl+Z"] * 5)
    assert app.scene.experiments == usual and on_stage(app) == ["boundary", "sweep"]
    app.press("Ctrl+Z")
    assert len(app.frame.traces) == 1


@pytest.mark.slow
def test_orders_end_on_many_lines_and_starts_on_one(app):
    app.pick(data="twelve", cost="perceptron")
    app.set(epochs=100)
    compare(app, "Seeds")
    assert "SGD: one point" in app.status
    app.press("End")
    assert len({tuple(trace.weights) for trace in app.frame.traces}) > 3
    app.pick(algorithm="batch", cost="widrow-hoff")
    compare(app, "Starts")
    assert len({run.start for run in app.scene.experiments}) == 20
    app.set(epochs=1000)
    app.press("End")
    assert len({tuple(trace.weights.round(4)) for trace in app.frame.traces}) == 1


def test_a_sweep_is_saved_and_exported(app, tmp_path, launch):
    app.set(epochs=20)
    compare(app, "L2")
    app.press("Ctrl+S")
    app.answer_file_dialog(tmp_path / "sweep.losslab")
    for name in ("history.csv", "picture.svg"):
        assert main(["export", str(tmp_path / "sweep.losslab"), "-o", str(tmp_path / name)]) == 0
    with (tmp_path / "history.csv").open(encoding="utf-8-sig") as file:
        assert [float(row["l2"]) for row in csv.DictReader(file)][::21] == app.scene.swept_values
    assert "L2 strength" in (tmp_path / "picture.svg").read_text(encoding="utf-8")
    again = launch(tmp_path / "sweep.losslab")
    assert again.scene.work == app.scene.work and on_stage(again) == ["boundary", "sweep"]


def test_scikit_learn_stands_beside_a_kept_run(app):
    app.pick(cost="logistic")
    app.set(l2=0.1)
    assert app.workspace.settings.strength.text == "in scikit-learn, C = 2"
    app.press("K")
    assert on_stage(app) == ["boundary", "learning"]
    app.pick(algorithm="sklearn")
    app.press("End")
    assert app.stage.recipe.rule.text == "w = LogisticRegression(C = 2) / 2"
    assert "found the minimum" in app.status
    ours, theirs = app.frame.traces
    assert ours.weights == pytest.approx(theirs.weights, abs=1e-6)
    app.pick(cost="hinge")
    assert on_stage(app) == ["boundary", "penalty", "learning"]


def test_every_algorithm_that_can_train_the_cost_is_compared(app):
    app.pick(cost="perceptron")
    app.set(epochs=20)
    compare(app, "Algorithms")
    names = [run.algorithm.name for run in app.scene.experiments]
    assert names == ["batch", "minibatch", "single", "momentum"]


@pytest.mark.slow
def test_a_dragged_point_follows_the_pointer_before_its_lines_do(app):
    compare(app, "Learning rates")
    app.go_to(100)
    plot, first = app.plot, app.experiment.data.points[0]
    blue, to = rgb(app.stage.theme.colours.classes[1]), (1.3, 0.9)
    with mock.patch.object(Worker, "_ask"):  # so that nothing is trained
        app.drag(plot, [plot.mapping.pixel(*first), plot.mapping.pixel(*to)], False, settle=False)
        assert (app.frame.scene.experiment.data.points[0] == first).all()
        assert app.colour_at(*to) == blue != app.colour_at(*first)
    app.drag(plot, [plot.mapping.pixel(*first), plot.mapping.pixel(1.2, 0.9)])
    assert app.frame.scene.experiment.data.points[0] == pytest.approx((1.2, 0.9), abs=0.01)


@pytest.mark.slow
def test_one_click_leads_back_to_the_opening_view_with_the_settings_kept(app):
    opened, way_back = app.scene.view, app.workspace.top_bar.way_back
    app.pick(cost="hinge")
    assert not way_back.isVisible()
    compare(app, "L2")
    app.press("H", "W", "Z")
    app.click(way_back)
    assert not way_back.isVisible()
    assert (app.scene.view, app.experiment.cost.name) == (opened, "hinge")
    assert len(app.frame.traces) == 1
    app.press("Ctrl+Z")
    assert app.scene.swept == "l2"
