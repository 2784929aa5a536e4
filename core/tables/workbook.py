"""The sheets of an xlsx or ods workbook."""

from collections.abc import Iterator
from contextlib import contextmanager

from ..i18n.language import InputError, Message
from .archive import checked_archive, password_protected
from .cells import Cell
from .grid import Grid, collect

_ZIP = b"PK\x03\x04"
# The container of both Excel 97–2003 files and encrypted xlsx files.
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _COMPOUND_FILE))


def read_sheets(content: bytes) -> Iterator[tuple[str, Grid, bool]]:
    """Each visible sheet: its name, its rows, and whether the workbook has others."""
    if content.startswith(_COMPOUND_FILE):
        if "EncryptedPackage".encode("utf-16-le") in content:
            raise password_protected()
        raise InputError(Message("The file is in an old Office format: save it as xlsx or CSV."))

    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with _reporting_damage():
        workbook = CalamineWorkbook.from_filelike(checked_archive(content))
    names = dict.fromkeys(
        sheet.name
        for sheet in workbook.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
    )
    for name in names:
        with _reporting_damage():
            sheet = workbook.get_sheet_by_name(name)
            if sheet.start is None:
                continue
            grid = collect(enumerate((list(map(_cell, row)) for row in sheet.iter_rows()), start=1))
        yield name, grid, len(names) > 1


def _cell(value: object) -> Cell:
    if isinstance(value, str | float):
        return value
    if isinstance(value, bool):
        return str(value).upper()
    return float(value) if isinstance(value, int) else str(value)


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    # Zip, zlib, XML and Rust each fail in their own ways, and a Rust panic is no `Exception`.
    except BaseException as error:
        raise InputError(Message("The workbook is damaged and cannot be read.")) from error
