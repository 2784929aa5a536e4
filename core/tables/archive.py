"""Checking a workbook before it is opened.

The workbook library lays a sheet out in full, and ends the process if memory runs out. A few
bytes can ask for 17 billion cells, so the XML is measured first, and only what was measured is
handed on.
"""

import io
import re
import zipfile
from abc import ABC, abstractmethod
from xml.parsers import expat

from ..i18n.language import InputError, Message
from .decoding import not_a_table
from .grid import MAX_BYTES, MAX_CELLS, MAX_MEGABYTES, check_size

_MAX_PARTS = 5_000
_CHUNK_BYTES = 65_536
_DEEPEST = 200
_LONGEST_TAG = 2**21
_SHEET_ROWS, _SHEET_COLUMNS = 2**20, 2**14
_REFERENCE = re.compile(r"([A-Za-z]{1,3})(\d{1,7})")
_READ_FIRST = re.compile("manifest|sharedstrings", re.IGNORECASE)
_ODS_CONTENT = ("office:", "table:formula")
_Attributes = dict[str, str]


def checked_archive(content: bytes) -> io.BytesIO:
    """A copy of an xlsx or ods file that is known to fit in memory."""
    if content.count(b"PK\x01\x02") > _MAX_PARTS:
        raise not_a_table()
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(copy, "w") as target:
        parts = {part.filename: part for part in source.infolist()}
        if sum(part.file_size for part in parts.values()) > MAX_BYTES:
            raise _too_large_unpacked()
        if any(part.flag_bits & 1 for part in parts.values()):
            raise password_protected()
        if "xl/workbook.xml" not in parts and "content.xml" not in parts:
            raise not_a_table()
        gauge = _OdsGauge() if "content.xml" in parts else _XlsxGauge()
        # The manifest says if the rest is encrypted, and sheets refer to the shared strings.
        for name in sorted(parts, key=lambda name: not _READ_FIRST.search(name)):
            if name == "mimetype":
                target.writestr(name, _unpack(source, parts[name]))
            elif name.lower().endswith((".xml", ".rels")) and gauge.needs(name):
                xml = _unpack(source, parts[name])
                gauge.measure(xml)
                target.writestr(name, xml)
    copy.seek(0)
    return copy


def password_protected() -> InputError:
    return InputError(Message("The workbook has a password: save a copy without one."))


def _too_large_unpacked() -> InputError:
    return InputError(
        Message("Unpacked, the workbook is over the limit of {limit} MB.", limit=MAX_MEGABYTES)
    )


def _too_spread_out() -> InputError:
    return InputError(
        Message(
            "The workbook's sheets span more than {limit} cells: copy the table to a new workbook.",
            limit=MAX_CELLS,
        )
    )


def _unpack(source: zipfile.ZipFile, part: zipfile.ZipInfo) -> bytes:
    # Only with these methods does a read stop at the declared size, which may be a lie.
    if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("not a workbook's compression")
    with source.open(part) as stream:
        return stream.read(part.file_size)


class _Gauge(ABC):
    """Adds up the cells and the characters that a workbook would fill."""

    def __init__(self) -> None:
        self.earlier_cells = self.characters = self.depth = 0
        self.height = self.width = self.row = self.column = 0

    @abstractmethod
    def needs(self, name: str) -> bool:
        """Whether this part of the archive has a bearing on the cells."""

    @abstractmethod
    def start(self, tag: str, attributes: _Attributes) -> None:
        """Take note of an opening tag."""

    @abstractmethod
    def text(self, characters: str) -> None:
        """Take note of the text between tags."""

    def measure(self, xml: bytes) -> None:
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = self._open
        parser.EndElementHandler = self._close
        parser.CharacterDataHandler = self.text
        parser.StartDoctypeDeclHandler = self._doctype
        for offset in range(0, len(xml), _CHUNK_BYTES):
            parser.Parse(xml[offset : offset + _CHUNK_BYTES], False)
            # The parser keeps every open element, and reads an unfinished tag again and again.
            if self.depth > _DEEPEST or offset - parser.CurrentByteIndex > _LONGEST_TAG:
                raise ValueError("no spreadsheet writes such XML")
        parser.Parse(b"", True)

    def _open(self, tag: str, attributes: _Attributes) -> None:
        self.depth += 1
        self.start(tag, attributes)

    def _close(self, tag: str) -> None:
        self.depth -= 1

    @staticmethod
    def _doctype(name: str, system: str | None, public: str | None, defines: bool) -> None:
        if defines:
            raise ValueError("entities can multiply the text without limit")

    def next_sheet(self) -> None:
        self.earlier_cells += self.height * self.width
        self.height = self.width = self.row = self.column = 0

    def fill(self) -> None:
        """Note that the cell at the current row and column holds something."""
        if self.row > self.height or self.column > self.width:
            self.height, self.width = max(self.height, self.row), max(self.width, self.column)
            if self.earlier_cells + self.height * self.width > MAX_CELLS:
                raise _too_spread_out()
            check_size(rows=0, columns=self.width)

    def add_characters(self, count: int) -> None:
        self.characters += count
        if self.characters > MAX_BYTES:
            raise _too_large_unpacked()


def _count(text: str) -> int:
    if (count := int(text)) < 0:
        raise ValueError("a negative count")
    return count


class _XlsxGauge(_Gauge):
    def __init__(self) -> None:
        super().__init__()
        self.string_lengths: list[int] = []
        self.in_strings = self.cell_is_shared = self.in_shared_index = False

    def needs(self, name: str) -> bool:
        return not name.startswith(("customXml/", "docProps/", "xl/drawings/", "xl/charts/"))

    def measure(self, xml: bytes) -> None:
        self.in_strings = False
        self.next_sheet()
        super().measure(xml)

    def start(self, tag: str, attributes: _Attributes) -> None:
        tag = tag.rpartition(":")[2]
        self.in_shared_index = tag == "v" and self.cell_is_shared
        if tag == "c":
            self.cell_is_shared = attributes.get("t") == "s"
            self._move_to(attributes.get("r"))
        elif tag in ("v", "is"):
            self.fill()
        elif tag == "row":
            self.row, self.column = _count(attributes.get("r", str(self.row + 1))), 0
        elif tag == "si":
            self.in_strings = True
            self.string_lengths.append(0)
        elif tag == "sst" and _count(attributes.get("uniqueCount", "0")) > MAX_CELLS:
            raise _too_large_unpacked()

    def _move_to(self, reference: str | None) -> None:
        if reference is None:
            self.column += 1
        elif match := _REFERENCE.fullmatch(reference):
            self.row, self.column = int(match[2]), 0
            for letter in match[1].upper():
                self.column = 26 * self.column + ord(letter) - ord("A") + 1
        else:
            raise ValueError("not a cell reference")

    def text(self, characters: str) -> None:
        if self.in_strings:
            self.string_lengths[-1] += len(characters)
        elif self.in_shared_index and characters.strip():
            self.add_characters(self.string_lengths[_count(characters)])


class _OdsGauge(_Gauge):
    """Rows and cells carry repeat counts. Blank ones are repeated to the sheet's edge, for free."""

    def __init__(self) -> None:
        super().__init__()
        self.row_repeats = self.cell_repeats = 1
        self.cell_is_filled = False

    def needs(self, name: str) -> bool:
        return name in ("content.xml", "META-INF/manifest.xml")

    def start(self, tag: str, attributes: _Attributes) -> None:
        if tag in ("table:table-cell", "table:covered-table-cell"):
            self.cell_repeats = _count(attributes.get("table:number-columns-repeated", "1"))
            self.column += self.cell_repeats
            if self.column > 2 * _SHEET_COLUMNS:
                raise _too_spread_out()
            self.cell_is_filled = any(key.startswith(_ODS_CONTENT) for key in attributes)
            if self.cell_is_filled:
                self.fill()
                self.text(attributes.get("office:string-value", ""))
                self.text(attributes.get("table:formula", ""))
        elif tag == "table:table-row":
            self.row_repeats = _count(attributes.get("table:number-rows-repeated", "1"))
            self.row, self.column = self.row + self.row_repeats, 0
            self.cell_is_filled = False
            if self.row > 16 * _SHEET_ROWS:
                raise _too_spread_out()
        elif tag == "table:table":
            self.next_sheet()
        elif tag == "text:s":
            self._add_repeated(_count(attributes.get("text:c", "1")))
        elif tag == "manifest:encryption-data":
            raise password_protected()

    def text(self, characters: str) -> None:
        if self.cell_is_filled:
            self._add_repeated(len(characters))

    def _add_repeated(self, count: int) -> None:
        self.add_characters(count * self.cell_repeats * self.row_repeats)
