"""A pool of graphics items, reused from one frame to the next."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any

from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QGraphicsItem,
    QGraphicsLineItem,
    QGraphicsPathItem,
    QGraphicsPixmapItem,
    QGraphicsSimpleTextItem,
)


class _InPixels:
    """A mixin for items that are sized in pixels, whatever the ViewBox's scale."""

    def __init__(self: Any) -> None:
        super().__init__()
        self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemIgnoresTransformations)


class _Smooth:
    """A mixin that antialiases one item. Shaded regions must not be, so the view cannot be."""

    def paint(self, painter: QPainter, *rest: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        super().paint(painter, *rest)  # type: ignore[misc]


class PixelText(_InPixels, QGraphicsSimpleTextItem):
    pass


class PixelPicture(_InPixels, QGraphicsPixmapItem):
    pass


class PixelPath(_InPixels, _Smooth, QGraphicsPathItem):
    pass


class PixelLine(_InPixels, _Smooth, QGraphicsLineItem):
    pass


def cache_afresh(item: QGraphicsItem) -> None:
    """Drop the item's cached pixels, which Qt would keep after a move of part of a pixel."""
    item.setCacheMode(QGraphicsItem.CacheMode.NoCache)
    item.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)


@dataclass
class _Group:
    key: Hashable = None
    made: dict[Callable[[], Any], list[Any]] = field(default_factory=lambda: defaultdict(list))
    shown: list[Any] = field(default_factory=list)


class Items:
    """The pool. Each frame takes the items that it needs, back to front, and sets their data.

    The rest are hidden, so no picture depends on the ones before it.
    """

    def __init__(self, add: Callable[[QGraphicsItem], object]) -> None:
        self._add = add
        self._groups: dict[str, _Group] = defaultdict(_Group)
        self._name, self._taken = "", defaultdict[Hashable, int](int)
        self.shown: list[Any] = []
        self._before: list[Any] = []

    def begin(self) -> None:
        self._before, self.shown = self.shown, []
        self._name, self._groups[""].shown = "", []
        self._taken.clear()

    def take(self, make: Callable[[], Any]) -> Any:
        group, count = self._groups[self._name], self._taken[self._name, make]
        if count == len(group.made[make]):
            group.made[make].append(make())
            self._add(group.made[make][-1])
        self._taken[self._name, make] += 1
        item = group.made[make][count]
        if self._name:
            cache_afresh(item)
        group.shown.append(item)
        self.shown.append(item)
        return item

    def still(self, name: str, key: Hashable, draw: Callable[[], object]) -> None:
        """Draw items that depend on `key` alone. While it holds, they keep data and pixels."""
        group = self._groups[name]
        if group.key == key:
            self.shown += group.shown
            return
        self._name, group.key, group.shown = name, None, []
        draw()
        self._name, group.key = "", key

    def end(self) -> None:
        if self.shown != self._before:
            for item in set(self._before) - set(self.shown):
                item.hide()
            for depth, item in enumerate(self.shown):
                item.setZValue(depth)
                item.show()
