"""Users' text in a CSV, where a spreadsheet must not take it for a formula."""

import re

_NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?", re.ASCII)
# A spreadsheet that expects semicolons or tabs starts a new cell at one, in spite of our quotes.
# Apostrophes are escaped as well, so that the escape can be undone.
_CELL_START = r"(^|[;\t\r\n])"
_FORMULA = r"""(?=[ "]*[=+\-@＝＋－＠'\t\r])"""
_UNESCAPED = re.compile(_CELL_START + _FORMULA)
_ESCAPED = re.compile(_CELL_START + "'" + _FORMULA)


def safe_cell(text: str) -> str:
    """Put an apostrophe wherever a spreadsheet could take the text for a formula."""
    return text if _NUMBER.fullmatch(text) else _UNESCAPED.sub(r"\1'", text)


def unescaped(text: str) -> str:
    """Undo `safe_cell`."""
    return _ESCAPED.sub(r"\1", text)
