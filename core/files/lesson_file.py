"""Reading and writing `.losslab` files. Importing this module imports pydantic, which is slow."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from ..data.dataset import Dataset, HeldOut
from ..i18n.language import InputError, Message
from ..plumbing.atomic import reason
from ..plumbing.decoding import text_of
from ..scenes.carried_code import carried_by
from ..scenes.lesson import Document, Resume, points_in
from ..scenes.scene import Attempt, Scene
from . import records, schema, version1

# A point takes at most 76 bytes, so whatever is opened can be written again, with room for text.
MAX_FILE_POINTS = 2_500_000
MAX_MEGABYTES = 200
MAX_BYTES = MAX_MEGABYTES * 1_000_000


def built_in_lesson(name: str = "lesson") -> Document:
    return parse((files(__package__) / f"{name}.losslab").read_bytes(), name)


def read(path: Path) -> Document:
    return parse(content_at(path), path.name)


def content_at(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(
            Message("Could not open {name}: {reason}.", name=path.name, reason=reason(error))
        ) from error


def content_of(document: Document, name: str) -> bytes:
    """Return the bytes of a document's file, refusing what could not be opened again."""
    try:
        content = _dump(document)
    except ValidationError as error:
        raise InputError(
            Message("Could not write {name}: {reason}.", name=name, reason=_fault(error))
        ) from error
    _check_size(content, name)
    return content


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
            layout = version1.FirstFile if version == 1 else schema.FileRecord
            document = _document(layout.model_validate_json(text))
    except ValidationError as error:
        raise InputError(_damage(name, error)) from error
    except InputError as error:
        raise InputError(
            Message("{name} is damaged. {cause}", name=name, cause=error.message)
        ) from error
    if version > schema.VERSION:
        raise InputError(
            Message(
                "{name} was saved by a newer LossLab, in format {version}; "
                "update LossLab to open it.",
                name=name,
                version=str(version)[:20],
            )
        )
    if points_in(document.scenes) > MAX_FILE_POINTS:
        raise InputError(
            Message(
                "{name} is over the limit of {limit} points for a file.",
                name=name,
                limit=MAX_FILE_POINTS,
            )
        )
    return document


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
    """Name the first field that breaks the format, and where it is. People count from 1."""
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


def _document(record: schema.FileRecord | version1.FirstFile) -> Document:
    data = []
    for position, points in enumerate(record.data):
        with _reading(_place(False, position)):
            data.append(records.dataset_from(points))

    carried = record.code if isinstance(record, schema.FileRecord) else []
    code = list(map(records.source_from, carried))

    def scene(entry: schema.SceneRecord | version1.FirstScene, place: Message) -> Scene:
        with _reading(place):
            upgraded = entry.upgraded() if isinstance(entry, version1.FirstScene) else entry
            if record.version < 3:
                upgraded = upgraded.of_earlier_version()
            made = records.scene_from(upgraded, data, code)
        if isinstance(entry, schema.LessonSceneRecord) and (attempt := entry.attempt):
            changed = scene(attempt.scene, place) if attempt.scene else None
            return replace(made, attempt=Attempt(attempt.answer, changed))
        return made

    scenes = tuple(scene(record.scenes[at], _place(True, at)) for at in range(len(record.scenes)))
    document = Document(scenes)
    if isinstance(record, schema.FileRecord):
        document = Document(scenes, titles=record.titles, student=record.student)
    if record.resume is None:
        if not scenes:
            raise InputError(Message("It has no scenes."))
        return document
    shown = scene(record.resume.scene, Message("the scene that was on screen"))
    index = min(record.resume.index, max(0, len(scenes) - 1))
    resume = Resume(shown, index, record.resume.path)
    if isinstance(later := record.resume, schema.ResumeRecord):
        resume = resume._replace(fingerprint=later.fingerprint, code_has_run=later.code_has_run)
    return replace(document, resume=resume)


def _dump(document: Document) -> bytes:
    data: dict[Dataset, int] = {}  # scenes that share their points store them once
    code = carried_by(document.every_scene)

    def record(scene: Scene) -> schema.SceneRecord:
        return records.scene_record(scene, data.setdefault(scene.experiment.data, len(data)), code)

    def with_attempt(scene: Scene) -> schema.LessonSceneRecord:
        as_set, attempt = dict(record(scene)), None
        if scene.attempt:
            changed = record(scene.attempt.scene) if scene.attempt.scene else None
            attempt = records.attempt_record(scene.attempt, changed)
        return schema.LessonSceneRecord(**as_set, attempt=attempt)

    scenes, resume = [with_attempt(scene) for scene in document.scenes], None
    if document.resume:
        resume = records.resume_record(document.resume, record(document.resume.scene))
    content = schema.FileRecord(
        format="losslab",
        version=4,
        titles=records.titles_record(document.titles),
        student=document.student.encode(errors="replace").decode(),
        scenes=scenes,
        resume=resume,
        code=list(map(records.code_record, code)),
        data=[records.data_record(dataset) for dataset in data],
    ).model_dump(exclude=None if resume else {"resume"})
    for entry, lines in zip(content["data"], _points_as_json(data), strict=True):
        entry["points"] = lines[0]
        if entry["held_out"]:
            entry["held_out"]["points"] = lines[1]
    return b"".join([*_laid_out(content, b""), b"\n"])


_encode = json.JSONEncoder(ensure_ascii=False).encode
_ROWS = TypeAdapter(list[tuple[Any, ...]])  # writes floats several times as fast as repr
_last_written: dict[Dataset, list[bytes]] = {}


def _points_as_json(data: Iterable[Dataset]) -> list[list[bytes]]:
    """Return the points as JSON. It is cached, since a copy is written after every change."""
    global _last_written
    written = _last_written = {
        each: _last_written.get(each) or [_point_lines(each), _point_lines(each.held_out)]
        for each in data
    }
    return list(written.values())


def _point_lines(data: Dataset | HeldOut | None) -> bytes:
    if not data:
        return b"[]"
    rows = list(zip(*data.points.T.tolist(), data.labels.astype(int).tolist(), strict=True))
    lines = _ROWS.dump_json(rows)[1:-1].replace(b",", b", ").replace(b"], ", b"],\n        ")
    return b"[\n        %b\n      ]" % lines


def _laid_out(value: Any, indent: bytes) -> Iterator[bytes]:
    """Write JSON with a line for each field. Tuples stay on one line; bytes are JSON already."""
    if isinstance(value, dict | list) and value:
        named, inner = isinstance(value, dict), indent + b"  "
        yield b"{" if named else b"["
        for position, item in enumerate(value):
            yield (b",\n" if position else b"\n") + inner
            if named:
                yield _encode(item).encode() + b": "
            yield from _laid_out(value[item] if named else item, inner)
        yield b"\n" + indent + (b"}" if named else b"]")
    else:
        yield value if isinstance(value, bytes) else _encode(value).encode()
