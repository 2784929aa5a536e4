import codecs
import json
from dataclasses import dataclass, replace
from functools import reduce
from operator import getitem
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from losslab.core.data.catalogue import built_in
from losslab.core.data.dataset import MAX_POINTS, Dataset, Sample
from losslab.core.data.holding_out import with_none_held
from losslab.core.files import lesson_file
from losslab.core.i18n.language import InputError
from losslab.core.runs.algorithm_list import ALGORITHMS
from losslab.core.runs.cost_list import COSTS
from losslab.core.runs.defaults import set_up
from losslab.core.runs.experiment import Experiment
from losslab.core.runs.run import Cursor
from losslab.core.scenes.edits import with_settings, with_view
from losslab.core.scenes.lesson import Document, Resume
from losslab.core.scenes.panels import MISTAKES, PENALTY
from losslab.core.scenes.scene import Caption, Scene, scene_of
from losslab.core.scenes.view import Bounds, View

from .support import TWELVE, experiment_of, frame_of, run_of

# Files like this one are on users' disks. Never regenerate it: add one for each new version.
VERSION_1 = Path(__file__).parents[1] / "data" / "version1.losslab"
VERSION_2 = VERSION_1.with_name("version2.losslab")
CONTENT = VERSION_1.read_bytes()
REMOVED = object()


def changed(place, value, original=CONTENT):
    content = json.loads(original)
    parent = reduce(getitem, place[:-1], content)
    if value is REMOVED:
        del parent[place[-1]]
    else:
        parent[place[-1]] = value
    return json.dumps(content).encode()


def saved_and_opened(document, folder):
    (folder / "saved.losslab").write_bytes(lesson_file.content_of(document, "saved.losslab"))
    return lesson_file.read(folder / "saved.losslab")


def test_every_field_of_version_1_is_read():
    moons = Dataset(
        "moons",
        [[1.5, 20], [2.25, 35], [3, 10], [4.5, 50], [5, 42.5], [6, 15]],
        [-1, 1, -1, 1, 1, -1],
        built_in=True,
        sample=Sample(size=6, noise=0.25, seed=3),
        edited=True,
    )
    plants = Dataset(
        "plantas",
        [[0, 1], [1, 0.5], [2, 3], [3, 2]],
        [-1, -1, 1, 1],
        axis_names=("extensão", "altura"),
        class_names=("musgo", "samambaia"),
    )
    experiment = experiment_of(
        moons,
        algorithm="minibatch",
        cost="formula",
        formula="max(0, 1-m)^2",
        rate=0.02,
        epochs=30,
        batch_size=4,
        l2=0.05,
        start=(0.5, -1, 0.25, 0.125),
        shuffle=False,
        seed=7,
        standardise=True,
        extras=("x1*x2",),
    )
    view = View(Bounds(0, 7, 5, 55)).changed(
        formula="max(0, 1-m)^2",
        overlaid=True,
        error_terms=True,
        side="weights",
        measure="norm",
        pulls=True,
        probability=True,
        skip_idle=True,
        selected=2,
        pinned=-1.5,
        weight_bounds=Bounds(-2, 2, -3, 3),
    )
    captions = {
        "en": Caption("Title", "Question?", "Answer."),
        "pt_BR": Caption("Título", "Questão?", "Resposta."),
    }
    first = Scene(
        (experiment_of(experiment, cost="hinge"), experiment),
        view,
        Cursor(2, 1),
        Cursor(30),
        captions,
        chosen=1,
        linked=True,
        with_verdict=True,
    )
    second = Scene(
        (experiment_of(plants, "single", "logistic", rate=0.1, epochs=20, seed=11, batch_size=4),),
        View(Bounds(-1, 4, 0, 4)).changed(measure="cost"),
    )
    resume = Resume(replace(second, cursor=Cursor(5, 3)), 1, "aulas/aula 1.losslab")
    assert lesson_file.read(VERSION_1) == Document((first, second), resume)


def test_version_1_replays_the_same_runs():
    expected = [
        [0.039127269, -0.087077458, 1.276773885, -0.253485209],
        [-1.678208079, 0.706416606, 0.52639347],
    ]
    for scene, weights in zip(lesson_file.read(VERSION_1).scenes, expected, strict=True):
        assert run_of(scene.experiment).weights[-1] == pytest.approx(weights, abs=1e-8)


def test_version_1_may_compare_all_seven_costs(tmp_path):
    names = [*COSTS, "formula"]
    document = lesson_file.parse(changed(("scenes", 0, "view", "compared"), names), "x")
    assert [cost.name for cost in document.scenes[0].costs] == names
    assert saved_and_opened(document, tmp_path) == document


def test_version_1_keeps_a_formula_that_no_run_uses():
    content = changed(("scenes", 1, "experiment", "formula"), "m^2")
    assert lesson_file.parse(content, "x").scenes[1].view.formula == "m^2"


def test_the_first_releases_lesson_upgrades_to_the_runs_of_todays():
    old = lesson_file.read(VERSION_1.with_name("version1_lesson.losslab"))
    pairs = enumerate(zip(old.scenes, lesson_file.built_in_lesson().scenes[:15], strict=True), 1)
    # Today, scenes 6 and 7 have other starts, and 10 and 11 have scikit-learn beside them.
    assert [n for n, (was, now) in pairs if set(was.experiments) != set(now.experiments)] == [
        6,
        7,
        10,
        11,
    ]
    assert [scene.view.of(PENALTY).counting for scene in old.scenes] == [True] + [False] * 14


def test_version_2_holds_kept_runs():
    scene = lesson_file.read(VERSION_2).scenes[-1]
    assert scene.names == ("η = 0.1", "momentum · b = 2 · η = 0.05", "pseudo-inverse")
    assert (scene.chosen, scene.linked, scene.colours) == (1, False, (0, 5, 4))
    assert scene.experiment.beta == 0.5


def test_version_2_holds_held_out_points_classes_and_the_stage():
    (scene,) = lesson_file.read(VERSION_2.with_name("version2_classes.losslab")).scenes
    run, view = scene.experiment, scene.view
    assert (run.data.class_sizes.tolist(), run.data.held_count) == ([40, 40, 40], 30)
    assert with_none_held(run.data) == built_in("iris-all")
    assert (run.target, run.bias, scene.reveal, scene.by_update) == (2, False, "answer", True)
    assert (view.stage, view.across, view.hidden) == (("boundary", "mistakes"), 0.6, ("held-out",))
    assert (view.probe, view.of(MISTAKES).cell, view.arrow, scene.caption.notes) == (
        (4, 1),
        (1, 2),
        True,
        "Ask.",
    )


def test_a_field_that_the_format_lacks_cannot_spoil_a_file(tmp_path):
    @dataclass(frozen=True)
    class LaterView(View):
        sparkle: bool = True

    scene = scene_of(set_up(TWELVE))
    later = Document((replace(scene, view=LaterView(scene.view.bounds)),))
    assert saved_and_opened(later, tmp_path) == Document((scene,))


def test_documents_survive_a_round_trip(tmp_path):
    awkward = replace(TWELVE, name='a "b"\n\\ 名', points=TWELVE.points / 3e11, built_in=False)
    scenes = (scene_of(set_up(data)) for data in (awkward, built_in("empty"), built_in("circles")))
    for document in (
        lesson_file.built_in_lesson(),
        lesson_file.read(VERSION_1),
        lesson_file.read(VERSION_2),
        Document(tuple(scenes)),
    ):
        assert saved_and_opened(document, tmp_path) == document


def test_scenes_that_share_points_store_them_once():
    scene = scene_of(set_up(TWELVE))
    text = lesson_file.content_of(
        Document((scene, with_settings(scene, cost=COSTS["hinge"]))), "x"
    ).decode()
    assert len(json.loads(text)["data"]) == 1
    assert "        [2.5, -0.5, 1]," in text.splitlines()


@pytest.mark.parametrize(
    ("change", "mark"), [({"epochs": 5}, (5, 0)), ({"algorithm": ALGORITHMS["batch"]}, (41, 0))]
)
def test_a_scene_can_be_saved_after_its_run_shrank_below_its_mark(change, mark, tmp_path):
    scene = replace(scene_of(experiment_of(TWELVE, "single")), mark=Cursor(40, 7))
    document = Document((with_settings(scene, **change),))
    assert saved_and_opened(document, tmp_path).scenes[0].mark == mark


def test_numpy_scalars_can_be_saved(tmp_path):
    document = Document((with_view(scene_of(set_up(TWELVE)), selected=np.intp(3)),))
    assert saved_and_opened(document, tmp_path) == document


def test_a_backup_of_the_first_release_keeps_its_long_names(tmp_path):
    names = ["a" * 2500, "a" * 2499 + "b"]
    document = lesson_file.parse(changed(("data", 1, "class_names"), names), "x")
    assert list(document.scenes[1].experiment.data.class_names) == names
    assert saved_and_opened(document, tmp_path) == document


def test_names_that_are_not_unicode_do_not_stop_a_backup(tmp_path):
    scene = scene_of(set_up(replace(TWELVE, name="caf\udce9", built_in=False)))
    resume = saved_and_opened(Document((), Resume(scene, 0, "caf\udce9")), tmp_path).resume
    assert (resume.scene.experiment.data.name, resume.path) == ("caf?", None)


def test_the_most_points_that_open_fit_in_a_file_however_long_their_digits():
    def size(points):
        data = Dataset("long", points, -np.ones(len(points)))
        return len(lesson_file.content_of(Document((scene_of(Experiment(data)),)), "x"))

    longest = (-1.2345678901234567e-101, -1.2345678901234568e-5)
    per_point = max(size([[x, x]] * 3) - size([[x, x]] * 2) for x in longest)
    most = lesson_file.MAX_FILE_POINTS + MAX_POINTS  # a backup has the view on screen too
    assert per_point * most < 0.9 * lesson_file.MAX_BYTES


def test_a_file_with_more_points_than_could_be_saved_is_refused(monkeypatch):
    monkeypatch.setattr(lesson_file, "MAX_FILE_POINTS", 9)
    with pytest.raises(InputError, match="x is over the limit of 9 points"):
        lesson_file.parse(CONTENT, "x")


@given(st.lists(st.tuples(*[st.floats(-1e15, 1e15)] * 2), min_size=1, max_size=4))
@settings(derandomize=True, deadline=None, database=None)
def test_coordinates_come_back_to_the_last_bit(points):
    scene = Scene((Experiment(Dataset("x", points, [1] * len(points))),), View(Bounds(0, 1, 0, 1)))
    assert lesson_file.parse(lesson_file.content_of(Document((scene,)), "x"), "x").scenes == (
        scene,
    )


def test_what_could_not_be_opened_is_not_written(tmp_path):
    scene = replace(scene_of(set_up(TWELVE)), captions={"en": Caption("x" * 2001)})
    with pytest.raises(InputError, match="title is over its limit"):
        saved_and_opened(Document((scene,)), tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
    ],
)
def test_a_file_saved_again_by_notepad(mark, encoding):
    content = mark + CONTENT.decode().replace("\n", "\r\n").encode(encoding)
    assert lesson_file.parse(content, "x") == lesson_file.read(VERSION_1)


EXPERIMENT = ("scenes", 0, "experiment")
DAMAGED = {
    "empty": (b"", "not JSON"),
    "cut short": (CONTENT[:900], "cut short, or is not JSON, at line 39"),
    "stray comma": (CONTENT.replace(b'"version": 1,', b'"version": 1,,'), "line 3, column 16"),
    "point": (
        changed(("data", 1, "points", 2, 0), "x"),
        "in data set 2, the value of points #3 #1",
    ),
    "nested": (b"[" * 100_000, "not JSON"),
    "other JSON": (b'{"cells": []}', "not a LossLab file"),
    "no scenes": (b'{"format": "losslab", "version": 1, "scenes": [], "data": []}', "no scenes"),
    "newer": (b'{"format": "losslab", "version": 5, "other": 1}', "newer LossLab, in format 5"),
    "missing": (changed((*EXPERIMENT, "rate"), REMOVED), "in scene 1, experiment.rate is missing"),
    "unknown field": (changed((*EXPERIMENT, "speed"), 1), "no such field as experiment.speed"),
    "not a number": (changed((*EXPERIMENT, "rate"), float("nan")), "rate is not valid"),
    "endless": (changed((*EXPERIMENT, "epochs"), 10**9), "In scene 1: Epochs must"),
    "code": (changed((*EXPERIMENT, "formula"), "__import__('os')"), "character"),
    "no data": (changed((*EXPERIMENT, "data"), 9), "not in the file"),
    "label": (changed(("data", 0, "points", 0, 2), 0), "In data set 1: Each point needs one label"),
    "cursor": (changed(("scenes", 0, "cursor"), [3, 2]), "outside its run"),
    "mark": (changed(("scenes", 0, "mark"), [30, 1]), "outside its run"),
    "axes": (changed(("scenes", 0, "view", "window"), [1, 1, 0, 1]), "axes"),
    "too many points": (
        changed(("data", 0, "points"), [[0, 0, 1]] * 100_001),
        "in data set 1, points is over its limit",
    ),
}


@pytest.mark.parametrize("damage", DAMAGED)
def test_a_damaged_file_is_refused_with_the_reason(damage):
    content, reason = DAMAGED[damage]
    with pytest.raises(InputError, match=rf"^mine\.losslab .*{reason}"):
        lesson_file.parse(content, "mine.losslab")


def test_an_oversized_or_absent_file_is_refused(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        lesson_file.read(tmp_path / "big.losslab")
    with (tmp_path / "big.losslab").open("wb") as file:
        file.truncate(200_000_001)
    with pytest.raises(InputError, match="limit of 200 MB"):
        lesson_file.read(tmp_path / "big.losslab")


def places_in(value, place=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (*place, key)
            yield from places_in(value[key], (*place, key))


SCALARS = st.one_of(
    st.sampled_from([None, True, False, 0, 1, -1, 5, 1e-300, 1e15, 1e300, "pinv", "xor", "{x}"]),
    st.integers(),
    st.floats(),
    st.text(max_size=8),
)
EDITED = st.one_of(
    st.builds(
        changed,
        st.sampled_from(list(places_in(json.loads(original)))),
        st.one_of(SCALARS, st.sampled_from([REMOVED, {}]), st.lists(SCALARS, max_size=4)),
        st.just(original),
    )
    for original in (CONTENT, VERSION_2.read_bytes())
)
SPLICED = st.builds(
    lambda at, length, noise: CONTENT[:at] + noise + CONTENT[at + length :],
    st.integers(0, len(CONTENT)),
    st.integers(0, 8),
    st.binary(max_size=4),
)


@settings(max_examples=800, derandomize=True, deadline=None, database=None)
@given(EDITED | SPLICED)
@pytest.mark.slow
def test_any_content_is_drawn_or_refused_in_words(content):
    try:
        document = lesson_file.parse(content, "fuzz")
    except InputError as error:
        assert str(error).startswith("fuzz ")
    else:
        assert lesson_file.parse(lesson_file.content_of(document, "fuzz"), "fuzz") == document
        for scene in document.scenes:
            frame = frame_of(with_settings(with_view(scene, side="learning"), epochs=3))
            assert all(np.isfinite(trace.weights).all() for trace in frame.traces)


def test_a_worksheet_of_version_4_opens_whole():
    document = lesson_file.read(VERSION_1.with_name("version4.losslab"))
    hours, network = document.scenes
    assert (document.student, hours.experiment.data.feature_count) == ("Student 1", 1)
    assert (network.experiment.hidden, network.experiment.activation) == (2, "relu")
    assert network.attempt.answer == "Back through v"
    assert (network.experiment.rate, network.attempt.scene.experiment.rate) == (0.05, 0.02)
