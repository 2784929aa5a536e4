import numpy as np
import pytest
from PySide6.QtCore import QPointF

from losslab.core.data.dataset import Dataset
from losslab.gui.widgets.theme import LIGHT

from .driver import pixels, rgb
from .projector import painted, texts
from .support import cells, column, like, marked, plots, weights


@pytest.fixture
def iris(app):
    app.pick(data="iris-all")
    app.set(rate=0.003)
    app.press("End")
    return app


def choose_class(app, name):
    legend = app.stage.boundary.legend
    (words,) = (words for words in painted(legend) if words.text == name)
    app.click(legend, QPointF(words.box.center()))


@pytest.mark.parametrize("extras", [(), ("x1^2",)])
def test_the_plane_is_shaded_by_the_highest_score(app, extras):
    app.pick(data="four-blobs")
    app.model.intents.settings(extras=extras, start=(0.0,) * (3 + len(extras)))
    app.press("End")
    app.model.intents.view(hidden=("line", "rings"))
    app.settle()
    mapping, image = app.plot.mapping, pixels(app.plot)
    spots = np.random.RandomState(0).uniform(mapping.bounds[::2], mapping.bounds[1::2], (300, 2))
    rows = np.column_stack([np.ones(300), spots, *[spots[:, 0] ** 2] * len(extras)])
    scores = rows @ app.frame.chosen.class_weights.T
    clear = np.diff(np.sort(scores, axis=1))[:, -1] > 0.05
    x, y = mapping.pixels(spots[clear]).astype(int).T
    regions = [rgb(colour) for colour in LIGHT.regions]
    shaded = np.isin(image[y, x], regions)
    assert shaded.sum() > 200
    assert image[y, x][shaded].tolist() == [
        regions[c] for c in scores[clear][shaded].argmax(axis=1)
    ]


def test_classes_differ_by_shape_as_well_as_colour(app):
    app.pick(data="twelve")
    app.press("H", "E")
    places = [(-2.5, 2.5), (-1, 2.5), (2.5, -2.5), (2.5, -1.7)]
    for place in places:
        app.click(app.stage.boundary.tools["new"])
        app.click(app.plot, app.plot.mapping.pixel(*place))
    assert app.experiment.data.class_names == tuple("ABCDEF")
    assert app.stage.boundary.tools["new"].isHidden()
    image, shapes = pixels(app.plot), []
    firsts = [(-1, 0), (1, 0), *app.experiment.data.points[12:]]
    for colour, (x, y) in zip(
        LIGHT.classes, app.plot.mapping.pixels(firsts).round().astype(int), strict=True
    ):
        shapes.append(like(image[y - 12 : y + 13, x - 12 : x + 13], colour, 60))
    for first in range(6):
        assert shapes[first].sum() > 60
        assert all((shapes[first] != other).sum() > 15 for other in shapes[:first])


def test_choosing_a_class_shows_its_own_run_and_is_no_edit(iris):
    assert iris.count == "34 of 150 wrong"
    assert weights(iris).startswith("setosa against the rest: w = (−0.333, −0.884")
    steps = len(iris.model.session.history.done)
    choose_class(iris, "versicolor")
    assert weights(iris).startswith("versicolor against the rest: w = (−0.333, 1.14, −0.988)")
    assert (iris.count, len(iris.model.session.history.done)) == ("34 of 150 wrong", steps)
    assert "versicolor against the rest" in iris.status
    iris.press("G", "Home", "Down")
    assert weights(iris).startswith("virginica")
    new_w = next(row for row in cells(iris.stage.side.page.view) if row[0] == "new w")
    assert new_w[1] == "−0.15"


@pytest.mark.slow
def test_compare_sets_costs_side_by_side_each_with_all_its_classes(iris):
    iris.press("C")
    wrong = column(iris, "Wrong")
    assert (wrong[0], *wrong[2:]) == ("34", "8", "6")
    for plot in plots(iris):
        assert all((pixels(plot) == rgb(colour)).any() for colour in LIGHT.regions[:3])


@pytest.mark.slow
def test_points_are_added_to_the_chosen_class_and_a_class_goes_with_its_last_point(app):
    app.pick(data="twelve")
    app.press("E")
    tools = app.stage.boundary.tools
    app.click(tools["new"])
    for place in ((-2.5, 2.5), (-2, 2.5)):
        app.click(app.plot, app.plot.mapping.pixel(*place))
    assert (tools["positive"].text(), app.experiment.data.class_sizes.tolist()) == (
        "Add C",
        [6, 6, 2],
    )
    assert marked(app.plot, LIGHT.classes[2], [(-2, 2.5)]) == [True]
    app.click(tools["delete"])
    for place in ((-2.5, 2.5), (-2, 2.5)):
        app.click(app.plot, app.plot.mapping.pixel(*place))
    assert {"B (+1)", "A (−1)"} <= set(texts(app.stage.boundary))
    app.press("Ctrl+Z")
    assert app.experiment.data.class_count == 3


@pytest.mark.slow
def test_the_classes_and_the_chosen_one_are_saved(iris, launch, tmp_path):
    iris.press("G", "Ctrl+S")
    iris.answer_file_dialog(tmp_path / "three.losslab")
    again = launch(str(tmp_path / "three.losslab"))
    assert (again.count, weights(again)) == (iris.count, weights(iris))


@pytest.mark.slow
def test_a_pinned_spot_names_the_highest_score_and_leaves_the_legend(iris):
    iris.pick(cost="logistic")
    iris.click(iris.plot, iris.plot.mapping.pixel(2.7, 2.2))
    x = np.append(
        1,
        (iris.scene.view.probe - iris.experiment.data.points.mean(axis=0))
        / iris.experiment.data.points.std(axis=0),
    )
    scores = iris.frame.chosen.class_weights @ x
    shares = 1 / (1 + np.exp(-2 * scores))
    card, name = iris.stage.boundary, iris.experiment.data.class_names[scores.argmax()]
    assert f"highest score: {name}, " in card.readout.text
    assert card.readout.text.endswith(f"normalised P = {shares.max() / shares.sum():.0%}")
    assert card.legend.isVisible()


@pytest.mark.slow
def test_six_long_names_leave_the_confusion_matrix_readable(launch):
    app, names = launch(size=(1024, 768)), tuple(f"Pinguim-de-barbicha {n}" for n in range(6))
    data = Dataset(
        "six", np.random.RandomState(0).normal(size=(60, 2)), np.arange(60) % 6, class_names=names
    )
    app.model.intents.settings(data=data)
    app.press("V", "V", "V", "V")
    table = app.stage.side.page.view.table
    assert cells(table)[1][1:7] == list("123456") and table.fitting()[0] >= 11
