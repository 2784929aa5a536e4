"""A cost typed as text, such as `max(0, 1-m)^2`.

Formulas arrive in shared files, so the text never reaches Python's own parser. The small one
here builds an expression from the tables below, and keeps the place of each token for messages.
"""

import math
import re
from collections.abc import Iterator
from functools import partial, reduce
from typing import NamedTuple, NoReturn

import numpy as np

from . import derivatives
from .arrays import Floats
from .costs import PointwiseCost
from .derivatives import Constant, Expression, Values, call, combine
from .language import InputError, Message

MAX_LENGTH = 300
MAX_DEPTH = 20
SMALLEST_NUMBER, LARGEST_NUMBER = 1e-30, 1e30

EXAMPLES: tuple[tuple[Message, str], ...] = (
    (Message("Exponential"), "exp(-m)"),
    (Message("Squared hinge"), "max(0, 1-m)^2"),
    (Message("Modified Huber"), "max(0, 1-m)^2 - max(0, -1-m)^2"),
)

NAMES = {
    "m": derivatives.Margin(),
    "y": derivatives.Label(),
    "s": derivatives.Score(),
    "e": Constant(math.e),
    "pi": Constant(math.pi),
}
FUNCTIONS = {
    "exp": derivatives.EXP,
    "ln": derivatives.LOG,
    "log": derivatives.LOG,
    "log1p": derivatives.LOG1P,
    "log2": derivatives.LOG2,
    "log10": derivatives.LOG10,
    "sqrt": derivatives.SQRT,
    "abs": derivatives.ABS,
    "relu": derivatives.RELU,
    "sigmoid": derivatives.SIGMOID,
    "softplus": derivatives.SOFTPLUS,
    "tanh": derivatives.TANH,
    "cosh": derivatives.COSH,
    "sinh": derivatives.SINH,
    "atan": derivatives.ATAN,
}
EXTREMES = {"max": derivatives.MAX, "min": derivatives.MIN}

_SUMS = {"+": derivatives.ADD, "-": derivatives.SUBTRACT}
_PRODUCTS = {"*": derivatives.MULTIPLY, "/": derivatives.DIVIDE}
_BRACKETS = {"(": ")", "[": "]", "{": "}"}
_SPELLINGS = {"σ": "sigmoid", "π": "pi", "√": "sqrt", "máx": "max", "mín": "min", "**": "^"}
# One character for one, so that offsets still refer to the text as typed.
_LOOKALIKES = str.maketrans("−–—‐‑·⋅∙×∗÷ˆ\u200b\ufeff", "-----*****/^  ")
_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")

_NUMBER = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
_COMMA_NUMBER = re.compile(r"[0-9]+,[0-9]+(?:[eE][+-]?[0-9]+)?")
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


class FormulaCost(PointwiseCost):
    """A typed penalty and its exact error term. Undefined values come back as NaN or ±inf."""

    name = "formula"
    title = Message("Formula")
    rule = Message("−d(penalty)/ds")
    code = "(penalty(y, s - 1e-6) - penalty(y, s + 1e-6)) / 2e-6"
    summary = Message("Each point pulls as hard as your penalty slopes at its score.")

    def __init__(self, text: str) -> None:
        self.text = text
        self._expression = _parse(text)

    @np.errstate(all="ignore")
    def penalty(self, y: Floats, score: Floats) -> Floats:
        y, score = np.asarray(y, dtype=float), np.asarray(score, dtype=float)
        return _one_per_point(self._expression.value(y, score), y, score)

    @np.errstate(all="ignore")
    def error_term(self, y: Floats, score: Floats) -> Floats:
        y, score = np.asarray(y, dtype=float), np.asarray(score, dtype=float)
        # Subtracting, unlike negating, never gives −0.
        return _one_per_point(0.0 - self._expression.slope(y, score), y, score)

    def penalty_code(self) -> str:
        return self._expression.as_numpy()

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.text,)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.text!r})"


def _one_per_point(values: Values, y: Floats, score: Floats) -> Floats:
    """A new array of the full shape: the formula `s` would otherwise hand back its own input."""
    result = np.empty(np.broadcast(y, score).shape)
    result[...] = values
    return result


def _parse(text: str) -> Expression:
    if len(text) > MAX_LENGTH:
        message = Message("The formula is longer than {limit} characters.", limit=MAX_LENGTH)
        raise FormulaError(message, MAX_LENGTH, len(text))
    with np.errstate(all="ignore"):
        expression = _Parser(text).formula()
    if not expression.uses_score:
        message = Message("The formula has no m or s, so it has no slope and cannot train.")
        raise FormulaError(message, 0, len(text))
    return expression


class _Token(NamedTuple):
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


def _tokens(text: str) -> Iterator[_Token]:
    plain = text.translate(_LOOKALIKES)
    owners = [""]  # the word before each open bracket, innermost last
    word, start = "", 0
    while start < len(plain):
        if plain[start].isspace():
            start += 1
            continue
        commas_separate = ";" not in plain and owners[-1] in EXTREMES
        if not commas_separate and (match := _COMMA_NUMBER.match(plain, start)):
            token = _Token("number", match[0].replace(",", "."), match[0], start)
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
    yield _Token("end", "", "", len(text))


def _token_at(start: int, plain: str, text: str) -> _Token:
    for kind, pattern in _PATTERNS.items():
        if match := pattern.match(plain, start):
            word = match[0].lower().translate(_LOWERED)
            return _Token(kind, _SPELLINGS.get(word, word), text[start : match.end()], start)
    raise FormulaError(_why_not_allowed(text[start], start + 1), start, start + 1)


def _why_not_allowed(character: str, place: int) -> Message:
    if character == "|":
        return Message("Write abs(…) instead of the “|” at character {place}.", place=place)
    shown = character if character.isprintable() else f"U+{ord(character):04X}"
    return Message(
        "“{text}” at character {place} cannot be part of a formula.", text=shown, place=place
    )


def _check_decimal_comma(number: _Token, owner: str, rest: str) -> None:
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


class _Parser:
    """Recursive descent, with one method for each level of precedence, loosest first."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = list(_tokens(text))
        self.index = 0
        self.depth = 0

    @property
    def ahead(self) -> _Token:
        return self.tokens[self.index]

    @property
    def behind(self) -> _Token:
        return self.tokens[self.index - 1]

    def take(self) -> _Token:
        self.index += 1
        return self.behind

    def span(self, first: _Token, last: _Token) -> _Token:
        return _Token("span", "", self.text[first.start : last.end], first.start)

    def formula(self) -> Expression:
        if self.ahead.kind == "end":
            message = Message("The formula is empty: type a penalty such as exp(-m).")
            raise FormulaError(message, 0, len(self.text))
        expression = self.sum()
        if self.ahead.kind != "end":
            self.reject_leftover()
        return expression

    def sum(self) -> Expression:
        first, total = self.ahead, self.product()
        while self.ahead.word in _SUMS:
            total = self.finite(combine(_SUMS[self.take().word], total, self.product()), first)
        return total

    def product(self) -> Expression:
        first = self.ahead
        product, open_ended = self.factor()
        while self.ahead.word in _PRODUCTS or self.ahead.kind in ("name", "open"):
            if self.ahead.word in _PRODUCTS:
                sign = self.take().word
            elif open_ended:
                # People read 1/2m and e^2m in two ways, although they agree on 2m.
                self.ahead.reject(
                    Message(
                        "Add * or brackets to show what “{text}” at character {place} multiplies."
                    )
                )
            else:
                sign = "*"
            factor, open_ended = self.factor()
            open_ended = open_ended or sign == "/"
            product = self.finite(combine(_PRODUCTS[sign], product, factor), first)
        return product

    def factor(self) -> tuple[Expression, bool]:
        """A signed power, and whether it ends in an exponent written with ^."""
        if self.depth > MAX_DEPTH:
            self.behind.reject(
                Message(
                    "The formula is nested more than {limit} levels deep at character {place}.",
                    limit=MAX_DEPTH,
                )
            )
        negative = False
        while self.ahead.word in _SUMS:
            negative ^= self.take().word == "-"
        self.depth += 1
        first, power = self.ahead, self.operand()
        has_caret = self.ahead.word == "^"
        if has_caret:
            self.take()
            power = combine(derivatives.POWER, power, self.factor()[0])
        elif self.ahead.kind == "superscript":
            power = combine(derivatives.POWER, power, _number(self.take()))
        self.depth -= 1
        power = self.finite(power, first)
        return call(derivatives.NEGATE, power) if negative else power, has_caret

    def operand(self) -> Expression:
        if self.ahead.kind == "end":
            self.behind.reject(Message("Something is missing after “{text}” at character {place}."))
        token = self.take()
        if token.kind == "number":
            return _number(token)
        if token.kind == "open":
            inside = self.sum()
            self.close(token)
            return inside
        if token.kind != "name":
            token.reject(Message("Something is missing before “{text}” at character {place}."))
        if token.word == "e" and self.ahead.kind == "open":
            # Reading e(-m) as the product e·(−m) would seldom be what was meant.
            token.reject(Message("Write e^(…) for a power or e*(…) at character {place}."))
        if token.word in NAMES:
            return NAMES[token.word]
        if token.word not in FUNCTIONS and token.word not in EXTREMES:
            self.reject_name(token)
        return self.function(token)

    def function(self, name: _Token) -> Expression:
        if self.ahead.kind != "open":
            name.reject(Message("“{text}” at character {place} needs brackets right after it."))
        opening = self.take()
        arguments = [self.sum()]
        separators = []
        while self.ahead.kind == "separator":
            separators.append(self.take())
            arguments.append(self.sum())
        self.close(opening)
        if name.word in FUNCTIONS:
            if separators:
                name.reject(Message("“{text}” at character {place} takes only one argument."))
            return call(FUNCTIONS[name.word], arguments[0])
        if not separators:
            name.reject(Message("“{text}” at character {place} needs at least two arguments."))
        self.check_separators(separators)
        return reduce(partial(combine, EXTREMES[name.word]), arguments)

    def check_separators(self, separators: list[_Token]) -> None:
        commas = [separator for separator in separators if separator.word == ","]
        if commas and ";" in self.text:
            commas[0].reject(
                Message("The formula separates arguments with “;”, so use it at character {place}.")
            )
        # A lone comma has to separate, because max and min need two arguments.
        if len(commas) < 2:
            return
        for comma in reversed(commas):
            if _COMMA_NUMBER.match(self.text, comma.start - 1):
                comma.reject(
                    Message(
                        "The comma at character {place} could mark decimals or a new argument: "
                        "use a decimal point, or “;” between arguments."
                    )
                )

    def close(self, opening: _Token) -> None:
        if self.ahead.kind not in ("close", "end"):
            self.reject_leftover()
        if self.ahead.word != _BRACKETS[opening.word]:
            opening.reject(Message("The bracket “{text}” at character {place} is never closed."))
        self.take()

    def finite(self, expression: Expression, first: _Token) -> Expression:
        """`expression`, just read from `first` on, unless it is a constant like 1/0 or 9^9^9."""
        if isinstance(expression, Constant) and not math.isfinite(expression.number):
            self.span(first, self.behind).reject(
                Message("“{text}” at character {place} is undefined or too large.")
            )
        return expression

    def reject_name(self, name: _Token) -> NoReturn:
        if name.word in ("ys", "sy"):
            name.reject(Message("Write y*s, or m, instead of “{text}” at character {place}."))
        if self.ahead.kind == "open":
            name.reject(
                Message(
                    "“{text}” at character {place} is not one of the functions {functions}.",
                    functions=(*EXTREMES, *FUNCTIONS),
                )
            )
        name.reject(
            Message(
                "“{text}” at character {place} is unknown: "
                "use m for the margin, y for the label or s for the score."
            )
        )

    def reject_leftover(self) -> NoReturn:
        token = self.ahead
        if token.kind == "close":
            token.reject(Message("The bracket “{text}” at character {place} was never opened."))
        if token.kind == "separator":
            token.reject(
                Message("“{text}” at character {place} separates arguments only in max and min.")
            )
        if token.kind == "number":
            token.reject(
                Message("An operator such as * is missing before “{text}” at character {place}.")
            )
        token.reject(Message("Add brackets to show what is raised at character {place}."))


def _number(token: _Token) -> Constant:
    number = float(token.word)
    is_zero = not token.word.partition("e")[0].strip("-0.")  # 1e-999 also reads as 0.0
    if not is_zero and not SMALLEST_NUMBER <= abs(number) <= LARGEST_NUMBER:
        token.reject(
            Message(
                "The number at character {place} must be 0 or lie between {low} and {high}.",
                low=SMALLEST_NUMBER,
                high=LARGEST_NUMBER,
            )
        )
    return Constant(number)
