"""Which colour each run has, as a position in the theme's list."""

from collections.abc import Iterable

from ..costs import FOUR_COSTS, PointwiseCost
from ..runs.experiment import COST_NAMES

COLOURS = len(COST_NAMES) + 1
# The four costs' colours come last, since the penalty panel always shows their curves.
_SPARE = (*range(len(FOUR_COSTS), COLOURS), *reversed(range(len(FOUR_COSTS))))


def colour_of(cost: PointwiseCost) -> int:
    """Users' classes share the last one."""
    return COST_NAMES.index(cost.name) if cost.name in COST_NAMES else COLOURS - 1


def colours_for(costs: tuple[PointwiseCost, ...], earlier: tuple[int, ...]) -> tuple[int, ...]:
    """Runs keep what they had. A new one wears its cost's colour, or a spare if that is taken."""
    given: dict[int, int] = {}
    for run, colour in (*enumerate(earlier[: len(costs)]), *enumerate(map(colour_of, costs))):
        if colour not in given.values():
            given.setdefault(run, colour)
    for run in range(len(costs)):
        if run not in given:
            given[run] = next(each for each in _SPARE if each not in given.values())
    return tuple(given[run] for run in range(len(costs)))


def recoloured(
    colours: tuple[int, ...], old: Iterable[PointwiseCost], new: Iterable[PointwiseCost]
) -> tuple[int, ...]:
    """A run that takes another cost takes its colour too, unless some run wears that already."""
    return tuple(
        colour_of(now) if colour_of(now) not in (colour_of(before), *colours) else colour
        for colour, before, now in zip(colours, old, new, strict=False)
    )
