"""Text and numbers in the user's language.

A message is an English template with named values. The template is also its code in the
catalogues beside this file, so a message made in one language can be shown later in another.
"""

import locale
import math
import os
import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from decimal import ROUND_HALF_UP, Decimal
from functools import cache
from importlib.resources import files
from numbers import Integral, Real

LANGUAGES = {"en": "English", "pt_BR": "Português (Brasil)"}
_SWAP_MARKS = str.maketrans(",.", ".,")
_language = "en"


def set_language(language: str) -> None:
    global _language
    _language = language


def current_language() -> str:
    return _language


def best_language(locale_name: str) -> str:
    return "pt_BR" if locale_name.lower().startswith("pt") else "en"


def language_of_environment() -> str:
    names = (os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, names), "")
    if sys.platform == "win32" and not name:  # which seldom has those variables
        import ctypes

        name = locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    return best_language(name)


@cache
def _catalogue(language: str) -> dict[str, str]:
    if language == "en":
        return {}
    import polib

    text = (files(__package__) / f"{language}.po").read_text(encoding="utf-8")
    return {entry.msgid: entry.msgstr for entry in polib.pofile(text).translated_entries()}


def translate(text: str) -> str:
    """Look up text that was marked as a `Message` elsewhere."""
    return _catalogue(_language).get(text, text)


class Message:
    """Text that is translated when it is shown. Strings among its values stay as they are."""

    def __init__(self, template: str, /, **values: object) -> None:
        self.template = template
        self.values = values

    def __str__(self) -> str:
        words = {name: _in_words(value) for name, value in self.values.items()}
        return translate(self.template).format(**words)

    def __repr__(self) -> str:
        return f"Message({self.template!r}, **{self.values!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(self.template)


def tr(template: str, /, **values: object) -> str:
    return str(Message(template, **values))


def joined(first: Message, *others: Message) -> Message:
    """Join several sentences into one message."""
    return Message("{first} {second}", first=first, second=joined(*others)) if others else first


class InputError(ValueError):
    """An error that the user can put right, with a message that names the cause."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message


def _in_words(value: object) -> str:
    if isinstance(value, Integral):
        return whole(int(value))
    if isinstance(value, Real):
        return number(float(value))
    if isinstance(value, list | tuple):
        return ", ".join(map(_in_words, value))
    return str(value)


def _decimal_comma() -> bool:
    return _language == "pt_BR"


def _localise(digits: str) -> str:
    digits = re.sub(r"e\+?(-?)0*(?=\d)", r"e\1", digits).replace("-", "−")
    return digits.translate(_SWAP_MARKS) if _decimal_comma() else digits


def whole(value: int) -> str:
    return _localise(f"{value:,}")


def number(value: float, digits: int = 3) -> str:
    """Write at least `digits` significant digits, with no trailing zeros and never "nan"."""
    if not math.isfinite(value):
        return tr("undefined")
    if 10**digits - 0.5 <= abs(value) < 1e6:
        return _localise(f"{value:.0f}")
    return _localise(f"{value + 0.0:.{digits}g}")


@dataclass(frozen=True)
class Precise:
    """A number that needs more digits than a message gives by default."""

    value: float
    digits: int

    def __str__(self) -> str:
        return whole(self.value) if isinstance(self.value, int) else number(self.value, self.digits)


def steady(value: float, digits: int = 3) -> str:
    """Write a number with at least two decimals, so that its width seldom changes in play."""
    if value and not 1e-4 <= abs(value) < 1e4:
        return number(value, digits)
    places = max(2, digits - 1 - math.floor(math.log10(abs(value) or 1)))
    figures = f"{value + 0.0:.{places}f}"
    return _localise(re.sub(r"(\.\d\d\d*?)0+$", r"\1", figures))


def percent(share: float) -> str:
    """Round to a whole percent, halves up, or to the first decimal that avoids 0% and 100%."""
    exact = Decimal(f"{100 * share:.10f}")  # as a float, 29 of 200 is just short of 14.5
    for places in range(11):
        rounded = exact.quantize(Decimal(10) ** -places, ROUND_HALF_UP)
        if rounded == exact or rounded not in (0, 100):
            break
    return _localise(f"{rounded:f}%")


def date_and_time(moment: datetime, seconds: bool = False) -> Message:
    year, month, day = f"{moment:%Y %m %d}".split()
    time = f"{moment:%H:%M:%S}" if seconds else f"{moment:%H:%M}"
    return Message("{year}-{month}-{day} {time}", year=year, month=month, day=day, time=time)


def signed(label: float) -> str:
    return "+1" if label > 0 else "−1"


def vector(parts: Iterable[str]) -> str:
    """Join the parts in brackets. A lone one needs none."""
    figures = list(parts)
    text = ("; " if _decimal_comma() else ", ").join(figures)
    return text if len(figures) == 1 else f"({text})"


def parse_number(text: str) -> float:
    """Read a typed number, with a decimal comma or point."""
    plain = text.strip().replace("−", "-").replace(",", ".")
    if re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", plain) and math.isfinite(
        float(plain)
    ):
        return float(plain)
    raise InputError(Message("“{text}” is not a number.", text=text.strip()[:40]))


def parse_whole(text: str) -> int:
    """Read a typed whole number. 10,000 and 10.000 both mean ten thousand."""
    plain = text.strip()
    if re.fullmatch(r"[1-9]\d{0,2}([., ]\d{3}){1,5}", plain):
        return int(re.sub(r"\D", "", plain))
    value = parse_number(plain)
    if not value.is_integer():
        raise InputError(Message("“{text}” is not a whole number.", text=plain[:40]))
    return int(value)
