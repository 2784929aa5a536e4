"""With one feature, every panel, command and comparison works in the real window."""

from functools import partial

import pytest

from losslab.core.data.catalogue import built_in
from losslab.core.data.holding_out import with_share_held
from losslab.core.scenes import comparing, edits, staging

from .support import weights

HOURS = built_in("hours")
THREE = HOURS.with_new_class((12, 0)).added((13, 0), 2).added((14, 0), 2)
CHANGES = {
    "a neuron": lambda scene: scene,
    "held out": lambda scene: edits.with_held_out(scene, with_share_held(HOURS, 0.3, 0)),
    "three classes": partial(edits.with_new_data, data=THREE),
    "a network": partial(edits.with_model, hidden=2),
    "a square": partial(edits.with_extras, extras=("x1^2",)),
    "no bias": partial(edits.with_settings, bias=False),
    "compared": partial(edits.comparing, on=True),
}
KEYS = "Right Down N W P A Y Y E E G T T O 0 F Del H H Ctrl+0 End"


def edit(app, change):
    app.model.session.edit(change)
    app.settle()


@pytest.mark.slow
@pytest.mark.parametrize("change", CHANGES)
def test_every_panel_and_key(app, change):
    app.pick(data="hours", cost="logistic")
    app.set(epochs=20)
    edit(app, CHANGES[change])
    app.press(*KEYS.split())
    for name in staging.offered(app.scene):
        edit(app, partial(edits.with_view, stage=(name,)))
        app.press("Home", "Down", "End")
        assert app.stage.grab().width() > 0
        assert app.frame.scene.view.stage == (name,)
    assert len(app.frame.chosen.weights) == {"a network": 7, "a square": 3}.get(change, 2)


@pytest.mark.slow
@pytest.mark.parametrize("change", ["a neuron", "a network"])
def test_every_sweep_and_all_the_algorithms(app, change):
    app.pick(data="hours", cost="logistic")
    app.set(epochs=20)
    edit(app, CHANGES[change])
    alone = app.scene
    sweeps = comparing.settings_to_vary(app.experiment)
    for vary in (
        *(partial(comparing.sweeping, name=each.name) for each in sweeps),
        comparing.with_algorithms,
    ):
        edit(app, lambda _, vary=vary: vary(alone))
        app.press("End")
        assert len(set(app.frame.scene.experiments)) > 1


def test_a_drawn_line_is_a_threshold_that_can_be_the_start(app):
    app.pick(data="hours")
    app.press("Y")
    app.drag(app.plot, [app.plot.mapping.pixel(*spot) for spot in ((2, 0.5), (4, 0), (6, -0.5))])
    note = app.stage.boundary.your_line
    assert "2 of 20 wrong" in note.text.text
    app.click(note.start)
    bias, slope = app.experiment.design.in_data_units(app.frame.chosen.weights)
    assert (-bias / slope, app.count) == (pytest.approx(6, abs=0.05), "2 of 20 wrong")


def test_work_with_one_feature_is_saved_and_can_give_way_to_two(app, tmp_path):
    app.pick(data="hours", algorithm="pinv")
    app.press("N", "F")
    before = app.experiment, weights(app)
    app.press("Ctrl+S")
    app.answer_file_dialog(tmp_path / "work")
    app.press("K")
    app.pick(data="twelve")
    assert [run.weight_count for run in app.scene.experiments] == [3, 3]
    app.drop(tmp_path / "work.losslab")
    assert (app.experiment, weights(app)) == before
