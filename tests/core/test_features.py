from dataclasses import replace

import numpy as np
import pytest
from sklearn.preprocessing import StandardScaler

from losslab.core.data.catalogue import built_in
from losslab.core.data.dataset import Dataset
from losslab.core.data.features import Design, needs_scaling, remarks

from .support import ALL_EXTRAS, INCOMES, SQUARE, TWELVE, run_of

IRIS = built_in("iris")


def test_extra_features_are_products_of_the_standardised_ones():
    a, b = StandardScaler().fit_transform(IRIS.points).T
    expected = np.column_stack([np.ones(100), a, b, a * b, a * a, b * b])
    np.testing.assert_allclose(Design(IRIS, ALL_EXTRAS, True).X, expected, atol=1e-12)


def test_iris_weights_in_both_units():
    run = run_of(IRIS, algorithm="pinv", standardise=True)
    assert run.weights[0] == pytest.approx([0, -0.1759, 1.1129], abs=5e-5)
    in_centimetres = run.experiment.design.in_data_units(run.weights[0])
    assert in_centimetres == pytest.approx([-0.7005, -0.2755, 0.7716], abs=5e-5)


@pytest.mark.parametrize("extras", [(), ("x1*x2",), ("x2^2", "x1^2"), ALL_EXTRAS])
@pytest.mark.parametrize("data", [IRIS, INCOMES], ids=["iris", "incomes"])
def test_weights_in_either_unit_give_the_same_scores(data, extras):
    design, (a, b) = Design(data, extras, True), data.points.T
    products = {"x1*x2": a * b, "x1^2": a * a, "x2^2": b * b}
    raw = np.column_stack([np.ones(len(a)), a, b, *(products[name] for name in extras)])
    w = np.array([0.3, -1, 2, 0.7, -0.4, 1.1])[: raw.shape[1]]
    assert raw @ design.in_data_units(w) == pytest.approx(design.X @ w)
    assert design.from_data_units(design.in_data_units(w)) == pytest.approx(w)


def test_a_constant_column_standardises_to_zero():
    data = Dataset("flat", [[1, 0.1], [2, 0.1], [4, 0.1]], [-1, -1, 1], ("a", "b"))
    assert Design(data, (), True).X[:, 2].tolist() == [0, 0, 0]
    assert ["b is constant" in str(remark) for remark in remarks(data)] == [True]


def test_which_data_needs_scaling():
    for data in (SQUARE, TWELVE, built_in("empty")):
        assert not needs_scaling(data)
    for points in (TWELVE.points * 1e-3, TWELVE.points * [1, 50], TWELVE.points + 100):
        assert needs_scaling(replace(TWELVE, points=points))
