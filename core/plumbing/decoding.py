"""Turning the bytes of a text file into its characters."""

import locale
import sys

UNICODE = (
    *("ascii", "utf-8", "utf-8-sig"),
    *("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
)


def code_page() -> str:
    """Return the code page in which this computer's older programs are likely to save text."""
    own = locale.getencoding()
    # Page 65001 is UTF-8, which a user of Windows may choose in place of a real one.
    return own if sys.platform == "win32" and own != "cp65001" else "cp1252"


def encoding_of(content: bytes) -> str | None:
    """Return a form of Unicode or the one code page, or None where the bytes are not text."""
    import chardet

    return chardet.detect(
        content,
        max_bytes=len(content) + 1,  # the only accent may be in the last line
        # A table has too few words to choose among code pages: "frequência" passes for Polish.
        include_encodings=(*UNICODE, code_page()),
        no_match_encoding=code_page(),
        compat_names=False,
    )["encoding"]


def text_of(content: bytes) -> str | None:
    """Return the text, or None where the bytes are not text."""
    encoding = encoding_of(content)
    return content.decode(encoding, errors="replace") if encoding else None
