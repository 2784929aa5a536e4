"""From the bytes of a text file to its characters."""

import re

# A table has too few words to choose among every code page: "frequência" passes for Polish.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig"),
    *("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1252", "cp850", "mac-roman"),  # Excel's "CSV", "CSV (MS-DOS)" and "CSV (Macintosh)"
    *("cp1251", "cp932", "cp949", "gb18030"),
)
_PLAIN = re.compile(rb"[\t-~]*")
_CONTEXT_BYTES = 1_000
# Numbers say nothing of an alphabet, and would drown the few words that do. Colour codes and
# DOS's end mark would make a short text count as binary.
_NOT_WORDS = b"0123456789,;\r\n\x1a\x1b"
_WORDS_ALONE = bytes.maketrans(_NOT_WORDS, b" " * len(_NOT_WORDS))


def text_of(content: bytes) -> str | None:
    """None where the bytes are not text."""
    import chardet

    answer = chardet.detect(_words(content), include_encodings=_ENCODINGS, compat_names=False)
    encoding = answer["encoding"]
    return content.decode(encoding, errors="replace") if encoding else None


def _words(content: bytes) -> bytes:
    """chardet reads only an opening, and the first accent may come after megabytes."""
    plain = _PLAIN.match(content)
    assert plain is not None
    opening = content[max(0, plain.end() - _CONTEXT_BYTES) :]
    # With its capital, a first column named BMI is the signature of a bitmap.
    return (opening[:1].lower() + opening[1:]).translate(_WORDS_ALONE)
