"""A line drawn by hand is scored, stays beside the trained one, and can become the start."""

import json
from dataclasses import replace

import numpy as np
import pytest

from losslab.core.data.dataset import Dataset
from losslab.core.i18n.language import InputError
from losslab.core.runs.experiment import Experiment
from losslab.core.scenes.your_line import YourLine
from losslab.gui.widgets.theme import LIGHT

from .support import LABELS, PURPLE, TWELVE, ink, words


@pytest.fixture
def twelve(app):
    app.pick(data="twelve")
    app.click(app.stage.boundary.switches["drawing"])
    return app


def draw(app, first, last):
    middle = np.mean([first, last], axis=0)
    app.drag(app.plot, [app.plot.mapping.pixel(*spot) for spot in (first, middle, last)])


def note(app):
    assert app.stage.boundary.your_line.isVisible()
    return app.stage.boundary.your_line.text.text


@pytest.mark.parametrize("way", [1, -1])
def test_a_drag_draws_a_line_with_its_better_sides_and_moves_nothing_else(twelve, way):
    before, area = twelve.scene, twelve.plot.mapping.area
    draw(twelve, *[(-2, 2), (2, -2)][::way])
    text, margin = note(twelve).split(" · margin ")
    assert text == "Your line: 0 of 12 wrong"
    nearest = (LABELS * TWELVE.sum(axis=1)).min() / np.sqrt(2)
    assert float(margin) == pytest.approx(nearest, abs=0.03)
    assert (twelve.experiment, twelve.scene.view.bounds) == (before.experiment, before.view.bounds)
    assert twelve.plot.mapping.area == area
    assert {"your line", "+1"} <= set(words(twelve.plot))
    assert (np.abs(ink(twelve.plot, LIGHT.accent, 4).sum(axis=1)) < 0.1).sum() > 200
    twelve.press("End")
    assert len(ink(twelve.plot, PURPLE)) > 200
    assert "your line" in words(twelve.plot)
    assert "the trained line’s is" in note(twelve)


def test_drawing_swapping_and_erasing_are_each_one_step_to_undo(twelve):
    row = twelve.stage.boundary.your_line
    draw(twelve, (-3, 0.2), (3, 0.2))
    wrong = int((np.sign(TWELVE[:, 1] - 0.2) != LABELS).sum())
    assert note(twelve) == f"Your line: {wrong} of 12 wrong · no margin"
    twelve.click(row.swap)
    assert f"{12 - wrong} of 12" in note(twelve)
    twelve.click(row.erase)
    for shown in (f"{12 - wrong} of 12", f": {wrong} of 12", "Drag across"):
        twelve.press("Ctrl+Z")
        assert shown in note(twelve)


def test_the_line_becomes_the_start_and_leaves_with_the_data(twelve):
    draw(twelve, (-3, 0.2), (3, 0.2))
    twelve.press("End")
    twelve.click(twelve.stage.boundary.your_line.start)
    assert twelve.experiment.start == pytest.approx((-0.2, 0, 1), abs=0.02)
    assert twelve.count in note(twelve)
    line = twelve.scene.view.your_line
    twelve.pick(data="unit-square")
    assert twelve.scene.view.your_line is None
    twelve.press("Ctrl+Z")
    assert twelve.scene.view.your_line == line


@pytest.mark.slow
def test_a_scene_opens_with_the_tool_and_scores_the_line_at_its_answer(twelve, tmp_path):
    path = tmp_path / "guess.losslab"
    draw(twelve, (-2, 2), (2, -2))
    line = twelve.scene.view.your_line
    twelve.command("save_as")
    twelve.answer_file_dialog(path)
    twelve.press("Ctrl+N")
    twelve.drop(path)
    assert twelve.scene.view.your_line == line
    stored = json.loads(path.read_bytes())
    stored["scenes"][0] |= {"reveal": "answer", "captions": {"en": {"answer": "Here."}}}
    stored["scenes"][0]["view"] |= {"your_line": None, "hidden": ["line", "numbers"]}
    (path := tmp_path / "lesson.losslab").write_text(json.dumps(stored))
    twelve.drop(path)
    twelve.press("F5")
    draw(twelve, (-2, 2), (2, -2))
    assert note(twelve) == "Your line"
    assert twelve.stage.boundary.your_line.swap.isVisible()
    assert not twelve.model.lecture.off_script
    twelve.press("PgDown")
    assert "0 of 12 wrong · margin" in note(twelve)


@pytest.mark.parametrize("seed", range(10))
def test_as_a_start_the_line_calls_every_point_as_it_did(seed):
    random = np.random.RandomState(seed)
    points = random.normal(size=(40, 2)) * (1, 300) + (50, -900)
    data = Dataset("", points, np.tile([1.0, -1.0], 20))
    run = Experiment(data, standardise=seed % 2 == 0).with_extras(("x1^2",) if seed > 5 else ())
    first, last = points[:2] + random.normal(size=(2, 2))
    line = YourLine(*first, *last)
    (across, up), offsets = last - first, points - first
    on_left = across * offsets[:, 1] - up * offsets[:, 0] > 0
    assert (run.called_positive(np.array(line.as_start(run))) == on_left).all()
    assert line.score(run).mistakes == (on_left != (data.labels > 0)).sum()
    with pytest.raises(InputError, match="needs a bias"):
        line.as_start(replace(run, bias=False))
