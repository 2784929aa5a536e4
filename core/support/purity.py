"""This tells, without calling them, whether calling some methods could leave anything changed.

It errs towards yes. A program's own cost cannot be copied together with its class and its globals,
so one that may count its calls or draw at random is asked nothing but what training asks.
"""

import dis
import inspect
from collections.abc import Iterator
from numbers import Number
from types import CodeType, ModuleType
from typing import Any

import numpy as np

_STORES = {"STORE_ATTR", "STORE_GLOBAL", "DELETE_ATTR", "DELETE_GLOBAL"}
_READS = {"LOAD_GLOBAL", "LOAD_DEREF", "LOAD_ATTR", "LOAD_METHOD"}
_LIBRARIES = {"builtins", "math", "numpy", "scipy", "sklearn"}
_LEAVE_TRACES = {"random", "stats", "print", "open", "setattr", "vars", "globals", "__dict__"}


def leaves_no_trace(owner: Any, *methods: str) -> bool:
    seen: set[int] = set()
    return all(_is_inert(getattr(owner, name, None), owner, seen) for name in methods)


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _is_inert(value: Any, owner: Any, seen: set[int]) -> bool:
    value = getattr(value, "__func__", value)
    if value is None or value is owner or id(value) in seen:
        return True
    seen.add(id(value))
    if isinstance(value, Number | str | np.ufunc | type):
        return True
    home = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", "")
    if inspect.isroutine(value) or isinstance(value, ModuleType):
        parts = str(home).split(".")
        if parts[0] in _LIBRARIES:
            return not _LEAVE_TRACES & set(parts)
    return inspect.isfunction(value) and _function_is_inert(value, owner, seen)


def _function_is_inert(function: Any, owner: Any, seen: set[int]) -> bool:
    instructions = list(_instructions(function.__code__))
    names = {each.argval for each in instructions if each.opname in _READS}
    free = function.__code__.co_freevars
    stores = any(
        each.opname in _STORES or (each.opname == "STORE_DEREF" and each.argval in free)
        for each in instructions
    )
    if stores or names & _LEAVE_TRACES:
        return False
    reached = [*(function.__defaults__ or ())]
    reached += [cell.cell_contents for cell in function.__closure__ or ()]
    reached += [function.__globals__.get(name) for name in names]
    holders = [owner, *(each for each in reached if isinstance(each, type))]
    reached += [getattr(holder, name, None) for holder in holders for name in names]
    return all(_is_inert(each, owner, seen) for each in reached)
