import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from losslab.gui.widgets.theme import LIGHT

from .driver import pixels
from .support import column, descend, like, marked, weights, words, written


@pytest.fixture
def field(app):
    app.pick(data="twelve", cost="formula")
    return app.stage.penalty.formula.field


def on_curve(app, *places):
    return all(marked(app.stage.penalty.plot, LIGHT.lines[6], places, 4, 40))


@pytest.mark.slow
def test_the_curve_and_its_error_term_appear_while_typing(app, field):
    assert field.hasFocus()
    QTest.keyClicks(field, "abs(m - 1)")
    app.settle()
    assert field.text() == "abs(m - 1)"
    assert on_curve(app, (2, 1), (3, 2), (-1.2, 1), (-2, 1))
    assert "its r, for y = +1" in words(app.stage.penalty.plot)
    QTest.keyClicks(field, "*2")
    app.settle()
    assert on_curve(app, (2, 2), (3, 4))
    assert app.workspace.top_bar.cost.currentData() == "formula"
    assert not app.model.player.playing
    app.press("Return", "Ctrl+Z")
    assert field.text() == "exp(-m)"


@pytest.mark.slow
def test_each_example_trains_by_its_exact_slope(app, field):
    examples = app.stage.penalty.formula.examples
    app.go_to(5)
    for title, rule in [
        ("Squared hinge", lambda y, s: 2 * y * np.maximum(0, 1 - y * s)),
        ("Modified Huber", lambda y, s: 2 * y * np.clip(1 - y * s, 0, 2)),
        ("Exponential", lambda y, s: y * np.exp(-y * s)),
    ]:
        app.choose(examples, examples.itemData(examples.findText(title)))
        assert weights(app) == written(descend(rule, 5))


@pytest.mark.slow
def test_a_formula_in_y_and_s_compares_like_the_cost_it_spells(app, field):
    app.type(field, "softplus(s) - y*s")
    app.press("C")
    app.click(app.stage.recipe.chips["sigmoid-mismatch"])
    app.go_to(100)
    assert column(app, "Cost")[-2:] == ["Sigmoid bug", "softplus(s) - y…"]
    norm = np.linalg.norm(descend(lambda y, s: y - 1 / (1 + np.exp(-s)), 100))
    assert column(app, "‖w‖")[-2:] == [f"{norm:.2f}"] * 2


def test_a_mistake_is_pointed_at_and_the_last_good_formula_keeps_running(app, field):
    app.go_to(5)
    before = weights(app)
    app.type(field, "exp(-m) + oops", enter=False)
    assert "“oops” at character 11" in app.status
    underlined = np.flatnonzero(like(pixels(field), LIGHT.alarm).any(axis=0))
    left, right = map(field.fontMetrics().horizontalAdvance, ("exp(-m) + ", "exp(-m) + oops"))
    assert len(underlined) == pytest.approx(right - left, abs=2)
    assert left <= underlined[0] <= left + 14
    assert weights(app) == before
    app.press(*["Backspace"] * 7)
    assert "oops" not in app.status
    assert not like(pixels(field), LIGHT.alarm).any()


def test_typed_python_is_refused_and_never_run(app, field, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    app.type(field, "open('made', 'w')")
    assert "character" in app.status
    assert not (tmp_path / "made").exists()


def test_a_formula_that_is_undefined_on_the_data_says_so(app, field):
    app.type(field, "-log(m)")
    assert "The formula is undefined or overflows on these points" in app.status
    assert not any("nan" in text.lower().split() for text in words(app.window))


@pytest.mark.slow
def test_a_long_error_term_shows_from_its_start(app, field):
    app.resize(1024, 768)
    left = QPoint(1, field.height() // 2)
    app.type(field, "r = (y + 1)/2 - step(s) + 0*tanh(s) + 0*sigmoid(s) + 0*exp(-m)")
    pixels(field)
    assert field.cursorPositionAt(left) == 0
    app.press("1", "Ctrl+Z")
    pixels(field)
    assert field.text().startswith("r =") and field.cursorPositionAt(left) == 0


def test_values_can_be_pinned_where_no_curve_is_defined(app, field):
    app.type(field, "ln(m)")
    app.model.intents.view(error_terms=True, pinned=0.0)
    app.settle()
    assert "s = 0" in words(app.stage.penalty)


@pytest.mark.slow
def test_the_field_comes_on_stage_and_holds_the_formula_that_is_trained(app):
    app.model.intents.view(stage=("boundary", "learning"))
    app.pick(cost="formula")
    field = app.stage.penalty.formula.field
    assert field.isVisible() and field.hasFocus()
    app.type(field, "m^2", enter=False)
    app.command("new")
    app.pick(cost="formula")
    assert field.text() == app.experiment.cost.formula != "m^2"
