"""The code that some scenes carry. It is run only by `load_carried`, at the user's request."""

from collections.abc import Iterable, Iterator

from ..usercode import remote
from ..usercode.source import CodeError, Source, extract_for
from .scene import Scene


def sources_in(scenes: Iterable[Scene]) -> dict[Source, int]:
    """Return each source, with the number of weights that one of its runs has."""
    return {
        each.named.source: len(run.start)
        for scene in scenes
        for run in scene.experiments
        for each in scene.user_classes
        if each in (run.cost, run.algorithm)
    }


def extract_in(scenes: Iterable[Scene], source: Source) -> Source:
    """Return the part of the source that the scenes' classes need."""
    used = (each.named for scene in scenes for each in scene.user_classes)
    return extract_for(source, frozenset(named.name for named in used if named.source == source))


def load_carried(scenes: Iterable[Scene]) -> Iterator[list[CodeError] | None]:
    """This job gives the errors of the sources that could not be run at all."""
    errors = []
    for source, d in sources_in(scenes).items():
        try:
            if source not in remote.reports:
                yield from remote.load(source, d)
        except CodeError as error:
            errors.append(error)
    yield errors


def unrun_in(scenes: Iterable[Scene]) -> list[Source]:
    return [source for source in sources_in(scenes) if source not in remote.reports]
