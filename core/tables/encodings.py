"""These are the encodings that the preview offers. `--encoding` takes any that Python knows."""

from ..i18n.language import Message

ENCODINGS: dict[str, Message] = {
    "cp1252": Message("Windows-1252 (Western)"),
    "cp850": Message("MS-DOS 850 (Western)"),
    "mac-roman": Message("Macintosh (Western)"),
    "cp1250": Message("Windows-1250 (Central European)"),
    "cp1251": Message("Windows-1251 (Cyrillic)"),
    "cp1253": Message("Windows-1253 (Greek)"),
    "cp1254": Message("Windows-1254 (Turkish)"),
    "cp1255": Message("Windows-1255 (Hebrew)"),
    "cp1256": Message("Windows-1256 (Arabic)"),
    "cp1257": Message("Windows-1257 (Baltic)"),
    "cp1258": Message("Windows-1258 (Vietnamese)"),
    "cp874": Message("Windows-874 (Thai)"),
    "cp932": Message("Shift JIS (Japanese)"),
    "cp949": Message("Windows-949 (Korean)"),
    "gb18030": Message("GB 18030 (Simplified Chinese)"),
    "big5hkscs": Message("Big5 (Traditional Chinese)"),
}


def encoding_title(name: str) -> Message | str:
    return ENCODINGS.get(name, name)
