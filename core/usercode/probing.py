"""In the child process, this learns a user's cost by its values, on a copy that never trains."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from ..formula.cost_table import CostTable
from ..i18n.language import Message
from ..support import review
from ..support.arrays import Floats
from ..verdicts.cost_probe import Probe
from .definitions import define
from .host import SECONDS_PER_RUN, guarded, in_words
from .source import ClassName, CodeError

# Whoever edits the gradient in front of a class leaves get_cost as it was, and has made no mistake.
_LEFT_BEHIND = Message("get_cost no longer matches r, so the cost shown is the integral of r.")
_NO_CURVE = Message("Your gradient has no curve for one point, so the cost shown is its mistakes.")


@dataclass(frozen=True)
class Profile:
    """What probing has found out about a user's class. By default nothing is known."""

    table: CostTable | None = None
    k: float = 1.0
    sums_over_points: bool = False  # whether the gradient is Σ r·x, as the arithmetic lays it out
    repeatable: bool = False  # whether the same points always get the same gradient
    flaw: Message | None = None
    uphill: bool = False  # whether its flaw is only that it is written to be subtracted
    shown: Message | None = _NO_CURVE  # how the cost on screen differs from what get_cost returns
    notices: tuple[CodeError, ...] = ()


def profile_of(named: ClassName, d: int) -> Profile:
    """Probe the cost with `d` weights. Whatever fails only leaves something unknown."""
    with suppress(CodeError):
        kind = define(named)
        with guarded(named.name, named.source, SECONDS_PER_RUN):
            return _probed(named, Probe(kind(), d))
    return Profile()


def _probed(named: ClassName, probe: Probe) -> Profile:
    before = probe.gradient()
    if not probe.is_pointwise():
        return Profile(repeatable=_is_as_before(probe, before))
    wrong_way, mismatch = probe.wrong_way(), probe.mismatch()
    k = None if mismatch else probe.slope_factor()
    # Where get_cost is not what is descended, a verdict that went by it would be false.
    table = CostTable(probe.error_terms, None if k is None else probe.penalties, k or 1.0)
    if not _is_as_before(probe, before):
        return Profile()
    if mismatch and not named.source.origin:
        mismatch = review.ClassError(mismatch.name, _LEFT_BEHIND, mismatch.line, mismatch.file)
    notices = tuple(in_words(each, named.source) for each in (wrong_way, mismatch) if each)
    return Profile(
        table,
        abs(k or 1.0),
        probe.sums_over_points(),
        repeatable=True,
        flaw=notices[0].message if wrong_way else None,
        uphill=probe.is_uphill(),
        shown=_shown(probe, table, k is not None),
        notices=notices,
    )


def _is_as_before(probe: Probe, gradient: Floats) -> bool:
    return bool(np.array_equal(probe.gradient(), gradient))


def _shown(probe: Probe, table: CostTable, by_get_cost: bool) -> Message | None:
    if not by_get_cost:
        if np.isnan(probe.batch_cost()):
            return table.origin
        return Message("The cost shown is the integral of your r, and not what get_cost returns.")
    mean = probe.mean_penalty()
    if np.isclose(probe.batch_cost(), mean):
        return None
    if np.isclose(probe.batch_cost(), mean * len(probe.y)):
        return Message("The cost shown is your get_cost divided by the number of points.")
    return Message("The cost shown is the mean of your get_cost for each point alone.")
