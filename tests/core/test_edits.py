from dataclasses import replace

from losslab.core.data.catalogue import built_in
from losslab.core.data.dataset import Sample
from losslab.core.runs.algorithm_list import ALGORITHMS
from losslab.core.runs.cost_list import COSTS
from losslab.core.runs.defaults import set_up
from losslab.core.runs.run import Cursor
from losslab.core.scenes import edits
from losslab.core.scenes.scene import scene_of

from .support import INCOMES, TWELVE, experiment_of

SCENE = replace(scene_of(experiment_of(set_up(TWELVE), "single")), cursor=Cursor(40, 7))


def costs(scene):
    return tuple(cost.name for cost in scene.costs)


def test_changing_the_cost_keeps_everything_else():
    changed = edits.with_settings(SCENE, cost=COSTS["hinge"])
    assert changed == replace(SCENE, experiments=(experiment_of(SCENE.experiment, cost="hinge"),))
    assert edits.side_effect(SCENE, changed) is None


def test_the_cursor_stays_inside_the_run():
    assert edits.with_settings(SCENE, epochs=10).cursor == (10, 0)
    assert edits.with_settings(SCENE, algorithm=ALGORITHMS["batch"]).cursor == (40, 0)


def test_between_the_pseudo_inverse_and_a_cost_the_last_choice_wins():
    hinge = edits.comparing(edits.with_settings(SCENE, cost=COSTS["hinge"]), True)
    jump = edits.with_settings(hinge, algorithm=ALGORITHMS["pinv"])
    assert costs(jump) == ("widrow-hoff",)
    assert "The cost is now Widrow-Hoff" in str(edits.side_effect(hinge, jump))
    walk = edits.with_settings(jump, cost=COSTS["logistic"])
    assert (walk.experiment.algorithm.name, costs(walk)) == ("batch", ("logistic",))
    assert "now full batch" in str(edits.side_effect(jump, walk))


def test_a_new_start_rewinds_and_leaves_the_pseudo_inverse():
    jump = edits.with_settings(SCENE, algorithm=ALGORITHMS["pinv"])
    started = edits.with_start(jump, (1.0, 2.0, 3.0))
    assert (started.experiment.start, started.cursor) == ((1, 2, 3), (0, 0))
    assert "has no start" in str(edits.side_effect(jump, started))


def test_new_data_refits_the_axes_and_forgets_the_selection():
    changed = edits.with_new_data(edits.with_view(SCENE, selected=11), INCOMES)
    left, right, bottom, top = changed.view.bounds
    assert left < 21e3 < 890e3 < right < 2e6 and -0.1 < bottom < 0.01 < 0.25 < top < 0.5
    assert (changed.view.selected, changed.cursor) == (None, (0, 0))


def test_removing_a_point_keeps_the_axes():
    changed = edits.with_settings(edits.with_view(SCENE, selected=11), data=TWELVE.removed(11))
    assert changed.view == SCENE.view


def test_a_new_sample_changes_the_rate_unless_the_user_chose_it():
    scene, larger = scene_of(set_up(built_in("blobs"))), built_in("blobs", Sample(1000))
    assert edits.with_new_sample(scene, larger).experiment.rate < scene.experiment.rate / 5
    chosen = edits.with_settings(scene, rate=0.123)
    assert edits.with_new_sample(chosen, larger).experiment.rate == 0.123


def test_a_comparison_always_holds_the_chosen_cost():
    scene = edits.comparing(edits.with_settings(SCENE, cost=COSTS["sigmoid-01"]), True)
    assert costs(scene) == ("widrow-hoff", "perceptron", "hinge", "logistic", "sigmoid-01")
    for cost in reversed(costs(scene)):
        scene = edits.toggling_compared(scene, cost)
        assert scene.linked and scene.experiment.cost.name == costs(scene)[-1]
    assert costs(scene) == ("widrow-hoff",)
    assert edits.comparing(scene, False).view == SCENE.view
