"""A cost typed as text: a penalty such as `max(0, 1-m)^2`, or an error term, `r = y - tanh(s)`."""

import ast
import re
from functools import lru_cache

import numpy as np

from ..i18n.language import Message
from ..plumbing.limits import check_names
from ..runs.cost_list import COSTS, Cost
from ..support.arrays import Floats
from .cost_table import CostTable
from .derivatives import Expression, Values
from .parser import parse

EXAMPLES: tuple[tuple[Message, str], ...] = (
    (Message("Exponential"), "exp(-m)"),
    (Message("Squared hinge"), "max(0, 1-m)^2"),
    (Message("Modified Huber"), "max(0, 1-m)^2 - max(0, -1-m)^2"),
    (Message("Perceptron, targets 0 and 1"), "r = (y+1)/2 - step(s)"),
    (Message("Perceptron, targets ±1"), "r = y - (2step(s) - 1)"),
    (Message("Perceptron, y·x on a mistake"), "r = y*step(-m)"),
    (Message("Logistic, by its error term"), "r = y - tanh(s)"),
)
FIRST_FORMULA = "exp(-m)"
_ERROR_TERM = re.compile(r"\s*[rR]\s*=")
_LONGEST_RULE = 28


def is_error_term(text: str) -> bool:
    return bool(_ERROR_TERM.match(text))


@lru_cache(maxsize=16)
def typed_cost(text: str) -> "FormulaCost":
    return ErrorTermCost(text) if is_error_term(text) else FormulaCost(text)


class FormulaCost(Cost):
    """A typed penalty, with its exact derivative. Undefined values come back as NaN or ±inf."""

    name = "formula"
    title = Message("Formula")
    rule = Message("−d(penalty)/ds")
    code = "(penalty(y, s - 1e-6) - penalty(y, s + 1e-6)) / 2e-6"
    code_calls_penalty = True
    class_name = "Formula"
    summary = Message("Each point pulls as hard as your penalty slopes at its score.")
    smooth = False

    def __init__(self, text: str) -> None:
        self.formula = text
        self._expression = parse(text)
        self.penalty_code = _as_code(self._expression)

    @np.errstate(all="ignore")
    def penalty(self, y: Floats, score: Floats) -> Floats:
        y, score = np.asarray(y, dtype=float), np.asarray(score, dtype=float)
        return _one_per_point(self._expression.value(y, score), y, score)

    @np.errstate(all="ignore")
    def error_term(self, y: Floats, score: Floats) -> Floats:
        y, score = np.asarray(y, dtype=float), np.asarray(score, dtype=float)
        # Subtracting, unlike negating, never gives −0.
        return _one_per_point(0.0 - self._expression.slope(y, score), y, score)

    @property
    def doubt(self) -> Message | None:
        """A warning if the formula gives the classes opposite signs, as an error term does."""
        negative, positive = self.penalty(np.array([-1.0, 1.0]), np.array([0.5, -0.5]))
        if negative < 0 < positive:
            return Message("This is read as a penalty. For an error term, start it with “r =”.")
        return None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, FormulaCost) and other.formula == self.formula

    def __hash__(self) -> int:
        return hash(self.formula)

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.formula,)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.formula!r})"


class ErrorTermCost(FormulaCost):
    """A typed error term, whose penalty is found by numerical integration."""

    doubt = None
    code_calls_penalty = False

    def __init__(self, text: str) -> None:
        self.formula, (head, _, body) = text, text.partition("=")
        # Blanks in place of "r =" keep every mistake's place as it was typed.
        self._expression = parse(" " * (len(head) + 1) + body, error_term=True)
        self.code, body = _as_code(self._expression), " ".join(body.split())
        shown = body if len(body) <= _LONGEST_RULE else body[: _LONGEST_RULE - 1] + "…"
        self.rule = Message("{text}", text=shown.replace("-", "−").replace("*", "·"))
        table = self._table = CostTable(lambda y, s: self.error_term(np.array(y), s))
        self.scale_free, self.zero_is_positive = table.scale_free, table.zero_is_positive
        self.summary = table.origin or self.summary
        if table.twin:
            self.margin_band, self.log_odds = table.twin.margin_band, table.twin.log_odds

    def penalty(self, y: Floats, score: Floats) -> Floats:
        return self._table.penalty(np.asarray(y), score)

    @np.errstate(all="ignore")
    def error_term(self, y: Floats, score: Floats) -> Floats:
        y, score = np.asarray(y, dtype=float), np.asarray(score, dtype=float)
        return _one_per_point(self._expression.value(y, score) + 0.0, y, score)


COST_NAMES = (*COSTS, FormulaCost.name)


def cost_named(name: str, formula: str = FIRST_FORMULA) -> Cost:
    check_names((name,), COST_NAMES)
    return COSTS.get(name) or typed_cost(formula)


def _as_code(expression: Expression) -> str:
    return ast.unparse(ast.parse(expression.as_numpy()))  # drops the needless brackets


def _one_per_point(values: Values, y: Floats, score: Floats) -> Floats:
    """Return a new array of the full shape, or the formula `s` would hand back its own input."""
    result = np.empty(np.broadcast(y, score).shape)
    result[...] = values
    return result
