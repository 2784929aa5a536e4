"""Three classic tables come with scikit-learn."""

import re
from dataclasses import replace

from ..i18n.language import InputError, Message
from .cells import quoted
from .grid import collect
from .table import Table, build_table

SKLEARN_TABLES: dict[str, Message] = {
    "iris": Message("Iris"),
    "wine": Message("Wine"),
    "breast-cancer": Message("Breast Cancer"),
}
_SOURCE = "UCI Machine Learning Repository; scikit-learn"
_OWNERS = re.compile(r"Original Owners:\s+(.+?)\n\n", re.DOTALL)
_CREATOR = re.compile(r":Creator:\s+(.+)")


def sklearn_table(name: str) -> Table:
    if name not in SKLEARN_TABLES:
        raise InputError(
            Message(
                "There is no table “{name}”: choose from {names}.",
                name=quoted(name),
                names=list(SKLEARN_TABLES),
            )
        )
    from sklearn import datasets

    bunch = getattr(datasets, "load_" + name.replace("-", "_"))()
    rows = [[*map(str, bunch.feature_names), "class"]]
    for values, target in zip(bunch.data.tolist(), bunch.target, strict=True):
        rows.append([*values, str(bunch.target_names[target])])
    table = build_table(collect(enumerate(rows, start=1)), str(SKLEARN_TABLES[name]))
    return replace(table, credit=_credit(bunch.DESCR))


def _credit(description: str) -> str:
    # The Wine description repeats the creator of Iris, and names the real ones as its owners.
    authors = _OWNERS.search(description) or _CREATOR.search(description)
    return f"{' '.join(authors[1].split()).rstrip('.')} ({_SOURCE})" if authors else _SOURCE
