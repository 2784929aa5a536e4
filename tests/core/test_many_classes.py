from dataclasses import replace

import numpy as np
import pytest

from losslab.core.data.catalogue import built_in
from losslab.core.data.dataset import Dataset
from losslab.core.data.holding_out import with_share_held
from losslab.core.formula.cost import cost_named
from losslab.core.i18n.language import InputError
from losslab.core.runs.algorithm_list import ALGORITHMS
from losslab.core.runs.experiment import Experiment
from losslab.core.runs.one_vs_rest import train_classes
from losslab.core.runs.run import Cursor, finish, train
from losslab.core.scenes.frame import frames_of
from losslab.core.scenes.scene import scene_of

from .support import TWELVE

IRIS = Experiment(built_in("iris-all"), rate=0.003, standardise=True)


def traced(experiment, cursor):
    return finish(frames_of([replace(scene_of(experiment), cursor=cursor)]))[0].chosen


def test_the_pseudo_inverse_masks_the_middle_species():
    trace = traced(replace(IRIS, algorithm=ALGORITHMS["pinv"]), Cursor())
    assert trace.class_weights.round(4).tolist() == [
        [-0.3333, -0.8844, 0.0149],
        [-0.3333, 1.1413, -0.9877],
        [-0.3333, -0.2569, 0.9728],
    ]
    assert (trace.mistakes, trace.confusion().counts[1, 1]) == (34, 26)


@pytest.mark.parametrize(("cost", "wrong"), [("widrow-hoff", 34), ("hinge", 8), ("logistic", 6)])
def test_each_cost_gets_its_reference_count(cost, wrong):
    trace = traced(replace(IRIS, cost=cost_named(cost), target=2), Cursor(1000))
    assert (trace.mistakes, trace.wrong.sum()) == (wrong, wrong)
    assert str(trace.verdict.cause).startswith("virginica against the rest: ")


def test_each_class_is_an_ordinary_run_and_every_epoch_is_counted():
    data = with_share_held(IRIS.data, 0.3, 0)
    experiment = replace(IRIS, data=data, algorithm=ALGORITHMS["minibatch"], epochs=40)
    together, weights = finish(train_classes(experiment)), []
    for target in range(3):
        two = Dataset("", data.points, np.where(data.labels == target, 1, -1))
        weights.append(finish(train(replace(experiment, data=two))).weights)
        assert together.runs[target].weights.tolist() == weights[-1].tolist()
    for counts, part in ((together.mistakes, data), (together.held_mistakes, data.held_out)):
        scaled = (part.points - data.points.mean(axis=0)) / data.points.std(axis=0)
        scores = np.array(weights) @ np.column_stack([np.ones(len(scaled)), scaled]).T
        assert counts.tolist() == (scores.argmax(axis=0) != part.labels).sum(axis=1).tolist()
    inside = traced(experiment, Cursor(3, 5))
    assert [each.cursor for each in inside.classes] == [Cursor(3, 5)] * 3


def test_a_tie_goes_to_the_first_class():
    assert not traced(IRIS, Cursor()).called.any()


def test_a_class_that_blows_up_ends_the_run_with_its_verdict():
    trace = traced(replace(IRIS, rate=1.0), Cursor(1000))
    assert trace.at_end and trace.verdict.kind == "diverged"


def test_a_class_comes_with_its_first_point_and_goes_with_its_last():
    three = TWELVE.with_new_class((3, 3))
    assert (three.class_names, three.labels[[0, 1, 12]].tolist()) == (("A", "B", "C"), [1, 0, 2])
    assert three.flipped(0).labels[0] == 2
    for two in (three.removed(12), three.flipped(12).removed(12)):
        assert (two.class_names, two.labels.tolist()) == (("A", "B"), TWELVE.labels.tolist())
    for _ in range(3):
        three = three.with_new_class((0, 0))
    with pytest.raises(InputError, match="2 to 6 classes"):
        three.with_new_class((0, 0))
