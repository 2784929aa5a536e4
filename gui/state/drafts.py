"""A draft is code that was typed in the Code panel. It stays until the user discards it."""

import re
from dataclasses import dataclass, field
from datetime import datetime

from PySide6.QtCore import QObject, Signal


@dataclass(eq=False)
class Draft:
    text: str = ""  # empty once it has been discarded
    changed: datetime = field(default_factory=datetime.now)

    @property
    def class_name(self) -> str:
        names: list[str] = re.findall(r"(?m)^class +(\w{1,40})", self.text)
        return names[-1] if names else ""


class Drafts(QObject):
    changed = Signal(object)  # a Draft

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.all: list[Draft] = []  # the last to be changed comes first
        self.over: dict[str, Draft] = {}  # the one that is shown in place of each listing
        self._trained: set[str] = set()  # These listings are drafts that have become classes.

    def write(self, listing: str, text: str) -> None:
        """The editor, which stands for that listing, now holds this text."""
        if text == listing and listing not in self._trained:
            self.discard(listing)
            return
        draft = self.over.setdefault(listing, Draft())
        draft.text, draft.changed = text, datetime.now()
        self.all = [draft, *(other for other in self.all if other is not draft)]
        self.changed.emit(draft)

    def show(self, listing: str, draft: Draft | None) -> None:
        self.over = {k: each for k, each in self.over.items() if k != listing and each is not draft}
        if draft:
            self.over[listing] = draft

    def follow(self, draft: Draft) -> None:
        """The draft has become the code that is running, and further typing continues it."""
        self._trained.add(draft.text)
        self.show(draft.text, draft)

    def discard(self, listing: str) -> None:
        if draft := self.over.pop(listing, None):
            self.all.remove(draft)
            draft.text = ""
            self.changed.emit(draft)
