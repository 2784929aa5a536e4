"""scikit-learn's parameter protocol, without the second that importing scikit-learn takes."""

import inspect
from typing import Any, Self


class Parameters:
    """Lets a grid search reach into a training algorithm: `training_algorithm__l2`."""

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        arguments = inspect.signature(type(self)).parameters.values()
        named = (a.name for a in arguments if a.kind not in (a.VAR_POSITIONAL, a.VAR_KEYWORD))
        return {name: getattr(self, name) for name in named}

    def set_params(self, **params: Any) -> Self:
        known = self.get_params()
        for name, value in params.items():
            if name not in known:
                raise ValueError(f"{type(self).__name__} has no parameter {name!r}.")
            setattr(self, name, value)
        return self
