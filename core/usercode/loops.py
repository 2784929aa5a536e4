"""Watching the loops of users' code, by compiling a call into the head of each.

The calls only look. Weights are whole at the head of a loop, whereas an assignment may be half of
a step, and `w[1:] += …` is no assignment to `w` at all.
"""

import ast
import itertools
import sys
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from types import FrameType
from typing import Any

import numpy as np

from ..support.arrays import Floats

HOOKS = "__loops__"  # the name by which the compiled code reaches its watcher


class Watcher:
    """The base of loop watchers, which does nothing. A loop is named by its place in the source."""

    loops: frozenset[str] | None = frozenset()  # those that it watches; None is all of them

    def enter(self, loop: str) -> None:
        """Note that the loop is about to start."""

    def head(self, loop: str) -> None:
        """Note that the loop is about to go round once more."""

    def leave(self, loop: str) -> None:
        """Note that the loop has ended, in whatever way."""


class _Hooks(ast.NodeTransformer):
    def __init__(self, file: str, loops: frozenset[str] | None) -> None:
        self._file, self._loops, self._in_function = file, loops, False

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        # A generator's loop stays open while its caller runs, so it is inside no other.
        if any(isinstance(each, ast.Yield | ast.YieldFrom) for each in ast.walk(node)):
            return node
        outer, self._in_function = self._in_function, True
        self.generic_visit(node)
        self._in_function = outer
        return node

    def visit_For(self, node: ast.For | ast.While) -> Any:
        self.generic_visit(node)
        loop = f"{self._file}:{node.lineno}:{node.col_offset}"
        if not self._in_function or (self._loops is not None and loop not in self._loops):
            return node

        def hook(name: str) -> ast.stmt:
            method = ast.Attribute(ast.Name(HOOKS, ast.Load()), name, ast.Load())
            return ast.copy_location(ast.Expr(ast.Call(method, [ast.Constant(loop)], [])), node)

        node.body.insert(0, hook("head"))
        return [hook("enter"), ast.copy_location(ast.Try([node], [], [], [hook("leave")]), node)]

    visit_While = visit_For


def with_hooks(module: ast.Module, file: str, loops: frozenset[str] | None) -> ast.Module:
    if loops == frozenset():
        return module
    hooked: ast.Module = ast.fix_missing_locations(_Hooks(file, loops).visit(deepcopy(module)))
    return hooked


class Survey(Watcher):
    """A watcher that lists a training's loops, and what each outermost one leaves behind."""

    loops = None
    _MOST_LOOKS = 20

    def __init__(self) -> None:
        self._open: list[str] = []
        self._look: Callable[[FrameType], Any] | None = None
        self.left: dict[str, Any] = {}  # by each outermost loop, in the order that they ended
        self.rounds: Counter[str] = Counter()
        self._entries: Counter[str] = Counter()
        self._at_entry: dict[str, int] = {}
        self._longest: Counter[tuple[str, str]] = Counter()  # by the outer loop and the inner

    def begin(self, look: Callable[[FrameType], Any]) -> None:
        self._look = look

    def end(self) -> None:
        self._look = None

    def enter(self, loop: str) -> None:
        self._open.append(loop)
        if len(self._open) <= 2 and self._look:
            self._entries[loop] += 1
            self._at_entry[loop] = self.rounds[loop]

    def head(self, loop: str) -> None:
        if len(self._open) <= 2 and self._look:
            self.rounds[loop] += 1

    def leave(self, loop: str) -> None:
        self._open.pop()
        if self._look and len(self._open) == 1:
            pair = self._open[0], loop
            self._longest[pair] = max(self._longest[pair], self.rounds[loop] - self._at_entry[loop])
        elif self._look and not self._open and self._entries[loop] <= self._MOST_LOOKS:
            self.left[loop] = self._look(sys._getframe(1))

    def work(self, outer: str) -> int:
        """Return how many rounds a loop and those just inside it have made."""
        inside = (inner for around, inner in self._longest if around == outer)
        return sum(self.rounds[each] for each in (outer, *inside))

    def main_loop(self, epochs: float | None, points: int, few: int) -> str:
        """Return the likeliest loop over epochs, among the outermost ones that are entered once.

        A loop that goes round once for each point, as one that fills a kernel does, comes last.
        One of at most `few` rounds, and not `epochs`, only goes over the classes or the features.
        """

        def likelihood(loop: str) -> tuple[bool, bool, int]:
            return self.rounds[loop] == epochs, self.rounds[loop] != points, self.work(loop)

        once = (loop for loop in self.left if self._entries[loop] == 1)
        long = (loop for loop in once if self.rounds[loop] > few or self.rounds[loop] == epochs)
        return max(long, key=likelihood, default="")

    def over_points(self, outer: str, count: int) -> frozenset[str]:
        """Return the loops that go over so many points, once in each round of the outer one."""
        return frozenset(
            inner
            for (around, inner), longest in self._longest.items()
            if around == outer and longest == count and self._entries[inner] <= self.rounds[outer]
        )


class Recorder(Watcher):
    """A watcher that reads the weights at each round of the loops over epochs and points."""

    def __init__(self, over_epochs: str, over_points: frozenset[str], most: int) -> None:
        self.loops = over_points | {over_epochs}
        self._over_epochs, self._room = over_epochs, most
        self._read: Callable[[FrameType], bytes] | None = None
        self._frame: FrameType | None = None
        self.epochs: list[bytes] = []  # at the head of each, and then at the end
        self._at_the_end: list[bytes] = []
        self.points = {loop: bytearray() for loop in over_points}
        self.starts: dict[str, list[int]] = {loop: [] for loop in over_points}  # of each epoch

    def begin(self, read: Callable[[FrameType], bytes]) -> None:
        self._read = read

    def end(self) -> None:
        self._read = None
        self.epochs += self._at_the_end

    def head(self, loop: str) -> None:
        if self._read is None:
            return
        self._room -= 1
        if self._room < 0:
            raise TooManySteps
        if loop == self._over_epochs:
            self._frame = sys._getframe(1)
            self.epochs.append(self._read(self._frame))
            for inner, starts in self.starts.items():
                starts.append(len(self.points[inner]))
        elif self._frame:
            self.points[loop] += self._read(self._frame)

    def leave(self, loop: str) -> None:
        if loop == self._over_epochs and self._read and self._frame:
            self._at_the_end, self._frame = [self._read(self._frame)], None

    def rows(self, size: int, points: int) -> tuple[Floats, bool]:
        """Return what was read, and whether each epoch has a row for every point.

        It has where some loop over the points moved the weights on its way.
        """
        rows = np.frombuffer(b"".join(self.epochs)).reshape(-1, size)
        paths = [self._by_point(rows, loop, points) for loop in sorted(self.points)]
        moving = [path for path in paths if path is not None]
        rows = (moving[0] if moving else rows).copy()
        exists = np.asarray(~np.isnan(rows).all(axis=1))
        if not exists[:-1].any():  # the weights came to be only at the end
            return rows[-1:], False
        rows[: exists.argmax()] = rows[exists.argmax()]
        return rows, bool(moving)

    def _by_point(self, ends: Floats, loop: str, points: int) -> Floats | None:
        """Return the weights after each point, if they move; an early exit pads its epoch."""
        heads = np.frombuffer(self.points[loop]).reshape(-1, ends.shape[1])
        starts = np.array([*self.starts[loop], len(self.points[loop])]) // (8 * ends.shape[1])
        path, moved = np.repeat(ends, points, axis=0)[points - 1 :], False
        for epoch, (first, last) in enumerate(itertools.pairwise(starts[: len(ends)])):
            within = heads[first:last][:points]
            path[epoch * points + 1 :][: max(0, len(within) - 1)] = within[1:]
            moved = moved or bool((np.abs(within[1:] - within[:1]) > 0).any())
        return path if moved else None


class Copier(Watcher):
    """A watcher that copies the model at the first rounds of one loop, and then ever less often."""

    _EVERY_ROUND_UNTIL = 25

    def __init__(self, over_epochs: str) -> None:
        self.loops = frozenset({over_epochs})
        self.model: Any = None
        self.rounds = 0
        self.copies: dict[int, Any] = {}  # by the rounds done
        self._next = 0

    def head(self, loop: str) -> None:
        if self.model is None:
            return
        if self.rounds == self._next:
            self._next += 1 + self.rounds // self._EVERY_ROUND_UNTIL
            with suppress(Exception):  # what cannot be copied can only jump to its end
                self.copies[self.rounds] = deepcopy(self.model)
        self.rounds += 1


class TooManySteps(BaseException):
    """A limit reached. It is no Exception, so a user's `except Exception` lets it through."""
