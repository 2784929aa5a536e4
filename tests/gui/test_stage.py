"""Which panels have the stage, what the plane hides, and that no word is in the way."""

from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, QRect
from PySide6.QtGui import QCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from losslab.core.scenes.panels import PANELS, TURNING
from losslab.gui.widgets.theme import LIGHT

from .driver import LEFT, NO_KEYS, pixels
from .projector import painted, presenting, texts
from .support import BLUE, CREAM, GREEN, PINK, PURPLE, SKY, SLATE, ink, like, marked, use_table


def shown(app):
    return [card.panel for card in app.stage.cards if card.isVisible()]


def tick(app, menu, *titles):
    for title in titles:
        app.submenu(menu)[title].trigger()
        app.settle()


def point_at(widget):
    QCursor.setPos(widget.mapToGlobal(widget.rect().center()))


def test_z_gives_the_panel_under_the_pointer_the_stage_and_returns(app):
    point_at(app.stage.side)
    before = pixels(app.stage)
    app.press("Z")
    assert (shown(app), app.stage.side.width()) == (["learning"], app.stage.width())
    app.press("Z")
    assert np.array_equal(pixels(app.stage), before)
    point_at(app.workspace.timeline)
    app.press("Z")
    assert shown(app) == ["boundary"]


@pytest.mark.slow
def test_v_takes_every_panel_in_turn_through_the_whole_stage(app):
    point_at(app.workspace.timeline)
    app.press("C", "Z")
    for name in (name for name in PANELS if name not in ("sweep", "hidden")):
        (card,) = app.stage.cards
        assert (card.panel, card.width()) == (name, app.stage.width())
        assert str(PANELS[name].title) in texts(card)
        app.press("V")


@pytest.mark.parametrize("panel", ["boundary", "penalty", "learning"])
def test_a_double_click_on_a_title_does_as_z_does(app, panel):
    stage = app.stage
    titles = {
        "boundary": stage.boundary.tally.title,
        "penalty": stage.penalty.modes[False],
        "learning": stage.side.tabs["learning"],
    }
    for expected in ([panel], ["boundary", "penalty", "learning"]):
        QTest.mouseDClick(titles[panel], LEFT)
        app.settle()
        assert shown(app) == expected


@pytest.mark.slow
def test_any_two_panels_stand_side_by_side_and_are_saved_so(app, launch, tmp_path):
    tick(app, "panels", "Weight space", "Learning curve")
    app.press("End")
    left, right = app.stage.cards
    assert (shown(app), left.height()) == (["weights", "learning"], right.height())
    assert "★ minimum" in left.remark.text and right.remark.text == "cost 0.2169"
    point_at(left)
    app.press("Z", "Z", "Ctrl+S")
    app.answer_file_dialog(tmp_path / "pair.losslab")
    assert shown(launch(str(tmp_path / "pair.losslab"))) == ["weights", "learning"]
    tick(app, "panels", "The usual three")
    assert len(shown(app)) == 3


def test_the_dividers_are_dragged_and_a_double_click_puts_them_back(app):
    stage = app.stage
    before = stage.boundary.width(), stage.penalty.height()
    for divider, move in ((stage.across, QPointF(-150, 0)), (stage.down, QPointF(0, -50))):
        middle = QPointF(divider.rect().center())
        app.drag(divider, [middle, middle + move])
    assert stage.boundary.width() == pytest.approx(before[0] - 150, abs=3)
    assert stage.penalty.height() == pytest.approx(before[1] - 50, abs=3)
    assert not app.model.session.can_undo()
    for divider in (stage.across, stage.down):
        QTest.mouseDClick(divider, LEFT)
    app.settle()
    assert (stage.boundary.width(), stage.penalty.height()) == before


def test_the_panels_without_a_tab_wait_under_more(app):
    side = app.stage.side
    assert side.tabs["neuron"].isHidden()
    app.click(side.more)
    menu = QApplication.activePopupWidget()
    (entry,) = (action for action in menu.actions() if action.text() == "Neuron")
    QTest.mouseClick(menu, LEFT, NO_KEYS, menu.actionGeometry(entry).center())
    app.activate()
    assert side.tabs["neuron"].isVisible() and "Σ" in texts(side)


@pytest.mark.slow
def test_each_layer_hides_alone_and_h_leaves_the_bare_points(app):
    app.go_to(30)

    def seen():
        image = pixels(app.plot)
        area = app.plot.mapping.area.toRect().adjusted(3, 3, -3, -3)
        image = image[area.top() : area.bottom(), area.left() : area.right()]
        return {
            "The line": like(image, PURPLE).any(),
            "The regions": np.isin(image, [CREAM, SKY]).any(),
            "The rings on mistakes": like(image, LIGHT.ink, 25).any(),
            "The numbers": any("wrong" in t and "20" in t for t in texts(app.stage)),
        }

    everything, whole = dict.fromkeys(seen(), True), pixels(app.plot)
    for layer in everything:
        tick(app, "layers", layer)
        assert seen() == everything | {layer: False}
        tick(app, "layers", layer)
    tick(app, "layers", "The trail")
    assert seen() == everything and not np.array_equal(pixels(app.plot), whole)
    app.press("H", "H")
    assert not any(seen().values())
    assert marked(app.plot, BLUE, [(0.805, 0.808)]) == [True]
    app.press("H")
    assert np.array_equal(pixels(app.plot), whole)


def test_the_zero_one_loss_is_a_switch(app):
    penalty = app.stage.penalty
    assert "0-1 loss" not in texts(penalty)
    app.click(penalty.counting)
    assert "0-1 loss" in texts(penalty)
    assert any(marked(penalty.plot, LIGHT.ink, [(m, 1) for m in (-1.9, -1.8, -1.7)], tolerance=60))


def heading_of(spots):
    """The direction along which some pixels lie."""
    return np.linalg.svd(spots - spots.mean(axis=0), full_matrices=False)[2][0]


@pytest.mark.parametrize("stretch", [1, 1000])
@pytest.mark.slow
def test_the_weight_vector_looks_square_to_the_line_at_any_scales(app, tmp_path, stretch):
    rows = [f"{x * stretch},{y},{int(x + y > 0)}" for x, y in ((1, 2), (3, -1), (-2, 1), (-1, -3))]
    (tmp_path / "four.csv").write_text("\n".join(["a,b,label", *rows]))
    use_table(app, tmp_path / "four.csv")
    app.pick(algorithm="pinv")
    without = like(pixels(app.plot), PURPLE)
    app.press("A")
    added = like(pixels(app.plot), PURPLE) & ~without
    (label,) = (words.box for words in painted(app.plot) if words.text == "w")
    added[label.top() - 2 : label.bottom() + 3, label.left() - 2 : label.right() + 3] = False
    line, arrow = np.argwhere(without), np.argwhere(added)
    assert abs(heading_of(line) @ heading_of(arrow)) < 0.03
    down, across = arrow.mean(axis=0)
    x = app.experiment.design.rows(app.plot.mapping.point(QPointF(across, down))[np.newaxis])
    assert x @ app.frame.chosen.weights > 0


@pytest.mark.slow
def test_an_update_is_added_to_w_tip_to_tail(launch):
    app = presenting(launch)
    app.model.lecture.jump(1)
    app.press("PgDown")
    step = ink(app.plot, LIGHT.alarm)
    assert {"old w", "η·r·x", "w"} <= set(texts(app.plot))
    (label,) = (words.box for words in painted(app.plot) if words.text == "η·r·x")
    step = step[
        [
            not label.adjusted(-3, -3, 3, 3).contains(app.plot.mapping.pixel(*at).toPoint())
            for at in step
        ]
    ]
    # The first mistake is the point (1, 0), so the step is level.
    assert abs(heading_of(step)[1]) < 0.05


@pytest.mark.slow
def test_an_arrow_hemmed_in_by_points_is_named_past_its_tip(launch):
    app = presenting(launch, size=(1920, 1080), language="pt_BR")
    app.model.lecture.jump(1)
    app.press("PgDown", "PgDown", "PgDown")
    (label,) = (words.box for words in painted(app.plot) if words.text == "w antigo")
    ringed = [app.plot.mapping.pixel(*point).toPoint() for point in app.experiment.data.points]
    assert not any(map(label.adjusted(-24, -24, 24, 24).contains, ringed))


def boxes_overlap(widget):
    found = painted(widget)
    return [
        (first.text, second.text)
        for first, second in combinations(found, 2)
        if first.box.adjusted(1, 1, -1, -1).intersects(second.box.adjusted(1, 1, -1, -1))
    ]


@pytest.mark.parametrize("size", [(1024, 768), (1280, 720)])
@pytest.mark.slow
def test_no_label_overprints_another_at_any_zoom(launch, size):
    app = launch(size=size)
    app.pick(data="iris")
    app.set(epochs=50)
    app.press("C", "O", "V", "End")
    for chip in ("sigmoid-mismatch", "sigmoid-01"):
        app.click(app.stage.recipe.chips[chip])
    for _ in range(6):
        for card in app.stage.cards:
            assert boxes_overlap(card) == []
        app.press("Ctrl+=")


def test_the_names_of_overlaid_lines_touch_no_point_and_no_line(launch):
    app = presenting(launch)
    app.model.lecture.jump(6)
    app.press("PgDown", "PgDown")
    image, names = (
        pixels(app.plot),
        {"Widrow-Hoff": PURPLE, "Perceptron": SLATE, "Hinge": GREEN, "Logistic": PINK},
    )
    labels = [words for words in painted(app.plot) if words.text in names]
    assert len(labels) == 4
    for words in labels:
        box = words.box
        under = image[box.top() : box.bottom(), box.left() : box.right()]
        others = [*LIGHT.classes[:2], *(c for name, c in names.items() if name != words.text)]
        assert not any(like(under, colour, 4).any() for colour in others)


def test_a_long_question_and_answer_wrap_and_leave_the_plane_its_height(launch):
    app = presenting(launch, size=(1024, 768))
    question, answer = "Why is it so? " * 20, "Because of the slope. " * 90
    app.model.lecture.write("question", question)
    app.model.lecture.write("answer", answer)
    app.press("PgDown", "PgDown")
    caption = app.stage.caption
    lines = painted(caption)
    written = " ".join(words.text for words in lines)
    assert (written.count("Why"), written.count("slope.")) == (20, 90)
    assert all(QRect(QPoint(), caption.size()).contains(words.box) for words in lines)
    assert app.plot.height() >= app.window.height() / 2
    assert not any(card.geometry().intersects(caption.geometry()) for card in app.stage.cards)


def test_turning_the_line_plots_a_staircase_of_mistakes(launch):
    app = presenting(launch)
    counting, _ = app.stage.side.page.plots
    points, labels = app.experiment.data.points, app.experiment.data.labels
    for angle in (40, 110, 200, 300):
        app.click(counting, counting.mapping.pixel(angle, 3))
        w, turn = app.frame.chosen.weights, app.scene.view.of(TURNING).turn
        assert turn == pytest.approx(angle, abs=1)
        assert complex(*w[1:]) == pytest.approx(complex(-1, 0.5) * np.exp(-1j * np.radians(turn)))
        wrong = int(((w[0] + points @ w[1:] > 0) != (labels > 0)).sum())
        assert app.count == f"{wrong} of 12 wrong"
        assert marked(counting, LIGHT.ink, [(turn, wrong)]) == [True]
    assert ink(counting, LIGHT.ink)[:, 0].max() < 310
