"""Sweeps: their values, their training, when their runs arrive, and `train --sweep`."""

import json
from dataclasses import replace

import numpy as np
import pytest

from losslab.core.data.catalogue import built_in
from losslab.core.i18n.language import InputError
from losslab.core.runs import sweep
from losslab.core.runs.algorithm_list import MOMENTUM
from losslab.core.runs.defaults import set_up
from losslab.core.runs.experiment import NUMBERS
from losslab.core.runs.run import finish
from losslab.core.scenes import comparing, edits
from losslab.core.scenes.scene import scene_of
from losslab.core.verdicts.arrival import arrivals
from losslab.main import main

from .support import ALL_EXTRAS, INCOMES, SQUARE, TWELVE, by_hand, experiment_of, frame_of


def trained(experiment, name, values):
    return finish(sweep.train_sweep(tuple(sweep.with_value(experiment, name, v) for v in values)))


def test_the_best_rate_is_short_of_the_limit():
    rates = (0.001, 0.01, 0.03, 0.05, 0.06, 0.065, 0.066, 0.0667, 0.067, 0.1)
    runs = trained(set_up(SQUARE), "rate", rates)
    assert finish(arrivals(runs)) == ((4281, 427, 142, 84, 70, 65, 96, 1257, None, None), True)
    assert [run.diverged for run in runs] == [False] * 8 + [True] * 2


def test_l2_trades_training_mistakes_for_held_out_ones():
    few = experiment_of(set_up(built_in("few")), cost="logistic", epochs=5000, rate=0.01)
    runs = trained(few.with_extras(ALL_EXTRAS), "l2", (0, 0.01, 0.03, 0.1, 0.3, 1, 3))
    assert [run.mistakes[-1] for run in runs] == [0, 0, 1, 1, 1, 1, 1]
    assert [run.held_mistakes[-1] for run in runs] == [156, 153, 146, 135, 118, 111, 105]


def test_a_perceptron_arrives_when_its_mistakes_end():
    runs = trained(experiment_of(set_up(TWELVE), "single", "perceptron"), "seed", range(3))
    found = finish(arrivals(runs))
    assert not found.at_minimum
    for run, epoch in zip(runs, found.epochs, strict=True):
        assert run.mistakes[epoch - 1] > 0 == run.mistakes[epoch:].max()


@pytest.mark.parametrize("data", [SQUARE, INCOMES, built_in("rare")], ids=lambda data: data.name)
@pytest.mark.parametrize("name", sweep.SWEEPABLE)
def test_every_setting_has_usual_values_that_include_the_runs_own(data, name):
    run = experiment_of(set_up(data), "momentum", batch_size=4)
    if name == "hidden":
        run = sweep.with_value(run, name, 2)
    values = sweep.usual_values(run, name)
    assert 5 <= len(set(values)) == len(values) <= sweep.MOST_SWEPT
    assert run in [sweep.with_value(run, name, value) for value in values]
    along = sweep.places(sweep.SWEEPABLE[name], values)
    assert (along[0], along[-1]) == (0, 1) and (np.diff(along) > 0).all()


def test_the_usual_rates_lie_on_both_sides_of_the_limit():
    rates = np.array(sweep.usual_values(set_up(SQUARE), "rate"))
    assert rates[0] < 0.001 and rates[-1] > 0.09
    assert rates[rates < 0.0668].max() > 0.066


def test_a_range_is_spread_in_round_numbers_and_keeps_its_ends():
    assert sweep.spread(NUMBERS["rate"], 0.001, 0.1, 5) == [0.001, 0.0032, 0.01, 0.032, 0.1]
    assert sweep.spread(NUMBERS["l2"], 0, 1, 6) == [0, 0.0001, 0.001, 0.01, 0.1, 1]
    assert len(sweep.spread(NUMBERS["rate"], 0.0661, 0.0669, 25)) == 25
    for low, high, count in ((0.1, 0.1, 5), (0, 1, 5), (0.1, 1, 26)):
        with pytest.raises(InputError):
            sweep.spread(NUMBERS["rate"], low, high, count)


def runs_of(capsys, *words):
    assert main(["train", "twelve", "--cost", "widrow-hoff", "--json", *words]) == 0
    return json.loads(capsys.readouterr().out)["runs"]


def test_train_gives_a_run_for_each_value_in_the_order_given(capsys):
    runs = runs_of(capsys, "--epochs", "30", "--sweep", "rate=0.02,0.001,0.5")
    assert [run["swept"] for run in runs] == [0.02, 0.001, 0.5]
    assert runs[2]["verdict"] == "diverged"
    for run in runs[:2]:
        expected = by_hand(TWELVE, "widrow-hoff", run["swept"], 30, start=(0, 0, 0))[-1]
        assert run["weights"] == pytest.approx(expected)


def test_a_swept_setting_picks_its_algorithm_and_the_runs_share_one_rate(capsys):
    assert runs_of(capsys, "--sweep", "batch-size=1,4")[0]["algorithm"] == "minibatch"
    weak, strong = runs_of(capsys, "--sweep", "l2=0,100")
    assert weak["rate"] == strong["rate"] < 0.01


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("--sweep rate", "looks like"),
        ("--sweep epochs=1,2", "is not one of"),
        ("--sweep beta=0.5,1", "must be between"),
        ("--sweep seed=" + ",".join(map(str, range(26))), "at most 25"),
        ("--sweep rate=1,2 --rate 3", "not both"),
        ("--sweep rate=1,2 --algorithm pinv", "does not take --rate"),
    ],
)
def test_a_bad_sweep_is_refused_with_its_cause(capsys, words, said):
    assert main(["train", "twelve", *words.split()]) == 2
    assert said in capsys.readouterr().err


def swept(name, data=TWELVE, **settings):
    return comparing.sweeping(scene_of(experiment_of(set_up(data), **settings)), name)


def test_editing_the_swept_setting_moves_the_chosen_run_alone():
    scene = swept("rate")
    moved = edits.with_settings(scene, rate=5.0)
    assert moved.swept_values == [*(rate for rate in scene.swept_values if rate != 0.01), 5.0]
    assert moved.experiment.rate == 5


def test_new_data_gets_a_range_that_suits_it():
    scene = edits.with_new_data(swept("rate"), built_in("rare"))
    assert scene.swept_values[0] < 0.003476 / 50 < 0.003476 < scene.swept_values[-1] < 0.006


def test_starts_follow_new_features_and_batches_a_new_algorithm():
    curved = edits.with_extras(swept("start"), ALL_EXTRAS)
    assert [len(start) for start in curved.swept_values] == [6] * 20
    batches = edits.choosing(swept("batch_size", algorithm="minibatch"), -1)
    assert edits.with_settings(batches, algorithm=MOMENTUM).swept_values == batches.swept_values


def test_a_scene_refuses_runs_that_are_no_sweep():
    scene = swept("rate")
    first, *others = scene.experiments
    for runs in ((*others, first), (replace(first, l2=1.0), *others), (first, first, *others)):
        with pytest.raises(InputError, match="differ in its setting alone"):
            replace(scene, experiments=runs)


def test_an_exported_frame_knows_which_runs_diverge_long_before_they_end():
    scene = comparing.with_range(swept("rate", SQUARE, epochs=2000), 0.06, 0.067, 2)
    frame = frame_of(edits.with_view(scene, outcome="cost"))
    assert [trace.run.diverged for trace in frame.traces] == [False, True]
