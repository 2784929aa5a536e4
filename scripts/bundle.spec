"""PyInstaller's recipe. build_bundle.py runs it and checks what comes out."""

import runpy
import sys
from pathlib import Path
from types import SimpleNamespace

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.depend.bindepend import get_imports
from PyInstaller.utils.hooks import collect_data_files, copy_metadata

ROOT = Path(SPECPATH).parent  # noqa: F821 (PyInstaller defines it)
build = SimpleNamespace(**runpy.run_path(str(ROOT / "scripts" / "build_bundle.py")))

from losslab.core.i18n.language import LANGUAGES  # noqa: E402
from losslab.core.support.version import VERSION  # noqa: E402
from losslab.gui.desktop.desktop_entry import MAC_DOCUMENTS  # noqa: E402
from losslab.gui.desktop.licences import dependencies  # noqa: E402


def linked_libraries(binaries):
    return {Path(name).name for _, source, _ in binaries for name, _ in get_imports(source)}


def without_gtk(binaries):
    """Qt's GTK theme drags in the builder's GTK, which clashes with other desktops' settings."""
    theme = [entry for entry in binaries if entry[0].endswith("libqgtk3.so")]
    if not theme:
        return binaries
    for_theme = linked_libraries(theme)
    rest = [entry for entry in binaries if entry not in theme]
    needed = linked_libraries(entry for entry in rest if entry[0] not in for_theme)
    return [entry for entry in rest if entry[0] not in for_theme - needed]


def is_used(file):
    if file.suffix == ".qm":
        return file.stem.endswith(tuple(f"_{language}" for language in LANGUAGES))
    if file.parts[0].endswith(".dist-info"):
        # The About box reads this one, and the licences' texts are gathered into a file of ours.
        return file.name == "METADATA"
    return "tests" not in file.parts


data = [(str(build.SOURCE / path), str(path.parent)) for path in build.own_data()]
data += collect_data_files("sklearn.datasets", includes=["data/*", "descr/*"])
data += collect_data_files("nbformat", includes=["**/*.json"])
for package in dependencies():
    data += copy_metadata(package.name)

analysis = Analysis(
    [str(ROOT / "main.py")],
    pathex=[str(build.SOURCE)],
    datas=data,
    hiddenimports=[
        *build.own_modules(),
        # pyqtgraph and scikit-learn name these in strings, where the analysis cannot see them.
        "PySide6.QtOpenGL",
        "PySide6.QtOpenGLWidgets",
        "PySide6.QtSvg",
        "sklearn.datasets.data",
        "sklearn.datasets.descr",
        # Users' own code may import these, and notebooks are read with the last two.
        "sklearn.discriminant_analysis",
        "sklearn.linear_model",
        "sklearn.pipeline",
        "sklearn.preprocessing",
        "sklearn.svm",
        "IPython.core.inputtransformer2",
        "nbformat",
    ],
    excludes=[
        "PIL.AvifImagePlugin",
        "PIL._avif",
        "_pytest",
        "hypothesis",
        "jedi",  # IPython's completion, which takes 32 MB
        "matplotlib",
        "mypy",
        "parso",
        "pytest",
        "readline",
        "tkinter",
    ],
    # With the source at hand, a traceback in the log shows its lines.
    module_collection_mode={"losslab": "pyz+py"},
)
# Qt needs Windows' own ICU, and not the one that a conda Python has on its PATH.
binaries = [entry for entry in without_gtk(analysis.binaries) if entry[0].lower() != "icuuc.dll"]
data = [entry for entry in analysis.datas if is_used(Path(entry[0]))]

licences = ROOT / "build" / "THIRD-PARTY-LICENCES.txt"
build.write_licences(licences, [Path(source) for _, source, kind in binaries if kind == "BINARY"])
data.append((licences.name, str(licences), "DATA"))

# PyInstaller converts the picture for Windows and macOS. A Linux program holds no icon.
icon = None if sys.platform == "linux" else str(ROOT / "gui" / "assets" / "icon.png")
program = EXE(
    PYZ(analysis.pure),
    analysis.scripts,
    exclude_binaries=True,
    name="LossLab",
    console=False,
    icon=icon,
)
folder = COLLECT(program, binaries, data, name="LossLab")
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="LossLab.app",
        icon=icon,
        version=VERSION,
        bundle_identifier="org.losslab.app",
        info_plist=MAC_DOCUMENTS,
    )
