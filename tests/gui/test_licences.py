import subprocess
import sys
from pathlib import Path

import numpy as np

from losslab.gui.desktop.licences import third_party


def test_what_the_app_runs_on_is_listed_once_and_the_test_tools_are_not():
    names = [name.lower().replace("_", "-") for name, _, _ in third_party()]
    assert len(names) == len(set(names))
    assert {"pyside6-essentials", "shiboken6", "joblib", "wakepy", "python"} <= set(names)
    assert "inter (font)" in names
    assert not {"pytest", "hypothesis", "matplotlib"} & set(names)


def test_versions_are_the_installed_ones():
    assert ("numpy", np.__version__) in [row[:2] for row in third_party()]


def test_every_licence_is_a_name_and_not_a_whole_text():
    licences = {name: licence for name, _, licence in third_party()}
    assert "BSD" in licences["scipy"]
    assert "LGPL" in licences["shiboken6"]
    assert not {name for name, licence in licences.items() if not 3 <= len(licence) <= 100}


def test_the_licences_and_the_menu_entry_need_no_qt():
    code = "import sys, main; from losslab.gui.desktop import licences, desktop_entry;"
    code += "sys.exit('PySide6' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[2], check=True)
