"""Finding scikit-learn's models in a source, and reading and changing their settings."""

import ast
from collections.abc import Sequence
from typing import Any

import numpy as np

from .host import is_users
from .statements import Statement, imported_by, root_of, untrained

_MATTER = {"C", "alpha", "nu", "gamma", "n_neighbors", "max_depth", "n_estimators"}


def variables_in(statements: Sequence[Statement]) -> list[Statement]:
    """Return the statements such as `model = Perceptron()`. Nothing is run.

    Functions such as `fetch_openml` are told from the library's classes by their lower case.
    """
    imported, builders, found = dict[str, str](), set[str](), []

    def makes_a_model(value: ast.expr | None) -> bool:
        made = value and untrained(value)
        if not isinstance(made, ast.Call):
            return False
        root = root_of(made.func)
        name = getattr(made.func, "attr", imported.get(root, root))
        is_maker = name[:1].isupper() or name in ("make_pipeline", "clone")
        return root in builders or (is_maker and (root in imported or "*" in imported))

    for statement in statements:
        node, inside = statement.node, list(ast.walk(statement.node))
        for each in inside:
            if isinstance(each, ast.Import | ast.ImportFrom) and "sklearn" in imported_by([each]):
                imported |= {(a.asname or a.name).split(".")[0]: a.name for a in each.names}
        if isinstance(node, ast.FunctionDef):
            given = (each.value for each in inside if isinstance(each, ast.Return | ast.Assign))
            fits = any(getattr(each, "attr", "") == "fit" for each in inside)
            builders |= statement.binds if any(map(makes_a_model, given)) and not fits else set()
        elif isinstance(node, ast.Assign | ast.AnnAssign) and statement.binds:
            found += [statement] if makes_a_model(node.value) else []
    return found


def is_classifier(model: Any) -> bool:
    from sklearn import base

    return isinstance(model, base.BaseEstimator) and bool(base.is_classifier(model))


def last_step(model: Any) -> Any:
    return model.steps[-1][1] if hasattr(model, "named_steps") else model


def has_epochs(model: Any, method: str) -> bool:
    """Say whether a trained model is the library's own, and has counted epochs up to a limit."""
    own = last_step(model)
    counts = all(getattr(own, name, None) is not None for name in ("n_iter_", "max_iter"))
    return counts and own.max_iter > 0 and not is_users(getattr(own, method, None))


def epochs_of(model: Any) -> int:
    return int(np.max(last_step(model).n_iter_))


def settings_of(model: Any) -> dict[str, Any]:
    settings: dict[str, Any] = last_step(model).get_params(deep=False)
    return settings


def matters(name: str, settings: dict[str, Any]) -> bool:
    """Say whether an argument shapes the model, given the others."""
    if name in ("eta0", "learning_rate_init"):
        return settings.get("learning_rate") != "optimal" and settings.get("solver") != "lbfgs"
    if name == "max_iter":
        return bool(settings[name] > 0)
    unpenalised = name in ("alpha", "C") and settings.get("penalty", "l2") is None
    return name in _MATTER and not unpenalised


def with_settings(model: Any, settings: dict[str, Any]) -> Any:
    from sklearn.base import clone

    made = clone(model)
    last_step(made).set_params(**settings)
    return made
