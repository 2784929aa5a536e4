"""The kinds of setting. `Experiment` declares each setting once, as one of these.

Its range, its flag, its field in the window, its part in a run's name, its sweep and the
argument that it fills all follow from that declaration.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

from ..data.features import EXTRA_SYMBOLS
from ..i18n.language import Message, number, tr, vector, whole
from ..plumbing.limits import check_names, check_range

MAX_WEIGHT = 1e100
_MOST_LISTED = 6  # start weights in the name of a run


@dataclass(frozen=True)
class Setting:
    default: Any
    title: Message  # beside its field, in --help, and where a value is refused
    argument: str = ""  # of the algorithm's class; none where it shapes the points instead
    optional: bool = False  # its default turns it off, and so goes without saying
    particular: bool = False  # few algorithms have it; its flag picks one, and its field comes then
    of_problem: bool = False  # it changes the cost, so an algorithm that ignores it turns it off
    of_model: bool = False  # it describes the model, which has a control of its own
    plural: Message | None = None  # where Compare always offers to vary it
    name: str = ""  # of the experiment's field, the flag and the file's field

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    def check(self, value: Any) -> None:
        """Raise an `InputError` if the value is out of range."""

    def phrase(self, value: Any) -> str:
        """Return how a run's name says that it has this value."""
        raise NotImplementedError


@dataclass(frozen=True, kw_only=True)
class Number(Setting):
    least: float
    most: float
    whole: bool = False
    symbol: str = ""  # in the update rule
    wording: Message | None = None  # before the value in a run's name, where it has no symbol
    shared: bool = False  # by all the runs of a scene, so that no sweep can vary it
    # The rest describe its sweep. The two functions take an experiment.
    span: Callable[[Any], tuple[float, float]] | None = None  # None is from `least` to `most`
    limit: Callable[[Any], float | None] | None = None  # beyond which training must diverge
    logarithmic: bool = False
    ordered: bool = True  # False where a value is only a name, no nearer to one than to another

    def check(self, value: float | None) -> None:
        if value is not None:
            check_range(self.title, value, self.least, self.most)

    def figure(self, value: float) -> str:
        return whole(int(value)) if self.whole else number(value, 6)

    def phrase(self, value: float) -> str:
        figure = self.figure(value)
        return (
            f"{self.symbol} = {figure}" if self.symbol else f"{self.wording or self.title} {figure}"
        )


OWN_PREFIX = "argument."  # keeps a class's argument apart from our settings, whatever it is called


@dataclass(frozen=True, kw_only=True)
class OwnNumber(Number):
    """An argument of a user's class. Its `default` is the value that it has now."""

    instead_of: str = ""  # our setting that does the same job


@dataclass(frozen=True, kw_only=True)
class Switch(Setting):
    on: Message  # in a run's name
    off: Message

    def phrase(self, value: bool) -> str:
        return str(self.on if value else self.off)


@dataclass(frozen=True, kw_only=True)
class Choice(Setting):
    """A setting that is one of a few names."""

    titles: Mapping[str, Message]

    def check(self, value: str) -> None:
        check_names((value,), self.titles)

    def phrase(self, value: str) -> str:
        return str(self.titles[value])


class Units(Number):
    """The number of hidden units, or None for one neuron."""

    def phrase(self, value: float | None) -> str:
        if value is None:
            return tr("one neuron")
        return tr("1 unit") if value == 1 else tr("{count} units", count=int(value))


class Start(Setting):
    """The weights that training starts from. A network with none draws them from the seed."""

    def check(self, value: tuple[float, ...]) -> None:
        for weight in value:
            check_range(Message("Each start weight"), weight, -MAX_WEIGHT, MAX_WEIGHT)

    def phrase(self, value: tuple[float, ...]) -> str:
        if not value:
            return tr("random start")
        if len(value) > _MOST_LISTED:
            alike = len(set(value)) == 1
            return tr("from all {weight}", weight=value[0]) if alike else tr("chosen start")
        telling = value if any(value[3:]) else value[:3]
        return tr("from {weights}", weights=vector(map(number, telling)))


class Extras(Setting):
    """The quadratic features that are added to the data's own."""

    def check(self, value: tuple[str, ...]) -> None:
        check_names(value, EXTRA_SYMBOLS)

    def phrase(self, value: tuple[str, ...]) -> str:
        if not value:
            return tr("straight")
        if len(value) == len(EXTRA_SYMBOLS):
            return tr("quadratic features")
        return tr("with {features}", features=" ".join(EXTRA_SYMBOLS[name] for name in value))


def declare(setting: Setting) -> Any:
    """Make the field of a dataclass that holds this setting."""
    return field(default=setting.default, metadata={"setting": setting})


def declared_in(holder: Any) -> dict[str, Setting]:
    return {
        each.name: replace(each.metadata["setting"], name=each.name)
        for each in fields(holder)
        if each.metadata
    }
