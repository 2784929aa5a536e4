"""The verdict on a finished run: its diagnosis, and the fixes that were seen to work."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..i18n.language import Message
from .diagnosis import diagnose
from .run import Run, finish
from .trials import Fix, tried

__all__ = ["KINDS", "Fix", "Verdict", "judge", "verdict_of"]

KINDS = {
    "settled": Message("Settled"),
    "descending": Message("Descending"),
    "cycling": Message("Cycling"),
    "growing": Message("Growing"),
    "diverged": Message("Diverged"),
    "failed": Message("Failed"),
}


@dataclass(frozen=True)
class Verdict:
    kind: str
    cause: Message
    fixes: tuple[Fix, ...] = ()
    fault: bool = False


def judge(run: Run) -> Iterator[Verdict | None]:
    diagnosis = diagnose(run)
    fixes: list[Fix] = []
    for remedy in diagnosis.remedies(run.experiment):
        yield None
        fix = yield from tried(run, remedy)
        if fix and fix not in fixes:
            fixes.append(fix)
    yield Verdict(diagnosis.kind, diagnosis.cause, tuple(fixes), diagnosis.fault)


def verdict_of(run: Run) -> Verdict:
    return finish(judge(run))
