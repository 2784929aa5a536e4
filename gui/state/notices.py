"""The one store of what the window has to tell the user."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from losslab.core.i18n.language import Message, joined


@dataclass(frozen=True)
class Offer:
    title: Message
    accept: Callable[[], object]


@dataclass(frozen=True)
class Notice:
    """A message about the user's last action. It goes with their next, unless it has a topic.

    One with a topic stays until it is dismissed, withdrawn or followed by another on that topic.
    A private one waits for as long as an audience can see the window.
    """

    message: Message
    offers: tuple[Offer, ...] = ()
    alarming: bool = False
    topic: str = ""
    private: bool = False

    @property
    def priority(self) -> tuple[bool, bool]:
        return self.alarming, bool(self.offers)

    @property
    def routine(self) -> bool:
        return not (self.alarming or self.offers)


class Notices(QObject):
    changed = Signal(object)  # It carries `shown`.

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._held: list[Notice] = []
        self._audience = False

    @property
    def shown(self) -> Notice | None:
        """Return all that may be seen as one notice, with the most urgent first."""
        seen = sorted(filter(self._seen, self._held), key=lambda each: each.priority, reverse=True)
        if len(seen) < 2:
            return seen[0] if seen else None
        offers = next((each.offers for each in seen if each.offers), ())
        return Notice(joined(*(each.message for each in seen)), offers, seen[0].alarming)

    def about(self, topic: str) -> Notice | None:
        return next((each for each in self._held if each.topic == topic), None)

    def post(self, notice: Notice) -> None:
        def gives_way(old: Notice) -> bool:
            if old.topic or notice.topic:
                return old.topic == notice.topic
            return old.private == notice.private and (old.routine or not notice.routine)

        self._held = [*(each for each in self._held if not gives_way(each)), notice]
        self.changed.emit(self.shown)

    def say(self, message: Message, *offers: Offer) -> None:
        self.post(Notice(message, offers))

    def withdraw(self, topic: str) -> None:
        self._drop(lambda each: each.topic == topic)

    def move_on(self) -> None:
        """Drop the answers to the user's last action, since they have done something else."""
        self._drop(lambda each: self._seen(each) and not each.topic)

    def drop_routine(self) -> None:
        self._drop(lambda each: each.routine and not each.topic)

    def dismiss(self) -> None:
        self._drop(self._seen)

    def accept(self, offer: Offer) -> None:
        self._drop(lambda each: offer in each.offers)
        offer.accept()

    def set_audience(self, watching: bool) -> None:
        self._audience = watching
        self.changed.emit(self.shown)

    def _seen(self, notice: Notice) -> bool:
        return not (notice.private and self._audience)

    def _drop(self, unwanted: Callable[[Notice], bool]) -> None:
        if any(map(unwanted, self._held)):
            self._held = [each for each in self._held if not unwanted(each)]
            self.changed.emit(self.shown)
