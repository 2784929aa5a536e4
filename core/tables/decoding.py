"""From the bytes of a text file to its characters."""

import codecs
import re
from contextlib import suppress

from ..i18n.language import InputError, Message

_SAMPLE_BYTES = 65_536
# UTF-32 comes first because its little-endian mark starts with that of UTF-16.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
# What a Portuguese or English Excel writes as "CSV", "CSV (MS-DOS)" and "CSV (Macintosh)".
_WINDOWS = "cp1252"
_WESTERN_ENCODINGS = (_WINDOWS, "cp850", "mac_roman")
_PORTUGUESE = "áàâãçéêíóôõú"
_WESTERN_LETTERS = _PORTUGUESE + "üñèëîïìòùûäöåæø"
_WESTERN = frozenset(_WESTERN_LETTERS + _WESTERN_LETTERS.upper() + "ßºª°²³µ±×·§€£½–—‘’“”…\u00a0")
# Another alphabet, or another code page, gives itself away by accents in odd places.
_ODD_ACCENTS = re.compile("[À-ÖØ-öø-ÿ]{4}|[a-z][À-ÖØ-Þ]|[a-z][µ€£½][a-z]")
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")


def decode(content: bytes) -> str:
    # DOS programs end a file with Ctrl+Z, and some loggers pad it with zeros.
    text = _characters(content).rstrip("\x00\x1a")
    sample = text[:_SAMPLE_BYTES]
    if (
        "\x00" in text
        or text.startswith("%PDF")
        or len(_CONTROL.findall(sample)) > len(sample) / 50
    ):
        raise not_a_table()
    return text


def not_a_table() -> InputError:
    return InputError(Message("The file is not a table: use CSV, TSV, plain text, xlsx or ods."))


def _characters(content: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if content.startswith(mark):
            return content.decode(encoding, errors="replace")
    if encoding_by_zeros := _unmarked_utf16(content[:_SAMPLE_BYTES]):
        return content.decode(encoding_by_zeros, errors="replace")
    with suppress(UnicodeDecodeError):
        return content.decode("utf-8")
    return content.decode(_legacy_encoding(content), errors="replace")


def _unmarked_utf16(sample: bytes) -> str | None:
    """Digits and separators leave every other byte of UTF-16 at zero."""
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if abs(even - odd) <= len(sample) / 4:
        return None
    return "utf-16-be" if even > odd else "utf-16-le"


def _legacy_encoding(content: bytes) -> str:
    starts = range(0, len(content), _SAMPLE_BYTES)
    first = next(start for start in starts if not content[start : start + _SAMPLE_BYTES].isascii())
    lines = content[first : first + 2 * _SAMPLE_BYTES].splitlines()
    sample = b"\n".join(line for line in lines if not line.isascii())

    # A table has too few words for statistics, which take "extensão" for Baltic or Chinese.
    texts = {encoding: sample.decode(encoding, errors="replace") for encoding in _WESTERN_ENCODINGS}
    western = [encoding for encoding, text in texts.items() if _looks_western(text)]
    if _WINDOWS in western:
        return _WINDOWS
    if western:
        return max(western, key=lambda encoding: sum(map(texts[encoding].count, _PORTUGUESE)))

    from charset_normalizer import from_bytes

    best = from_bytes(sample, preemptive_behaviour=False).best()
    # A wide encoding would also garble the digits, which were seen to be single bytes.
    if best is None or b"1,2\n".decode(best.encoding, errors="replace") != "1,2\n":
        return _WINDOWS
    return best.encoding


def _looks_western(text: str) -> bool:
    accented = [character for character in text if not character.isascii()]
    western = sum(character in _WESTERN for character in accented)
    return western >= 0.9 * len(accented) and not _ODD_ACCENTS.search(text)
