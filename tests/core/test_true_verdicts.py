"""Sentences about a run that were once false of it."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pytest

from losslab.core.algorithms import Problem
from losslab.core.data.catalogue import built_in
from losslab.core.files import lesson_file
from losslab.core.runs.defaults import set_up
from losslab.core.runs.experiment import Experiment
from losslab.core.scenes import edits
from losslab.core.scenes.scene import scene_of
from losslab.core.verdicts.bound import about_bound, bound_of

from .support import SQUARE, experiment_of, run_of, verdict_of

SCENES = Path(__file__).parents[1] / "data"


def saved(name):
    return lesson_file.parse((SCENES / f"{name}.losslab").read_bytes(), name).scenes[0].experiment


def test_with_no_bias_only_the_lines_through_the_origin_are_ruled_out():
    experiment = saved("no_bias_margin")
    assert run_of(experiment, bias=True).mistakes[-1] == 0
    said = (
        verdict_of(run_of(experiment)).cause,
        about_bound(experiment, bound_of(experiment.design)),
    )
    assert all(str(each).startswith("No line through the origin separates") for each in said)


def test_the_cost_is_said_to_hardly_fall_only_if_it_does():
    run = run_of(saved("hardly_falls"))
    assert run.costs[-1] < 0.3 * run.costs[-101]
    assert "still on its way down" in str(verdict_of(run).cause)
    stalled = run_of(SQUARE, rate=0.001, decay=10)
    assert stalled.costs[-1] > 0.99 * stalled.costs[-101]
    assert "hardly falls" in str(verdict_of(stalled).cause)


def test_a_tiny_cost_with_many_mistakes_is_explained():
    run = run_of(set_up(built_in("xor")), algorithm="single", cost="perceptron")
    assert run.costs[-1] < 0.01 and run.mistakes[-1] > 30
    assert f"with {run.mistakes[-1]} wrong, because small weights" in str(verdict_of(run).cause)


def test_one_point_at_a_time_is_not_called_settled_while_it_wanders():
    wandering, resting = (run_of(SQUARE, algorithm=each, rate=0.05) for each in ("single", "batch"))
    assert np.ptp(wandering.costs[-100:]) > 0.01
    assert [str(verdict_of(run).title) for run in (wandering, resting)] == ["Hovering", "Settled"]


def test_balancing_changes_nothing_else_and_a_blow_up_is_offered_a_lower_rate():
    scene = scene_of(set_up(built_in("rare")))
    balanced = edits.with_settings(scene, balanced=True).experiment
    assert balanced == replace(scene.experiment, balanced=True)
    rate = (balanced.rate_limit + scene.experiment.rate_limit) / 2
    verdict = verdict_of(run_of(balanced, rate=rate))
    assert (verdict.kind, verdict.fixes[0].experiment.rate < rate) == ("diverged", True)


@dataclass(frozen=True, eq=False)
class WithL1(Problem):
    """A regulariser added as docs/architecture.md says."""

    has_known_minimum = False

    def regularisation(self, w):
        return 0.1 / self.cost.k * np.abs(w[..., ~self.biases]).sum(axis=-1)

    def shrinkage(self, points, w):
        return -points * 0.1 * np.sign(w) * ~self.biases


@pytest.mark.parametrize("cost", ["widrow-hoff", "perceptron", "hinge", "logistic"])
@pytest.mark.parametrize("rate", [0.01, 1.0])
def test_no_minimum_or_limit_is_named_for_a_problem_that_knows_none(monkeypatch, cost, rate):
    def problem(experiment):
        return WithL1(experiment.design.X, experiment.design.y, experiment.cost)

    monkeypatch.setattr(Experiment, "problem", property(problem))
    said = str(verdict_of(run_of(experiment_of(SQUARE, cost=cost, rate=rate, epochs=200))).cause)
    assert not any(claim in said for claim in ("minimum", "limit", "nothing pulls", "Harmless"))
