"""Build dist/LossLab, which needs no Python, check it and archive it. Run it as scripts/bundle."""

import argparse
import platform
import re
import runpy
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from importlib import metadata
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
runpy.run_path(str(ROOT / "main.py"))  # gives the checkout its import name

from losslab.core.support.version import VERSION  # noqa: E402
from losslab.gui.desktop.licences import dependencies, third_party  # noqa: E402

DIST = ROOT / "dist"
SOURCE = ROOT / "build" / "source"
FOLDER = DIST / "LossLab"
LICENCES = "THIRD-PARTY-LICENCES.txt"
LIMIT_MB = 350
# These are loaded by name at run time, so a build without them starts and fails only later.
REQUIRED_FILES = (
    "iris.csv",
    "wine_data.csv",
    "breast_cancer.csv",
    "qtbase_pt_BR.qm",
    "*qoffscreen.*",
    "*qsvg.*",
    "QtSvg.*",
)


def copy_source() -> None:
    """PyInstaller finds a package by its folder's name, which in a checkout can be anything."""
    shutil.rmtree(SOURCE, ignore_errors=True)
    for name in ("core", "gui", "docs/tour"):
        caches = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / name, SOURCE / "losslab" / name, ignore=caches)
    # The About box finds the dependencies through the project file.
    shutil.copy(ROOT / "pyproject.toml", SOURCE / "losslab")
    (SOURCE / "losslab" / "__init__.py").touch()


def _own_files() -> list[Path]:
    return sorted(path.relative_to(SOURCE) for path in SOURCE.rglob("*") if path.is_file())


def own_modules() -> list[str]:
    names = [".".join(path.with_suffix("").parts) for path in _own_files() if path.suffix == ".py"]
    return [name.removesuffix(".__init__") for name in names]


def own_data() -> list[Path]:
    return [path for path in _own_files() if path.suffix not in (".py", ".pyc")]


def write_licences(destination: Path, libraries: Sequence[Path]) -> None:
    summary = "\n".join(" ".join(filter(None, row)) for row in third_party())
    sections = [f"Third-party work in LossLab {VERSION}\n\n{summary}\n"]
    for title, path in [*_licence_files(), *_system_licence_files(libraries)]:
        text = path.read_text(encoding="utf-8", errors="replace")
        sections.append(f"{'=' * 79}\n{title}\n{'=' * 79}\n\n{text}")
    destination.write_text("\n".join(sections), encoding="utf-8")


def _licence_files() -> Iterator[tuple[str, Path]]:
    # Qt's wheels carry no licence text.
    for name in ("NOTICE.txt", "LGPL-3.0.txt", "GPL-3.0.txt"):
        yield f"Qt: {name}", ROOT / "scripts" / "licences" / name
    yield "Inter", ROOT / "gui" / "assets" / "Inter-LICENCE.txt"
    for folder in (sysconfig.get_path("stdlib"), sys.base_prefix):
        yield from (("Python", path) for path in Path(folder).glob("LICENSE.txt"))
    for package in [*dependencies(), metadata.distribution("pyinstaller")]:
        for file in package.files or []:
            is_code = file.suffix in (".py", ".pyc")
            if re.search("licen[cs]e|copying|notice", str(file), re.IGNORECASE) and not is_code:
                yield f"{package.name}: {file}", Path(file.locate())


def _system_licence_files(libraries: Sequence[Path]) -> Iterator[tuple[str, Path]]:
    """Find Debian's or Ubuntu's notices for the system libraries that were copied in."""
    system = [path for path in libraries if path.is_relative_to("/usr") or path.parts[1] == "lib"]
    if not system or not shutil.which("dpkg-query"):
        return
    # dpkg may know a library under /lib or /usr/lib, whichever way it was found.
    patterns = [f"*/{path.parent.name}/{path.name}" for path in system]
    owners = subprocess.run(
        ["dpkg-query", "--search", *patterns], capture_output=True, text=True, check=False
    )
    for package in sorted({line.partition(":")[0] for line in owners.stdout.splitlines()}):
        yield from ((package, path) for path in Path("/usr/share/doc", package).glob("copyright"))


def strip_python(folder: Path) -> None:
    """Remove the 25 MB or so of debugging symbols that a Python built from source carries.

    The wheels' libraries are left alone, because strip corrupts those that auditwheel patched.
    """
    libraries = [*folder.rglob("libpython3*.so*"), *folder.rglob("lib-dynload/*.so")]
    if libraries:
        subprocess.run(["strip", "--strip-debug", *libraries], check=True)


def unpacked_megabytes(folder: Path) -> float:
    return sum(path.lstat().st_size for path in folder.rglob("*")) / 1e6


def faults(folder: Path) -> Iterator[str]:
    for pattern in [*REQUIRED_FILES, *(path.as_posix() for path in own_data())]:
        if not any(folder.rglob(pattern)):
            yield f"The bundle lacks {pattern}."
    if (size := unpacked_megabytes(folder)) > LIMIT_MB:
        yield f"The bundle takes {size:.0f} MB, and the limit is {LIMIT_MB} MB."


def archive() -> str:
    stem = f"{DIST / 'LossLab'}-{VERSION}-{platform.system()}-{platform.machine()}"
    if sys.platform == "darwin":
        # Python's zip files drop the links that the app's signature covers.
        app = DIST / "LossLab.app"
        subprocess.run(["ditto", "-c", "-k", "--keepParent", app, f"{stem}.zip"], check=True)
        return f"{stem}.zip"
    kind = "zip" if sys.platform == "win32" else "gztar"
    return shutil.make_archive(stem, kind, DIST, FOLDER.name)


def main() -> None:
    argparse.ArgumentParser(prog="scripts/bundle", description=__doc__).parse_args()
    options = ["--noconfirm", "--clean", f"--distpath={DIST}", f"--workpath={ROOT / 'build'}"]
    copy_source()
    recipe = ROOT / "scripts" / "bundle.spec"
    if subprocess.call([sys.executable, "-P", "-m", "PyInstaller", *options, recipe]) != 0:
        sys.exit("PyInstaller failed, and says why above.")
    if sys.platform == "linux":
        strip_python(FOLDER)
    shutil.copy(ROOT / "build" / LICENCES, FOLDER)
    if found := list(faults(FOLDER)):
        sys.exit("\n".join(found))
    print(f"Built {FOLDER} ({unpacked_megabytes(FOLDER):.0f} MB) and {archive()}")


if __name__ == "__main__":
    main()
