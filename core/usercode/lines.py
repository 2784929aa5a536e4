"""Finding where a model keeps the line that its own predict follows, in the child process.

A guess is tested by writing made-up weights into a spare model, and asking it about points on
either side of their line. So a bias that happens to be 0, or a stale copy, cannot mislead.
"""

import ast
import itertools
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np

from ..runs.observation import NEITHER
from ..support.arrays import Floats, Indices
from .host import is_users
from .signatures import scorers
from .statements import root_of

Places = dict[str, Floats]  # some numbers, by the Python expression that reaches them
MOST_LINES = 6
_DEEPEST = 4
_MOST_ITEMS = 30
_MOST_NUMBERS = 48  # in one place: six classes of six weights and a bias, with room to spare
_MOST_GUESSES = 3000
_BESIDE_THE_LINE = 1e-4
_ROUNDING = 1e-6
_WEIGHTS = re.compile(r"(?i)w|theta|coef|peso|beta")
_BIAS = re.compile(r"(?i)b|c|bias|intercept\w*|vi[eé]s|(w|theta|beta)_?0")


@dataclass(frozen=True, eq=False)
class Reading:
    """A reading makes lines, bias first, of the numbers at some places, laid end to end."""

    places: tuple[str, ...]
    weights: Indices  # for each line, where its weights are among those numbers
    bias: Indices | None = None  # likewise
    sign: float = 1.0  # of the bias; a threshold is subtracted
    shift: float = 0.0  # added to the bias, where predict compares the score with a constant
    scaling: tuple[Indices, Indices] | None = None  # the centre and spread by which it scales X
    negated: bool = False  # predict gives the first class where the score is high
    from_scores: bool = False  # the numbers are the scores at the origin and at each unit point

    @cached_property
    def size(self) -> int:
        """The number of values that it reads from the model."""
        parts = self.weights, self.bias, *(self.scaling or ())
        return 1 + max(int(each.max()) for each in parts if each is not None)

    @cached_property
    def is_local(self) -> bool:
        """Say whether it reads any of a function's own variables."""
        return any(root_of(ast.parse(each, mode="eval").body) == "local" for each in self.places)

    def lines(self, numbers: Floats) -> Floats:
        weights = numbers[..., self.weights]
        bias = np.zeros(weights.shape[:-1]) if self.bias is None else numbers[..., self.bias]
        bias = self.sign * bias + self.shift
        if self.from_scores:
            weights = weights - bias[..., np.newaxis]
        if self.scaling:
            centre, spread = (numbers[..., np.newaxis, each] for each in self.scaling)
            weights = weights / spread
            bias = bias - (weights * centre).sum(axis=-1)
        lines = np.concatenate([bias[..., np.newaxis], weights], axis=-1)
        return -lines if self.negated else lines

    def code(self) -> list[str]:
        """Return the same as Python, which leaves the lines in `lines`."""
        places = ", ".join(f"np.ravel({place})" for place in self.places)
        bias = f"np.zeros({len(self.weights)})"
        if self.bias is not None:
            bias = f"{'-' if self.sign < 0 else ''}numbers[{self.bias.tolist()}]"
        if self.shift:
            bias += f" + {self.shift!r}"
        code = [
            f"numbers = np.concatenate([{places}])",
            f"bias, weights = {bias}, numbers[np.array({self.weights.tolist()})]",
        ]
        if self.from_scores:
            code.append("weights = weights - bias[:, None]")
        if self.scaling:
            centre, spread = (each.tolist() for each in self.scaling)
            code.append(f"weights = weights / numbers[{spread}]")
            code.append(f"bias = bias - weights @ numbers[{centre}]")
        if self.negated:
            code.append("bias, weights = -bias, -weights")
        return [*code, "lines = np.column_stack([bias, weights])"]

    def among(self, places: Places) -> Floats:
        return self.lines(np.concatenate([places[each].ravel() for each in self.places]))

    def of(self, names: dict[str, Any]) -> Floats:
        found = (eval(place, {"np": np}, names) for place in self.places)
        return self.lines(np.concatenate([np.array(each, dtype=float).ravel() for each in found]))


def places_in(holder: Any, path: str, depth: int = 0) -> Places:
    """Return a copy of each number or small array of numbers that can be reached from here."""
    if isinstance(holder, Real | np.ndarray | list | tuple) and not isinstance(holder, bool):
        with suppress(ValueError, TypeError, OverflowError):
            if not 0 < np.size(holder) <= _MOST_NUMBERS:  # type: ignore[arg-type]
                return {}
            return {path: np.array(holder, dtype=float)}
    parts: dict[str, Any] = {}
    if isinstance(holder, dict):
        parts = {f"[{key!r}]": each for key, each in holder.items() if type(key) in (str, int)}
    elif isinstance(holder, list | tuple):
        parts = {f"[{at}]": each for at, each in enumerate(holder[: _MOST_ITEMS + 1])}
    elif depth == 0 or is_users(type(holder)):
        names = [*getattr(holder, "__dict__", ()), *getattr(holder, "__slots__", ())]
        parts = {f".{name}": getattr(holder, name, None) for name in names if name.isidentifier()}
    found: Places = {}
    if depth < _DEEPEST and (depth == 0 or len(parts) <= _MOST_ITEMS):
        for step, part in parts.items():
            found |= places_in(part, path + step, depth + 1)
    return found


def guesses(places: Places, width: int, count: int) -> Iterator[Reading]:
    """Yield the ways in which these places could hold `count` lines, those with a bias first."""
    biases = [place for place, numbers in places.items() if numbers.size == count]
    for held, grid in _grids(places, width, count):
        if grid.shape[1] > width:
            for sign in (1.0, -1.0):
                yield Reading(held, grid[:, 1:], grid[:, 0], sign)
                yield Reading(held, grid[:, :-1], grid[:, -1], sign)
            continue
        for bias, sign in itertools.product(biases, (1.0, -1.0)):
            if bias not in held:
                yield Reading((*held, bias), grid, grid.size + np.arange(count), sign)
        yield Reading(held, grid)


def _grids(places: Places, width: int, count: int) -> Iterator[tuple[tuple[str, ...], Indices]]:
    """Yield places that could hold weights, with the positions of each line's in a row."""
    for columns in (width + 1, width):
        at = np.arange(count * columns)
        for place, numbers in places.items():
            if numbers.size == at.size and (count == 1 or numbers.shape[0] == count):
                yield (place,), at.reshape(count, columns)
            if numbers.size == at.size and count > 1 and numbers.shape[0] == columns:
                yield (place,), at.reshape(columns, count).T
    # A beginner's model has w1 and w2, and one made of neurons has a vector in each.
    size, needed = (1, width) if count == 1 else (width + 1, count)
    alike = [place for place, numbers in places.items() if numbers.size == size]
    for first in range(len(alike) - needed + 1):
        yield tuple(alike[first : first + needed]), np.arange(size * needed).reshape(count, -1)


def _constants(model: Any, places: Places) -> list[float]:
    """Return the numbers with which predict might compare a score."""
    methods = (each for kind in type(model).__mro__ for each in vars(kind).values())
    written = (value for each in methods if is_users(each) for value in each.__code__.co_consts)
    held = (numbers.item() for numbers in places.values() if numbers.size == 1)
    numbers = (float(each) for each in (*held, *written) if type(each) in (int, float))
    return [each for each in dict.fromkeys(numbers) if 0 < abs(each) < 10]


def _all_guesses(
    model: Any, places: Places, width: int, counts: list[int], may_negate: bool
) -> Iterator[Reading]:
    plain = [each for count in counts for each in guesses(places, width, count)]
    for each in plain:
        yield each
        if len(each.weights) == 1:
            yield replace(each, shift=-0.5)
    yield from (replace(each, negated=True) for each in plain if may_negate)
    vectors = [place for place, numbers in places.items() if numbers.size == width]
    for each in plain:
        at = each.size + np.arange(width), each.size + width + np.arange(width)
        for pair in itertools.permutations([v for v in vectors if v not in each.places], 2):
            yield replace(each, places=each.places + pair, scaling=at)
    for constant, each in itertools.product(_constants(model, places), plain):
        if len(each.weights) == 1:
            yield replace(each, shift=-constant)


@contextmanager
def _holding(model: Any, reading: Reading, places: Places, numbers: Floats) -> Iterator[None]:
    """Put these numbers at the reading's places for a while."""
    before = {place: eval(place, {"model": model}) for place in reading.places}
    try:
        for place, old in before.items():
            new, numbers = np.split(numbers, [places[place].size])
            shaped = new.reshape(places[place].shape)
            value = shaped.view(type(old)) if isinstance(old, np.ndarray) else shaped.tolist()
            exec(f"{place} = value", {"model": model, "value": value})
        yield
    finally:
        for place, old in before.items():
            exec(f"{place} = value", {"model": model, "value": old})


def agrees(lines: Floats, rows: Floats, classes: Indices) -> bool:
    """Say whether the lines give these rows these classes, ties and rounding apart."""
    scores = rows @ lines[:, 1:].T + lines[:, 0]
    if len(lines) == 1:
        scores = np.column_stack([np.zeros(len(rows)), scores])
    if (classes >= scores.shape[1]).any():
        return False
    # A sigmoid of a tiny score is exactly a half, whatever the size of the weights.
    noise = _ROUNDING * (np.abs(rows) @ np.abs(lines[:, 1:]).T + np.abs(lines[:, 0])).max(axis=1)
    own = np.where(classes == NEITHER, scores.min(axis=1), scores[np.arange(len(rows)), classes])
    behind = scores.max(axis=1) - own
    return not (behind > noise + 1e-12).any()


def _probes(lines: Floats) -> Floats:
    """Return some rows all about, and some just either side of where two classes meet."""
    rows = np.random.RandomState(0).normal(0, 2, (41, lines.shape[1] - 1))
    line = lines[0] if len(lines) == 1 else lines[1] - lines[0]
    normal = line[1:] / (line[1:] @ line[1:])
    on_it = rows[:9] - np.outer(rows[:9] @ line[1:] + line[0], normal)
    return np.vstack([on_it + _BESIDE_THE_LINE * normal, on_it - _BESIDE_THE_LINE * normal, rows])


def _followed(lines: Floats, classify: Callable[[Floats], Indices]) -> bool:
    rows = _probes(lines)
    return bool(np.isfinite(rows).all()) and agrees(lines, rows, classify(rows))


def find(
    model: Any,
    classify: Callable[[Floats], Indices],
    width: int,
    counts: list[int],
    may_negate: bool,
) -> Reading | None:
    """Return where the model keeps the lines by which it classifies, if it has any."""
    places = places_in(model, "model")
    made_up = np.random.RandomState(1).uniform(0.6, 1.9, 4 * _MOST_NUMBERS)
    guessed: Iterator[Reading]
    guessed = itertools.islice(
        _all_guesses(model, places, width, counts, may_negate), _MOST_GUESSES
    )
    with suppress(Exception):  # One question about its own weights rules most guesses out.
        rows = np.random.RandomState(2).normal(0, 2, (41, width))
        classes = classify(rows)
        guessed = (each for each in guessed if agrees(each.among(places), rows, classes))
    for reading in guessed:
        numbers = made_up[: reading.size]
        with suppress(Exception), _holding(model, reading, places, numbers):
            if _followed(reading.lines(numbers), classify):
                return reading
    for method, count in itertools.product(scorers(type(model)), counts):
        at = np.arange(count * (width + 1)).reshape(width + 1, count).T
        scores = f"model.{method}(np.eye({width + 1}, {width}, -1))"
        reading = Reading((scores,), at[:, 1:], at[:, 0], from_scores=True)
        with suppress(Exception):
            if _followed(reading.of({"model": model}), classify):
                return reading
    return None


def usual_reading(places: Places, width: int, counts: list[int]) -> Reading | None:
    """Read the weights by their names and shapes alone: the bias is added, and comes first."""

    def oddness(reading: Reading) -> tuple[bool, bool, int]:
        first, *others = map(_last_word, reading.places)
        is_array, is_named = places[reading.places[0]].size > 1, bool(_WEIGHTS.match(first))
        if is_array and others:
            return False, not is_named, 0 if _BIAS.fullmatch(others[-1]) else 2
        return not is_array, not is_named, 3 * (reading.bias is None)

    every = (each for count in counts for each in guesses(places, width, count))
    return min(every, key=oddness, default=None)


def through_origin(model: Any, reading: Reading) -> AbstractContextManager[None]:
    """Give the model, for a while, weights under which every score is exactly on its threshold."""
    numbers = np.zeros(reading.size)
    if reading.bias is not None:
        numbers[reading.bias] = -reading.shift * reading.sign
    if reading.scaling:
        numbers[reading.scaling[1]] = 1
    return _holding(model, reading, places_in(model, "model"), numbers)


def the_same_among(places: Places, lines: Floats, like: Reading) -> Reading | None:
    """Return a reading of these places that gives those lines, with names like another's first."""

    def unlikeness(reading: Reading) -> int:
        return len(set(map(_last_word, reading.places)) - set(map(_last_word, like.places)))

    with suppress(KeyError, IndexError):
        if np.array_equal(like.among(places), lines, equal_nan=True):
            return like
    count, width = len(lines), lines.shape[1] - 1
    shifted = (
        replace(each, shift=like.shift, negated=like.negated)
        for each in guesses(places, width, count)
    )
    same = (each for each in shifted if np.array_equal(each.among(places), lines, equal_nan=True))
    with_bias = like.bias is not None
    return min(
        (each for each in same if (each.bias is not None) == with_bias),
        key=unlikeness,
        default=None,
    )


def namesake_among(places: Places, like: Reading) -> Reading | None:
    """Return that reading, or the same of a function's variables that are named as its places."""
    for wanted in (like.places, tuple(f"local[{_last_word(each)!r}]" for each in like.places)):
        there = places.keys() >= set(wanted)
        if there and sum(places[each].size for each in wanted) == like.size:
            return replace(like, places=wanted)
    return None


def _last_word(place: str) -> str:
    return str(re.findall(r"\w+", place)[-1]).strip("_")


def places_among(names: Mapping[str, Any], model: Any) -> Places:
    """Return the model's places, and then those of a function's own variables."""
    found = places_in(model, "model")
    for name, value in names.items():
        if value is not model and name.isidentifier():
            found |= places_in(value, f"local[{name!r}]", 1)
    return found
