"""A line turned by hand, to see what the count of mistakes and the cost do on the way round."""

import numpy as np
from numpy.typing import ArrayLike

from ..runs.experiment import Experiment
from ..support.arrays import Floats


def turned_by(experiment: Experiment, w: Floats, degrees: ArrayLike) -> Floats:
    """Rotate the line clockwise about its spot nearest the points' mean, a row for each angle."""
    normal, middle = complex(*w[1:3]), complex(*experiment.design.X[:, 1:3].mean(axis=0))
    pivot = 0j
    if experiment.bias and abs(normal) > 1e-100:
        pivot = middle - normal * (w[0] + (normal.conjugate() * middle).real) / abs(normal) ** 2
    normals = normal * np.exp(-1j * np.radians(np.asarray(degrees, dtype=float) % 360))
    turned = np.tile(w, (*np.shape(normals), 1))
    turned[..., 0] += (np.conj(normal - normals) * pivot).real
    turned[..., 1], turned[..., 2] = normals.real, normals.imag
    return experiment.denoise(turned)
