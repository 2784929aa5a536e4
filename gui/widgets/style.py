"""The theme as a palette and a style sheet for Qt's own widgets."""

from PySide6.QtGui import QColor, QPalette

from losslab.gui.widgets.theme import FONT, LIGHT, Theme


def palette_for(theme: Theme) -> QPalette:
    colours, role = theme.colours, QPalette.ColorRole
    palette = QPalette(QColor(colours.card), QColor(colours.page))
    for roles, colour in (
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), colours.ink),
        ((role.Base, role.ToolTipBase, role.HighlightedText), colours.card),
        ((role.AlternateBase,), colours.shade),
        ((role.PlaceholderText,), colours.muted),
        ((role.Highlight, role.Accent, role.Link), colours.accent),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(colours.axis))
    return palette


def sheet_for(theme: Theme) -> str:
    c, px = theme.colours, theme.px
    # Menus and dialogs are read from a desk, however small the window.
    text = max(13, theme.small)
    return f"""
    QWidget {{ font-family: "{FONT}"; font-size: {text}px; }}
    QComboBox, QLineEdit, QPlainTextEdit, QListWidget, QPushButton {{
        background: {c.card}; color: {c.ink}; border: 1px solid {c.edge};
        border-radius: {px(8)}px; padding: {px(6)}px {px(10)}px;
        selection-background-color: {c.accent}; selection-color: {c.card};
    }}
    QPushButton {{ padding: {px(10)}px {px(24)}px; }}
    QPushButton:default {{ background: {c.accent}; color: {c.card}; }}
    QComboBox:focus, QLineEdit:focus, QPlainTextEdit:focus, QListWidget:focus, QPushButton:focus {{
        border-color: {c.accent};
    }}
    QComboBox:disabled, QLineEdit:disabled, QPushButton:disabled {{
        color: {c.axis}; background: {c.shade};
    }}
    QLineEdit[wrong="true"] {{ border-color: {c.alarm}; selection-background-color: {c.alarm}; }}
    QComboBox {{ padding-right: {px(34)}px; combobox-popup: 0; }}
    QComboBox::drop-down {{ border: none; width: 0; }}
    QComboBox QAbstractItemView {{
        background: {c.card}; border: 1px solid {c.edge}; border-radius: 0;
        padding: 0; outline: none;
    }}
    QListView::item {{ padding: {px(7)}px {px(8)}px; }}
    QListView::item:selected {{ background: {c.accent}; color: {c.card}; }}
    QCheckBox {{ spacing: {px(10)}px; }}
    QCheckBox::indicator:unchecked {{
        width: 12px; height: 12px; background: {c.card}; border: 1px solid {c.muted};
    }}
    QCheckBox::indicator:unchecked:disabled {{ border-color: {c.axis}; }}
    QMenu {{ background: {c.card}; color: {c.ink}; border: 1px solid {c.axis}; }}
    QMenu:selected {{ background: {c.accent}; color: {c.card}; }}
    QMenu:disabled {{ color: {c.axis}; }}
    QFileDialog QToolButton {{ background: {LIGHT.edge}; border-radius: 4px; padding: 2px; }}
    QHeaderView::section {{ padding: {px(4)}px {px(14)}px; }}
    QCheckBox:focus {{ color: {c.accent}; }}
    QMenuBar {{ background: {c.page}; color: {c.muted}; padding-left: {px(8)}px; }}
    QMenuBar::item:selected {{ background: {c.edge}; color: {c.ink}; }}
    QScrollArea QScrollBar {{ background: transparent; width: {max(6, px(10))}px; }}
    QScrollArea QScrollBar::handle {{ background: {c.axis}; border-radius: 3px; }}
    QScrollArea QScrollBar::add-line, QScrollArea QScrollBar::sub-line {{ height: 0; }}
    QScrollArea QScrollBar::add-page, QScrollArea QScrollBar::sub-page {{ background: none; }}
    QScrollArea, QScrollArea > QWidget > QWidget {{ background: transparent; border: none; }}
    """
