"""Reading a table from JSON: a record for each point, or a list for each column."""

import json
import re
from collections.abc import Iterator
from typing import Any

from ..i18n.language import InputError, Message
from .cells import Cell, cell_of
from .grid import Grid, check_size, invalid, under_names

_GAP = r"(?:\s++|```.*+|//.*+|/\*.*+)*+"  # comments are not JSON, but the refusal should say so
_OPENING = re.compile(rf"""{_GAP}(\[{_GAP})?\{{{_GAP}["'}}]""")
_NEXT_RECORD = re.compile(r"}\s*+{")
_CODE_FENCE = re.compile(r"^```.*", re.MULTILINE)  # text copied from a chat comes with one


def is_json(text: str) -> bool:
    """Return whether it opens with an object. A list of lists is read as Python's is."""
    return _OPENING.match(text) is not None


def json_grid(text: str) -> Grid:
    try:
        document = json.loads(_CODE_FENCE.sub("", text), parse_int=float)
    except (ValueError, RecursionError) as error:
        if _NEXT_RECORD.search(text) and "Extra data" in str(error):
            message = Message(
                "JSON Lines is not read: put commas between the records and [ ] around them, "
                "or save the table as CSV."
            )
            raise InputError(message) from error
        raise invalid("JSON", error) from error
    records = _records(document)
    check_size(rows=len(records), columns=0)
    names: dict[str, None] = {}
    rows = []
    for record in records:
        rows.append(dict(_cells(record)))
        names.update(dict.fromkeys(rows[-1]))
        check_size(len(records), len(names))
    return under_names(list(names), ([row.get(name, "") for name in names] for row in rows))


def _records(document: Any) -> list[dict[str, Any]]:
    if _is_records(document):
        return list(document)
    members = document if isinstance(document, dict) else {}
    lists = [value for value in members.values() if _is_records(value)]
    if len(lists) == 1:
        return list(lists[0])
    if _is_records(rows := list(members.values())) and _are_row_keys(members, rows[0]):
        return rows
    # pandas writes a column as an object, with a key for each row.
    columns = {
        name: list(value.values()) if isinstance(value, dict) else value
        for name, value in members.items()
        if isinstance(value, list | dict)
    }
    lengths = {len(column) for column in columns.values()}
    if lists or len(lengths) != 1:
        raise InputError(
            Message(
                "The JSON is not a table: it needs one list of records, "
                "or a list of the same length for each column."
            )
        )
    check_size(lengths.pop(), len(columns))
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _are_row_keys(outer: dict[str, Any], inner: dict[str, Any]) -> bool:
    """Say whether an object of objects has a point for each outer key, and not a column."""
    outer_counts, inner_counts = (all(map(str.isdigit, keys)) for keys in (outer, inner))
    return outer_counts if outer_counts != inner_counts else len(outer) > len(inner)


def _is_records(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(row, dict) for row in value)


def _cells(record: dict[str, Any]) -> Iterator[tuple[str, Cell]]:
    """Yield each cell with its column's name. A list under "x" fills x1, x2 and so on."""
    for name, value in record.items():
        if isinstance(value, list):
            check_size(rows=0, columns=len(value))
            for number, part in enumerate(value, start=1):
                yield f"{name}{number}", cell_of(part)
        else:
            yield name, cell_of(value)
