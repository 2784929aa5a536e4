"""A panel's state is its own, and files hold all of it."""

from dataclasses import fields, replace

import pytest

from losslab.core.files.schema import ViewRecord
from losslab.core.scenes.edits import with_settings, with_view
from losslab.core.scenes.panels import MISTAKES, PANELS, PENALTY, WEIGHTS, MistakesState
from losslab.core.scenes.scene import scene_of
from losslab.core.scenes.view import Bounds, View

from .support import TWELVE, experiment_of

SCENE = scene_of(experiment_of(TWELVE))


def test_every_value_has_one_owner_and_a_place_in_the_file():
    owners = (View, *(panel.first_state for panel in PANELS.values()))
    names = [field.name for owner in owners for field in fields(owner)]
    assert sorted(names) == sorted([*ViewRecord.model_fields, "states", "before_zoom"])


def test_a_change_reaches_the_panel_that_declares_it_and_no_other():
    view = SCENE.view.changed(threshold=-1.0, pulls=True)
    assert view.of(MISTAKES) == MistakesState(threshold=-1.0) and view.pulls
    assert view.of(PENALTY) == PENALTY.first_state
    assert replace(view.changed(threshold=0.0), pulls=False) == SCENE.view
    with pytest.raises(TypeError):
        view.changed(treshold=1.0)


def test_each_panel_decides_what_outlives_an_edit():
    scene = with_view(SCENE, threshold=-1.0, weight_bounds=Bounds(0, 1, 0, 1))
    view = with_settings(scene, rate=0.02).view
    assert (view.of(MISTAKES).threshold, view.of(WEIGHTS).weight_bounds) == (-1, None)
    view = with_settings(scene, data=TWELVE.with_new_class((3, 3))).view
    assert view.of(MISTAKES).threshold == 0
