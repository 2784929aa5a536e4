"""Expressions in a label y and a score s, evaluated with their slope d/ds beside their value.

This is forward-mode differentiation: each operation knows its partial derivatives, and the chain
rule carries them up the tree. Callers silence NumPy's floating-point warnings.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..support.arrays import Floats
from ..support.stability import softplus

Values = Any  # an array or a NumPy scalar; never a Python float, which raises on 1/0
Multiply = Callable[[Values, Values], Values]

_ZERO, _ONE = np.float64(0.0), np.float64(1.0)


@dataclass(frozen=True)
class Function:
    """A function's value f(a), and its derivative in terms of a and f."""

    code: str  # for an exported script
    value: Callable[[Values], Values]
    slope: Callable[[Values, Values], Values]


@dataclass(frozen=True)
class Operator:
    """An operator's value f(a, b), and its two partial derivatives in terms of a, b and f."""

    code: str
    value: Callable[[Values, Values], Values]
    by_left: Callable[[Values, Values, Values], Values]
    by_right: Callable[[Values, Values, Values], Values]


def _sigmoid(a: Values) -> Values:
    # The built-in costs' σ rounds to 0 below −38, which would make −ln σ(m) infinite there.
    return 1.0 / (1.0 + np.exp(-a))


def _share_of_max(a: Values, b: Values) -> Values:
    """Return 1 where a wins, 0 where b wins and ½ at a tie, which gives the slopes' mean."""
    return np.heaviside(a - b, 0.5)


def _product_where_zero_wins(a: Values, b: Values) -> Values:
    return np.where((a == 0) | (b == 0), 0.0, a * b)


def _switched_product(switch: Values, b: Values) -> Values:
    return np.where((switch == 0) & np.isinf(b), 0.0, switch * b)


NEGATE = Function("(-{})", np.negative, lambda a, f: -_ONE)
EXP = Function("np.exp({})", np.exp, lambda a, f: f)
LOG = Function("np.log({})", np.log, lambda a, f: 1.0 / a)
LOG1P = Function("np.log1p({})", np.log1p, lambda a, f: 1.0 / (1.0 + a))
LOG2 = Function("np.log2({})", np.log2, lambda a, f: 1.0 / (a * math.log(2)))
LOG10 = Function("np.log10({})", np.log10, lambda a, f: 1.0 / (a * math.log(10)))
SQRT = Function("np.sqrt({})", np.sqrt, lambda a, f: 0.5 / f)
ABS = Function("np.abs({})", np.abs, lambda a, f: np.sign(a))
TANH = Function("np.tanh({})", np.tanh, lambda a, f: np.cosh(a) ** -2.0)
COSH = Function("np.cosh({})", np.cosh, lambda a, f: np.sinh(a))
SINH = Function("np.sinh({})", np.sinh, lambda a, f: np.cosh(a))
ATAN = Function("np.arctan({})", np.arctan, lambda a, f: 1.0 / (1.0 + a * a))
SIGMOID = Function("(1 / (1 + np.exp(-{})))", _sigmoid, lambda a, f: f * _sigmoid(-a))
SOFTPLUS = Function("np.logaddexp(0, {})", softplus, lambda a, f: _sigmoid(a))
RELU = Function(
    "np.maximum(0, {})", lambda a: np.maximum(a, 0.0), lambda a, f: np.heaviside(a, 0.5)
)
# A pencil finds 0.1 + 0.2 − 0.3 to be 0, and a textbook's table turns on such ties.
_TIE = 1e-10
STEP = Function(
    f"np.heaviside({{}} + {_TIE}, 1)", lambda a: np.heaviside(a + _TIE, 1.0), lambda a, f: _ZERO
)
SIGN = Function("np.sign(np.round({}, 10))", lambda a: np.sign(np.round(a, 10)), lambda a, f: _ZERO)

ADD = Operator("({} + {})", np.add, lambda a, b, f: _ONE, lambda a, b, f: _ONE)
SUBTRACT = Operator("({} - {})", np.subtract, lambda a, b, f: _ONE, lambda a, b, f: -_ONE)
MULTIPLY = Operator("({} * {})", np.multiply, lambda a, b, f: b, lambda a, b, f: a)
DIVIDE = Operator("({} / {})", np.divide, lambda a, b, f: 1.0 / b, lambda a, b, f: -f / b)
POWER = Operator(
    "({} ** {})",
    np.power,
    lambda a, b, f: b * a ** (b - (b != 0)),  # a⁰ is flat, even at a = 0 where a⁻¹ is infinite
    lambda a, b, f: f * np.log(a + (a == 0)),  # so is 0ᵇ, although ln 0 is infinite
)
MAX = Operator(
    "np.maximum({}, {})",
    np.maximum,
    lambda a, b, f: _share_of_max(a, b),
    lambda a, b, f: _share_of_max(b, a),
)
MIN = Operator("np.minimum({}, {})", np.minimum, MAX.by_right, MAX.by_left)
_SWITCH = Operator("({} * {})", _switched_product, MULTIPLY.by_left, MULTIPLY.by_right)


class Expression(ABC):
    uses_score: bool

    @abstractmethod
    def value(self, y: Floats, score: Floats) -> Values:
        """Return the value alone, in whatever shape its parts broadcast to."""

    @abstractmethod
    def value_and_slope(self, y: Floats, score: Floats, times: Multiply) -> tuple[Values, Values]:
        """Return the value and its d/ds. `times` is the product in the chain rule."""

    @abstractmethod
    def as_numpy(self) -> str:
        """Return Python in y and s, made from our own templates and never from the typed text."""

    def slope(self, y: Floats, score: Floats) -> Values:
        """Return d/ds, or NaN where the value itself is undefined or overflows."""
        value, slope = self.value_and_slope(y, score, np.multiply)
        if np.isnan(slope).any():
            # An inactive branch can have an infinite slope, and 0·∞ must then be 0. That product
            # is slower and seldom needed, so it is the second attempt.
            value, slope = self.value_and_slope(y, score, _product_where_zero_wins)
        # Without this, ln(m) would have the finite slope 1/m at a negative m.
        return slope + 0.0 * value


class Constant(Expression):
    uses_score = False

    def __init__(self, number: float) -> None:
        self.number = np.float64(number)

    def value(self, y: Floats, score: Floats) -> Values:
        return self.number

    def value_and_slope(self, y: Floats, score: Floats, times: Multiply) -> tuple[Values, Values]:
        return self.number, _ZERO

    def as_numpy(self) -> str:
        return f"({float(self.number)!r})"


class LabelVariable(Expression):
    uses_score = False

    def value(self, y: Floats, score: Floats) -> Values:
        return y

    def value_and_slope(self, y: Floats, score: Floats, times: Multiply) -> tuple[Values, Values]:
        return y, _ZERO

    def as_numpy(self) -> str:
        return "y"


class Score(Expression):
    uses_score = True

    def value(self, y: Floats, score: Floats) -> Values:
        return score

    def value_and_slope(self, y: Floats, score: Floats, times: Multiply) -> tuple[Values, Values]:
        return score, _ONE

    def as_numpy(self) -> str:
        return "s"


class Margin(Expression):
    uses_score = True

    def value(self, y: Floats, score: Floats) -> Values:
        return y * score

    def value_and_slope(self, y: Floats, score: Floats, times: Multiply) -> tuple[Values, Values]:
        return y * score, y

    def as_numpy(self) -> str:
        return "(y * s)"


class _Call(Expression):
    def __init__(self, function: Function, argument: Expression) -> None:
        self.function, self.argument = function, argument
        self.uses_score = argument.uses_score

    def value(self, y: Floats, score: Floats) -> Values:
        return self.function.value(self.argument.value(y, score))

    def value_and_slope(self, y: Floats, score: Floats, times: Multiply) -> tuple[Values, Values]:
        a, slope = self.argument.value_and_slope(y, score, times)
        f = self.function.value(a)
        return f, times(self.function.slope(a, f), slope) if self.uses_score else _ZERO

    def as_numpy(self) -> str:
        return self.function.code.format(self.argument.as_numpy())


class _Operation(Expression):
    def __init__(self, operator: Operator, left: Expression, right: Expression) -> None:
        self.operator, self.left, self.right = operator, left, right
        self.uses_score = left.uses_score or right.uses_score

    def value(self, y: Floats, score: Floats) -> Values:
        return self.operator.value(self.left.value(y, score), self.right.value(y, score))

    def value_and_slope(self, y: Floats, score: Floats, times: Multiply) -> tuple[Values, Values]:
        a, left_slope = self.left.value_and_slope(y, score, times)
        b, right_slope = self.right.value_and_slope(y, score, times)
        f = self.operator.value(a, b)
        # A side that ignores the score is skipped: (1 − m)² must not ask for ln(1 − m).
        slope = _ZERO
        if self.left.uses_score:
            slope = times(self.operator.by_left(a, b, f), left_slope)
        if self.right.uses_score:
            from_right = times(self.operator.by_right(a, b, f), right_slope)
            slope = slope + from_right if self.left.uses_score else from_right
        return f, slope

    def as_numpy(self) -> str:
        return self.operator.code.format(self.left.as_numpy(), self.right.as_numpy())


def call(function: Function, argument: Expression) -> Expression:
    """Return function(argument), worked out now if the argument is a constant."""
    if isinstance(argument, Constant):
        return Constant(function.value(argument.number))
    return _Call(function, argument)


def combine(operator: Operator, left: Expression, right: Expression) -> Expression:
    """Return operator(left, right), worked out now if both are constants."""
    if isinstance(left, Constant) and isinstance(right, Constant):
        return Constant(operator.value(left.number, right.number))
    if operator is POWER and isinstance(left, Constant) and left.number == math.e:
        return _Call(EXP, right)
    if operator is MULTIPLY:
        for switch, other in (left, right), (right, left):
            if _switches_off(switch):
                return _Operation(_SWITCH, switch, other)
    return _Operation(operator, left, right)


def _switches_off(factor: Expression) -> bool:
    """Say whether a 0 from this factor is exact, like that of 1 + y, and cancels an overflow.

    The 0 of exp(m) at m = −800 is only an underflow, and exp(m)·exp(−m) is not 0.
    """
    if isinstance(factor, Constant):
        return bool(factor.number == 0)
    if not factor.uses_score:
        return True
    if isinstance(factor, _Operation):
        if factor.operator is POWER:
            return factor.left.uses_score and _switches_off(factor.left)
        return factor.operator in (MAX, MIN)
    return isinstance(factor, _Call) and factor.function is RELU
