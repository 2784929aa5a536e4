"""Importing this module imports pyqtgraph, without the Qt classes that nothing uses.

PySide builds a class when it is first asked for. pyqtgraph asks for all of them, to copy them to
modules of its own, which takes a fifth of the time to the first frame. So those modules are made
here, and fetch each class when it is wanted.
"""

import builtins
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any

from PySide6 import QtCore, QtGui, QtWidgets


def _stand_in_for(original: ModuleType) -> ModuleType:
    module = ModuleType(original.__name__.replace("PySide6", "pyqtgraph.Qt"))

    def fetch(name: str) -> Any:
        return vars(module).setdefault(name, getattr(original, name))

    vars(module)["__getattr__"] = fetch
    return module


@contextmanager
def _nothing_to_copy(original: ModuleType) -> Iterator[None]:
    names = vars(original)
    listing, names["__dir__"] = names.get("__dir__", names.keys), list
    try:
        yield
    finally:
        names["__dir__"] = listing


# PySide reads the source of every later module to look for `__feature__`, which none of them uses.
vars(builtins)["__import__"] = vars(builtins).get("__orig_import__", __import__)

for _module in map(_stand_in_for, (QtCore, QtGui, QtWidgets)):
    sys.modules.setdefault(_module.__name__, _module)
with _nothing_to_copy(QtCore), _nothing_to_copy(QtGui), _nothing_to_copy(QtWidgets):
    import pyqtgraph  # noqa: F401
