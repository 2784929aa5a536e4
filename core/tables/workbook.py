"""Reading the sheets of an xlsx, xlsb, xls or ods workbook.

It is only for a child process: calamine lays a sheet out in full, and aborts if memory runs out.
"""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

from ..i18n.language import InputError, Message
from .cells import Cell, cell_of
from .grid import MAX_BYTES, MAX_CELLS, MAX_MEGABYTES, Grid, collect, not_a_table

_ZIP = b"PK\x03\x04"
# The container of both Excel 97–2003 files and encrypted xlsx files.
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_MAIN_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_ODS_MANIFEST = "META-INF/manifest.xml"
_DAMAGED = Message(
    "The workbook is damaged, or has a value far from its table: copy the table to a new workbook."
)


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _COMPOUND_FILE))


class Workbook:
    def __init__(self, content: bytes) -> None:
        from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

        # Given bytes, calamine does not say why it cannot open them.
        old = Message("The file is damaged, has a password, or is not a workbook.")
        with _reporting_damage(_DAMAGED if content.startswith(_ZIP) else old):
            if content.startswith(_ZIP):
                _check_archive(content)
            elif "EncryptedPackage".encode("utf-16-le") in content:
                raise _password_protected()
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        self.sheets = tuple(
            dict.fromkeys(
                sheet.name
                for sheet in self._book.sheets_metadata
                if sheet.typ == SheetTypeEnum.WorkSheet
                and sheet.visible == SheetVisibleEnum.Visible
            )
        )

    def grid(self, name: str) -> Grid:
        with _reporting_damage(_DAMAGED):
            return collect(enumerate(self._rows(name), start=1))

    def _rows(self, name: str) -> Iterator[list[Cell]]:
        sheet = self._book.get_sheet_by_name(name)
        if sheet.end is None:
            return
        if (sheet.end[0] + 1) * (sheet.end[1] + 1) > MAX_CELLS:
            raise InputError(
                Message(
                    "The sheet spans more than {limit} cells: copy the table to a new workbook.",
                    limit=MAX_CELLS,
                )
            )
        characters = 0
        for row in sheet.iter_rows():
            # A text that is stored once can fill any number of cells.
            characters += sum(len(value) for value in row if isinstance(value, str))
            if characters > MAX_BYTES:
                raise _too_large_unpacked()
            yield list(map(cell_of, row))


def _check_archive(content: bytes) -> None:
    """Refuse a zipped workbook by what it tells before its sheets are unpacked."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts, names = archive.infolist(), archive.namelist()
        if sum(part.file_size for part in parts) > MAX_BYTES:
            raise _too_large_unpacked()
        if any(part.flag_bits & 1 for part in parts) or (
            _ODS_MANIFEST in names and b"encryption-data" in archive.read(_ODS_MANIFEST)
        ):
            raise _password_protected()
    if _MAIN_PARTS.isdisjoint(names):
        raise not_a_table()


def _password_protected() -> InputError:
    return InputError(Message("The workbook has a password: save a copy without one."))


def _too_large_unpacked() -> InputError:
    return InputError(
        Message("Unpacked, the workbook is over the limit of {limit} MB.", limit=MAX_MEGABYTES)
    )


@contextmanager
def _reporting_damage(message: Message) -> Iterator[None]:
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    # Zip, zlib, XML and Rust each fail in their own ways, and a Rust panic is no `Exception`.
    except BaseException as error:
        raise InputError(message) from error
