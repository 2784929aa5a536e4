"""A `.losslab` file that is open, and whether anyone else has written to it."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from losslab.core.plumbing.atomic import write_bytes
from losslab.core.scenes.lesson import Document


@dataclass(eq=False)
class SavedFile:
    path: Path
    fingerprint: str | None = None  # of the content as it was last read or written, if known
    may_replace: bool = False  # the user has agreed to lose whatever is there

    def read(self) -> Document:
        from losslab.core.files import lesson_file

        content = lesson_file.content_at(self.path)
        self.fingerprint = hashlib.sha256(content).hexdigest()
        return lesson_file.parse(content, self.path.name)

    def write(self, document: Document) -> bool:
        """False, with nothing written, if that would replace someone else's changes."""
        from losslab.core.files import lesson_file

        content = lesson_file.content_of(document, self.path.name)
        if not self.may_replace and self._changed():
            return False
        write_bytes(self.path, content)
        self.fingerprint, self.may_replace = hashlib.sha256(content).hexdigest(), False
        return True

    def _changed(self) -> bool:
        """By content, since synced folders and memory sticks do not keep times faithfully."""
        try:
            with self.path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest() != self.fingerprint
        except OSError:  # gone, so nothing is lost; or out of reach, which the write will report
            return False
