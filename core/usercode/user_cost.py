"""A user's cost, as this process sees it: its curves by a table, and never its code."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ..algorithms import SGD, Problem
from ..i18n.language import Message
from ..runs.cost_list import Cost
from ..support.arrays import Floats
from . import remote, running
from .host import ClassName
from .inspection import CostReport


def title_of(named: ClassName) -> Message:
    if named.source.origin:
        return Message("{text}", text=named.name)
    return Message("{name} (edited)", name=named.name)


class _Reported:
    """An attribute that is known once the class has been run, and has its default until then."""

    def __init__(self, read: Any) -> None:
        self._read = read

    def __set_name__(self, _: type, name: str) -> None:
        self._default = getattr(Cost, name, None)

    def __get__(self, cost: "UserCost", _: type) -> Any:
        return self._read(cost.report) if cost and cost.report else self._default


class UserCost(Cost):
    """Its curves are good to about five digits. Training calls the class itself, and is exact."""

    repeatable = False
    k = _Reported(lambda report: report.k)
    flaw = _Reported(lambda report: report.flaw)
    smooth = _Reported(lambda report: report.table.smooth)
    scale_free = _Reported(lambda report: report.table.scale_free)
    zero_is_positive = _Reported(lambda report: report.table.zero_is_positive)
    sums_over_points = _Reported(lambda report: report.sums_over_points)
    margin_band = _Reported(lambda report: getattr(report.table.twin, "margin_band", False))
    log_odds = _Reported(lambda report: getattr(report.table.twin, "log_odds", 0.0))

    def __init__(self, named: ClassName) -> None:
        self.named, self.name, self.title = named, named.name, title_of(named)

    @property
    def report(self) -> CostReport | None:
        loaded = remote.reports.get(self.named.source)
        found = loaded and loaded.classes.get(self.name)
        return found if isinstance(found, CostReport) else None

    @property
    def ready(self) -> bool:  # type: ignore[override]
        return self.report is not None

    @property
    def rule(self) -> Message:  # type: ignore[override]
        twin = self.report and self.report.table.twin
        return twin.rule if twin else Message("{text}", text="get_gradient(1, y, s)")

    @property
    def summary(self) -> Message:  # type: ignore[override]
        origin = self.report.table.origin if self.report else None
        return origin or Message("Each point pulls as hard as your get_gradient says.")

    def penalty(self, y: Floats, score: Floats) -> Floats:
        return self.report.table.penalty(y, score) if self.report else np.nan * y * score

    def error_term(self, y: Floats, score: Floats) -> Floats:
        return self.report.table.error_term(y, score) if self.report else np.nan * y * score

    def run(
        self, job: Callable[..., Iterator[Floats]], sgd: SGD, problem: Problem, *more: Any
    ) -> Iterator[Floats]:
        return remote.rows_from(running.with_own_cost, self.named, job, sgd, problem, *more)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, UserCost) and other.named == self.named

    def __hash__(self) -> int:
        return hash(self.named)

    def __repr__(self) -> str:
        return f"UserCost({self.name!r})"
