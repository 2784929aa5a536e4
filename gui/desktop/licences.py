"""The third-party work that LossLab runs on, listed from the packages' own metadata."""

import platform
import re
import tomllib
from contextlib import suppress
from importlib import metadata
from pathlib import Path

_LONGEST_LICENCE_NAME = 60


def third_party() -> list[tuple[str, str, str]]:
    """Return the name, version and licence of each, in alphabetical order."""
    rows = [(package.name, package.version, _licence(package)) for package in dependencies()]
    rows.append(("Inter (font)", "", "SIL OFL 1.1"))
    rows.append(("Python", platform.python_version(), "PSF-2.0"))
    return sorted(rows, key=lambda row: row[0].casefold())


def dependencies() -> list[metadata.Distribution]:
    """Return the installed packages that LossLab requires, directly or through another."""
    found: dict[str, metadata.Distribution] = {}
    pending = _direct_requirements()
    while pending:
        requirement = pending.pop()
        if re.search(r";.*\bextra\b", requirement):
            continue
        # A requirement meant for another system is not installed on this one.
        with suppress(metadata.PackageNotFoundError):
            package = metadata.distribution(re.split(r"[^\w.-]", requirement)[0])
            if package.name not in found:
                found[package.name] = package
                pending += package.requires or []
    return list(found.values())


def _direct_requirements() -> list[str]:
    # A checkout and the bundle hold the project file. An installed package has metadata instead.
    project = Path(__file__).parents[2] / "pyproject.toml"
    if project.is_file():
        return list(tomllib.loads(project.read_text(encoding="utf-8"))["project"]["dependencies"])
    return list(metadata.requires("losslab") or [])


def _licence(package: metadata.Distribution) -> str:
    fields = package.metadata
    if expressions := fields.get_all("License-Expression"):
        return str(expressions[0])
    stated = fields.get_all("License")
    # Some packages put the licence's whole text where its name belongs.
    if stated and 0 < len(stated[0]) <= _LONGEST_LICENCE_NAME and "\n" not in stated[0]:
        return str(stated[0])
    classifiers = [
        classifier.rpartition(" :: ")[2]
        for classifier in fields.get_all("Classifier", [])
        if classifier.startswith("License ::")
    ]
    return ", ".join(classifiers) or "—"
