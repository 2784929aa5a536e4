"""What a zipped workbook tells before its sheets are unpacked."""

import io
import zipfile

from ..i18n.language import InputError, Message
from .grid import MAX_BYTES, MAX_MEGABYTES, not_a_table

_MAIN_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_ODS_MANIFEST = "META-INF/manifest.xml"


def check_archive(content: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts, names = archive.infolist(), archive.namelist()
        if sum(part.file_size for part in parts) > MAX_BYTES:
            raise too_large_unpacked()
        if any(part.flag_bits & 1 for part in parts) or (
            _ODS_MANIFEST in names and b"encryption-data" in archive.read(_ODS_MANIFEST)
        ):
            raise password_protected()
    if _MAIN_PARTS.isdisjoint(names):
        raise not_a_table()


def password_protected() -> InputError:
    return InputError(Message("The workbook has a password: save a copy without one."))


def too_large_unpacked() -> InputError:
    return InputError(
        Message("Unpacked, the workbook is over the limit of {limit} MB.", limit=MAX_MEGABYTES)
    )
