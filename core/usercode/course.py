"""Our costs written in the course's style, and the names that the course assumes."""

import ast
import re
from typing import Any

from ..runs.cost_list import COSTS, Cost
from .source import ClassName
from .statements import before_its_end, globals_in, statements_for


def _in_course_words(code: str) -> str:
    code = re.sub(r"\bs\b", "y_pred", code)
    return code.replace("sigmoid(", "expit(").replace("np.tanh(", "tanh(")


def narrowed(lines: list[str]) -> str:
    """Indent by two, as the course does, which leaves room for larger type."""
    return re.sub(r"(?m)^ +", lambda indent: indent[0][::2], "\n".join(lines))


def cost_listing(cost: Cost) -> str:
    penalty, error_term = _in_course_words(cost.penalty_code), _in_course_words(cost.code)
    lines = [f"class {cost.class_name}:"]
    if cost.code_calls_penalty:
        lines[:0] = ["def penalty(y, y_pred):", f"    return {penalty}", ""]
        penalty = "penalty(y, y_pred)"
    if penalty:
        lines += ["    @staticmethod", "    def get_cost(y, y_pred):"]
        lines += [f"        return np.mean({penalty})", ""]
    lines += ["    @staticmethod", "    def get_gradient(X, y, y_pred):"]
    lines += [f"        r = {error_term}", "        return X.T @ r"]
    return narrowed(lines)


# The course's notes leave their imports out. Each of these may use those above it.
_ASSUMED = {
    "np": "import numpy as np",
    "tanh": "from numpy import tanh",
    "ABC": "from abc import ABC",
    "abstractmethod": "from abc import abstractmethod",
    "abstractstaticmethod": "from abc import abstractstaticmethod",
    "BaseEstimator": "from sklearn.base import BaseEstimator",
    "ClassifierMixin": "from sklearn.base import ClassifierMixin",
    "expit": "def expit(z):\n    return 0.5 + 0.5 * np.tanh(0.5 * z)",
    "sigmoid": "sigmoid = expit",
    "include_bias": "def include_bias(X):\n    return np.column_stack([np.ones(len(X)), X])",
    "CostFunction": "class CostFunction:\n    pass",
    "TrainingAlgorithm": "class TrainingAlgorithm:\n    pass",
    **{cost.class_name: cost_listing(cost) for cost in COSTS.values()},
}


def assumed_names(named: ClassName) -> set[str]:
    """Return the names that a class takes from the course. None is one that its source binds."""
    read = {name for each in statements_for(named) for name in each.reads | each.reads_later}
    bound = {name for each in before_its_end(named) for name in each.binds}
    return (read - bound) & _ASSUMED.keys()


def definitions_of(names: set[str]) -> str:
    """Return the code that defines those of these names which the course assumes."""
    wanted, parts = set(names), []
    for name, code in reversed(_ASSUMED.items()):
        if name in wanted:
            wanted |= globals_in(ast.parse(code))
            parts.append(code)
    return "\n\n".join(reversed(parts))


def assumed_values(named: ClassName) -> dict[str, Any]:
    """Define the names that a class takes from the course."""
    names, defined = assumed_names(named), dict[str, Any]()
    exec(definitions_of(names), defined)
    return {name: defined[name] for name in sorted(names)}
