"""Scenes of several runs that differ in anything."""

import random
from dataclasses import replace

import pytest

from losslab.core.i18n.language import InputError, set_language
from losslab.core.runs.algorithm_list import ALGORITHMS
from losslab.core.runs.cost_list import COSTS
from losslab.core.runs.defaults import set_up
from losslab.core.runs.run import Cursor
from losslab.core.scenes import edits
from losslab.core.scenes.naming import full_names_of
from losslab.core.scenes.scene import scene_of

from .support import INCOMES, SQUARE, TWELVE, by_hand, frame_of

ONE = scene_of(replace(set_up(TWELVE), epochs=20))
SINGLE, MOMENTUM, PINV = (ALGORITHMS[name] for name in ("single", "momentum", "pinv"))


def kept(*changes, scene=ONE):
    for change in changes:
        scene = edits.with_settings(edits.keeping(scene), **change)
    return scene


@pytest.mark.parametrize(
    ("changes", "names"),
    [
        ([{}], ["Widrow-Hoff", "Widrow-Hoff (2)"]),
        ([{"rate": 0.06}], ["η = 0.01", "η = 0.06"]),
        ([{"algorithm": SINGLE}], ["full batch", "one point"]),
        ([{"algorithm": PINV}], ["full batch", "pseudo-inverse"]),
        ([{"algorithm": ALGORITHMS["minibatch"]}], ["full batch", "mini-batch · b = 4"]),
        ([{"cost": COSTS["hinge"]}], ["Widrow-Hoff", "Hinge"]),
        ([{"l2": 0.1}], ["λ = 0", "λ = 0.1"]),
        ([{"start": (0, 0, 0)}], ["from (0, −1, 0.5)", "from (0, 0, 0)"]),
        ([{"bias": False}], ["with bias", "no bias"]),
        ([{"standardise": True}], ["not standardised", "standardised"]),
        ([{"extras": ("x1^2",), "start": (0, -1, 0.5, 0)}], ["straight", "with x₁²"]),
        (
            [{"rate": 0.06}, {"algorithm": MOMENTUM}],
            ["η = 0.01", "η = 0.06", "momentum · η = 0.06"],
        ),
        (
            [{"algorithm": MOMENTUM}, {"beta": 0.99}],
            ["full batch", "momentum · β = 0.9", "momentum · β = 0.99"],
        ),
        (
            [{"algorithm": SINGLE}, {"seed": 3}, {"shuffle": False}],
            ["full batch", "one point · seed 0", "one point · seed 3", "one point · in order"],
        ),
    ],
)
def test_a_run_is_named_by_what_sets_it_apart(changes, names):
    assert list(kept(*changes).names) == names


def test_switching_the_bias_off_is_one_difference_though_it_changes_the_start():
    scene = kept({"bias": False}, scene=edits.with_settings(ONE, start=(1, 2, 3)))
    assert scene.names == ("with bias", "no bias")


def test_a_crowded_set_is_named_by_the_fewest_traits_with_the_rarest_first():
    changes = {"cost": COSTS["hinge"], "rate": 0.06, "algorithm": MOMENTUM, "l2": 0.1}
    scene = kept(*({name: value} for name, value in changes.items()), {"standardise": True})
    assert scene.names == (
        "Widrow-Hoff",
        "η = 0.01 · Hinge",
        "η = 0.06 · full batch",
        "momentum · λ = 0",
        "λ = 0.1 · not standardised",
        "standardised",
    )
    assert full_names_of(scene.experiments)[5] == (
        "Hinge · momentum · η = 0.06 · λ = 0.1 · standardised"
    )


def test_names_follow_the_language():
    scene = kept({"rate": 0.06})
    assert scene.names[1] == "η = 0.06"
    set_language("pt_BR")
    assert scene.names[1] == "η = 0,06"


def test_a_change_reaches_the_chosen_run_alone_but_points_and_epochs_reach_all():
    scene = edits.choosing(kept({"rate": 0.02}, {"rate": 0.03}), 1)
    scene = edits.with_settings(scene, l2=0.5, epochs=7, data=TWELVE.flipped(0))
    assert [(run.rate, run.l2) for run in scene.experiments] == [(0.01, 0), (0.02, 0.5), (0.03, 0)]
    assert {(run.epochs, run.data) for run in scene.experiments} == {(7, TWELVE.flipped(0))}


def test_in_compare_a_change_reaches_every_cost_until_a_run_is_kept():
    scene = edits.with_settings(edits.comparing(ONE, True), rate=0.02)
    assert [run.rate for run in scene.experiments] == [0.02] * 4
    assert [run.rate for run in kept({"rate": 0.03}, scene=scene).experiments] == [0.02] * 4 + [
        0.03
    ]


def test_each_run_has_its_own_colour_and_keeps_it_when_others_go():
    scene = kept(*({"rate": rate} for rate in (0.02, 0.03, 0.04, 0.05, 0.06)))
    assert len(set(scene.colours)) == 6 and scene.colours[0] == ONE.colour
    assert edits.removing(edits.removing(scene, 2), 0).colours == (
        scene.colours[1],
        *scene.colours[3:],
    )


def test_no_change_to_one_run_changes_the_colour_of_another():
    choose, scene = random.Random(0).choice, kept({"rate": 0.02}, {"rate": 0.03})
    for step in range(200):
        before = edits.choosing(scene, choose(range(6)))
        cost = choose(list(COSTS.values()))
        scene = edits.with_settings(before, cost=cost, rate=0.001 * (step + 40))
        expected, own = list(before.colours), scene_of(scene.experiment).colour
        if cost != before.experiment.cost and own not in expected:
            expected[scene.chosen] = own
        assert list(scene.colours) == expected
        if len(expected) < choose((3, 6)):
            scene = edits.keeping(scene)
            assert list(scene.colours[:-1]) == expected and scene.colour not in expected
        else:
            scene = edits.removing(scene, 0)
            assert list(scene.colours) == expected[1:]


def test_six_runs_is_the_limit_and_a_run_is_kept_once():
    with pytest.raises(InputError, match="6 runs is the limit"):
        kept(*({"rate": 0.02 + step / 100} for step in range(6)))
    with pytest.raises(InputError, match="kept already"):
        kept({}, {})


def test_removing_keeps_the_choice_where_it_can_and_the_last_run_stays():
    scene = kept({"rate": 0.02}, {"rate": 0.03})
    assert edits.removing(scene, 0).experiment.rate == 0.03
    assert edits.removing(scene, 2).experiment.rate == 0.02
    assert edits.removing(ONE, 0) == ONE


def test_new_data_keeps_what_sets_the_runs_apart():
    scene = edits.with_new_data(kept({"rate": 0.02}, {"algorithm": MOMENTUM}), INCOMES)
    assert scene.names == ("η = 0.01", "η = 0.02", "momentum · η = 0.02")
    assert all(run.standardise and run.data == INCOMES for run in scene.experiments)


@pytest.mark.parametrize(("before", "size"), [("batch", 12), ("minibatch", 4), ("single", 1)])
def test_choosing_momentum_leaves_the_batch_as_it_was(before, size):
    scene = edits.with_settings(ONE, algorithm=ALGORITHMS[before])
    assert edits.with_settings(scene, algorithm=MOMENTUM).experiment.points_per_update == size


def test_inside_an_epoch_each_run_has_made_the_same_share_of_its_updates():
    base = scene_of(replace(set_up(SQUARE), epochs=5, shuffle=False, start=(0, -1, 0.5)))
    changes = [{"algorithm": each} for each in (PINV, ALGORITHMS["minibatch"], SINGLE)]
    frame = frame_of(replace(kept(*changes, scene=base), cursor=Cursor(2, 9)))
    assert [trace.cursor for trace in frame.traces] == [(2, 0), (0, 0), (2, 2), (2, 9)]
    in_fours = by_hand(SQUARE, "widrow-hoff", 0.01, 3, batch_size=4)
    assert frame.traces[2].weights == pytest.approx(in_fours[12])
    assert frame.cursor == (2, 9)


def test_the_timeline_goes_on_while_the_chosen_run_has_no_epochs():
    frame = frame_of(replace(kept({"algorithm": PINV}), cursor=Cursor(7)))
    assert (frame.cursor, frame.at_end, frame.chosen.verdict.kind) == ((7, 0), False, "settled")


def test_weight_space_gets_every_update_of_each_run_with_the_same_features():
    scene = kept({"algorithm": SINGLE, "shuffle": False}, {"standardise": True})
    scene = edits.with_view(edits.choosing(scene, 0), side="weights")
    batch, single, scaled = frame_of(replace(scene, cursor=Cursor(3))).traces
    assert batch.update_path is None and scaled.update_path is None
    wandered = single.update_path.replay.states[: single.update_path.ready + 1]
    assert wandered == pytest.approx(by_hand(TWELVE, "widrow-hoff", 0.01, 3, batch_size=1))
