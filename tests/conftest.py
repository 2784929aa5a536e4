import importlib
import os
import sys
from pathlib import Path

import pytest

os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ["LANGUAGE"] = "en"
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each child process would compile the source
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
if sys.platform == "win32":
    # There the offscreen platform does not know the system's fonts, and warns if it has none.
    os.environ["QT_QPA_FONTDIR"] = str(Path(__file__).parents[1] / "gui" / "assets")
    importlib.import_module("losslab.gui")  # it must come before Qt, which pytest-qt imports


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="run the slow tests too")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """Leave out the slow tests. Of a test that opens a window, every case but the first is one."""
    seen = set()
    for test in items:
        name = test.nodeid.partition("[")[0]
        if name in seen and "launch" in test.fixturenames:
            test.add_marker(pytest.mark.slow)
        seen.add(name)
    if not config.getoption("--all"):
        config.hook.pytest_deselected(items=[t for t in items if t.get_closest_marker("slow")])
        items[:] = [test for test in items if not test.get_closest_marker("slow")]


@pytest.fixture(scope="session")
def qapp_cls():
    from losslab.gui.window.app import Application

    return Application


@pytest.fixture(autouse=True)
def fresh_user(tmp_path, monkeypatch):
    """Each test speaks English and has preferences of its own, and has run no user's code."""
    from losslab.core.i18n.language import set_language
    from losslab.core.usercode import remote

    monkeypatch.setenv("LOSSLAB_HOME", str(tmp_path / "home"))
    set_language("en")
    yield
    set_language("en")
    remote.allowed.clear()
    remote.profiles.clear()
