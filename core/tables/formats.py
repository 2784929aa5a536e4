"""Reading text with a grammar of its own: JSON, ARFF, LIBSVM, and arrays as Python prints them."""

import html
import io
import re
from collections.abc import Iterator, Sequence
from math import isnan

from ..i18n.language import InputError, Message
from .cells import Cell
from .grid import MAX_COLUMNS, Grid, check_size, collect, invalid
from .json_records import is_json, json_grid
from .splitting import lines_of, split_text

_OPENING_CHARACTERS = 100_000
_ARFF = re.compile(r"(?:\s*+%.*+)*+\s*+@relation\s", re.IGNORECASE)
_LIBSVM = re.compile(
    r"(?:\s*+(?:#.*+|[+-]?\d+ *\r?$))*+\s*+[+-]?[\d.]+([ \t]+(qid|\d+):[-+.\deE]+)+\s*(#|$)",
    re.MULTILINE,
)
_ARRAY = re.compile(r"^[\w.=( ]{0,60}\[\s{0,60}([\[(])", re.MULTILINE)
_ARRAY_ROW = {"[": re.compile(r"\[([^\[\]]*+)\]"), "(": re.compile(r"\(([^()]*+)\)")}
_ARRAY_CELL = re.compile(r"""'([^']*+)'|"([^"]*+)"|([^\s,]+)""")
_OCTAVE_VARIABLE = re.compile(r"^# name: .*\s# type: ", re.MULTILINE)
_ELLIPSIS = re.compile(r"\s\.\.\.,?\s")


def text_grid(text: str) -> Grid:
    text = text.lstrip("\ufeff")
    opening = text[:_OPENING_CHARACTERS].replace("\r", "\n")
    if is_json(opening):
        return json_grid(text)
    if _OCTAVE_VARIABLE.search(opening) and text.count("# name: ") > 1:
        raise InputError(Message("Octave’s text format is not read: save with the option -v7."))
    if _ARFF.match(opening):
        return _arff(text)
    if _LIBSVM.match(opening):
        return _libsvm(text)
    if array := _ARRAY.search(opening, endpos=1_000):
        return collect(_array_rows(text, array.start(1)), ",")
    return split_text(text)


def _filled_lines(text: str, comment: str) -> dict[int, str]:
    """Return the lines by their numbers, which the libraries do not keep."""
    lines = {}
    for number, line in enumerate(map(str.strip, lines_of(text)), start=1):
        if line and not line.startswith(comment):
            lines[number] = line
            check_size(rows=len(lines) - MAX_COLUMNS, columns=0)
    return lines


def _arff(text: str) -> Grid:
    from scipy.io import arff

    lines = _filled_lines(text, "%")
    declarations = [line for line in lines.values() if line.startswith("@")]
    data = [line for line in lines.values() if not line.startswith("@")]
    rows_of_data = len(data)
    # SciPy learns the quotes from the first row alone, and Weka quotes only where it must.
    if any("'" in line for line in data) and '"' not in data[0]:
        width = sum(line.lower().startswith("@attribute") for line in declarations)
        data.insert(0, ", ".join(["'?'"] * width))
    # SciPy keeps classes as ASCII.
    plain = "\n".join(declarations + data).encode("ascii", "xmlcharrefreplace").decode()
    try:
        records, attributes = arff.loadarff(io.StringIO(plain))
    except NotImplementedError as error:
        message = Message("ARFF attributes of type string are not read: save the table as CSV.")
        raise InputError(message) from error
    except StopIteration as error:
        raise InputError(Message("The ARFF file has no @data line.")) from error
    except IndexError as error:
        message = Message("A row of the ARFF file has fewer values than there are attributes.")
        raise InputError(message) from error
    except Exception as error:
        raise invalid("ARFF", error) from error
    rows: list[Sequence[Cell]] = [
        [html.unescape(name) for name in attributes.names()],
        *([_arff_cell(value) for value in record] for record in records[-rows_of_data:].tolist()),
    ]
    return collect(zip(list(lines)[-len(rows) :], rows, strict=True))


def _arff_cell(value: object) -> Cell:
    if isinstance(value, float):
        return "?" if isnan(value) else value
    return html.unescape(value.decode()) if isinstance(value, bytes) else str(value)


def _libsvm(text: str) -> Grid:
    from sklearn.datasets import load_svmlight_file

    lines = _filled_lines(text, "#")
    try:
        features, labels = load_svmlight_file(io.BytesIO("\n".join(lines.values()).encode()))
    except (ValueError, OverflowError) as error:
        raise invalid("LIBSVM", error) from error
    check_size(*features.shape)
    header = ["label", *(f"x{index + 1}" for index in range(features.shape[1]))]
    rows = zip(lines, labels.tolist(), features.toarray().tolist(), strict=True)
    return collect([(0, header), *((line, [label, *row]) for line, label, row in rows)])


def _array_rows(text: str, start: int) -> Iterator[tuple[int, list[str]]]:
    """Yield what stands between the innermost brackets as rows, however the lines are broken."""
    if _ELLIPSIS.search(text, start):
        raise InputError(
            Message("The array is printed with “...” for some values: save it with numpy.savetxt.")
        )
    line, counted, end = 1, 0, start
    for row in _ARRAY_ROW[text[start]].finditer(text, start):
        if "]" in text[end : row.start()]:  # what follows the array is some other list
            return
        line += text.count("\n", counted, row.start())
        counted, end = row.span()
        yield line, ["".join(cell) for cell in _ARRAY_CELL.findall(row[1])]
