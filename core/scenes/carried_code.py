"""The code that scenes carry. Only `load_carried` runs it, at the user's request."""

from collections.abc import Iterable, Iterator

from ..i18n.language import Message
from ..usercode import remote, user_code
from ..usercode.source import CodeError, Source
from .scene import Scene


def sources_in(scenes: Iterable[Scene]) -> list[Source]:
    return list(dict.fromkeys(each.named.source for scene in scenes for each in scene.user_classes))


def carried_by(scenes: Iterable[Scene]) -> list[Source]:
    """Return the code that a file of these scenes holds."""
    classes = (each.named for scene in scenes for each in scene.user_classes)
    return list(dict.fromkeys(remote.carried(named).source for named in classes))


def about_excess(sources: Iterable[Source]) -> Message | None:
    """Warn of code that was saved as statements, which can hold more than a class uses."""
    if all(source.is_packed or not source.origin for source in sources):
        return None
    return Message(
        "An earlier LossLab saved this code, and may have taken along lines that its classes do "
        "not need. Once the code has run, saving leaves them out."
    )


def load_carried(scenes: Iterable[Scene]) -> Iterator[list[CodeError] | None]:
    """Run the scenes' code, as a job that ends with the errors of classes that crashed."""
    errors = yield from user_code.allow(run for scene in scenes for run in scene.experiments)
    yield errors


def unrun_in(scenes: Iterable[Scene]) -> list[Source]:
    return [source for source in sources_in(scenes) if not user_code.has_run(source)]
