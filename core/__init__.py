"""Classifiers as one training recipe, with the algorithm, the cost and the model swapped.

The names in `__all__` are the public surface, and keep working in later releases. The modules
behind them serve the app and may change.
"""

from typing import TYPE_CHECKING, Any

from .algorithms import (
    SGD,
    Momentum,
    PseudoInverse,
    TrainingAlgorithm,
    include_bias,
)
from .costs import (
    CostFunction,
    HingeLoss,
    LogLikehood,
    LogLikelihood,
    SigmoidMismatch,
    SigmoidZeroOne,
    SmoothedSurrogate,
    WidrowHoff,
)
from .models import HiddenLayer, Neuron
from .support.descent import DivergenceWarning

if TYPE_CHECKING:
    from .estimator import NeuralNetwork

__all__ = [
    "SGD",
    "CostFunction",
    "DivergenceWarning",
    "HiddenLayer",
    "HingeLoss",
    "LogLikehood",
    "LogLikelihood",
    "Momentum",
    "NeuralNetwork",
    "Neuron",
    "PseudoInverse",
    "SigmoidMismatch",
    "SigmoidZeroOne",
    "SmoothedSurrogate",
    "TrainingAlgorithm",
    "WidrowHoff",
    "include_bias",
]


def __getattr__(name: str) -> Any:
    # Importing scikit-learn would double the window's start-up time.
    if name == "NeuralNetwork":
        from .estimator import NeuralNetwork

        return NeuralNetwork
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
