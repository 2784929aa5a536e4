"""A user's cost as the window sees it: a table of its values, never its code."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ..algorithms import SGD, Problem
from ..i18n.language import Message
from ..runs import stepping
from ..runs.cost_list import Cost
from ..support.arrays import Floats
from . import remote, running
from .probing import Profile
from .source import ClassName


class _FromTable:
    """An attribute that is read from the cost's table, with a default until there is one."""

    def __init__(self, read: Any) -> None:
        self._read = read

    def __set_name__(self, _: type, name: str) -> None:
        self._default = getattr(Cost, name, None)

    def __get__(self, cost: "UserCost", _: type) -> Any:
        return self._read(cost.profile) if cost and cost.profile.table else self._default


class UserCost(Cost):
    """Its curves are good to about five digits. Training calls the class itself, and is exact."""

    named: ClassName
    slot = "cost"
    repeatable = False
    k = _FromTable(lambda profile: profile.k)
    flaw = _FromTable(lambda profile: profile.flaw)
    uphill = _FromTable(lambda profile: profile.uphill)
    smooth = _FromTable(lambda profile: profile.table.smooth)
    scale_free = _FromTable(lambda profile: profile.table.scale_free)
    zero_is_positive = _FromTable(lambda profile: profile.table.zero_is_positive)
    margin_band = _FromTable(lambda profile: getattr(profile.table.twin, "margin_band", False))
    log_odds = _FromTable(lambda profile: getattr(profile.table.twin, "log_odds", 0.0))

    def __init__(self, named: ClassName) -> None:
        self.named, self.name, self.title = named, named.unique, named.title

    def succeeding(self, earlier: Cost) -> "UserCost":
        return self

    @property
    def profile(self) -> Profile:
        return remote.profiles.get(self.named) or Profile()

    @property
    def ready(self) -> bool:  # type: ignore[override]
        return self.profile.table is not None

    @property
    def sums_over_points(self) -> bool:  # type: ignore[override]
        return self.profile.sums_over_points

    @property
    def rule(self) -> Message:  # type: ignore[override]
        twin = self.profile.table and self.profile.table.twin
        return twin.rule if twin else Message("{text}", text="get_gradient(1, y, s)")

    @property
    def summary(self) -> Message:  # type: ignore[override]
        shown = self.profile.shown if self.named in remote.profiles else None
        return shown or Message("Each point pulls as hard as your get_gradient says.")

    def penalty(self, y: Floats, score: Floats) -> Floats:
        table = self.profile.table
        return table.penalty(y, score) if table else np.nan * y * score

    def error_term(self, y: Floats, score: Floats) -> Floats:
        table = self.profile.table
        return table.error_term(y, score) if table else np.nan * y * score

    def run(
        self, job: Callable[..., Iterator[Floats]], sgd: SGD, problem: Problem, *more: Any
    ) -> Iterator[Floats]:
        if job is stepping.after_each_update and not self.profile.repeatable:
            job = running.replayed_from_the_start
        return remote.rows_from(running.Order(self.named, job, sgd, problem, more))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, UserCost) and other.named == self.named

    def __hash__(self) -> int:
        return hash(self.named)

    def __repr__(self) -> str:
        return f"UserCost({self.name!r})"
