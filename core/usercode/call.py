"""How a user's algorithm or model is made and trained. The user can change any part of it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import numpy as np

from ..i18n.language import InputError, Message, number, tr, whole
from ..support.arrays import Floats, Indices

GET_W = "get_w"
Pace = Literal["jump", "epoch", "point"]  # how often its weights can be seen to move
Boundary = Literal["line", "line-for-two", "regions"]  # with two classes, a line may do
Role = Literal["", "rate", "epochs", "inputs", "classes"]
_MOST_SAID = 4  # of its own arguments, beyond which only the telling ones are


class CallPart(NamedTuple):
    title: Message
    options: dict[str, Message]  # by their names in files and flags


CHOICES = {
    "labels": CallPart(
        Message("Labels"),
        {
            "zero-one": Message("labels 0 and 1"),
            "signs": Message("labels −1 and +1"),
            "one-hot": Message("one-hot labels, 0 and 1"),
            "one-hot-signs": Message("one-hot labels, ±1"),
        },
    ),
    "ones": CallPart(
        Message("Column of ones"),
        {
            "none": Message("no column of ones"),
            "first": Message("column of ones first"),
            "last": Message("column of ones last"),
        },
    ),
    "form": CallPart(
        Message("X and y"),
        {
            "arrays": Message("as arrays"),
            "column": Message("y as a column"),
            "lists": Message("as lists"),
            "transposed": Message("a column for each point"),
            "tables": Message("as pandas tables"),
        },
    ),
    "classes": CallPart(
        Message("More than two classes"),
        {"each": Message("each against the rest"), "all": Message("all classes at once")},
    ),
}
# Each is Python, so that training and the exported script cannot differ. `k` holds the classes.
_LABELS = {
    "zero-one": "k",
    "signs": "2.0 * k - 1",
    "one-hot": "np.eye({count})[k]",
    "one-hot-signs": "2 * np.eye({count})[k] - 1",
}
_INPUTS = {"none": "X[:, 1:]", "first": "X", "last": "np.roll(X, -1, axis=1)"}
_FORMS = {
    "arrays": ("{}.copy()", "{}"),
    "column": ("{}.copy()", "np.reshape({}, (len(k), -1))"),
    "lists": ("{}.tolist()", "np.asarray({}).tolist()"),
    "transposed": ("{}.T.copy()", "np.reshape({}, (len(k), -1)).T"),
    "tables": ("__import__('pandas').DataFrame({})", "__import__('pandas').Series({})"),
}


class Argument(NamedTuple):
    """One of a class's own numeric arguments."""

    name: str
    value: float | int | None  # None is missing, unless its role says what to count
    role: Role = ""
    of_method: bool = False  # and not of the constructor
    matters: bool = True  # whether it is worth naming before the user has changed it

    @property
    def is_counted(self) -> bool:
        return self.value is None and self.role in ("inputs", "classes")

    @property
    def phrase(self) -> str:
        if self.value is None:
            return f"{self.name} = ?"
        figure = whole(self.value) if isinstance(self.value, int) else number(self.value, 6)
        return f"{self.name} = {figure}"


@dataclass(frozen=True)
class ModelCall:
    method: str = GET_W
    labels: str = "signs"
    ones: str = "first"
    form: str = "arrays"
    classes: str = "each"
    arguments: tuple[Argument, ...] = ()
    handed_on: tuple[str, ...] = ()  # the arguments that the experiment's own settings fill
    data_first: bool = False  # whether X and y go to the constructor
    changed: tuple[str, ...] = ()  # the parts that the user has set, which a reload keeps
    pace: Pace = "epoch"
    zero_is_positive: bool = False  # whether its predict calls a point on the line +1
    boundary: Boundary = "line"

    @property
    def returns_weights(self) -> bool:
        """Whether it is one of the course's algorithms, and not a model with a predict."""
        return self.method == GET_W

    @property
    def goes_without_saying(self) -> bool:
        """Whether it is the course's own call, which the recipe shows already."""
        plain = (self.labels, self.form) == (ModelCall.labels, ModelCall.form)
        return self.returns_weights and plain and not (self.arguments or self.changed)

    @property
    def one_hot(self) -> bool:
        return self.labels in ("one-hot", "one-hot-signs")

    @property
    def middle(self) -> float:
        """The value halfway between the two labels."""
        return 0.5 if self.labels in ("zero-one", "one-hot") else 0.0

    @property
    def missing(self) -> list[str]:
        return [each.name for each in self.arguments if each.value is None and not each.is_counted]

    def has_line(self, class_count: int) -> bool:
        return self.boundary == "line" or (self.boundary == "line-for-two" and class_count == 2)

    def only_changes(self) -> "ModelCall":
        """Drop the arguments that the user has left alone, which a library may rename."""
        changed = tuple(each for each in self.arguments if each.name in self.changed)
        return replace(self, arguments=tuple(each._replace(matters=True) for each in changed))

    def among(self, defaults: tuple[Argument, ...]) -> "ModelCall":
        """Undo `only_changes`, given all the arguments that the model has here."""
        arguments = {each.name: each for each in (*defaults, *self.arguments)}
        return replace(self, arguments=tuple(arguments.values()))

    def having(self, role: Role) -> Argument | None:
        return next((each for each in self.arguments if each.role == role), None)

    def choosing(self, **choices: Any) -> "ModelCall":
        return replace(self, changed=tuple(sorted({*self.changed, *choices})), **choices)

    def giving(self, values: Mapping[str, float]) -> "ModelCall":
        """Set those of its arguments that are named. A whole number stays whole if it was."""

        def given(argument: Argument) -> Argument:
            value = values[argument.name]
            is_whole = float(value).is_integer() and abs(value) < 2**53
            if argument.role in ("epochs", "inputs", "classes") and not is_whole:
                raise InputError(Message("“{text}” is not a whole number.", text=number(value, 6)))
            stays_whole = is_whole and not isinstance(argument.value, float)
            return argument._replace(value=int(value) if stays_whole else float(value))

        arguments = tuple(given(each) if each.name in values else each for each in self.arguments)
        names = {each.name for each in arguments} & values.keys()
        return replace(self, arguments=arguments, changed=tuple(sorted({*self.changed, *names})))

    def after(self, earlier: "ModelCall") -> "ModelCall":
        """Return it with the changes that the user made to an earlier version of the class."""
        choices = {name: getattr(earlier, name) for name in earlier.changed if name in CHOICES}
        values = {
            each.name: each.value
            for each in earlier.arguments
            if each.name in earlier.changed and each.value is not None
        }
        return self.choosing(**choices).giving(values)

    def phrases(self, many_classes: bool) -> dict[str, str]:
        """Return the words for each part that bears on the run."""
        said = {name: str(each.options[getattr(self, name)]) for name, each in CHOICES.items()}
        if not many_classes:
            del said["classes"]
        elif self.classes == "all" and not self.one_hot:
            said["labels"] = str(Message("labels 0, 1, 2…"))
        return said | {each.name: each.phrase for each in self.arguments if not each.is_counted}

    @property
    def data_words(self) -> str:
        """The words for the X and y that it is given."""
        return replace(self, arguments=()).line(many_classes=False)

    def line(self, many_classes: bool, standardised: bool = False) -> str:
        """Say in one line how it is called, leaving out what goes without saying."""
        said = self.phrases(many_classes)
        if self.form == ModelCall.form:
            del said["form"]
        few = sum(each.matters for each in self.arguments) <= _MOST_SAID
        for each in self.arguments:
            telling = each.matters and (few or each.role)
            if not (telling or each.name in (*self.changed, *self.missing)):
                said.pop(each.name, None)
        line = " · ".join(said.values())
        return tr("standardised X · {call}", call=line) if standardised else line

    @property
    def columns_code(self) -> str:
        """Python that picks the class's columns from our `X`, whose first column is the ones."""
        return _INPUTS[self.ones]

    def form_code(self, rows: str) -> str:
        """Return Python that puts those rows in the form that the class takes."""
        return _FORMS[self.form][0].format(rows)

    def labels_code(self, count: int) -> str:
        """Return Python that makes the class's y of `k`, the numbers of `count` classes."""
        labels = "k" if count > 2 and not self.one_hot else _LABELS[self.labels]
        return _FORMS[self.form][1].format(labels.format(count=count))

    def data(self, X: Floats, classes: Indices, count: int) -> tuple[Any, Any]:
        labels = eval(self.labels_code(count), {"np": np, "k": classes.copy()})
        return self.as_inputs(self.columns_of(X)), labels

    def columns_of(self, X: Floats) -> Floats:
        """Return rows of our X with the class's own columns."""
        return np.asarray(eval(self.columns_code, {"np": np, "X": X}))

    def as_inputs(self, rows: Floats) -> Any:
        """Return rows that have the class's own columns, in the form that it takes."""
        return eval(self.form_code("rows"), {"rows": rows})

    def width(self, weights: int) -> int:
        """Return how many columns the class is given, where our X has so many."""
        return weights - 1 if self.ones == "none" else weights

    def values(self, of_method: bool, weights: int, count: int) -> dict[str, Any]:
        counted = {"inputs": self.width(weights), "classes": count}
        return {
            each.name: counted[each.role] if each.is_counted else each.value
            for each in self.arguments
            if each.of_method == of_method
        }
