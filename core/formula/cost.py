"""A cost typed as text, such as `max(0, 1-m)^2`."""

import numpy as np

from ..arrays import Floats
from ..costs import PointwiseCost
from ..i18n.language import Message
from .derivatives import Values
from .parser import parse

EXAMPLES: tuple[tuple[Message, str], ...] = (
    (Message("Exponential"), "exp(-m)"),
    (Message("Squared hinge"), "max(0, 1-m)^2"),
    (Message("Modified Huber"), "max(0, 1-m)^2 - max(0, -1-m)^2"),
)


class FormulaCost(PointwiseCost):
    """A typed penalty and its exact error term. Undefined values come back as NaN or ±inf."""

    name = "formula"
    title = Message("Formula")
    rule = Message("−d(penalty)/ds")
    code = "(penalty(y, s - 1e-6) - penalty(y, s + 1e-6)) / 2e-6"
    summary = Message("Each point pulls as hard as your penalty slopes at its score.")
    smooth = False

    def __init__(self, text: str) -> None:
        self.formula = text
        self._expression = parse(text)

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

    def __eq__(self, other: object) -> bool:
        return isinstance(other, FormulaCost) and other.formula == self.formula

    def __hash__(self) -> int:
        return hash(self.formula)

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.formula,)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.formula!r})"


def _one_per_point(values: Values, y: Floats, score: Floats) -> Floats:
    """A new array of the full shape: the formula `s` would otherwise hand back its own input."""
    result = np.empty(np.broadcast(y, score).shape)
    result[...] = values
    return result
