"""The verdict agrees with the confusion matrix, wherever the threshold is."""

from dataclasses import replace

import pytest

from losslab.core.data.catalogue import built_in
from losslab.core.runs.defaults import set_up
from losslab.core.runs.run import Cursor
from losslab.core.scenes.edits import with_view
from losslab.core.scenes.scene import scene_of

from .support import frame_of


@pytest.mark.parametrize(
    ("threshold", "missed"), [(0.0, "+1"), (-0.75, None), (-5.0, "−1"), (5.0, "+1")]
)
def test_a_class_is_said_to_be_missed_only_while_the_matrix_shows_it(threshold, missed):
    experiment = replace(set_up(built_in("rare")), epochs=300)
    scene = replace(scene_of(experiment), cursor=Cursor(300))
    trace = frame_of(with_view(scene, side="mistakes", threshold=threshold)).chosen
    cause = str(trace.verdict.cause)
    assert trace.confusion().counts.sum(axis=0).all() == (missed is None)
    if missed:
        assert f"Class {missed} is never predicted" in cause
    else:
        assert "predicted" not in cause and not trace.verdict.alarming
    assert ("The threshold plays no part in training." in cause) == (threshold != 0)
