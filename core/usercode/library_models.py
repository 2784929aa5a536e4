"""This finds scikit-learn's models in a source, and knows how they take their settings."""

import ast
from collections.abc import Iterable
from typing import Any

import numpy as np

from .host import is_users
from .statements import Statement, imported_by, root_of, untrained

# The classifiers that can be linear come from these modules.
_HOMES = {
    "sklearn.linear_model",
    "sklearn.svm",
    "sklearn.pipeline",
    "sklearn.discriminant_analysis",
}


def variables_in(statements: Iterable[Statement]) -> list[Statement]:
    """Return the statements such as `model = Perceptron()`. Nothing is run."""
    makers, found = set[str](), []
    for statement in statements:
        node = statement.node
        if isinstance(node, ast.Import | ast.ImportFrom) and _HOMES & set(imported_by([node])):
            makers |= statement.binds
        elif isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
            made = untrained(node.value)
            if isinstance(made, ast.Call) and root_of(made.func) in makers:
                found.append(statement)
    return found


def is_classifier(model: Any) -> bool:
    from sklearn import base

    return isinstance(model, base.BaseEstimator) and bool(base.is_classifier(model))


def last_step(model: Any) -> Any:
    return model.steps[-1][1] if hasattr(model, "named_steps") else model


def has_epochs(model: Any, method: str) -> bool:
    """Say whether a trained model is the library's own, and has counted its epochs."""
    own = last_step(model)
    return not is_users(getattr(own, method, None)) and all(
        getattr(own, name, None) is not None for name in ("n_iter_", "max_iter", "set_params")
    )


def epochs_of(model: Any) -> int:
    return int(np.max(last_step(model).n_iter_))


def settings_of(model: Any) -> dict[str, Any]:
    settings: dict[str, Any] = last_step(model).get_params(deep=False)
    return settings


def with_settings(model: Any, settings: dict[str, Any]) -> Any:
    from sklearn.base import clone

    made = clone(model)
    last_step(made).set_params(**settings)
    return made
