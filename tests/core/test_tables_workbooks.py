"""Workbooks: sound, untidy, damaged, and built to exhaust memory."""

import datetime
import io
import random
import struct
import zipfile
from contextlib import suppress

import openpyxl
import pytest
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from odf.text import P

from losslab.core.i18n.language import InputError
from losslab.core.plumbing import child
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
LINK = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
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


def xlsb(**sheets):
    """No free program writes this format, so here are the few records that hold values."""

    def record(kind, body=b""):
        assert len(body) < 128
        return bytes([kind] if kind < 128 else [kind & 127 | 128, kind >> 7]) + bytes(
            [len(body), *body]
        )

    def text(value):
        return struct.pack("<I", len(value)) + value.encode("utf-16-le")

    parts, book, links = {}, record(0x83), ""
    for number, (name, rows) in enumerate(sheets.items(), start=1):
        book += record(0x9C, struct.pack("<II", 0, number) + text(f"rId{number}") + text(name))
        links += f'<Relationship Id="rId{number}" Type="{LINK}/worksheet"'
        links += f' Target="worksheets/sheet{number}.bin"/>'
        sheet = record(0x81) + record(0x94, struct.pack("<4I", 0, len(rows), 0, 9)) + record(0x91)
        for line, values in enumerate(rows):
            sheet += record(0, struct.pack("<I13x", line))
            for column, value in enumerate(values):
                place = struct.pack("<II", column, 0)
                if isinstance(value, str):
                    sheet += record(6, place + text(value))
                elif value is not None:
                    sheet += record(5, place + struct.pack("<d", value))
        parts[f"xl/worksheets/sheet{number}.bin"] = sheet + record(0x92) + record(0x82)
    main = f'<Relationship Id="rId1" Type="{LINK}/officeDocument" Target="xl/workbook.bin"/>'
    parts["_rels/.rels"] = f"<Relationships>{main}</Relationships>"
    parts["xl/workbook.bin"] = book + record(0x90) + record(0x84)
    parts["xl/_rels/workbook.bin.rels"] = f"<Relationships>{links}</Relationships>"
    return zipped(parts)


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
    def load(content, sheet=None):
        # The suffix is wrong on purpose: the content decides.
        file = tmp_path / "table.csv"
        file.write_bytes(content)
        table = read_table(file, sheet)
        data, notices = to_dataset(table, guess_choice(table))
        return data, [str(notice) for notice in notices]

    return load


@pytest.mark.parametrize("save", [xlsx, xlsb, ods])
class TestEachFormat:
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

    @pytest.mark.slow
    def test_damage_is_only_ever_an_input_error(self, load, save):
        content, chance = save(data=ROWS), random.Random(0)
        parts = parts_of(content)
        for _ in range(5):
            name = chance.choice([name for name in parts if parts[name]])
            part, raw = bytearray(parts[name]), bytearray(content)
            part[chance.randrange(len(part))] = chance.choice(b'<>"/ 09AZ-')
            raw[chance.randrange(len(raw))] = chance.randrange(256)
            for damaged in (zipped(parts | {name: part}), raw):
                with suppress(InputError):
                    load(damaged)


@pytest.mark.parametrize("sheet", ["Lição", "licao", "2"])
def test_a_sheet_is_named_in_any_spelling_or_numbered(load, sheet):
    data, notices = load(xlsx(first=ROWS[:3], hidden=ROWS[:3], Lição=ROWS), sheet)
    assert (data.points.tolist(), notices) == (POINTS, ["The table comes from sheet “Lição”."])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (xlsx(first=ROWS, second=ROWS), "no sheet “third”: choose from first, second"),
        (b"a,b,c\n1,2,x\n3,4,y", "not a workbook"),
    ],
    ids=["workbook", "text"],
)
def test_a_sheet_that_is_not_there(load, content, cause):
    with pytest.raises(InputError, match=cause):
        load(content, "third")


def test_a_sheet_with_one_class_or_over_a_limit_is_passed_over(load):
    data, _ = load(xlsx(one=ROWS[:2], wide=[[1] * 1001], data=ROWS))
    assert data.points.tolist() == POINTS


def test_a_workbook_that_would_fill_the_memory_is_stopped(load, monkeypatch):
    monkeypatch.setattr(child, "MAX_MEMORY", 200_000_000)
    with pytest.raises(InputError, match="more cells than fit in memory"):
        load(ods_with(ODS_TEXT.format("x" * 9999), rows=99_000))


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
    "xls": (lambda: COMPOUND_FILE, "not a workbook"),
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
    "last cell": (
        lambda: xlsx_with('<row><c r="XFD1048576"><v>1</v></c></row>'),
        "far from|spans more",  # An older python-calamine runs out of memory first.
    ),
    "far cell": (lambda: xlsx_with('<row><c r="F1000000"><v>1</v></c></row>'), "spans more"),
    "last column": (lambda: xlsx_with('<row><c r="XFD9"><v>1</v></c></row>'), "1,000 columns"),
    "one long string, often": (
        lambda: xlsx_with(
            '<row><c t="s"><v>0</v></c></row>' * 999, f"<sst><si><t>{'x' * 99999}</t></si></sst>"
        ),
        "Unpacked",
    ),
    "repeated cells": (lambda: ods_with(ODS_NUMBERS.format(16384), rows=10**6), "far from"),
    "repeated rows": (lambda: ods_with(ODS_NUMBERS.format(3), rows=200_000), "100,000 points"),
}


@pytest.mark.parametrize("kind", REFUSED)
def test_refusals_name_the_cause(load, kind):
    make, cause = REFUSED[kind]
    with pytest.raises(InputError, match=cause):
        load(make())
