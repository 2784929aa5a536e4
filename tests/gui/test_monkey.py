import pytest

from .monkey import Monkey


@pytest.mark.parametrize("seed", [1, 2])
def test_any_actions_in_any_order_leave_a_true_picture(launch, tmp_path, seed):
    monkey = Monkey(launch, tmp_path, seed)
    monkey.run(300)
    assert monkey.counts["plots compared"] > 30
