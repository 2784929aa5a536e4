"""What the plane's marks and readout say, tested without a window."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from losslab.core.files import lesson_file
from losslab.core.runs.run import Cursor
from losslab.core.scenes.lesson import Beat, at_beat
from losslab.core.scenes.scene import scene_of
from losslab.gui.panels.pulls import next_row, pull_of
from losslab.gui.panels.readout import describe_spot

from ..core.support import TWELVE, experiment_of, frame_of


def test_the_widest_margin_has_a_halo_on_each_support_vector():
    (scene,) = lesson_file.read(Path(__file__).parents[1] / "data" / "hard_margin.losslab").scenes
    trace, points = frame_of(scene).chosen, scene.experiment.data.points
    halos = pull_of(trace, trace.standing(np.arange(len(points))))
    assert points[halos > 0].tolist() == [[-0.08, -2.29], [2.04, 0.98], [-2.09, -0.78]]


def test_the_support_vectors_wait_while_the_question_asks_for_them():
    scene = lesson_file.built_in_lesson().scenes[10]
    assert [at_beat(scene, beat).view.shows_pulls for beat in Beat] == [False, True, True]


@pytest.mark.parametrize("shuffle", [False, True])
def test_the_point_marked_next_makes_the_next_change(shuffle):
    scene = lesson_file.built_in_lesson().scenes[1]
    run = replace(scene.experiment, shuffle=shuffle, epochs=2, rate=0.02)
    scene = replace(scene, experiments=(run,))
    frames = [frame_of(replace(scene, cursor=Cursor.after(count, 12))) for count in range(25)]
    updates = [frame.chosen.update for frame in frames[1:]]
    for count, frame in enumerate(frames):
        changing = (update.batch[0] for update in updates[count:] if update.errors.any())
        assert next_row(frame) == next(changing, None)


@pytest.mark.parametrize("balanced", [False, True])
def test_a_balanced_probability_is_said_to_be_shifted(balanced):
    scene = scene_of(experiment_of(TWELVE, cost="logistic", balanced=balanced, epochs=5))
    said = describe_spot(frame_of(replace(scene, cursor=Cursor(5))).chosen, np.zeros(2))
    assert said.endswith("% (shifted by balancing)" if balanced else "%")
