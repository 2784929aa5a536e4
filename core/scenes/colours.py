"""The colours of runs, as positions in the theme's list."""

from collections.abc import Iterable

from ..runs.cost_list import Cost

# Files store these positions, so none may change. Any other cost shares the colour after them.
_OWN_COLOURS = {
    "widrow-hoff": 0,
    "perceptron": 1,
    "hinge": 2,
    "logistic": 3,
    "sigmoid-mismatch": 4,
    "sigmoid-01": 5,
    "formula": 6,
}
_SHARED = 7
COLOURS = 8
_RAMP = range(100, 201)  # the theme blends these from one end of its ramp to the other
# The four costs' colours come last, since the penalty panel always shows their curves.
_SPARE = (4, 5, 6, 7, 3, 2, 1, 0)


def colours_along(places: Iterable[float]) -> tuple[int, ...]:
    """Return the colours of a sweep's runs, which lie from 0 to 1 along the theme's ramp."""
    return tuple(_RAMP[round(place * (len(_RAMP) - 1))] for place in places)


def colour_of(cost: Cost) -> int:
    return _OWN_COLOURS.get(cost.name, _SHARED)


def colours_for(costs: tuple[Cost, ...], earlier: tuple[int, ...]) -> tuple[int, ...]:
    """Return a colour for each run: the one it had, else its cost's, else a spare one."""
    given: dict[int, int] = {}
    for run, colour in (*enumerate(earlier[: len(costs)]), *enumerate(map(colour_of, costs))):
        if colour not in given.values():
            given.setdefault(run, colour)
    for run in range(len(costs)):
        if run not in given:
            given[run] = next(each for each in _SPARE if each not in given.values())
    return tuple(given[run] for run in range(len(costs)))


def recoloured(
    colours: tuple[int, ...], old: Iterable[Cost], new: Iterable[Cost]
) -> tuple[int, ...]:
    """Give a run that changes its cost that cost's colour, unless another run has it."""
    return tuple(
        colour_of(now) if colour_of(now) not in (colour_of(before), *colours) else colour
        for colour, before, now in zip(colours, old, new, strict=False)
    )
