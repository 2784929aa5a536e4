"""A verdict says how a run ended and why. A fix is a change that might mend it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum

from ..i18n.language import Message
from ..runs.experiment import Experiment


class Kind(StrEnum):
    """The worst comes first."""

    FAILED = "failed"
    DIVERGED = "diverged"
    CYCLING = "cycling"
    GROWING = "growing"
    STOPPED = "stopped"  # a user's class ended, and nothing shows that it had converged
    DESCENDING = "descending"
    SETTLED = "settled"


KINDS = {
    Kind.FAILED: Message("Failed"),
    Kind.DIVERGED: Message("Diverged"),
    Kind.CYCLING: Message("Cycling"),
    Kind.GROWING: Message("Growing"),
    Kind.STOPPED: Message("Stopped"),
    Kind.DESCENDING: Message("Descending"),
    Kind.SETTLED: Message("Settled"),
}
# A guess that changes only numbers has this title, until its trials have settled on them.
NUMBERS_ALONE = Message("Adjust the settings")


@dataclass(frozen=True)
class Fix:
    experiment: Experiment
    title: Message = NUMBERS_ALONE


@dataclass(frozen=True)
class Verdict:
    kind: Kind
    cause: Message
    guess: Callable[[Experiment], list[Fix]] | None = field(default=None, compare=False)
    fault: bool = False
    fixes: tuple[Fix, ...] = ()  # those of its guesses that were trained, and seen to work
    concern: Message | None = None  # in a word or two, where training went well and still failed
    hovers: bool = False  # it is as settled as it will ever be, but its weights never rest

    @property
    def title(self) -> Message:
        return self.concern or (Message("Hovering") if self.hovers else KINDS[self.kind])

    @property
    def alarming(self) -> bool:
        return self.fault or self.concern is not None

    @property
    def broke_down(self) -> bool:
        """Say whether its last weights mean nothing."""
        return self.kind in (Kind.FAILED, Kind.DIVERGED)

    def guesses(self, experiment: Experiment) -> list[Fix]:
        return self.guess(experiment) if self.guess else []
