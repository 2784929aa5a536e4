"""What a scene hides shows in no panel, in the window or in any export.

Most tests draw twins: two scenes that differ only in what is hidden, and so must look alike.
"""

import json
import re
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pypdfium2
import pytest

from losslab.core.data.catalogue import built_in
from losslab.core.data.holding_out import with_share_held
from losslab.core.formula.cost import cost_named
from losslab.core.runs.algorithm_list import ONE_POINT
from losslab.core.runs.defaults import set_up
from losslab.core.runs.run import Cursor, finish
from losslab.core.scenes import edits, staging
from losslab.core.scenes.frame import frames_of
from losslab.core.scenes.panels import WHOLE_VIEW
from losslab.core.scenes.scene import scene_of
from losslab.core.scenes.view import LAYERS
from losslab.core.scenes.your_line import YourLine
from losslab.gui.export.figure import Figure, Sheet
from losslab.gui.widgets.theme import LIGHT
from main import main

from .driver import pixels, pump

EPOCHS = 3
BARE = tuple(LAYERS)
# These plot figures, such as the cost or the count of mistakes, and so go with the numbers.
PLOTS_OF_NUMBERS = ("learning", "sweep", "turning", "mistakes", "neuron", "weights")


def one_run(data, cost, **settings):
    data = with_share_held(built_in(data), 0.3, seed=0)
    run = replace(set_up(data), cost=cost_named(cost), epochs=EPOCHS, start=(), **settings)
    scene = replace(scene_of(run), cursor=Cursor(EPOCHS))
    return edits.with_view(scene, pulls=True, probability=True, arrow=True, roc=True, bound=True)


def kept(scene, **changes):
    both = edits.keeping(scene)
    return replace(both, experiments=(both.experiments[0], replace(both.experiment, **changes)))


CASES = {
    "perceptron": lambda: edits.with_view(
        one_run("twelve", "perceptron", algorithm=ONE_POINT),
        selected=2,
        measure="updates",
        your_line=YourLine(-3, 2, 3, -2),
    ),
    "svm": lambda: edits.with_view(
        one_run("twelve", "hinge", l2=0.1), selected=1, threshold=0.5, cell=(0, 1), pinned=2.0
    ),
    "kept runs": lambda: kept(one_run("unit-square", "logistic"), rate=0.2),
    "compared costs": lambda: edits.with_view(
        edits.comparing(one_run("twelve", "logistic"), on=True), overlaid=True, error_terms=True
    ),
    "sweep": lambda: edits.with_usual_sweep(one_run("twelve", "widrow-hoff"), "rate"),
    "three classes": lambda: edits.with_view(one_run("iris-all", "logistic"), probe=(4.0, 1.0)),
    "one feature": lambda: edits.with_view(one_run("hours", "logistic"), selected=3),
    "network": lambda: edits.with_view(
        one_run("twelve", "logistic", hidden=2, algorithm=ONE_POINT), selected=2, unit=1
    ),
    "networks": lambda: kept(one_run("twelve", "hinge", hidden=3), hidden=2),
}
every_case = pytest.mark.parametrize(
    "case", [pytest.param(name, marks=[pytest.mark.slow] * (name != "svm")) for name in CASES]
)


def with_each_run(scene, change):
    return replace(scene, experiments=tuple(map(change, scene.experiments)))


def started_from(scene, seed):
    def moved(run):
        start = np.random.default_rng(seed).normal(size=run.weight_count)
        return replace(run, start=tuple(start.tolist()))

    return with_each_run(scene, moved)


def twins(case):
    return [started_from(CASES[case](), seed) for seed in (1, 4)]


@pytest.fixture
def drawn(application):
    """Paint the stage with one panel on it, and return the painted elements."""
    figure = Figure(WHOLE_VIEW, (1280, 720), dark=False)

    def draw(scene, panel, hidden):
        (frame,) = finish(frames_of([edits.with_view(scene, stage=(panel,), hidden=hidden)]))
        layers = figure.layers(Sheet(frame, None))
        groups = (group for layer in layers for group in layer.iterfind(".//{*}g[@transform]"))
        return [group for group in groups if len(group)]

    yield draw
    figure.deleteLater()
    pump()


def everything(groups):
    return {ElementTree.tostring(group) for group in groups}


def shapes(groups):
    return everything(group for group in groups if group.find("{*}text") is None)


def figures(groups):
    """Return the texts with digits in them, but for the factor that an arrow is magnified by."""
    texts = (text.text or "" for group in groups for text in group.iterfind("{*}text"))
    return {text for text in texts if re.search(r"\d", re.sub(r"^[\d,]+ × ", "", text))}


def leaks(drawn, pair, hidden, seen=everything, but=()):
    """Return what each panel shows of one twin and not of the other."""
    found = {}
    for panel in staging.offered(pair[0]):
        if panel not in but:
            first, second = (seen(drawn(scene, panel, hidden)) for scene in pair)
            found[panel] = sorted(first ^ second)[:3]
    return {panel: leaked for panel, leaked in found.items() if leaked}


@every_case
@pytest.mark.slow
def test_with_all_hidden_no_panel_depends_on_the_weights(drawn, case):
    assert leaks(drawn, twins(case), BARE) == {}
    assert everything(drawn(twins(case)[0], "boundary", ())) != everything(
        drawn(twins(case)[1], "boundary", ())
    )


@every_case
@pytest.mark.slow
def test_with_the_numbers_hidden_no_figure_depends_on_the_weights(drawn, case):
    assert leaks(drawn, twins(case), ("numbers",), figures) == {}


@every_case
def test_with_the_line_hidden_only_its_regions_and_rings_draw_it(drawn, case):
    hidden = ("line", "regions", "rings")
    pair = [replace(scene, cursor=Cursor(2)) for scene in twins(case)]  # before any verdict
    assert leaks(drawn, pair, hidden, shapes, but=PLOTS_OF_NUMBERS) == {}
    # Weight space keeps the cost's contours, with no path on them.
    moments = [replace(twins(case)[0], cursor=Cursor(epoch)) for epoch in (0, 2)]
    assert "weights" not in leaks(drawn, moments, hidden, shapes, but=PLOTS_OF_NUMBERS[:-1])


@every_case
@pytest.mark.slow
def test_no_panel_depends_on_hidden_held_out_points(drawn, case):
    scene = twins(case)[0]
    data = scene.experiment.data
    held = replace(data.held_out, points=data.held_out.points[::-1] * 0.9)
    other = replace(data, held_out=held)
    pair = scene, with_each_run(scene, lambda run: replace(run, data=other))
    assert leaks(drawn, pair, ("held-out",)) == {}


def is_region(group):
    return group.get("fill").upper() in (*LIGHT.regions, *LIGHT.certain)


def is_ring(group):
    inked = (group.get("fill"), group.get("stroke").upper()) == ("none", LIGHT.ink)
    return inked and "C" in group[0].get("d", "")


@every_case
@pytest.mark.parametrize(("layer", "belongs"), [("regions", is_region), ("rings", is_ring)])
def test_no_panel_draws_hidden_regions_or_rings(drawn, case, layer, belongs):
    scene = edits.with_view(twins(case)[1], cell=None)
    assert any(map(belongs, drawn(scene, "boundary", ())))
    for panel in staging.offered(scene):
        assert not any(map(belongs, drawn(scene, panel, (layer,)))), panel


def test_with_the_trail_hidden_the_plane_does_not_show_where_the_line_has_been(drawn):
    scene = edits.with_settings(edits.with_view(twins("svm")[0], arrow=False), epochs=10)
    scene = replace(scene, cursor=Cursor(EPOCHS))
    weights = finish(frames_of([scene]))[0].chosen.weights
    fresh = edits.with_start(scene, tuple(weights.tolist()))
    for hidden, alike in ((("trail",), True), ((), False)):
        first, second = (shapes(drawn(each, "boundary", hidden)) for each in (scene, fresh))
        assert (first == second) == alike


@every_case
def test_with_all_hidden_the_window_looks_the_same_whatever_the_weights(launch, case):
    app, pair = launch("twelve"), twins(case)

    def picture(scene, panel):
        shown = edits.with_view(scene, stage=(panel,), hidden=BARE)
        app.model.intents.edited.emit(lambda _: shown)
        app.settle()
        return pixels(app.stage), app.status

    for panel in staging.offered(pair[0]):
        first, second = (picture(scene, panel) for scene in pair)
        assert np.array_equal(first[0], second[0]) and first[1] == second[1], panel


def exported(folder, name, start, *flags):
    """Export the lesson that hides all beside each side panel, with its runs started elsewhere."""
    lesson = json.loads((Path(__file__).parents[1] / "data/hidden_numbers.losslab").read_bytes())
    for scene in lesson["scenes"]:
        scene["runs"][0]["start"], scene["mark"] = start, [2, 0]
    source, output = folder / "a.losslab", folder / name
    source.write_text(json.dumps(lesson), encoding="utf-8")
    assert main(["export", str(source), "-o", str(output), *flags]) == 0
    if output.suffix != ".pdf":
        return output.read_bytes()
    with pypdfium2.PdfDocument(output) as pages:  # the file itself holds the time
        return [page.render().to_pil().tobytes() for page in pages]


@pytest.mark.slow
@pytest.mark.parametrize(
    "command", ["a.html", "a.pdf", "a.pdf --size 960x540", "a.png --scene 3", "a.svg --scene 3"]
)
def test_an_export_without_answers_is_the_same_whatever_the_weights(launch, tmp_path, command):
    name, *flags = command.split()
    starts = [0, -1, 0.5], [0.3, 0.7, 0.5]
    first, second = (exported(tmp_path, name, each, "--no-answers", *flags) for each in starts)
    assert first == second
    if name == "a.png":  # with the answers, the twins differ
        assert len({exported(tmp_path, name, each, *flags) for each in starts}) == 2
