"""Cutting a typed formula into tokens, each of which keeps its place for messages."""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple, NoReturn

from ..i18n.language import InputError, Message

_SPELLINGS = {
    "σ": "sigmoid",
    "π": "pi",
    "√": "sqrt",
    "máx": "max",
    "mín": "min",
    "sgn": "sign",
    "sinal": "sign",
    "degrau": "step",
    "**": "^",
}
# One character for one, so that offsets still refer to the text as typed.
_LOOKALIKES = str.maketrans("−–—‐‑·⋅∙×∗÷ˆ\u200b\ufeff", "-----*****/^  ")
_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")

_NUMBER = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
COMMA_NUMBER = re.compile(r"[0-9]+,[0-9]+(?:[eE][+-]?[0-9]+)?")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2},[0-9]{3}")
_PATTERNS = {
    "number": _NUMBER,
    "superscript": re.compile(r"⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+"),
    "name": re.compile(r"[σπ√]|[A-Za-zÀ-ÖØ-öø-ÿ][A-Za-zÀ-ÖØ-öø-ÿ0-9_]*"),
    "open": re.compile(r"[(\[{]"),
    "close": re.compile(r"[)\]}]"),
    "separator": re.compile(r"[,;]"),
    "operator": re.compile(r"\*\*|[-+*/^]"),
}


class FormulaError(InputError):
    """A mistake in a formula, at `text[start:end]`."""

    def __init__(self, message: Message, start: int, end: int) -> None:
        super().__init__(message)
        self.start, self.end = start, end

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.message, self.start, self.end)


class Token(NamedTuple):
    kind: str  # a key of _PATTERNS, or "end"
    word: str  # in its standard spelling
    typed: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.typed)

    def reject(self, message: Message) -> NoReturn:
        """Raise `message`, with this token as its {text} and {place}."""
        shown = " ".join(self.typed.split())
        if len(shown) > 30:
            shown = shown[:29] + "…"
        message.values = {"text": shown, "place": self.start + 1, **message.values}
        raise FormulaError(message, self.start, self.end)


def tokens_of(text: str, variadic: Container[str]) -> Iterator[Token]:
    """Split the text into tokens. In the `variadic` functions, a comma separates arguments."""
    plain = text.translate(_LOOKALIKES)
    owners = [""]  # the word before each open bracket, innermost last
    word, start = "", 0
    while start < len(plain):
        if plain[start].isspace():
            start += 1
            continue
        commas_separate = ";" not in plain and owners[-1] in variadic
        if not commas_separate and (match := COMMA_NUMBER.match(plain, start)):
            token = Token("number", match[0].replace(",", "."), match[0], start)
            if ";" not in plain:
                _check_decimal_comma(token, owners[-1], plain[token.end :])
        else:
            token = _token_at(start, plain, text)
        if token.kind == "open":
            owners.append(word)
        elif token.kind == "close" and len(owners) > 1:
            owners.pop()
        yield token
        word, start = token.word, token.end
    yield Token("end", "", "", len(text))


def _token_at(start: int, plain: str, text: str) -> Token:
    for kind, pattern in _PATTERNS.items():
        if match := pattern.match(plain, start):
            word = match[0].lower().translate(_LOWERED)
            return Token(kind, _SPELLINGS.get(word, word), text[start : match.end()], start)
    raise FormulaError(_why_not_allowed(text[start], start + 1), start, start + 1)


def _why_not_allowed(character: str, place: int) -> Message:
    if character == "|":
        return Message("Write abs(…) instead of the “|” at character {place}.", place=place)
    shown = character if character.isprintable() else f"U+{ord(character):04X}"
    return Message(
        "“{text}” at character {place} cannot be part of a formula.", text=shown, place=place
    )


def _check_decimal_comma(number: Token, owner: str, rest: str) -> None:
    if _THOUSANDS.fullmatch(number.typed):
        number.reject(
            Message(
                "The comma in “{text}” at character {place} could mark decimals or thousands: "
                "use a decimal point, or leave it out."
            )
        )
    if owner == "log" and number.typed.endswith((",2", ",10")) and rest.lstrip().startswith(")"):
        number.reject(
            Message(
                "The comma in “{text}” at character {place} could mark decimals or a base: "
                "use a decimal point, or log2 or log10."
            )
        )
