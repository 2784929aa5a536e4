"""The window as on a Mac, as far as that is our own doing. Qt's part is not simulated."""

from types import SimpleNamespace

import pytest

from losslab.core.i18n import keys


@pytest.fixture
def mac(monkeypatch):
    monkeypatch.setattr(keys, "sys", SimpleNamespace(platform="darwin"))


@pytest.mark.parametrize(
    ("key", "usual", "on_mac"),
    [
        ("Ctrl+Shift+Z", "Ctrl+Shift+Z", "⇧⌘Z"),
        ("Ctrl+Enter", "Ctrl+Enter", "⌘↩"),
        ("Ctrl++", "Ctrl++", "⌘+"),
        ("Shift+Down", "Shift+↓", "⇧↓"),
        ("PgDown", "PgDn", "⌘→"),
        ("F5", "F5", "⌥⌘P"),
        ("Del", "Del", "⌫"),
        ("?", "?", "?"),
    ],
)
def test_names(monkeypatch, key, usual, on_mac):
    for system, name in (("win32", usual), ("darwin", on_mac)):
        monkeypatch.setattr(keys, "sys", SimpleNamespace(platform=system))
        assert keys.key_name(key) == name
