"""However much is going on, the plane keeps its room and what is drawn can be read."""

import numpy as np
import pyqtgraph as pg
import pytest

from losslab.gui.plotting.axis import tick_labels
from losslab.gui.widgets.theme import LIGHT

from .driver import items_of, pixels
from .projector import painted
from .support import BLUE, PURPLE, confirm, ink, like, words


@pytest.mark.parametrize("size", [(1280, 720), (1024, 768)])
@pytest.mark.slow
def test_the_plane_keeps_half_the_height_of_the_window(launch, size):
    app = launch(size=size)
    app.pick(data="iris", cost="logistic")
    app.set(epochs=5)
    for keys in (
        ["K", "3"],
        ["Z"],
        ["Z", "Ctrl+Shift+N", "Esc"],
        ["Y"],
        ["Y", "Esc"],
        ["E"],
        ["F5"],
    ):
        app.press(*keys)
        assert app.plot.height() >= app.window.height() / 2, keys
        stage = app.stage
        parts = [*stage.cards, stage.caption, stage.runs, stage.recipe]
        boxes = [part.geometry() for part in parts if part.isVisible()]
        assert sum(first.intersects(second) for first in boxes for second in boxes) == len(boxes)


@pytest.mark.slow
def test_on_breast_cancer_no_key_is_cut_and_the_points_show_through_their_rings(app):
    app.pick(data="whole:breast-cancer")
    confirm(app)
    app.set(epochs=5)
    app.press("K")
    app.model.intents.settings(standardise=False, rate=1e-6)
    app.settle()
    assert app.frame.chosen.mistakes > 150
    picture = pixels(app.plot)
    assert like(picture, LIGHT.ink, 40).sum() < like(picture, BLUE, 40).sum()
    app.press("F5")
    keys = words(app.stage.boundary.legend)
    assert set(app.scene.names) < set(keys)
    assert [key for key in keys if "…" in key] == []


@pytest.mark.parametrize("measure", ["cost", "norm"])
@pytest.mark.slow
def test_a_diverged_run_leaves_the_learning_curve_to_the_others(app, measure):
    app.pick(data="twelve")
    app.set(epochs=50)
    app.press("K")
    app.set(rate=0.5)
    app.model.intents.view(side="learning", measure=measure)
    app.press("End")
    plot = app.stage.side.page.view
    assert app.frame.chosen.run.diverged
    heights = ink(plot, PURPLE)[:, 1]
    assert np.ptp(heights) > 0.3 * plot.mapping.bounds.height
    assert "η = 0.5" in words(plot)


def test_an_axis_writes_all_its_numbers_one_way():
    assert tick_labels([0, 10, 1e5, 1e7]) == ["0", "1e1", "1e5", "1e7"]
    assert tick_labels([-5e-5, 0, 1.5e-4]) == ["−5e−5", "0", "1.5e−4"]
    assert tick_labels([0, 50000, 100000]) == ["0", "50000", "100000"]


@pytest.mark.slow
def test_a_step_at_the_default_rate_is_magnified_by_as_much_as_its_name_says(app):
    app.pick(data="twelve", algorithm="single", cost="perceptron")
    app.set(epochs=2)
    app.press("Shift+Down")
    (name,) = (word for word in words(app.plot) if "η·r·x" in word)
    update = app.frame.chosen.update
    arrows = items_of(app.plot, pg.ArrowItem)
    step, w = sorted(item.opts["tailLen"] + item.opts["headLen"] for item in arrows)
    true = np.linalg.norm((update.after - update.before)[1:]) / np.linalg.norm(update.after[1:])
    assert step / w == pytest.approx(int(name.split(" × ")[0]) * true)
    assert step > 30


@pytest.mark.slow
def test_the_longest_recipe_shrinks_to_stand_beside_the_plane(app):
    app.pick(data="twelve")
    app.press("Y")
    app.pick(algorithm="momentum", cost="logistic")
    app.set(epochs=2, l2=0.1, decay=0.1)
    recipe = app.stage.recipe
    for keys in ([], ["K", "E"], ["Ctrl+Shift+N"]):
        app.press(*keys)
        assert app.plot.height() >= app.window.height() / 2, keys
        assert all(part.fitting()[1] for part in (recipe.rule, recipe.error_term, recipe.constants))


def test_the_plane_keeps_its_half_on_the_right_of_the_stage_too(launch):
    app = launch("lesson")
    app.model.intents.view(stage=("penalty", "boundary"))
    app.settle()
    assert app.plot.height() >= app.window.height() / 2
    assert app.stage.caption.geometry().right() < app.stage.boundary.x()


@pytest.mark.slow
def test_the_seed_can_be_typed_for_a_full_batch_since_it_picks_the_flipped_labels(app):
    app.pick(data="unit-square", algorithm="batch")
    flipped = set()
    for seed in (1, 2):
        app.set(seed=seed)
        app.press("S")
        app.choose(app.workspace.settings.flip, 0.3)
        flipped.add(tuple(app.experiment.data.labels))
        app.press("Esc", "Ctrl+Z")
    assert len(flipped) == 2


@pytest.mark.parametrize("roc", [False, True])
def test_the_confusion_matrix_leaves_a_formula_its_field_and_takes_the_curves_room(app, roc):
    app.pick(data="twelve", cost="formula")
    app.model.intents.view(side="mistakes", roc=roc)
    app.settle()
    assert min(each.size for each in painted(app.stage.side.page.view.table)) >= 13
    app.type(app.stage.penalty.formula.field, "(1-m)^2")
    assert app.stage.penalty.formula.field.isVisible()
    assert app.experiment.cost.formula == "(1-m)^2"
    app.model.intents.view(side="learning")
    app.settle()
    assert "Hinge" in words(app.stage.penalty.plot)
