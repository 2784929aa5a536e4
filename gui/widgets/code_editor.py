"""A small editor for Python, with colours, marked lines and type that fits."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from PySide6.QtCore import QPoint, QRect, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QFont,
    QFontDatabase,
    QFontMetricsF,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QSyntaxHighlighter,
    QTextCursor,
    QTextFormat,
)
from PySide6.QtWidgets import QPlainTextEdit, QSizePolicy, QTextEdit, QWidget

from losslab.gui.widgets.theme import Themed

_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_MUTED = -1
_NUMBER_SIZE = 0.8  # beside that of the code


@lru_cache(maxsize=2)
def _stretches(text: str) -> list[list[tuple[int, int, int]]]:
    """Return, for each line, the start, length and colour of what is coloured in it."""
    from pygments.lexers.python import PythonLexer
    from pygments.token import Comment, Keyword, Name, Number, Operator, String, is_token_subtype

    colours = (
        (Keyword, 0), (Operator.Word, 0), (Name.Function, 7), (Name.Class, 7),
        (Number, 4), (String, 2), (Comment, _MUTED), (Name.Decorator, _MUTED),
    )  # fmt: skip
    lines: list[list[tuple[int, int, int]]] = [[]]
    column = 0
    for _, kind, token in PythonLexer().get_tokens_unprocessed(text):
        colour = next(
            (colour for family, colour in colours if is_token_subtype(kind, family)), None
        )
        for index, piece in enumerate(token.split("\n")):
            if index:
                lines.append([])
                column = 0
            length = len(piece.encode("utf-16-le", "replace")) // 2  # as Qt counts
            if colour is not None:
                lines[-1].append((column, length, colour))
            column += length
    return lines


class _Highlighter(QSyntaxHighlighter):
    def __init__(self, editor: "CodeEditor") -> None:
        super().__init__(editor.document())
        self._editor = editor

    def highlightBlock(self, text: str) -> None:
        theme, number = self._editor.theme, self.currentBlock().blockNumber()
        lines = _stretches(self._editor.toPlainText()) if text else []
        for start, length, colour in lines[number] if number < len(lines) else ():
            shade = theme.colours.muted if colour == _MUTED else theme.line_colour(colour)
            self.setFormat(start, length, QColor(shade))


class _Margin(QWidget):
    """The margin shows the lines' numbers."""

    def __init__(self, editor: "CodeEditor") -> None:
        super().__init__(editor)
        self._editor = editor
        self.numbers: Sequence[int] = ()

    def label(self, line: int) -> str:
        return str((self.numbers[line] if line < len(self.numbers) else line + 1) or "")

    def paintEvent(self, event: QPaintEvent) -> None:
        editor, face = self._editor, QFont(self._editor.font())
        least = min(editor.text_size, editor.least_size) if editor.theme.exporting else 1
        face.setPixelSize(max(least, round(_NUMBER_SIZE * editor.text_size)))
        block = editor.firstVisibleBlock()
        with QPainter(self) as painter:
            painter.setFont(face)
            painter.setPen(QColor(editor.theme.colours.muted))
            while block.isValid():
                top = editor.blockBoundingGeometry(block).translated(editor.contentOffset()).top()
                if top > self.height():
                    break
                text, sizes = self.label(block.blockNumber()), painter.fontMetrics()
                left = self.width() - editor.text_size // 2 - sizes.horizontalAdvance(text)
                painter.drawText(QPoint(left, round(top) + editor.fontMetrics().ascent()), text)
                block = block.next()


class CodeEditor(QPlainTextEdit, Themed):
    entered = Signal()  # Ctrl+Enter

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setAcceptDrops(False)  # a dropped file is for the window
        self.viewport().setAcceptDrops(False)
        self.text_size, self._sheet = 0, ""
        self._highlighter = _Highlighter(self)
        self.margin = _Margin(self)
        self.updateRequest.connect(lambda *_: self.margin.update())
        self.blockCountChanged.connect(lambda _: self._place_margin())

    def show_code(self, text: str) -> None:
        """Replace the text as an edit, so that Ctrl+Z in the editor brings back what was there."""
        if text != self.toPlainText():
            cursor, first = self.textCursor(), self.document().isEmpty()
            cursor.select(QTextCursor.SelectionType.Document)
            if first:
                self.setPlainText(text)
            else:
                cursor.insertText(text)
            self.moveCursor(QTextCursor.MoveOperation.Start)
            self._fit()

    def number_lines(self, numbers: Sequence[int]) -> None:
        """Give the lines these numbers, where 0 is none. With none given, they count from 1."""
        if numbers != self.margin.numbers:
            self.margin.numbers = numbers
            self._fit()
            self.margin.update()

    def _margin_width(self) -> int:
        digits = len(str(max(self.margin.numbers, default=self.blockCount())))
        return round((0.62 * _NUMBER_SIZE * digits + 0.5) * self.text_size)

    def _place_margin(self) -> None:
        width = self._margin_width()
        if width != self.viewportMargins().left():
            self.setViewportMargins(width, 0, 0, 0)
        view = self.viewport().geometry()
        self.margin.setGeometry(QRect(view.left() - width, view.top(), width, view.height()))

    def mark_lines(self, numbers: Iterable[int], colour: str) -> None:
        """Shade these lines, which count from 0."""
        marks = []
        for number in numbers:
            mark = QTextEdit.ExtraSelection()
            mark.cursor = QTextCursor(self.document().findBlockByNumber(number))
            mark.format.setBackground(QColor(colour))
            mark.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
            marks.append(mark)
        self.setExtraSelections(marks)

    def restyle(self) -> None:
        if self.theme.exporting:  # a picture cannot be scrolled
            self.setLineWrapMode(QPlainTextEdit.LineWrapMode.WidgetWidth)
            self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            self.setFrameShape(QPlainTextEdit.Shape.NoFrame)
        self._fit()
        self._highlighter.rehighlight()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    @property
    def least_size(self) -> int:
        theme = self.theme
        return min(theme.large, theme.small if theme.exporting else max(11, theme.px(18)))

    def _fit(self) -> None:
        """Take the largest type that shows it all. Below the least size, it scrolls or wraps."""
        theme, lines = self.theme, self.toPlainText().split("\n")
        face, inset = (
            QFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)),
            theme.px(6),
        )
        room = self.rect().adjusted(inset + 8, inset + 8, -inset - 8, -inset - 8)
        least = self.least_size
        for self.text_size in range(theme.large, least - 1, -1):
            face.setPixelSize(self.text_size)
            sizes = QFontMetricsF(face)
            wide = sizes.horizontalAdvance("0") * max(map(len, lines)) + self._margin_width()
            if wide <= room.width() and (sizes.lineSpacing() + 1) * len(lines) <= room.height():
                break
        sheet = (
            f'QPlainTextEdit {{ font-family: "{face.family()}"; font-size: {self.text_size}px; '
            f"padding: {inset}px; }}"
        )
        if sheet != self._sheet:
            self._sheet = sheet
            self.setStyleSheet(sheet)
        self._place_margin()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        # Someone who is only tabbing through must be able to tab on.
        self.setTabChangesFocus(event.reason() != Qt.FocusReason.MouseFocusReason)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        cursor, text = self.textCursor(), self.toPlainText()
        step = min(re.findall(r"^ +(?=\S)", text, re.MULTILINE), key=len, default="    ")
        if event.key() in _ENTER and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.entered.emit()
        elif self.isReadOnly():
            super().keyPressEvent(event)
        elif event.key() in _ENTER:
            before = cursor.block().text()[: cursor.positionInBlock()]
            indent = before[: len(before) - len(before.lstrip())]
            if before.rstrip().endswith(":"):
                indent += step
            self.insertPlainText("\n" + indent)
        elif event.key() == Qt.Key.Key_Tab and not self.tabChangesFocus():
            self.insertPlainText(step)
        else:
            super().keyPressEvent(event)
        if self.toPlainText() != text:
            self.setTabChangesFocus(False)
