"""Reading and writing `.losslab` files. Importing this module imports pydantic, which is slow."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from ..experiments.data import Dataset
from ..i18n.language import InputError, Message
from ..scenes.lesson import Document, Resume
from ..scenes.scene import Scene
from . import records, schema, version1
from .atomic import reason, write_bytes
from .decoding import text_of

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


def content_of(document: Document, name: str) -> bytes:
    """Refuses what could not be opened again."""
    try:
        content = _dump(document).encode("utf-8", errors="replace")
    except ValidationError as error:
        raise InputError(
            Message("Could not write {name}: {reason}.", name=name, reason=_fault(error))
        ) from error
    _check_size(content, name)
    return content


def write(path: Path, document: Document) -> None:
    write_bytes(path, content_of(document, path.name))


def _check_size(content: bytes, name: str) -> None:
    if len(content) > MAX_BYTES:
        raise InputError(
            Message(
                "{name} is over the limit of {limit} MB for a lesson.",
                name=name,
                limit=MAX_MEGABYTES,
            )
        )


def parse(content: bytes, name: str) -> Document:
    _check_size(content, name)
    text = text_of(content)
    if text is None:
        raise InputError(Message("{name} is not a LossLab file.", name=name))
    try:
        version = schema.Header.model_validate_json(text).version
        if version <= schema.VERSION:
            layout = version1.FileRecord if version == 1 else schema.FileRecord
            return _document(layout.model_validate_json(text))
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
    if first["type"] == "json_invalid":
        place = re.search(r"line (\d+) column (\d+)", first["msg"])
        line, column = place.groups() if place else ("1", "1")
        return Message(
            "{name} is damaged: it is cut short, or is not JSON, at line {line}, column {column}.",
            name=name,
            line=line,
            column=column,
        )
    if first["loc"] in ((), ("format",)):
        return Message("{name} is not a LossLab file.", name=name)
    return Message("{name} is damaged: {fault}.", name=name, fault=_fault(error))


def _fault(error: ValidationError) -> Message:
    """The first field that breaks the format, and where it is. People count from 1."""
    first = error.errors(include_url=False, include_input=False)[0]
    path, place = first["loc"], None
    if len(path) > 2 and isinstance(path[1], int) and path[0] in ("scenes", "data"):
        place = _place(path[0] == "scenes", path[1])
        path = path[2:]
    field = "".join(f" #{step + 1}" if isinstance(step, int) else f".{step}" for step in path)
    field = field.removeprefix(".")[:80]
    if first["type"] == "missing":
        fault = Message("{field} is missing", field=field)
    elif first["type"] in ("too_long", "string_too_long"):
        fault = Message("{field} is over its limit", field=field)
    elif first["type"] == "extra_forbidden":
        fault = Message("there is no such field as {field}", field=field)
    else:
        fault = Message("the value of {field} is not valid", field=field)
    return Message("in {place}, {fault}", place=place, fault=fault) if place else fault


def _place(is_scene: bool, position: int) -> Message:
    if is_scene:
        return Message("scene {number}", number=position + 1)
    return Message("data set {number}", number=position + 1)


@contextmanager
def _reading(place: Message) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(
            Message("In {place}: {cause}", place=place, cause=error.message)
        ) from error


def _document(record: schema.FileRecord | version1.FileRecord) -> Document:
    data = []
    for position, points in enumerate(record.data):
        with _reading(_place(False, position)):
            data.append(records.dataset_from(points))

    def scene(entry: schema.SceneRecord | version1.SceneRecord, place: Message) -> Scene:
        with _reading(place):
            upgraded = entry.upgraded() if isinstance(entry, version1.SceneRecord) else entry
            return records.scene_from(upgraded, data)

    scenes = tuple(scene(record.scenes[at], _place(True, at)) for at in range(len(record.scenes)))
    if record.resume is None:
        if not scenes:
            raise InputError(Message("It has no scenes."))
        return Document(scenes)
    shown = scene(record.resume.scene, Message("the scene that was on screen"))
    index = min(record.resume.index, max(0, len(scenes) - 1))
    return Document(scenes, Resume(shown, index, record.resume.path))


def _dump(document: Document) -> str:
    data: dict[Dataset, int] = {}  # scenes that share their points store them once

    def record(scene: Scene) -> schema.SceneRecord:
        return records.scene_record(scene, data.setdefault(scene.experiment.data, len(data)))

    scenes, resume = [record(scene) for scene in document.scenes], None
    if document.resume:
        shown, index, path = document.resume
        resume = schema.ResumeRecord(scene=record(shown), index=index, path=path)
    content = schema.FileRecord(
        format="losslab",
        version=2,
        scenes=scenes,
        resume=resume,
        data=[records.data_record(dataset) for dataset in data],
    ).model_dump(exclude=None if resume else {"resume"})
    for entry, dataset in zip(content["data"], data, strict=True):
        entry["points"] = dataset
    return _laid_out(content, "") + "\n"


_encode = json.JSONEncoder(ensure_ascii=False).encode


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
