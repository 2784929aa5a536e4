"""Reading a table from the arrays in NumPy's .npy and .npz, and MATLAB's .mat.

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
from .reshaping import TRANSPOSED

Arrays = dict[str, NDArray[Any]]
Part = dict[
    str, str
]  # the names of a set's arrays, each under what is left without “train” or “test”

_PART_WORDS = [
    re.compile(rf"_?({words})(_?set)?_?", re.IGNORECASE)
    for words in (
        "training|train|treino|trn|(?<=[xy_])tr$",
        "testing|teste?|tst|(?<=[xy_])te$",
        "val(id(ation)?)?|dev|cv",
    )
]
_NUMPY = re.compile(rb"\x93NUMPY|PK\x03\x04.{26}[^\x00]{1,255}?\.npy", re.DOTALL)
_MATLAB = re.compile(rb"MATLAB \d\.\d MAT-file")


def holds_arrays(content: bytes) -> bool:
    return bool(_NUMPY.match(content) or _MATLAB.match(content))


def array_grid(content: bytes) -> Grid:
    """Return the training points, followed by a test set or else a validation set, if any."""
    stored = _matlab_arrays(content) if _MATLAB.match(content) else _numpy_arrays(content)
    arrays = {name: array for name, array in stored.items() if array.ndim in (1, 2) and array.size}
    if not arrays:
        raise InputError(Message("The file holds no array of one or two dimensions."))
    training, *spare = (_part_named(arrays, word) for word in _PART_WORDS)
    if not any(arrays[name].ndim == 2 for name in training.values()):
        training = _all_but_twins(arrays, spare)
    chosen, notices = _points_and_labels(arrays, training)
    used = [training[key] for key in chosen]
    held_from = None
    for part in spare:
        if held := _like(chosen, arrays, part):
            held_from = len(next(iter(chosen.values()))) + 1
            chosen = {key: np.concatenate([chosen[key], held[key]]) for key in chosen}
            used += [name for key, name in part.items() if key.lower() in map(str.lower, held)]
            break
    if others := [name for name in arrays if name not in used]:
        notices.append(Message("Other arrays left out: {names}.", names=listed(others)))
    return replace(_side_by_side(chosen), notices=tuple(notices), held_from=held_from)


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
    from scipy.io.matlab import MatlabOpaque
    from scipy.sparse import issparse

    try:
        stored = loadmat(io.BytesIO(content), squeeze_me=True)
    except NotImplementedError as error:
        message = Message("MATLAB’s format 7.3 is not read: save the file with the option -v7.")
        raise InputError(message) from error
    except Exception as error:
        raise invalid("MATLAB", error) from error
    arrays, refusal = {}, None
    for name, value in stored.items():
        if isinstance(value, MatlabOpaque):
            refusal = Message(
                "MATLAB’s tables and objects are not read: use writetable to save a CSV."
            )
        elif isinstance(value, np.ndarray) and value.ndim == 0 and value.dtype.names:
            refusal = Message(
                "“{name}” is a struct, which is not read: "
                "save its fields with save('points.mat', '-struct', '{name}').",
                name=name,
            )
        elif issparse(value):
            check_size(*value.shape)
            arrays[name] = value.toarray()
        # A name with an underscore in front is SciPy's own.
        elif isinstance(value, np.ndarray) and not name.startswith("_"):
            arrays[name] = value
    columns = sum(array.size // len(array) for array in arrays.values() if array.size > 1)
    if refusal and columns < 2:  # else the table may well be in the other variables
        raise InputError(refusal)
    return arrays


def _part_named(arrays: Arrays, word: re.Pattern[str]) -> Part:
    return {word.sub("", name, count=1): name for name in arrays if word.search(name)}


def _all_but_twins(arrays: Arrays, spare: list[Part]) -> Part:
    """Return X and y without X_test and y_test, unless the file holds nothing else."""
    known = {name.lower() for name in arrays}
    twins = {name for part in spare for key, name in part.items() if key.lower() in known}
    whole = (part for part in spare if len(part) == len(arrays))
    return next(whole, {name: name for name in arrays if name not in twins})


def _like(training: Arrays, arrays: Arrays, part: Part) -> Arrays:
    """Return the part's counterpart of each training array, or nothing if any is missing."""
    names = {key.lower(): name for key, name in part.items()}
    if not all(key.lower() in names for key in training):
        return {}
    found = {}
    for key, trained in training.items():
        array = arrays[names[key.lower()]]
        fitting = [each for each in (array, array.T) if each.shape[1:] == trained.shape[1:]]
        if trained.size == len(trained) and array.size in array.shape:
            fitting = [array.reshape(-1, *trained.shape[1:])]
        if not fitting or array.dtype.names != trained.dtype.names:
            return {}
        found[key] = fitting[0]
    return found if len(set(map(len, found.values()))) == 1 else {}


def _points_and_labels(arrays: Arrays, part: Part) -> tuple[Arrays, list[Message]]:
    """Return the part's X and y, or else its largest array and those that go with it."""
    pair = _x_and_y(arrays, part)
    chosen = {key: arrays[part[key]] for key in pair or part}
    points = chosen[pair[0]] if pair else max(chosen.values(), key=np.size)
    others = [array for array in chosen.values() if array is not points]
    notices = []
    # Texts on neural networks give each point a column.
    if points.ndim == 2 and [_has_labels(others, size) for size in points.shape] == [False, True]:
        chosen, notices = {key: array.T for key, array in chosen.items()}, [TRANSPOSED]
    chosen = {
        key: each.ravel() if each.size in each.shape else each for key, each in chosen.items()
    }
    if pair and len(chosen[pair[0]]) != len(chosen[pair[1]]):
        message = Message(
            "“{points}” has {rows} rows, but “{labels}” has {count} labels.",
            points=part[pair[0]],
            rows=len(chosen[pair[0]]),
            labels=part[pair[1]],
            count=len(chosen[pair[1]]),
        )
        raise InputError(message)
    return chosen if pair else _of_one_length(chosen), notices


def _x_and_y(arrays: Arrays, part: Part) -> tuple[str, ...]:
    """Return the keys of a matrix X and its y, or of the first such pair as X1 and y1."""
    keys = {key.lower(): key for key in part}
    for key in sorted(keys, key=lambda key: key != "x"):
        partner = keys.get("y" + key[1:])
        if key.startswith("x") and partner and arrays[part[keys[key]]].ndim == 2:
            return keys[key], partner
    return ()


def _has_labels(arrays: list[NDArray[Any]], count: int) -> bool:
    """Say whether one of the arrays is that long, and has values that repeat."""
    long_enough = (array for array in arrays if max(array.shape) == count)
    return any(len(set(map(str, array.flat))) < count for array in long_enough)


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
