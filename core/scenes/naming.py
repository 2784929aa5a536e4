"""Naming each run of a set by what sets it apart from the others."""

from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache
from itertools import combinations
from typing import Any, NamedTuple

from ..i18n.language import current_language
from ..runs.algorithm_list import FULL_BATCH
from ..runs.cost_list import Cost
from ..runs.experiment import SETTINGS, Experiment

_LONGEST_FORMULA = 16
_ROOM_FOR_NAMES = 72  # in characters, for the whole set


class _Trait(NamedTuple):
    value: Hashable
    text: str
    usual: bool = False  # so it goes without saying, while there is anything else to say


_Traits = dict[str, _Trait]


def cost_title(cost: Cost) -> str:
    text = " ".join(cost.formula.split())
    if len(text) > _LONGEST_FORMULA:
        return text[: _LONGEST_FORMULA - 1] + "…"
    return text or str(cost.title)


def files_to_name(parts: Iterable[Any]) -> dict[object, str]:
    """Return what to put after the title of each class that has a namesake in another file."""
    own = [part for part in parts if part.named and part.named.source.origin]
    return {
        part: f" ({part.named.source.origin})"
        for part in own
        if len({each.named.source.origin for each in own if each.name == part.name}) > 1
    }


def _traits(run: Experiment, files: dict[object, str]) -> _Traits:
    """Return only those that bear on this run."""
    algorithm = run.algorithm
    label = str(algorithm.label) + files.get(algorithm, "")
    cost = cost_title(run.cost) + files.get(run.cost, "")
    traits = {
        "cost": _Trait(run.cost, cost),
        "algorithm": _Trait(algorithm.named or algorithm, label, algorithm is FULL_BATCH),
    }
    if run.cost.only_measures:
        del traits["cost"]
    for name, phrase in algorithm.particulars(run).items():
        traits[f"{algorithm.name}.{name}"] = _Trait(phrase, phrase)
    # A batch of a chosen size differs from one that its algorithm fixes, which needs no words.
    size = run.points_per_update
    words = SETTINGS["batch_size"].phrase(size) if run.uses("batch_size") else ""
    traits["batch_size"] = _Trait(size, words, size >= len(run.data))
    for name, setting in SETTINGS.items():
        if run.uses(name) and name not in traits:
            value = getattr(run, name)
            phrase = setting.phrase(value)
            traits[name] = _Trait(phrase, phrase, setting.optional and value == setting.default)
    return traits


def _differs(traits: _Traits, other: _Traits, name: str) -> bool:
    causes = ("bias", "hidden")  # either changes the start too, and is named already
    if name == "start" and name in other and any(traits.get(c) != other.get(c) for c in causes):
        return False
    return name not in other or other[name].value != traits[name].value


def _telling(traits: _Traits, everyone: list[_Traits]) -> list[str]:
    """Return the traits in which some other run differs from this one."""
    return [
        name
        for name, trait in traits.items()
        if trait.text and any(name in other and _differs(traits, other, name) for other in everyone)
    ]


def _all_unusual(traits: _Traits, everyone: list[_Traits]) -> list[str]:
    telling = _telling(traits, everyone)
    return [name for name in telling if not traits[name].usual] or telling[:1]


def _fewest(traits: _Traits, everyone: list[_Traits]) -> list[str]:
    """Return the fewest traits that tell this run from all the others.

    The rarest comes first, since a long name loses its end.
    """
    unlike = {
        name: {run for run, other in enumerate(everyone) if _differs(traits, other, name)}
        for name in _telling(traits, everyone)
    }
    ranked = sorted(unlike, key=lambda name: (traits[name].usual, -len(unlike[name])))
    others = set().union(*unlike.values())
    choices = (names for count in range(len(ranked) + 1) for names in combinations(ranked, count))
    return next(list(c) for c in choices if set().union(*(unlike[name] for name in c)) == others)


def _named_by(
    choose: Callable[[_Traits, list[_Traits]], list[str]], everyone: list[_Traits]
) -> tuple[str, ...]:
    names = [
        " · ".join(traits[name].text for name in choose(traits, everyone) or [*traits][:1])
        for traits in everyone
    ]
    return tuple(
        f"{name} ({names[:position].count(name) + 1})" if name in names[:position] else name
        for position, name in enumerate(names)
    )


@lru_cache(maxsize=4)
def _names(runs: tuple[Experiment, ...], _language: str) -> tuple[tuple[str, ...], ...]:
    files = files_to_name(part for run in runs for part in (run.cost, run.algorithm))
    everyone = [_traits(run, files) for run in runs]
    full = _named_by(_all_unusual, everyone)
    return full if sum(map(len, full)) <= _ROOM_FOR_NAMES else _named_by(_fewest, everyone), full


def names_of(runs: tuple[Experiment, ...]) -> tuple[str, ...]:
    """Return a different name for each run, saying all that differs while there is room."""
    return _names(runs, current_language())[0]


def full_names_of(runs: tuple[Experiment, ...]) -> tuple[str, ...]:
    return _names(runs, current_language())[1]
