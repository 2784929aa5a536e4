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
Part = dict[str, str]  # a set's arrays, each under its name without a word such as “train”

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
    matrices = {name for name, array in arrays.items() if array.ndim == 2}
    # Vectors such as train_loss are not the points, unless there is no matrix.
    if matrices.isdisjoint(training.values()) and (matrices or len(training) < 2):
        training = _all_but_twins(arrays, spare)
    grid, used = _part_grid(arrays, training)
    for part in spare:
        names = {key.lower(): name for key, name in part.items()}
        twins = {key: names.get(key.lower(), "") for key in used}
        if all(twins.values()) and (both := _stacked(grid, _part_grid(arrays, twins)[0])):
            grid, arrays = (
                both,
                {name: arrays[name] for name in arrays if name not in twins.values()},
            )
            break
    if others := [name for name in arrays if name not in used.values()]:
        notice = Message("Other arrays left out: {names}.", names=listed(others))
        return replace(grid, notices=(*grid.notices, notice))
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


def _stacked(training: Grid, test: Grid) -> Grid | None:
    """Return the test set's rows below the training set's, if they have the same columns."""
    start, last = int(training.has_names), max(training.lines, default=0)
    if training.rows[:start] != test.rows[:start] or training.widths[:1] != test.widths[:1]:
        return None
    return replace(
        training,
        rows=training.rows + test.rows[start:],
        lines=training.lines + [last + line for line in test.lines[start:]],
        widths=training.widths + test.widths[start:],
        held_from=last + 1,
    )


def _part_grid(arrays: Arrays, part: Part) -> tuple[Grid, Part]:
    """Return the part's X and y, or its largest array and those as long, and which were used."""
    pair = _x_and_y(arrays, part)
    chosen = {key: arrays[part[key]] for key in pair or part}
    points = chosen[pair[0]] if pair else max(chosen.values(), key=np.size)
    others = [array for array in chosen.values() if array is not points]
    # Texts on neural networks give each point a column.
    across = [_has_labels(others, size) for size in points.shape] == [False, True]
    for key, array in chosen.items():
        chosen[key] = array.ravel() if array.size in array.shape else array.T if across else array
    if pair and len(chosen[pair[0]]) != len(chosen[pair[1]]):
        message = Message(
            "“{points}” has {rows} rows, but “{labels}” has {count} labels.",
            points=part[pair[0]],
            rows=len(chosen[pair[0]]),
            labels=part[pair[1]],
            count=len(chosen[pair[1]]),
        )
        raise InputError(message)
    chosen = chosen if pair else _of_one_length(chosen)
    grid = replace(_side_by_side(chosen), notices=(TRANSPOSED,) if across else ())
    return grid, {key: part[key] for key in chosen}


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
