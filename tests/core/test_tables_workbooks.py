"""Workbooks: sound, untidy, damaged, and built to exhaust memory."""

import datetime
import io
import random
import zipfile
from contextlib import suppress

import openpyxl
import pytest
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from odf.text import P

from losslab.core.i18n.language import InputError
from losslab.core.tables import guess_choice, read_table, to_dataset
from losslab.core.tables.grid import MAX_BYTES

ROWS = [
    ["extensão", "área", "doente"],
    [1.234, 0, "não"],
    [2.345, -7, "sim"],
    [3.456, 1e-12, "sim"],
]
POINTS = [row[:2] for row in ROWS[1:]]
SHEET = "xl/worksheets/sheet1.xml"
END_OF_ODS_SHEET = b"</table:table>"


def xlsx(**sheets):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    stream = io.BytesIO()
    workbook.save(stream)
    return stream.getvalue()


def ods(**sheets):
    document = OpenDocumentSpreadsheet()
    for name, rows in sheets.items():
        sheet = Table(name=name)
        for values in rows:
            row = TableRow()
            for value in values or [None]:
                if isinstance(value, str):
                    cell = TableCell(valuetype="string")
                    cell.addElement(P(text=value))
                else:
                    cell = (
                        TableCell() if value is None else TableCell(valuetype="float", value=value)
                    )
                row.addElement(cell)
            sheet.addElement(row)
        document.spreadsheet.addElement(sheet)
    stream = io.BytesIO()
    document.write(stream)
    return stream.getvalue()


def parts_of(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(parts):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return stream.getvalue()


def inserted(content, part, before, xml):
    parts = parts_of(content)
    assert before in parts[part]
    return zipped(parts | {part: parts[part].replace(before, xml.encode() + before, 1)})


def xlsx_with(xml, strings=None):
    content = inserted(xlsx(data=ROWS), SHEET, b"</sheetData>", xml)
    return zipped(parts_of(content) | {"xl/sharedStrings.xml": strings}) if strings else content


def ods_with(cell, rows=1):
    row = f'<table:table-row table:number-rows-repeated="{rows}">{cell}</table:table-row>'
    return inserted(ods(data=ROWS), "content.xml", END_OF_ODS_SHEET, row)


@pytest.fixture
def load(tmp_path):
    def load(content):
        # The suffix is wrong on purpose: the content decides.
        file = tmp_path / "table.csv"
        file.write_bytes(content)
        table = read_table(file)
        data, notices = to_dataset(table, guess_choice(table))
        return data, [str(notice) for notice in notices]

    return load


@pytest.mark.parametrize("save", [xlsx, ods])
class TestBothFormats:
    def test_stored_numbers_are_exact_and_never_ambiguous(self, load, save):
        data, notices = load(save(data=ROWS))
        assert (data.points.tolist(), data.labels.tolist(), notices) == (POINTS, [-1, 1, 1], [])
        assert (data.axis_names, data.class_names) == (("extensão", "área"), ("não", "sim"))

    def test_lines_are_the_sheets_row_numbers(self, load, save):
        rows = [["Survey"], [], *ROWS, [], [5, None, "sim"]]
        data, notices = load(save(data=[[], [], *([None, None, *row] for row in rows)]))
        assert (data.points.tolist(), notices) == (
            POINTS,
            ["Lines skipped for a missing value: 10."],
        )

    def test_a_cover_sheet_is_passed_over(self, load, save):
        data, notices = load(save(blank=[[]], cover=[["Notes"], ["by", "Ana"]], data=ROWS))
        assert (data.points.tolist(), notices) == (POINTS, ["The table comes from sheet “data”."])

    def test_numbers_typed_as_text(self, load, save):
        assert load(save(data=[*ROWS, ["4,5", " 2 ", "SIM"]]))[0].points[-1].tolist() == [4.5, 2]

    def test_a_csv_left_in_the_first_column(self, load, save):
        lines = [[",".join(map(str, row))] for row in ROWS]
        assert load(save(data=lines))[0].points.tolist() == POINTS

    def test_an_empty_workbook(self, load, save):
        with pytest.raises(InputError, match="is empty"):
            load(save(data=[[]]))

    def test_damage_is_only_ever_an_input_error(self, load, save):
        content, chance = save(data=ROWS), random.Random(0)
        parts = parts_of(content)
        for _ in range(100):
            name = chance.choice([name for name in parts if parts[name]])
            part, raw = bytearray(parts[name]), bytearray(content)
            part[chance.randrange(len(part))] = chance.choice(b'<>"/ 09AZ-')
            raw[chance.randrange(len(raw))] = chance.randrange(256)
            for damaged in (zipped(parts | {name: part}), raw):
                with suppress(InputError):
                    load(damaged)


def test_hidden_sheets_dates_and_booleans(load):
    day = datetime.date(2024, 5, 1)
    rows = [["day", "a", "b", "c"], [day, 1, 2, True], [day, 3, 4, False]]
    data, _ = load(xlsx(hidden=ROWS, data=rows))
    assert (data.points.tolist(), data.labels.tolist()) == ([[1, 2], [3, 4]], [1, -1])


def test_formatting_out_to_the_edge_of_the_sheet_is_harmless(load):
    styled = xlsx_with('<row r="1048576"><c r="XFD1048576" s="0"/></row>')
    padded = ods_with('<table:table-cell table:number-columns-repeated="16384"/>', rows=1_048_000)
    assert load(styled)[0].points.tolist() == load(padded)[0].points.tolist() == POINTS


ODS_NUMBERS = (
    '<table:table-cell table:number-columns-repeated="{}" office:value-type="float"'
    ' office:value="1"/>'
)
ODS_TEXT = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(504)
REFUSED = {
    "cut short": (lambda: xlsx(data=ROWS)[:900], "damaged"),
    "broken xml": (lambda: xlsx_with("<row"), "damaged"),
    "another kind of zip": (lambda: zipped({"word/document.xml": "<a/>"}), "not a table"),
    "xls": (lambda: COMPOUND_FILE, "old Office format"),
    "encrypted xlsx": (lambda: COMPOUND_FILE + "EncryptedPackage".encode("utf-16-le"), "password"),
    "encrypted ods": (
        lambda: zipped(
            {
                "content.xml": b"\x8f\x03",
                "META-INF/manifest.xml": "<a><manifest:encryption-data/></a>",
            }
        ),
        "password",
    ),
    "zip bomb": (lambda: zipped({SHEET: bytes(MAX_BYTES + 1)}), "Unpacked"),
    "last cell": (lambda: xlsx_with('<row><c r="XFD1048576"><v>1</v></c></row>'), "span more"),
    "last row": (lambda: xlsx_with('<row r="99999999"><c><v>1</v></c></row>'), "span more"),
    "last column": (lambda: xlsx_with('<row><c r="XFD9"><v>1</v></c></row>'), "1,000 columns"),
    "string count": (lambda: xlsx_with("", '<sst uniqueCount="99999999999"/>'), "Unpacked"),
    "one long string, often": (
        lambda: xlsx_with(
            '<row><c t="s"><v>0</v></c></row>' * 999, f"<sst><si><t>{'x' * 99999}</t></si></sst>"
        ),
        "Unpacked",
    ),
    "endless nesting": (lambda: xlsx_with("<a>" * 99_999 + "</a>" * 99_999), "damaged"),
    "endless tag": (lambda: xlsx_with(f'<row a="{"x" * 5_000_000}"/>'), "damaged"),
    "entities": (lambda: xlsx_with("", '<!DOCTYPE a [<!ENTITY b "c">]><sst/>'), "damaged"),
    "repeated cells": (lambda: ods_with(ODS_NUMBERS.format(16384), rows=10**6), "span more"),
    "repeated rows": (lambda: ods_with(ODS_NUMBERS.format(3), rows=200_000), "100,000 points"),
    "repeated blanks": (lambda: ods_with("<table:table-cell/>", rows=10**15), "span more"),
    "repeated text": (lambda: ods_with(ODS_TEXT.format("x" * 9999), rows=99_000), "Unpacked"),
    "repeated blank text": (lambda: ods_with(ODS_TEXT.format(" " * 9999), rows=99_000), "Unpacked"),
    "repeated spaces": (lambda: ods_with(ODS_TEXT.format('<text:s text:c="999999999"/>')), "Unp"),
}


@pytest.mark.parametrize("kind", REFUSED)
def test_refusals_name_the_cause(load, kind):
    make, cause = REFUSED[kind]
    with pytest.raises(InputError, match=cause):
        load(make())
