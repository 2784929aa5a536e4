"""The preferences that are remembered between starts, in the folder of LossLab's own files."""

import json
import os
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from PySide6.QtCore import QLockFile, QStandardPaths

from losslab.core.i18n.language import LANGUAGES, Message
from losslab.core.plumbing.atomic import write_bytes

MAX_RECENT = 8
_LOCK_WAIT_MS = 1000
ZOOMS = (0.8, 0.9, 1.0, 1.1, 1.2, 1.3)


def home() -> Path:
    """Return the folder for preferences, unsaved work and the log."""
    standard = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return Path(os.environ.get("LOSSLAB_HOME") or Path(standard) / "LossLab")


@dataclass
class Preferences:
    width: int = 0  # 0 until the window has been shown once
    height: int = 0
    maximised: bool = False
    dark: bool = False
    zoom: float = 1.0
    language: str = ""  # empty follows the system
    screen: str = ""  # to present on; empty is any other than the window's own
    arrows_walk: bool = False  # for clickers that send arrow keys
    recent: list[str] = field(default_factory=list)
    declined: str = ""  # the newest unsaved work that needs no further offer

    def __post_init__(self) -> None:
        self._known = asdict(self)  # They were so when this window last read or wrote them.

    def remember(self, path: Path) -> None:
        name = str(path.absolute())
        self.recent = [name, *(other for other in self.recent if other != name)][:MAX_RECENT]

    def save(self) -> None:
        """Write only what this window has changed, since another may have changed the rest."""
        lock = QLockFile(str(home() / "preferences.lock"))
        with suppress(OSError):  # The write will report a folder that cannot be made.
            home().mkdir(parents=True, exist_ok=True)
            lock.tryLock(_LOCK_WAIT_MS)
        try:
            mine, stored = asdict(self), asdict(load()[0])
            merged = stored | {name: mine[name] for name in mine if mine[name] != self._known[name]}
            recent = dict.fromkeys([*merged["recent"], *stored["recent"]])
            merged["recent"] = list(recent)[:MAX_RECENT]
            content = json.dumps(merged, indent=2).encode()
            write_bytes(home() / "preferences.json", content, make_folder=True)
            self._known = mine
        finally:
            lock.unlock()


def _acceptable(name: str, value: object, default: object) -> bool:
    if name == "zoom":
        return value in ZOOMS
    if type(value) is not type(default):
        return False
    if isinstance(value, list):
        return all(isinstance(item, str) and "\0" not in item for item in value)
    if isinstance(value, int):
        return 0 <= value <= 20_000
    return name != "language" or value in ("", *LANGUAGES)


def load() -> tuple[Preferences, Message | None]:
    """Return the stored preferences, and a message if any were damaged and so reset."""
    preferences = Preferences()
    damaged = Message("The saved preferences were damaged, so some are back to their defaults.")
    try:
        stored = json.loads((home() / "preferences.json").read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return preferences, None
    except (OSError, ValueError, RecursionError):
        return preferences, damaged
    if not isinstance(stored, dict):
        return preferences, damaged
    known = {name: stored.get(name, default) for name, default in asdict(preferences).items()}
    sound = {
        name: value
        for name, value in known.items()
        if _acceptable(name, value, getattr(preferences, name))
    }
    return Preferences(**sound), None if sound == known else damaged
