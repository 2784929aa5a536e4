"""Refusing a number or a name that a user gave, in words that say what would do."""

from collections.abc import Collection, Sequence

from ..i18n.language import InputError, Message, Precise

MAX_SEED = 2**32 - 1


def check_range(what: Message, value: float, least: float, most: float) -> None:
    if not least <= value <= most:
        raise InputError(
            Message(
                "{what} must be between {least} and {most}.",
                what=what,
                least=Precise(least, 6),
                most=Precise(most, 6),
            )
        )


def check_names(names: Sequence[str], known: Collection[str]) -> None:
    for position, name in enumerate(names):
        if name not in known:
            raise InputError(
                Message("“{name}” is not one of {known}.", name=name[:40], known=tuple(known))
            )
        if name in names[:position]:
            raise InputError(Message("“{name}” is listed twice.", name=name))
