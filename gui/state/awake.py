"""Keeping the screen from sleeping during a lecture."""

from threading import Event, Thread


def _hold(released: Event) -> None:
    from wakepy import keep

    with keep.presenting(on_fail="pass"):
        released.wait()


def keep_awake() -> Event:
    """Until the event is set. A desktop can be slow to answer, so a thread does the asking."""
    released = Event()
    Thread(target=_hold, args=(released,), name="awake", daemon=True).start()
    return released
