"""From the bytes of a text file to its characters."""

# A table has too few words to choose among every code page: "frequência" passes for Polish.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig"),
    *("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1252", "cp850", "mac-roman"),  # Excel's "CSV", "CSV (MS-DOS)" and "CSV (Macintosh)"
    *("cp1251", "cp932", "cp949", "gb18030"),
)
# Numbers say nothing of an alphabet, and would drown the few words that do. Colour codes and
# DOS's end mark would make a short text count as binary.
_NOT_WORDS = b"0123456789.,;|\t\r\n\x1a\x1b"
_WORDS_ALONE = bytes.maketrans(_NOT_WORDS, b" " * len(_NOT_WORDS))


def text_of(content: bytes) -> str | None:
    """None where the bytes are not text."""
    import chardet

    encoding = chardet.detect(
        # With its capital, a first column named BMI is the signature of a bitmap.
        (content[:1].lower() + content[1:]).translate(_WORDS_ALONE),
        max_bytes=len(content) + 1,  # the only accent may be in the last line
        include_encodings=_ENCODINGS,
        compat_names=False,
    )["encoding"]
    return content.decode(encoding, errors="replace") if encoding else None
