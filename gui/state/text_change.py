"""What one keystroke or paste did to a text."""

from typing import NamedTuple


def _shared_start(one: str, other: str) -> str:
    differences = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return one[: next(differences, len(other))]


class TextChange(NamedTuple):
    head: str
    removed: str
    added: str
    tail: str

    @staticmethod
    def between(old: str, new: str) -> "TextChange":
        head = _shared_start(old, new)
        old, new = old[len(head) :], new[len(head) :]
        tail = _shared_start(old[::-1], new[::-1])[::-1]
        return TextChange(head, old.removesuffix(tail), new.removesuffix(tail), tail)

    def within(self, limit: int) -> str:
        """Return the new text. What was there already stays, and what was added is cut to fit."""
        room = max(0, limit - len(self.head) - len(self.tail))
        return self.head + self.added[:room] + self.tail

    @property
    def is_keystroke(self) -> bool:
        """A paste is no keystroke, nor is a selection that was typed over or deleted."""
        return len(self.removed) + len(self.added) <= 1
