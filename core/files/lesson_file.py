"""Reading and writing `.losslab` files. Importing this module imports pydantic, which is slow."""

import codecs
import json
from dataclasses import asdict, fields
from functools import lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import ValidationError

from ..experiments.catalogue import BUILT_IN, GENERATED, check_sample
from ..experiments.data import Dataset, Sample
from ..experiments.experiment import Experiment, check_names
from ..experiments.run import Cursor
from ..i18n.language import InputError, Message
from ..scenes.lesson import Document, Resume
from ..scenes.scene import Bounds, Caption, Scene, View
from . import schema
from .atomic import reason, write_bytes

MAX_MEGABYTES = 50
MAX_BYTES = MAX_MEGABYTES * 1_000_000


def built_in_lesson() -> Document:
    return parse((files(__package__) / "lesson.losslab").read_bytes(), "lesson")


def read(path: Path) -> Document:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(
            Message("Could not open {name}: {reason}.", name=path.name, reason=reason(error))
        ) from error
    return parse(content, path.name)


def content_of(document: Document) -> bytes:
    return dump(document).encode("utf-8", errors="replace")


def write(path: Path, document: Document) -> None:
    content = content_of(document)
    parse(content, path.name)  # never write what could not be opened again
    write_bytes(path, content)


def parse(content: bytes, name: str) -> Document:
    if len(content) > MAX_BYTES:
        raise InputError(
            Message(
                "{name} is over the limit of {limit} MB for a lesson.",
                name=name,
                limit=MAX_MEGABYTES,
            )
        )
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        content = content.decode("utf-16", errors="replace").encode()
    content = content.removeprefix(codecs.BOM_UTF8)
    try:
        version = schema.Header.model_validate_json(content).version
        if version <= schema.VERSION:
            return _document(schema.FileRecord.model_validate_json(content))
    except ValidationError as error:
        raise InputError(_damage(name, error)) from error
    except InputError as error:
        raise InputError(
            Message("{name} is damaged. {cause}", name=name, cause=error.message)
        ) from error
    raise InputError(
        Message(
            "{name} was saved by a newer LossLab, in format {version}; update LossLab to open it.",
            name=name,
            version=str(version)[:20],
        )
    )


def _damage(name: str, error: ValidationError) -> Message:
    first = error.errors(include_url=False, include_input=False)[0]
    field = ".".join(map(str, first["loc"]))[:80]
    if first["type"] == "json_invalid":
        return Message("{name} is damaged: it is cut short, or is not JSON.", name=name)
    if field in ("", "format"):
        return Message("{name} is not a LossLab file.", name=name)
    if first["type"] == "missing":
        return Message("{name} is damaged: {field} is missing.", name=name, field=field)
    if first["type"] in ("too_long", "string_too_long"):
        return Message("{name} is too large: {field} is over its limit.", name=name, field=field)
    return Message("{name} is damaged: the value of {field} is not valid.", name=name, field=field)


def _document(record: schema.FileRecord) -> Document:
    data = [_dataset(entry) for entry in record.data]
    scenes = tuple(_scene(entry, data) for entry in record.scenes)
    if record.resume is None:
        if not scenes:
            raise InputError(Message("It has no scenes."))
        return Document(scenes)
    index = min(record.resume.index, max(0, len(scenes) - 1))
    return Document(scenes, Resume(_scene(record.resume.scene, data), index, record.resume.path))


def _dataset(record: schema.DataRecord) -> Dataset:
    sample = Sample(**dict(record.sample)) if record.sample else None
    if record.built_in:
        check_names((record.name,), tuple(BUILT_IN))
    if sample:
        check_names((record.name,), GENERATED)
        check_sample(sample)
    table = np.array(record.points, dtype=float).reshape(-1, 3)
    given = dict(record)
    given.update(points=table[:, :2], labels=table[:, 2], sample=sample)
    return Dataset(**given)


def _scene(record: schema.SceneRecord, data: list[Dataset]) -> Scene:
    if record.experiment.data >= len(data):
        raise InputError(Message("A scene refers to data that is not in the file."))
    settings = dict(record.experiment)
    settings["data"] = data[record.experiment.data]
    experiment = Experiment(**settings)
    view = dict(record.view)
    for box in ("window", "weight_window"):
        edges = view.pop(box)
        view[box.replace("window", "bounds")] = edges and Bounds(*edges)
    cursor, mark = Cursor(*record.cursor), Cursor(*record.mark)
    if any(place != _within_run(place, experiment) for place in (cursor, mark)):
        raise InputError(Message("A scene’s cursor lies outside its run."))
    captions = {code: Caption(**dict(caption)) for code, caption in record.captions.items()}
    return Scene(experiment, View(**view), cursor, mark, captions)


def _within_run(cursor: Cursor, experiment: Experiment) -> Cursor:
    if cursor.update >= experiment.updates_per_epoch:
        cursor = Cursor(cursor.epoch + 1)
    return min(cursor, Cursor(experiment.epochs))


def dump(document: Document) -> str:
    data: dict[Dataset, int] = {}  # scenes that share their points store them once

    def plain(scene: Scene) -> dict[str, Any]:
        experiment = {
            field.name: getattr(scene.experiment, field.name) for field in fields(Experiment)
        }
        experiment["data"] = data.setdefault(scene.experiment.data, len(data))
        return {
            "captions": {code: asdict(caption) for code, caption in scene.captions.items()},
            "experiment": experiment,
            "view": {k.replace("bounds", "window"): v for k, v in asdict(scene.view).items()},
            # Changing the epochs or the algorithm can leave either beyond the run.
            "cursor": _within_run(scene.cursor, scene.experiment),
            "mark": _within_run(scene.mark, scene.experiment),
        }

    content: dict[str, Any] = {"format": "losslab", "version": schema.VERSION}
    content["scenes"] = [plain(scene) for scene in document.scenes]
    if resume := document.resume:
        content["resume"] = {
            "scene": plain(resume.scene),
            "index": resume.index_in_lesson,
            "path": resume.path,
        }
    content["data"] = [
        {
            "name": dataset.name,
            "axis_names": dataset.axis_names,
            "class_names": dataset.class_names,
            "built_in": dataset.built_in,
            "edited": dataset.edited,
            "sample": dataset.sample and asdict(dataset.sample),
            "points": dataset,
        }
        for dataset in data
    ]
    return _laid_out(content, "") + "\n"


_encode = json.JSONEncoder(ensure_ascii=False, default=np.generic.item).encode


@lru_cache(maxsize=2)
def _point_lines(data: Dataset, indent: str) -> str:
    """Cached, since unsaved work is written after every change and the points seldom change."""
    rows = zip(data.points.tolist(), data.labels.tolist(), strict=True)
    lines = [f"{indent}  [{x1!r}, {x2!r}, {label:.0f}]" for (x1, x2), label in rows]
    return "[\n" + ",\n".join(lines) + f"\n{indent}]" if lines else "[]"


def _laid_out(value: Any, indent: str) -> str:
    """JSON with a line for each field and each point; tuples stay on one line."""
    inner = indent + "  "
    if isinstance(value, Dataset):
        return _point_lines(value, indent)
    if isinstance(value, dict) and value:
        lines = [f"{inner}{_encode(key)}: {_laid_out(item, inner)}" for key, item in value.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list) and value:
        return "[\n" + ",\n".join(inner + _laid_out(item, inner) for item in value) + f"\n{indent}]"
    return _encode(value)
