"""Between the values in memory and the records of the file format, one named field at a time."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from ..data.catalogue import BUILT_IN, GENERATED, check_sample
from ..data.dataset import Dataset, HeldOut, LabelNoise, Sample
from ..formula.cost import cost_named
from ..i18n.language import InputError, Message
from ..plumbing.limits import check_names
from ..runs.algorithm_list import FULL_BATCH, Algorithm, algorithm_named
from ..runs.experiment import SETTINGS, Experiment
from ..runs.run import Cursor
from ..scenes.colours import COLOURS
from ..scenes.lesson import Resume, Titles, usual_reveal
from ..scenes.scene import MOST_KEPT, Attempt, Caption, Scene
from ..scenes.view import Bounds, View
from ..scenes.your_line import YourLine
from ..support.arrays import Floats
from ..usercode.call import Argument, ModelCall
from ..usercode.remote import carried
from ..usercode.signatures import HANDED_ON
from ..usercode.source import ClassName, Source
from ..usercode.user_algorithm import UserAlgorithm
from ..usercode.user_cost import UserCost
from . import schema

_RUN_FIELDS = [name for name in schema.RunRecord.model_fields if name in SETTINGS]
_CALL_FIELDS = (
    *("method", "labels", "ones", "form", "classes"),
    *("data_first", "changed", "pace", "zero_is_positive", "boundary"),
)
_DATA_FIELDS = ("name", "axis_names", "label_name", "class_names", "built_in", "edited")


def _fields(source: object, names: Iterable[str]) -> dict[str, Any]:
    return {name: _plain(getattr(source, name)) for name in names}


def _plain(value: Any) -> Any:
    """Return it as JSON can hold it. The name of a file need not be valid Unicode."""
    if isinstance(value, str):
        return value.encode(errors="replace").decode()
    if type(value) is tuple:
        return tuple(map(_plain, value))
    return value.item() if isinstance(value, np.generic) else value


def dataset_from(record: schema.DataRecord) -> Dataset:
    sample = Sample(**dict(record.sample)) if record.sample else None
    if record.built_in:
        check_names((record.name,), tuple(BUILT_IN))
    if sample:
        check_names((record.name,), GENERATED)
        check_sample(sample)
    held, aside, features = record.held_out, None, len(record.axis_names)
    if held:
        rows = np.array(held.rows)
        aside = HeldOut(*_columns(held.points, features), held.source, held.share, rows, held.name)
    points, labels = _columns(record.points, features)
    data = Dataset(
        points=points, labels=labels, sample=sample, held_out=aside, **_fields(record, _DATA_FIELDS)
    )
    if noise := record.label_noise:
        level = LabelNoise(noise.share, noise.seed)
        return replace(data, label_noise=level, true_labels=np.array(noise.true_labels))
    return data


def _columns(rows: schema.Points, features: int) -> tuple[Floats, Floats]:
    if set(map(len, rows)) - {features + 1}:
        raise InputError(Message("Each point needs one coordinate for each named axis."))
    table = np.array(rows, dtype=float).reshape(-1, features + 1)
    return table[:, :-1], table[:, -1]


def data_record(data: Dataset) -> schema.DataRecord:
    """Return a data set's record without its points, which `Dataset` has already checked."""
    fields = schema.SampleRecord.model_fields
    sample = schema.SampleRecord(**_fields(data.sample, fields)) if data.sample else None
    held, aside = data.held_out, None
    if held:
        rows = tuple(held.rows.astype(int).tolist())
        aside = schema.HeldOutRecord(
            source=held.source, share=held.share, rows=rows, name=held.name, points=[]
        )
    noise = None
    if data.label_noise:
        true_labels = tuple(data.true_labels.astype(int).tolist())
        noise = schema.LabelNoiseRecord(true_labels=true_labels, **vars(data.label_noise))
    return schema.DataRecord(
        points=[], sample=sample, held_out=aside, label_noise=noise, **_fields(data, _DATA_FIELDS)
    )


def scene_from(record: schema.SceneRecord, data: list[Dataset], code: list[Source]) -> Scene:
    if record.data >= len(data):
        raise InputError(Message("A scene refers to data that is not in the file."))
    runs = tuple(_experiment(run, data[record.data], record.epochs, code) for run in record.runs)
    runs += _runs_for_measures(record, data[record.data], code)[: max(0, MOST_KEPT - len(runs))]
    if record.chosen_class >= data[record.data].class_count:
        raise InputError(Message("The chosen class does not exist."))
    runs = tuple(run.for_class(record.chosen_class) for run in runs)
    view = dict(record.view)
    for name in ("bounds", "weight_bounds"):
        view[name] = view[name] and Bounds(*view[name])
    view["your_line"] = view["your_line"] and YourLine(*view["your_line"])
    scene = Scene(
        runs,
        View(view["bounds"]).changed(**view),
        Cursor(*record.cursor),
        Cursor(*record.mark),
        {code: Caption(**dict(caption)) for code, caption in record.captions.items()},
        record.chosen,
        record.linked,
        tuple(colour % COLOURS for colour in record.colours),
        record.reveal or "never",
        record.by_update,
        record.swept,
        record.verdict,
    )
    if record.reveal is None:
        scene = replace(scene, reveal=usual_reveal(scene))
    if any(place != _within_run(place, scene) for place in (scene.cursor, scene.mark)):
        raise InputError(Message("A scene’s cursor lies outside its run."))
    return scene


def _runs_for_measures(
    record: schema.SceneRecord, data: Dataset, code: list[Source]
) -> tuple[Experiment, ...]:
    """Version 2 could measure a class by a user's cost, which a run of its own now keeps."""
    plain = {"algorithm": FULL_BATCH.name, "user_algorithm": None}
    return tuple(
        _experiment(run.model_copy(update=plain), data, record.epochs, code)
        for run in record.runs
        if run.cost_code is not None
        and run.user_algorithm
        and "cost_function" not in run.user_algorithm.arguments
    )


def _experiment(
    record: schema.RunRecord, data: Dataset, epochs: int, code: list[Source]
) -> Experiment:
    """Build an experiment from its record, naming any user's class without running its code."""

    def named(name: str, position: int, cells: tuple[int, int]) -> ClassName:
        if position >= len(code) or not name.isidentifier():
            raise InputError(Message("A run refers to a class that is not in the file."))
        return ClassName(code[position], name, *cells)

    if own := record.user_algorithm:
        call = ModelCall(
            arguments=tuple(Argument(**dict(each)) for each in own.numbers),
            handed_on=tuple(name for name in own.arguments if name in HANDED_ON),
            **_fields(own, _CALL_FIELDS),
        )
        algorithm: Algorithm = UserAlgorithm(named(record.algorithm, own.code, own.cells), call)
    else:
        algorithm = algorithm_named(record.algorithm)
    if algorithm.own_measure:
        cost = algorithm.own_measure
    elif record.cost_code is None:
        cost = cost_named(record.cost, record.formula)
    else:
        cost = UserCost(named(record.cost, record.cost_code, record.cost_cells))
    return Experiment(
        data,
        algorithm,
        cost,
        epochs=epochs,
        **dict(record.options),
        **_fields(record, _RUN_FIELDS),
    )


def source_from(record: schema.CodeRecord) -> Source:
    modules = tuple(Source(each.text, each.origin) for each in record.modules)
    return Source(record.text, record.origin, modules)


def titles_record(titles: Titles) -> dict[str, str]:
    return {language: _plain(title) for language, title in titles.items()}


def code_record(source: Source) -> schema.CodeRecord:
    fields = schema.ModuleRecord.model_fields
    modules = [schema.ModuleRecord(**_fields(each, fields)) for each in source.modules]
    return schema.CodeRecord(modules=modules, **_fields(source, fields))


def _run_record(run: Experiment, code: list[Source]) -> schema.RunRecord:
    cost, algorithm, own = run.cost, run.algorithm, None
    if isinstance(algorithm, UserAlgorithm):
        named, call = algorithm.named, algorithm.saved_call
        names = schema.ArgumentRecord.model_fields
        own = schema.UserAlgorithmRecord(
            code=code.index(carried(named).source),
            cells=(named.cell, named.until),
            arguments=call.handed_on,
            numbers=[schema.ArgumentRecord(**_fields(each, names)) for each in call.arguments],
            **_fields(call, _CALL_FIELDS),
        )
    return schema.RunRecord(
        algorithm=(algorithm.named or algorithm).name,
        user_algorithm=own,
        cost=(cost.named or cost).name,
        cost_code=code.index(carried(cost.named).source) if cost.named else None,
        cost_cells=(cost.named.cell, cost.named.until) if cost.named else (0, 0),
        formula=cost.formula,
        options=schema.OptionsRecord(**_fields(run, schema.OptionsRecord.model_fields)),
        **_fields(run, _RUN_FIELDS),
    )


def scene_record(scene: Scene, data: int, code: list[Source]) -> schema.SceneRecord:
    """Return a scene's record, in which `data` is the position of its points in the file."""
    view = {name: _plain(scene.view.values[name]) for name in schema.ViewRecord.model_fields}
    return schema.SceneRecord(
        captions={
            code: schema.CaptionRecord(**_fields(caption, schema.CaptionRecord.model_fields))
            for code, caption in scene.captions.items()
        },
        data=data,
        epochs=scene.experiment.epochs,
        runs=[_run_record(run, code) for run in scene.experiments],
        chosen=scene.chosen,
        chosen_class=scene.experiment.target if scene.experiment.data.many_classes else 0,
        linked=scene.linked,
        swept=scene.swept,
        colours=() if scene.swept else scene.colours,
        view=schema.ViewRecord(**view),
        # Changing the epochs or the algorithm can leave either beyond the run.
        cursor=_within_run(scene.cursor, scene),
        mark=_within_run(scene.mark, scene),
        reveal=scene.reveal,
        by_update=scene.by_update,
        verdict=scene.with_verdict,
    )


def attempt_record(attempt: Attempt, scene: schema.SceneRecord | None) -> schema.AttemptRecord:
    return schema.AttemptRecord(answer=_plain(attempt.answer), scene=scene)


def resume_record(resume: Resume, scene: schema.SceneRecord) -> schema.ResumeRecord:
    """Return the record of where to resume, without any path that JSON would alter."""
    path = resume.path if _plain(resume.path) == resume.path else None
    return schema.ResumeRecord(
        scene=scene,
        index=resume.index_in_lesson,
        path=path,
        fingerprint=resume.fingerprint,
        code_has_run=resume.code_has_run,
    )


def _within_run(cursor: Cursor, scene: Scene) -> Cursor:
    if cursor.update >= scene.experiment.updates_per_epoch:
        cursor = Cursor(cursor.epoch + 1)
    return min(cursor, Cursor(scene.experiment.epochs))
