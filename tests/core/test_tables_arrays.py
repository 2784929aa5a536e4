"""JSON, MATLAB's files and NumPy's give the points that were saved in them."""

import json
import pickle
import zipfile
from io import BytesIO

import numpy as np
import pytest
from scipy.io import savemat
from scipy.sparse import csc_array

from losslab.core.i18n.language import InputError
from losslab.core.tables import read_table
from losslab.core.tables.grid import MAX_BYTES, MAX_ROWS
from losslab.core.tables.saved_arrays import array_grid
from losslab.core.tables.table import build_table

from .test_tables_text import FILES, LABELS, POINTS, assert_clean, load, load_text

X, Y = np.array(POINTS), np.array(LABELS)
PLANTS = ["fern"] * 4 + ["moss"] * 4
RECORDS = [
    {"length": length, "width": width, "plant": plant}
    for (length, width), plant in zip(POINTS, PLANTS, strict=True)
]


def saved(save, *arguments, **options):
    file = BytesIO()
    save(file, *arguments, **options)
    return file.getvalue()


def load_arrays(content):
    """Read in this process, which spares each case the start of a child."""
    return load(build_table(array_grid(content), "arrays"))


@pytest.mark.parametrize("file", ["records.json", "points.mat", "points.npz"])
def test_sample_files(file):
    data, notices = load(read_table(FILES / file))
    weights = np.linalg.pinv(np.column_stack([np.ones(10), data.points])) @ data.labels
    assert weights == pytest.approx([-3.7237, 0.7656, 0.1884], abs=5e-5)
    assert notices == []


SHAPES_OF_JSON = {
    "records": RECORDS,
    "wrapped": {"source": "greenhouse", "data": RECORDS},
    "keys in any order": [RECORDS[0], *(dict(reversed(each.items())) for each in RECORDS[1:])],
    "columns": {name: [each[name] for each in RECORDS] for name in RECORDS[0]},
    "pandas": {name: dict(enumerate(each[name] for each in RECORDS)) for name in RECORDS[0]},
    "pandas, by index": dict(enumerate(RECORDS)),
    "by name": {f"plant {number}": each for number, each in enumerate(RECORDS)},
    "X and y": {"X": POINTS, "y": LABELS},
    "lists inside": [{"x": x, "y": y > 0} for x, y in zip(POINTS, LABELS, strict=True)],
    "numbers as text": [{name: str(cell) for name, cell in each.items()} for each in RECORDS],
    "numbers as names": [dict(enumerate(each.values(), start=7)) for each in RECORDS],
}


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("shape", SHAPES_OF_JSON)
def test_shapes_of_json(shape, indent):
    data, notices = load_text(json.dumps(SHAPES_OF_JSON[shape], indent=indent))
    assert_clean(data)
    assert notices == []


def test_json_in_a_code_fence():
    assert_clean(load_text(f"```json\n{json.dumps(RECORDS, indent=2)}\n```")[0])


def test_a_record_with_a_gap_is_reported_by_its_place():
    gaps = [{"length": None, "width": 1, "plant": "fern"}, {"length": 1, "plant": "moss"}]
    data, notices = load_text(json.dumps([gaps[0], *RECORDS, gaps[1]]))
    assert_clean(data)
    assert notices == ["Lines skipped for a missing value: 1, 10."]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (json.dumps(RECORDS, indent=1)[:-20], "not valid JSON .*line 40"),
        ('[{"a":' * 50_000, "not valid JSON"),
        ("// plants\n" + json.dumps(RECORDS), "not valid JSON .*line 1"),
        ('{"name": "Ana"}', "one list of records"),
        ('{"a": [1, 2], "b": [1]}', "of the same length"),
        (json.dumps({"train": RECORDS, "test": RECORDS}), "one list of records"),
        (json.dumps([{}] * (MAX_ROWS + 1)), "100,000 points"),
        (json.dumps([{str(key): 1} for key in range(1001)]), "1,000 columns"),
    ],
    ids=lambda text: text[:20],
)
def test_json_that_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        load_text(text)


FIELDS = [("length", float), ("width", float), ("plant", "S4")]
ARRAYS = {
    "one matrix": saved(np.save, np.column_stack([X, Y])),
    "big-endian": saved(np.save, np.asfortranarray(np.column_stack([X, Y]), ">f8")),
    "fields": saved(np.save, np.array([tuple(each.values()) for each in RECORDS], FIELDS)),
    "unnamed, labels first": saved(np.savez_compressed, Y, X),
    "words": saved(np.savez, data=X, target=PLANTS),
    "three vectors": saved(np.savez, x=X[:, 0], y=X[:, 1], label=Y > 0),
    "matlab": saved(savemat, {"y": Y, "X": X, "rate": 0.1}, do_compression=True),
    "matlab's matrix": saved(savemat, {"data": np.column_stack([X, Y])}),
    "matlab's cells": saved(savemat, {"meas": X, "species": np.array(PLANTS, object)}),
    "matlab's sparse": saved(savemat, {"X": csc_array(X), "y": Y}),
}


@pytest.mark.parametrize("kind", ARRAYS)
def test_arrays(kind):
    data, notices = load_arrays(ARRAYS[kind])
    assert_clean(data)
    assert notices == []


ONE_HOT = np.column_stack([Y < 0, Y > 0]).astype(float)
ACROSS = {
    "X and Y": saved(np.savez, X=X.T, Y=Y[None]),
    "P and T": saved(savemat, {"P": X.T, "T": Y}),
    "one-hot": saved(savemat, {"inputs": X.T, "targets": ONE_HOT.T}),
    "one matrix": saved(np.save, np.vstack([X.T, Y])),
}


@pytest.mark.parametrize("kind", ACROSS)
def test_a_point_in_each_column_is_read_the_right_way_round(kind):
    data, notices = load_arrays(ACROSS[kind])
    assert_clean(data)
    assert notices[-1].startswith("Each column holds a point")


def test_more_features_than_points_are_not_turned_round():
    wide = np.column_stack([X, np.random.RandomState(0).normal(size=(8, 28))])
    names = [f"gene {number}" for number in range(30)]
    assert_clean(load_arrays(saved(np.savez, data=wide, target=Y, names=names))[0])
    assert_clean(load_arrays(saved(np.save, np.column_stack([wide, Y])))[0])


@pytest.mark.parametrize(
    "names",
    [
        "X_train y_train X_test y_test",
        "trainX trainY testX testY",
        "train_set_x train_set_y test_set_x test_set_y",
        "train_data train_labels valid_data valid_labels",
        "Xtr ytr Xte yte",
        "X y X_cv Y_cv",
    ],
)
@pytest.mark.parametrize("held_count", [3, 8, 16])
def test_training_arrays_are_trained_on_and_their_twins_held_out(names, held_count):
    held_X, held_Y = np.resize(X + 1, (held_count, 2)), np.resize(-Y, held_count)
    arrays = zip(names.split()[::-1], (held_Y, held_X, Y, X), strict=True)
    data, notices = load_arrays(saved(np.savez, **dict(arrays)))
    assert_clean(data)
    assert data.held_out.points.tolist() == held_X.tolist()
    assert data.held_out.labels.tolist() == held_Y.tolist()
    assert notices == [f"Rows held out, as the table says: {held_count}."]


@pytest.mark.parametrize(
    ("others", "held_count", "left_out"),
    [
        ({"X_test": X}, 0, "X_test"),
        ({"X_val": X, "y_val": Y, "X_test": X[:3], "y_test": Y[:3]}, 3, "X_val, y_val"),
        ({"train_loss": Y, "train_time": Y}, 0, "train_loss, train_time"),
    ],
)
def test_arrays_that_are_not_used_are_named(others, held_count, left_out):
    data, notices = load_arrays(saved(np.savez, **others, X=X, y=Y))
    assert_clean(data)
    assert (data.held_count, notices[0]) == (held_count, f"Other arrays left out: {left_out}.")


def test_vectors_of_one_feature_are_split_by_their_names_too():
    arrays = {"x_test": X[:3, 0], "y_test": Y[:3], "x_train": X[:, 0], "y_train": Y}
    data, _ = load_arrays(saved(savemat, arrays))
    assert (data.points.tolist(), data.held_count) == (X[:, :1].tolist(), 3)


def test_a_pickle_is_never_run(tmp_path):
    class Trap:
        def __reduce__(self):
            return (tmp_path / "ran").touch, ()

    objects = np.array([Trap()])
    for content in (saved(np.save, objects), saved(np.savez, X=X, y=objects)):
        with pytest.raises(InputError, match="holds Python objects"):
            array_grid(content)
    (tmp_path / "plain.npy").write_bytes(pickle.dumps(objects))
    with pytest.raises(InputError, match="not a table"):
        read_table(tmp_path / "plain.npy")
    assert not (tmp_path / "ran").exists()


def too_large_unpacked(file):
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("X.npy", bytes(MAX_BYTES + 1))


REFUSED = {
    "is damaged": lambda: ARRAYS["words"][:200],
    "not valid MATLAB": lambda: ARRAYS["matlab"][:200],
    "option -v7": lambda: b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM",
    "one or two dimensions": lambda: saved(np.save, np.ones((4, 4, 4))),
    "8 rows, but “y” has 7": lambda: saved(np.savez, X=X, y=Y[1:]),
    "100,000 points": lambda: saved(np.save, np.ones((MAX_ROWS + 1, 3), bool)),
    "1,000 columns": lambda: saved(savemat, {"X": csc_array((8, 5000)), "y": Y}),
    "50 MB": lambda: saved(too_large_unpacked),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_arrays_that_are_refused(cause):
    with pytest.raises(InputError, match=cause):
        load_arrays(REFUSED[cause]())
