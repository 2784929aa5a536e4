import os

import pytest

os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ["LANGUAGE"] = "en"
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(autouse=True)
def fresh_user(tmp_path, monkeypatch):
    """Each test speaks English and has preferences of its own, and has run no user's code."""
    from losslab.core.classes import remote
    from losslab.core.i18n.language import set_language

    monkeypatch.setenv("LOSSLAB_HOME", str(tmp_path / "home"))
    set_language("en")
    yield
    set_language("en")
    remote.reports.clear()
