"""The grammar of a typed formula, and the only names and operations that it allows.

Formulas arrive in shared files, so the text never reaches Python's own parser.
"""

import math
from functools import partial, reduce
from typing import NoReturn

import numpy as np

from ..i18n.language import Message
from . import derivatives
from .derivatives import Constant, Expression, call, combine
from .tokens import COMMA_NUMBER, FormulaError, Token, tokens_of

MAX_LENGTH = 300
MAX_DEPTH = 20
SMALLEST_NUMBER, LARGEST_NUMBER = 1e-30, 1e30

NAMES = {
    "m": derivatives.Margin(),
    "y": derivatives.LabelVariable(),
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
JUMPS = {"step": derivatives.STEP, "sign": derivatives.SIGN}  # for error terms only
EXTREMES = {"max": derivatives.MAX, "min": derivatives.MIN}

_SUMS = {"+": derivatives.ADD, "-": derivatives.SUBTRACT}
_PRODUCTS = {"*": derivatives.MULTIPLY, "/": derivatives.DIVIDE}
_BRACKETS = {"(": ")", "[": "]", "{": "}"}


def parse(text: str, error_term: bool = False) -> Expression:
    if len(text) > MAX_LENGTH:
        message = Message("The formula is longer than {limit} characters.", limit=MAX_LENGTH)
        raise FormulaError(message, MAX_LENGTH, len(text))
    with np.errstate(all="ignore"):
        expression = _FormulaParser(text, error_term).formula()
    if not (expression.uses_score or error_term):
        message = Message("The formula has no m or s, so it has no slope and cannot train.")
        raise FormulaError(message, 0, len(text))
    return expression


class _FormulaParser:
    """A recursive-descent parser, with a method for each level of precedence, loosest first."""

    def __init__(self, text: str, error_term: bool) -> None:
        self.text, self.error_term = text, error_term
        self.functions = FUNCTIONS | JUMPS if error_term else FUNCTIONS
        self.tokens = list(tokens_of(text, EXTREMES))
        self.index = 0
        self.depth = 0

    @property
    def ahead(self) -> Token:
        return self.tokens[self.index]

    @property
    def behind(self) -> Token:
        return self.tokens[self.index - 1]

    def take(self) -> Token:
        self.index += 1
        return self.behind

    def span(self, first: Token, last: Token) -> Token:
        return Token("span", "", self.text[first.start : last.end], first.start)

    def formula(self) -> Expression:
        if self.ahead.kind == "end":
            message = Message("The formula is empty: type a penalty such as exp(-m).")
            if self.error_term:
                message = Message("Type an error term after “r =”, such as y - tanh(s).")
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
        """Read a signed power, and say whether it ends in an exponent written with ^."""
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
        if token.word not in self.functions and token.word not in EXTREMES:
            self.reject_name(token)
        return self.function(token)

    def function(self, name: Token) -> Expression:
        if self.ahead.kind != "open":
            name.reject(Message("“{text}” at character {place} needs brackets right after it."))
        opening = self.take()
        arguments = [self.sum()]
        separators = []
        while self.ahead.kind == "separator":
            separators.append(self.take())
            arguments.append(self.sum())
        self.close(opening)
        if name.word in self.functions:
            if separators:
                name.reject(Message("“{text}” at character {place} takes only one argument."))
            return call(self.functions[name.word], arguments[0])
        if not separators:
            name.reject(Message("“{text}” at character {place} needs at least two arguments."))
        self.check_separators(separators)
        return reduce(partial(combine, EXTREMES[name.word]), arguments)

    def check_separators(self, separators: list[Token]) -> None:
        commas = [separator for separator in separators if separator.word == ","]
        if commas and ";" in self.text:
            commas[0].reject(
                Message("The formula separates arguments with “;”, so use it at character {place}.")
            )
        # A lone comma has to separate, because max and min need two arguments.
        if len(commas) < 2:
            return
        for comma in reversed(commas):
            if COMMA_NUMBER.match(self.text, comma.start - 1):
                comma.reject(
                    Message(
                        "The comma at character {place} could mark decimals or a new argument: "
                        "use a decimal point, or “;” between arguments."
                    )
                )

    def close(self, opening: Token) -> None:
        if self.ahead.kind not in ("close", "end"):
            self.reject_leftover()
        if self.ahead.word != _BRACKETS[opening.word]:
            opening.reject(Message("The bracket “{text}” at character {place} is never closed."))
        self.take()

    def finite(self, expression: Expression, first: Token) -> Expression:
        """Return `expression`, read from `first` on, unless it is a constant like 1/0 or 9^9^9."""
        if isinstance(expression, Constant) and not math.isfinite(expression.number):
            self.span(first, self.behind).reject(
                Message("“{text}” at character {place} is undefined or too large.")
            )
        return expression

    def reject_name(self, name: Token) -> NoReturn:
        if name.word in JUMPS:
            name.reject(
                Message(
                    "“{text}” at character {place} has no slope, so no penalty can use it. "
                    "For an error term, start with “r =”."
                )
            )
        if name.word in ("ys", "sy"):
            name.reject(Message("Write y*s, or m, instead of “{text}” at character {place}."))
        if self.ahead.kind == "open":
            name.reject(
                Message(
                    "“{text}” at character {place} is not one of the functions {functions}.",
                    functions=(*EXTREMES, *self.functions),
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


def _number(token: Token) -> Constant:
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
