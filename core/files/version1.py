"""Version 1 of the `.losslab` format, which is only read, and its upgrade. It must never change."""

from typing import Annotated, Literal

from pydantic import Field

from ..i18n.language import InputError, Message
from ..plumbing.limits import check_names
from . import schema
from .schema import Box, CaptionRecord, Count, DataRecord, Names, Record, Text

_COSTS = (
    *("widrow-hoff", "perceptron", "hinge", "logistic"),
    *("sigmoid-mismatch", "sigmoid-01", "formula"),
)


class FirstExperiment(Record):
    data: Count
    algorithm: Text
    cost: Text
    formula: Text
    rate: float
    epochs: Count
    batch_size: Count
    l2: float
    start: Annotated[tuple[float, ...], Field(max_length=50, fail_fast=True)]
    shuffle: bool
    seed: Count
    standardise: bool
    extras: Names


class FirstView(Record):
    window: Box
    compared: Names = ()
    overlaid: bool = False
    error_terms: bool = False
    side: Literal["learning", "weights", "arithmetic", "scores"] = "learning"
    measure: Literal["cost", "mistakes", "norm"] = "cost"
    pulls: bool = False
    probability: bool = False
    skip_idle: bool = False
    selected: Count | None = None
    pinned: Annotated[float, Field(ge=-10, le=10)] | None = None
    weight_window: Box | None = None


class FirstScene(Record):
    captions: Annotated[dict[Text, CaptionRecord], Field(max_length=50)] = {}  # noqa: RUF012
    experiment: FirstExperiment
    view: FirstView
    cursor: tuple[Count, Count] = (0, 0)
    mark: tuple[Count, Count] = (0, 0)

    def upgraded(self) -> schema.SceneRecord:
        """Return the record in today's format, where each compared cost is a run of its own."""
        settings, view = dict(self.experiment), dict(self.view)
        data, epochs, chosen, formula = map(settings.pop, ("data", "epochs", "cost", "formula"))
        costs = view.pop("compared") or (chosen,)
        check_names(costs, _COSTS)
        if chosen not in costs:
            raise InputError(Message("The chosen run does not exist."))
        view |= {"bounds": view.pop("window"), "weight_bounds": view.pop("weight_window")}
        # The 0-1 loss had no switch, and came with the curve of mistakes.
        curve = view["side"], view["measure"]
        view["counting"] = curve == ("learning", "mistakes") and len(costs) == 1
        return schema.SceneRecord(
            captions=self.captions,
            data=data,
            epochs=epochs,
            runs=[
                schema.RunRecord(
                    cost=cost, formula=formula if cost == "formula" else "", **settings
                )
                for cost in costs
            ],
            chosen=costs.index(chosen),
            linked=bool(self.view.compared),
            view=schema.ViewRecord(formula=formula, **view),
            cursor=self.cursor,
            mark=self.mark,
        )


class FirstResume(Record):
    scene: FirstScene
    index: Count
    path: Text | None


class FirstFile(Record):
    format: Literal["losslab"]
    version: Literal[1]
    scenes: Annotated[list[FirstScene], Field(max_length=500, fail_fast=True)]
    resume: FirstResume | None = None
    data: Annotated[list[DataRecord], Field(max_length=501, fail_fast=True)]
