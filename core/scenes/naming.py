"""Naming each run of a set by what sets it apart from the others."""

from collections.abc import Hashable
from functools import lru_cache
from typing import NamedTuple

from ..costs import PointwiseCost
from ..experiments.algorithms import FULL_BATCH
from ..experiments.experiment import Experiment
from ..experiments.features import EXTRA_SYMBOLS
from ..i18n.language import current_language, number, tr, vector, whole

_LONGEST_FORMULA = 16


class _Trait(NamedTuple):
    value: Hashable
    text: str
    usual: bool = False  # so it goes without saying, while there is anything else to say


def cost_title(cost: PointwiseCost) -> str:
    text = " ".join(cost.formula.split())
    if len(text) > _LONGEST_FORMULA:
        return text[: _LONGEST_FORMULA - 1] + "…"
    return text or str(cost.title)


def _traits(run: Experiment) -> dict[str, _Trait]:
    """Only those that bear on this run."""
    algorithm, size = run.algorithm, run.points_per_update
    start = run.start if any(run.start[3:]) else run.start[:3]
    extras = " ".join(EXTRA_SYMBOLS[name] for name in run.extras)
    traits = {
        "cost": _Trait(run.cost, cost_title(run.cost)),
        "algorithm": _Trait(algorithm, str(algorithm.label), algorithm is FULL_BATCH),
        "batch": _Trait(size, f"b = {whole(size)}" * run.uses("batch_size"), size >= len(run.data)),
        "rate": _Trait(run.rate, f"η = {number(run.rate, 6)}"),
        **{
            option.name: _Trait(value, f"{option.symbol} = {number(value, 6)}")
            for option, value in zip(algorithm.options, run.option_values.values(), strict=True)
        },
        "l2": _Trait(run.l2, f"λ = {number(run.l2, 6)}", not run.l2),
        "extras": _Trait(
            extras, tr("with {features}", features=extras) if extras else tr("straight"), not extras
        ),
        "standardise": _Trait(
            run.standardise, tr("standardised") if run.standardise else tr("not standardised")
        ),
        "start": _Trait(start, tr("from {weights}", weights=vector(map(number, start)))),
        "shuffle": _Trait(
            run.shuffle, tr("shuffled") if run.shuffle else tr("in order"), run.shuffle
        ),
        "seed": _Trait(run.seed, tr("seed {seed}", seed=run.seed)),
    }
    idle = {name for name in ("rate", "l2", "start", "shuffle", "seed") if not run.uses(name)}
    return {name: trait for name, trait in traits.items() if name not in idle}


@lru_cache(maxsize=4)
def _names(runs: tuple[Experiment, ...], _language: str) -> tuple[str, ...]:
    described = [_traits(run) for run in runs]
    names = []
    for traits in described:
        telling = [
            trait
            for name, trait in traits.items()
            if trait.text
            and any(name in other and other[name].value != trait.value for other in described)
        ]
        said = [trait for trait in telling if not trait.usual] or telling[:1] or [traits["cost"]]
        names.append(" · ".join(trait.text for trait in said))
    return tuple(
        f"{name} ({names[:position].count(name) + 1})" if name in names[:position] else name
        for position, name in enumerate(names)
    )


def names_of(runs: tuple[Experiment, ...]) -> tuple[str, ...]:
    """All different, and in the user's language."""
    return _names(runs, current_language())
