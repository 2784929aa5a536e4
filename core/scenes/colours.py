"""Which colour each run has, as a position in the theme's list."""

from ..costs import FOUR_COSTS, PointwiseCost
from ..experiments.experiment import COST_NAMES

COLOURS = len(COST_NAMES) + 1
# The four costs' colours come last, since the penalty panel always shows their curves.
_SPARE = (*range(len(FOUR_COSTS), COLOURS), *reversed(range(len(FOUR_COSTS))))


def colour_of(cost: PointwiseCost) -> int:
    """Users' classes share the last one."""
    return COST_NAMES.index(cost.name) if cost.name in COST_NAMES else COLOURS - 1


def colours_for(costs: tuple[PointwiseCost, ...], earlier: tuple[int, ...]) -> tuple[int, ...]:
    """A run that is alone with its cost wears the cost's colour. The rest keep what they had."""
    own = [colour_of(cost) for cost in costs]
    given = {run: colour for run, colour in enumerate(own) if own.count(colour) == 1}
    for run, colour in enumerate(earlier[: len(own)]):
        if colour not in given.values():
            given.setdefault(run, colour)
    for run, colour in enumerate(own):
        if run not in given:
            given[run] = next(each for each in (colour, *_SPARE) if each not in given.values())
    return tuple(given[run] for run in range(len(own)))
