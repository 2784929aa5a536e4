"""Version 4 of the `.losslab` format. docs/file-format.md describes it.

These models are the format, so they name every field themselves rather than follow the classes
in memory, which are free to change. Versions 2 and 3 are read with them too, and version 1 shares
some of them, so a field that is added needs a default that leaves older files as they were.
"""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, model_validator

from ..data.dataset import MAX_CLASSES, MAX_COORDINATE, MAX_POINTS
from ..scenes.lesson import MAX_SCENES, MAX_TEXT
from ..usercode.source import MAX_CHARACTERS, MAX_MODULES

VERSION = 4

Text = Annotated[str, Field(max_length=MAX_TEXT)]
# For paths, and for the names of data, which the first release kept however long they were.
LongText = Annotated[str, Field(max_length=100 * MAX_TEXT)]
Count = Annotated[int, Field(ge=0, lt=2**32)]
Names = Annotated[tuple[Text, ...], Field(max_length=50, fail_fast=True)]
Box = tuple[float, float, float, float]
Share = Annotated[float, Field(ge=0.1, le=0.9)]
Coordinate = Annotated[float, Field(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]


class Record(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


class SampleRecord(Record):
    size: Count
    noise: float
    seed: Count


Point = Annotated[tuple[float, ...], Field(min_length=2, max_length=3)]  # its label comes last
Points = Annotated[list[Point], Field(max_length=MAX_POINTS, fail_fast=True)]


class LabelNoiseRecord(Record):
    share: Annotated[float, Field(gt=0, le=1)]
    seed: Count
    true_labels: Annotated[
        tuple[Annotated[int, Field(ge=-1, lt=MAX_CLASSES)], ...],
        Field(max_length=MAX_POINTS, fail_fast=True),
    ]


class HeldOutRecord(Record):
    source: Literal["share", "fresh", "table"] = "table"
    share: Annotated[float, Field(ge=0, lt=1)] = 0.0
    rows: Annotated[tuple[Count, ...], Field(max_length=MAX_POINTS, fail_fast=True)] = ()
    name: LongText = ""
    points: Points


class DataRecord(Record):
    name: LongText
    axis_names: Annotated[tuple[LongText, ...], Field(min_length=1, max_length=2)]
    label_name: LongText = ""
    class_names: Annotated[tuple[LongText, ...], Field(min_length=2, max_length=MAX_CLASSES)]
    built_in: bool = False
    edited: bool = False
    sample: SampleRecord | None = None
    points: Points
    held_out: HeldOutRecord | None = None
    label_noise: LabelNoiseRecord | None = None


class ModuleRecord(Record):
    origin: Annotated[str, Field(max_length=MAX_TEXT, pattern=r"^\w+(/\w+)*\.py$")]
    text: Annotated[str, Field(max_length=MAX_CHARACTERS)]


class CodeRecord(Record):
    origin: Text = ""
    text: Annotated[str, Field(max_length=MAX_CHARACTERS)]
    modules: Annotated[list[ModuleRecord], Field(max_length=MAX_MODULES, fail_fast=True)] = []


# Scripts write these names as code, so nothing but a name may pass.
Name = Annotated[str, Field(max_length=MAX_TEXT, pattern=r"^[^\W\d]\w*$")]


class ArgumentRecord(Record):
    name: Name
    value: int | float | None
    role: Literal["", "rate", "epochs", "inputs", "classes"] = ""
    of_method: bool = False


class UserAlgorithmRecord(Record):
    code: Count
    cells: tuple[Count, Count] = (0, 0)
    arguments: Names
    pace: Literal["jump", "epoch", "point"]
    method: Name = "get_w"
    labels: Literal["zero-one", "signs", "one-hot", "one-hot-signs"] = "signs"
    ones: Literal["none", "first", "last"] = "first"
    form: Literal["arrays", "column", "lists", "transposed", "tables"] = "arrays"
    classes: Literal["each", "all"] = "each"
    numbers: Annotated[list[ArgumentRecord], Field(max_length=200, fail_fast=True)] = []
    data_first: bool = False
    changed: Annotated[tuple[Text, ...], Field(max_length=250, fail_fast=True)] = ()
    zero_is_positive: bool = False
    boundary: Literal["line", "line-for-two", "regions"] = "line"


class OptionsRecord(Record):
    """The settings that only one algorithm has."""

    beta: float = 0.9


class RunRecord(Record):
    algorithm: Text
    cost: Text
    formula: Text = ""
    cost_code: Count | None = None
    cost_cells: tuple[Count, Count] = (0, 0)
    user_algorithm: UserAlgorithmRecord | None = None
    hidden: Count | None = None
    activation: Text = "tanh"
    rate: float
    decay: float = 0.0
    batch_size: Count | None = None
    l2: float = 0.0
    balanced: bool = False
    start: Annotated[tuple[float, ...], Field(max_length=100, fail_fast=True)]
    shuffle: bool = True
    seed: Count = 0
    standardise: bool = False
    extras: Names = ()
    bias: bool = True
    options: OptionsRecord = OptionsRecord()


class ViewRecord(Record):
    bounds: Box
    overlaid: bool = False
    error_terms: bool = False
    side: Text = "learning"
    measure: Literal["cost", "mistakes", "norm", "updates"] | None = "cost"
    outcome: Literal["cost", "mistakes", "epochs"] = "cost"
    pulls: bool = False
    probability: bool = False
    skip_idle: bool = False
    selected: Count | None = None
    pinned: Annotated[float, Field(ge=-10, le=10)] | None = None
    weight_bounds: Box | None = None
    formula: Text = "exp(-m)"
    loop: bool = False
    stage: Names = ()
    across: Share | None = None
    down: Share | None = None
    hidden: Names = ()
    arrow: bool = False
    counting: bool = False
    probe: tuple[Coordinate, Coordinate] | None = None
    drawing: bool = False
    your_line: tuple[Coordinate, Coordinate, Coordinate, Coordinate] | None = None
    bound: bool = False
    unit: Count | None = None
    threshold: Annotated[float, Field(ge=-1e200, le=1e200)] = 0.0
    cell: tuple[Count, Count] | None = None
    on_training: bool = False
    roc: bool = False
    turn: Annotated[float, Field(ge=0, le=360)] = 0.0


class CaptionRecord(Record):
    title: Text = ""
    question: Text = ""
    answer: Text = ""
    notes: Text = ""


class SceneRecord(Record):
    captions: Annotated[dict[Text, CaptionRecord], Field(max_length=50)] = {}
    data: Count
    epochs: Count
    runs: Annotated[list[RunRecord], Field(max_length=50, fail_fast=True)]
    chosen: Count = 0
    chosen_class: Count = 0
    linked: bool = False
    swept: Text = ""
    colours: Annotated[tuple[Count, ...], Field(max_length=50, fail_fast=True)] = ()
    view: ViewRecord
    cursor: tuple[Count, Count] = (0, 0)
    mark: tuple[Count, Count] = (0, 0)
    reveal: Literal["never", "run", "answer"] | None = None
    by_update: bool = False
    verdict: bool | None = None

    def of_earlier_version(self) -> "SceneRecord":
        """Before version 3 a scene revealed nothing unasked, and every answer had its verdict."""
        answered = any(caption.answer for caption in self.captions.values())
        changes = {"reveal": self.reveal or "never", "verdict": answered or None}
        return self.model_copy(update=changes)


class AttemptRecord(Record):
    answer: Text = ""
    scene: SceneRecord | None = None


class LessonSceneRecord(SceneRecord):
    attempt: AttemptRecord | None = None

    def take_answers_as_attempt(self) -> None:
        assert self.attempt is not None
        texts = [self.attempt.answer, *(caption.answer for caption in self.captions.values())]
        if len(answer := "\n".join(filter(None, texts))) <= MAX_TEXT:
            self.attempt.answer = answer
            for caption in self.captions.values():
                caption.answer = ""


class ResumeRecord(Record):
    scene: SceneRecord
    index: Count
    path: LongText | None
    fingerprint: Text | None = None
    code_has_run: bool = False


class FileRecord(Record):
    format: Literal["losslab"]
    version: Literal[2, 3, 4]
    titles: Annotated[dict[Text, Text], Field(max_length=50)] = {}
    student: Text = ""
    scenes: Annotated[list[LessonSceneRecord], Field(max_length=MAX_SCENES, fail_fast=True)]
    resume: ResumeRecord | None = None
    code: Annotated[list[CodeRecord], Field(max_length=40 * MAX_SCENES, fail_fast=True)] = []
    data: Annotated[list[DataRecord], Field(max_length=2 * MAX_SCENES + 1, fail_fast=True)]

    @model_validator(mode="after")
    def _recover_misplaced_answers(self) -> "FileRecord":
        """In version 3, a student could type an answer into the lecturer's field by mistake.

        A students' copy is known by having no notes, and no verdict where an answer was removed.
        """
        answered = [s for s in self.scenes if any(each.answer for each in s.captions.values())]
        notes = any(each.notes for scene in self.scenes for each in scene.captions.values())
        is_copy = all(scene.attempt for scene in self.scenes) and not notes
        if self.version == 3 and is_copy and all(scene.verdict is False for scene in answered):
            for scene in answered:
                scene.take_answers_as_attempt()
        return self


class Header(BaseModel):
    """The header is what every version has in common."""

    model_config = ConfigDict(strict=True)
    format: Literal["losslab"]
    version: int
