"""What must be true of every verdict, over seeded runs of every cost and algorithm."""

import os
from dataclasses import replace
from functools import cache

import pytest

from losslab.core.data.catalogue import built_in
from losslab.core.runs.algorithm_list import ALGORITHMS, SCIKIT_LEARN
from losslab.core.runs.defaults import set_up
from losslab.core.verdicts.diagnosis import diagnose
from losslab.core.verdicts.optimum import find_minimum
from losslab.core.verdicts.verdict import KINDS

from .ordinary_runs import (
    PENALTIES,
    cost_of,
    has_a_minimum,
    least_cost,
    name_of,
    ordinary_experiment,
    same_boundary,
)
from .support import ALL_EXTRAS, run_of, verdict_of

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("verdicts")]  # which share their runs
RUNS = int(os.environ.get("LOSSLAB_VERDICT_RUNS", 400))


@cache
def diagnosed():
    runs = {seed: run_of(ordinary_experiment(seed)) for seed in range(RUNS)}
    return [(seed, run, diagnose(run)) for seed, run in runs.items()]


def test_the_runs_cover_every_kind_cost_and_algorithm():
    experiments = [run.experiment for _, run, _ in diagnosed()]
    only_of_users_classes = {"failed", "stopped"}
    assert {diagnosis.kind for *_, diagnosis in diagnosed()} == KINDS.keys() - only_of_users_classes
    assert set(map(name_of, experiments)) == set(PENALTIES)
    assert {each.algorithm.name for each in experiments} == set(ALGORITHMS) - {"sklearn"}


def test_scikit_learn_reaches_the_minimum_wherever_it_says_so():
    solvable = [
        replace(run.experiment, algorithm=SCIKIT_LEARN)
        for _, run, _ in diagnosed()[:100]
        if SCIKIT_LEARN.can_train(run.experiment.cost)
    ]
    settled = [run for run in map(run_of, solvable) if diagnose(run).kind == "settled"]
    assert len(settled) > 0.6 * len(solvable) > 10
    for run in settled:
        reached = cost_of(run.experiment, run.weights[-1])
        assert reached <= 1.01 * least_cost(run.experiment, run.weights[-1]) + 1e-3


def test_the_runs_cover_the_switches_and_decay():
    experiments = [run.experiment for _, run, _ in diagnosed()]
    assert len({(each.bias, each.balanced, each.decay > 0) for each in experiments}) == 8


def test_with_no_bias_l2_has_a_minimum_at_any_number_of_epochs():
    moons = set_up(built_in("moons")).with_extras(ALL_EXTRAS)
    for epochs in range(995, 1001):
        run = run_of(moons, cost="logistic", l2=0.01, bias=False, epochs=epochs)
        assert "its minimum" in str(diagnose(run).cause), epochs


def test_a_cost_that_bounces_far_above_its_start_is_never_descending():
    bouncing = {}
    for seed, run, diagnosis in diagnosed():
        # The perceptron charges nothing at w = 0, so its first line is its start.
        lineless = name_of(run.experiment) == "perceptron" and not any(run.experiment.start)
        start = run.costs[min(int(lineless), run.epochs)]
        if run.costs[-1 - run.epochs // 2 :].max() > 2 * abs(start) + 1e-9:
            bouncing[seed] = diagnosis.kind
    assert len(bouncing) > 20
    assert [seed for seed, kind in bouncing.items() if kind == "descending"] == []


def test_a_minimum_that_is_named_exists_and_is_as_near_as_is_said():
    named = [each for each in diagnosed() if "its minimum" in str(each[2].cause)]
    assert len(named) > 20
    for seed, run, diagnosis in named:
        assert has_a_minimum(run.experiment), seed
        if "hovers" not in str(diagnosis.cause):
            least = least_cost(run.experiment, run.weights[-1])
            assert run.costs[-1] == pytest.approx(least, rel=0.015, abs=1e-8), seed


def test_the_minimum_of_hinge_is_found_wherever_the_run_ended():
    for seed, run, _ in diagnosed():
        if name_of(run.experiment) == "hinge" and not run.stopped_early:
            found = find_minimum(run.experiment, run.weights[-1]).cost
            assert found <= 1.001 * least_cost(run.experiment, run.weights[-1]) + 1e-8, seed


def test_weights_that_grow_have_no_minimum_to_stop_at():
    growing = [(seed, run) for seed, run, diagnosis in diagnosed() if diagnosis.kind == "growing"]
    assert [seed for seed, run in growing if has_a_minimum(run.experiment)] == []


def test_a_fix_ends_without_a_fault_and_no_worse():
    mended = []
    for seed, run, _ in diagnosed()[: RUNS // 4]:
        old, verdict = run.experiment, verdict_of(run)
        if verdict.fault:
            mended.append(bool(verdict.fixes))
        for fix in verdict.fixes:
            new, after = fix.experiment, run_of(fix.experiment)
            assert not diagnose(after).fault, seed
            if new.cost != old.cost and after.mistakes[-1] <= run.mistakes[-1]:
                continue
            before = cost_of(new, same_boundary(old, run.weights[-1], new))
            assert cost_of(new, after.weights[-1]) <= before + 1e-6 * abs(before) + 1e-12, seed
    # Offering nothing would be an easy way to pass.
    assert sum(mended) >= 0.95 * len(mended) > 10
