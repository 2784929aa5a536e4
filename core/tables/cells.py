"""Reading one cell as a number, a word or a missing value."""

import re
import unicodedata
from collections.abc import Sequence
from math import isnan, nan

# A workbook stores real numbers, which need no guess about their decimal mark.
Cell = str | float

# A terminal's colour codes, control characters, and marks of no width.
_INVISIBLE = re.compile(
    r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]"
)
_PLAIN_MARKS = str.maketrans("−–－＋．，’\u00a0\u202f\u2009", "---+.,'   ")
# Mathematics, bold type, code and strings, as LaTeX, Markdown and Python mark them.
_WRAPPED = re.compile(
    r"\$([^$]+)\$|\\\(([^()]+)\\\)|\\[a-z]+\{([^{}]+)\}|\*\*([^*]+)\*\*|`([^`]+)`|'([^']+)'"
    r"|np\.\w+\(([^()]+)\)"
)
_TRUTH = {"false": 0.0, "true": 1.0, "falso": 0.0, "verdadeiro": 1.0}
_CURRENCY = re.compile(r"^([+-]?)(?:R\$|US\$|[$€£¥]) ?| ?[$€£¥]$")
_ACCOUNTANTS_MINUS = re.compile(r"\(([^()]+)\)|([^-]+)-")
_WHOLE = re.compile(r"[+-]?\d+")
# Anything with three decimals is left to the full rules, since its point may group thousands.
_PLAIN_DECIMAL = re.compile(r"[+-]?\d+\.(?!\d{3}$)\d+")
_RANGE = re.compile(r"[<>≤≥]=? ?\d[\d.,]*|\d[\d.,]* ?(\+|or more|ou mais|[-–] ?\d[\d.,]*)")
_LONGEST_NUMBER = 100
_LONGEST_QUOTE = 40
_LONGEST_LIST = 10

_NO_VALUE = frozenset({"", "nan", "n/a", "n/d", "n.a.", "n.d.", "<na>", "?", "#n/a", "#n/d"})
_SPREADSHEET_ERROR = re.compile(r"#[\w/]+[!?]|err:\d{3}")
# These stand for a gap among numbers, but among labels they can be a class.
PLACEHOLDERS = frozenset({"na", "null", "-", "--", "–", "—", ".", "..."})


def _notation(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?P<gap>[{thousands} '])\d{{3}}(?:(?P=gap)\d{{3}})*(?![eE])"
    return re.compile(
        rf"(?P<whole>[+-]?(?:{grouped}|\d+|(?=[{decimal}]\d)))"
        rf"(?:{re.escape(decimal)}(?P<fraction>\d+)|(?P<bare>\.))?"
        r"(?:[eE](?P<exponent>[+-]?\d{1,4})|(?P<percent> ?%))?"
    )


_WITH_POINT = _notation(decimal=".", thousands=",")
_WITH_COMMA = _notation(decimal=",", thousands=".")


def cell_of(value: object) -> Cell:
    """Return the cell for a value that a library has read."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return "NaN" if isnan(value) else float(value)
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    # Half of a surrogate pair could be neither shown nor saved.
    return "" if value is None else str(value).encode(errors="replace").decode()


def readings(cell: Cell) -> tuple[float, float]:
    """Return the cell's value with a decimal point and with a comma, or NaN where it has none.

    >>> readings("1,234"), readings("1.234,5")
    ((1234.0, 1.234), (nan, 1234.5))
    """
    if not isinstance(cell, str):
        return cell, cell
    text = cell.strip()
    if len(text) > _LONGEST_NUMBER:
        return nan, nan
    if _PLAIN_DECIMAL.fullmatch(text):
        return float(text), nan
    if _WHOLE.fullmatch(text):
        return float(text), float(text)
    text = _unwrapped(_INVISIBLE.sub("", text))
    if (truth := _TRUTH.get(text.lower().rstrip("."))) is not None:
        return truth, truth
    # A leading apostrophe is how spreadsheets mark a number that is kept as text.
    text = text.removeprefix("'").replace("{,}", ",")
    if not text.isascii():
        text = text.translate(_PLAIN_MARKS)
    if negative := _ACCOUNTANTS_MINUS.fullmatch(text):
        text = "-" + (negative[1] or negative[2])
    if currency := _CURRENCY.search(text):
        text = text.replace(currency[0], currency[1] or "", 1)
    return _value(_WITH_POINT.fullmatch(text)), _value(_WITH_COMMA.fullmatch(text))


def _unwrapped(text: str) -> str:
    while wrapped := _WRAPPED.fullmatch(text):
        text = "".join(wrapped.groups("")).strip()
    return text


def _value(match: re.Match[str] | None) -> float:
    if match is None:
        return nan
    whole = match["whole"].replace(match["gap"], "") if match["gap"] else match["whole"]
    exponent = "-2" if match["percent"] else match["exponent"] or "0"
    return float(f"{whole}.{match['fraction'] or 0}e{exponent}")


def is_number(cell: Cell) -> bool:
    return not all(map(isnan, readings(cell)))


def is_truth(cell: Cell) -> bool:
    return fold(cell) in _TRUTH


def is_blank(cell: Cell) -> bool:
    return isinstance(cell, str) and not cell.strip()


def is_missing(cell: Cell) -> bool:
    """Return whether the cell is one of the usual ways to write that a number is absent."""
    folded = fold(cell)
    return means_no_value(folded) or folded in PLACEHOLDERS or folded == "none"


def means_no_value(folded: str) -> bool:
    return folded in _NO_VALUE or _SPREADSHEET_ERROR.fullmatch(folded) is not None


def is_range(cell: Cell) -> bool:
    """Return whether the cell gives bounds in place of a number, as "3+", "<5" and "18-25" do."""
    return _RANGE.fullmatch(fold(cell)) is not None


def is_word(cell: Cell) -> bool:
    return not is_number(cell) and not is_missing(cell)


def shown(cell: Cell) -> str:
    """Return the cell as one line of text, without stray spaces."""
    if not isinstance(cell, str):
        return repr(cell).removesuffix(".0")
    if not (cell.isascii() and cell.isprintable()):
        cell = unicodedata.normalize("NFC", _INVISIBLE.sub("", cell))
    return _unwrapped(" ".join(cell.split()))


def fold(cell: Cell) -> str:
    """Return the same for cells that differ only in spacing, or in the case or width of letters."""
    return unicodedata.normalize("NFKC", shown(cell)).casefold()


def unaccented(text: str) -> str:
    if text.isascii():
        return text
    letters = unicodedata.normalize("NFKD", text)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def quoted(cell: Cell, longest: int = _LONGEST_QUOTE) -> str:
    """Return the cell, cut short enough to stand in a message."""
    text = shown(cell)
    return text if len(text) <= longest else text[:longest] + "…"


def listed(items: Sequence[str]) -> list[str]:
    """Return the first few items, to stand in a message."""
    first = [quoted(item) for item in items[:_LONGEST_LIST]]
    return [*first, "…"] if len(items) > _LONGEST_LIST else first
