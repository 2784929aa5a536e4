"""This is the code that some scenes carry. Only `load_carried` runs it, at the user's request."""

from collections.abc import Iterable, Iterator

from ..usercode import user_code
from ..usercode.extracts import extract_for
from ..usercode.source import CodeError, Source
from .scene import Scene


def sources_in(scenes: Iterable[Scene]) -> list[Source]:
    return list(dict.fromkeys(each.named.source for scene in scenes for each in scene.user_classes))


def extract_in(scenes: Iterable[Scene], source: Source) -> Source:
    """Return the part of the source that the scenes' classes need."""
    used = (each.named for scene in scenes for each in scene.user_classes)
    return extract_for(source, frozenset(named for named in used if named.source == source))


def load_carried(scenes: Iterable[Scene]) -> Iterator[list[CodeError] | None]:
    """This job gives the errors of the classes that ended their process."""
    errors = yield from user_code.allow(run for scene in scenes for run in scene.experiments)
    yield errors


def unrun_in(scenes: Iterable[Scene]) -> list[Source]:
    return [source for source in sources_in(scenes) if not user_code.has_run(source)]
