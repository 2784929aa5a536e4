"""Files store colours by position, so a position must keep its meaning."""

from types import SimpleNamespace

from losslab.core.scenes.colours import colour_of, colours_for

from .support import TWELVE, experiment_of

RELEASED = "widrow-hoff perceptron hinge logistic sigmoid-mismatch sigmoid-01 formula"


def test_the_released_costs_keep_their_colours():
    costs = [experiment_of(TWELVE, cost=name).cost for name in RELEASED.split()]
    assert [colour_of(cost) for cost in costs] == list(range(7))


def test_a_further_cost_moves_no_colour_and_is_told_apart_from_a_users_class():
    users, further = SimpleNamespace(name="MyCost"), SimpleNamespace(name="huber")
    assert colours_for((users, further), ()) == (7, 4)
