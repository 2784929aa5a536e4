"""This module reads a table from the arrays in NumPy's .npy and .npz, and MATLAB's .mat.

It is only for a child process: SciPy can crash on a damaged file, and cannot tell beforehand how
much a compressed one will take.
"""

import io
import re
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..i18n.language import InputError, Message
from .cells import cell_of, listed
from .grid import MAX_BYTES, Grid, check_size, collect, invalid, too_many_bytes, under_names

Arrays = dict[str, NDArray[Any]]

_NUMPY = re.compile(rb"\x93NUMPY|PK\x03\x04.{26}[^\x00]{1,255}?\.npy", re.DOTALL)
_MATLAB = re.compile(rb"MATLAB \d\.\d MAT-file")


def holds_arrays(content: bytes) -> bool:
    return bool(_NUMPY.match(content) or _MATLAB.match(content))


def array_grid(content: bytes) -> Grid:
    stored = _matlab_arrays(content) if _MATLAB.match(content) else _numpy_arrays(content)
    arrays = {name: array for name, array in stored.items() if array.ndim in (1, 2) and array.size}
    if not arrays:
        raise InputError(Message("The file holds no array of one or two dimensions."))
    chosen = _points_and_labels(arrays) or _of_one_length(arrays)
    grid = _side_by_side(chosen)
    if others := [name for name in arrays if name not in chosen]:
        notice = Message("Other arrays left out: {names}.", names=listed(others))
        return replace(grid, notices=(notice,))
    return grid


def _numpy_arrays(content: bytes) -> Arrays:
    try:
        stored = np.load(io.BytesIO(content), allow_pickle=False)
        if isinstance(stored, np.ndarray):
            return {"": stored}
        if sum(part.file_size for part in stored.zip.infolist()) <= MAX_BYTES:
            return {name: np.asarray(stored[name]) for name in stored}
    except Exception as error:  # zip, zlib and the header's parser each fail in their own ways
        message = Message(
            "The NumPy file is damaged, or holds Python objects, which are never loaded: "
            "save arrays of numbers or of text."
        )
        raise InputError(message) from error
    raise too_many_bytes()


def _matlab_arrays(content: bytes) -> Arrays:
    from scipy.io import loadmat
    from scipy.sparse import issparse

    try:
        stored = loadmat(io.BytesIO(content), squeeze_me=True)
    except NotImplementedError as error:
        message = Message("MATLAB’s format 7.3 is not read: save the file with the option -v7.")
        raise InputError(message) from error
    except Exception as error:
        raise invalid("MATLAB", error) from error
    arrays = {}
    for name, value in stored.items():
        if issparse(value):
            check_size(*value.shape)
            arrays[name] = value.toarray()
        # A name with an underscore in front is SciPy's own.
        elif isinstance(value, np.ndarray) and not name.startswith("_"):
            arrays[name] = value
    return arrays


def _points_and_labels(arrays: Arrays) -> Arrays:
    """Return X and y, or the first such pair as X_train and y_train, or nothing."""
    names = {name.lower(): name for name in arrays}
    for name in sorted(names, key=lambda name: name != "x"):
        partner = names.get("y" + name[1:])
        if not name.startswith("x") or partner is None:
            continue
        points, labels = arrays[names[name]], arrays[partner]
        if points.ndim != 2 or (labels.ndim == 2 and 1 not in labels.shape):
            continue
        if labels.size not in points.shape:
            message = Message(
                "“{points}” has {rows} rows, but “{labels}” has {count} labels.",
                points=names[name],
                rows=len(points),
                labels=partner,
                count=labels.size,
            )
            raise InputError(message)
        # Texts on neural networks give each point a column.
        upright = points if len(points) == labels.size else points.T
        return {names[name]: upright, partner: labels.ravel()}
    return {}


def _of_one_length(arrays: Arrays) -> Arrays:
    """Return the largest array and all that have as many rows, with single columns last."""
    rows = len(max(arrays.values(), key=lambda array: array.size))
    names = sorted(arrays, key=lambda name: arrays[name].size == rows)
    return {name: arrays[name] for name in names if len(arrays[name]) == rows}


def _side_by_side(arrays: Arrays) -> Grid:
    first = next(iter(arrays.values()))
    check_size(len(first), sum(array.size // len(array) for array in arrays.values()))
    if len(arrays) == 1 and first.ndim == 2:
        return collect(enumerate((list(map(cell_of, row)) for row in first.tolist()), start=1))
    columns = [column for name, array in arrays.items() for column in _columns(name, array)]
    check_size(len(first), len(columns))
    rows = zip(*(map(cell_of, values.tolist()) for _, values in columns), strict=True)
    return under_names([name for name, _ in columns], rows)


def _columns(name: str, array: NDArray[Any]) -> list[tuple[str, NDArray[Any]]]:
    if array.dtype.names:
        return [(field, array[field]) for field in array.dtype.names]
    if array.size == len(array):
        return [(name, array.ravel())]
    return [(f"{name}{number}", column) for number, column in enumerate(array.T, start=1)]
