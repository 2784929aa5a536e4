"""From the bytes of a text file to its characters."""


def text_of(content: bytes) -> str | None:
    """None where the bytes are not text."""
    import chardet

    encoding = chardet.detect(content)["encoding"]
    return content.decode(encoding, errors="replace") if encoding else None
