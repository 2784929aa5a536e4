"""Every colour, size and font. Sizes are scaled from a 1080-line window."""

import math
from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontMetricsF, QPen
from PySide6.QtWidgets import QWidget

FONT = "Inter"


@dataclass(frozen=True)
class Palette:
    page: str
    card: str
    edge: str
    shade: str
    ink: str
    muted: str
    axis: str
    accent: str
    alarm: str
    classes: tuple[str, ...]  # of −1, then +1, then any further classes
    regions: tuple[str, ...]
    certain: tuple[str, str]  # where the probability is 0, then 1
    lines: tuple[str, ...]  # they differ in lightness too, for those who cannot tell some hues
    ramp: tuple[str, ...]  # for a sweep's runs, from the least value to the greatest
    units: tuple[str, ...]  # for the units of a hidden layer


LIGHT = Palette(
    page="#F1F3F7", card="#FFFFFF", edge="#D9DEE6", shade="#F0F1F4",
    ink="#1A2230", muted="#535E70", axis="#AAB2BF", accent="#0A62A0", alarm="#B3261E",
    classes=("#E69500", "#0072B2", "#009E73", "#C2609B", "#C94A00", "#5A6270"),
    regions=("#FDF3DC", "#E2F0F9", "#DDF4EA", "#F9E6F1", "#FCE4D8", "#E9EBEF"),
    certain=("#F6D88E", "#A9D1EC"),
    lines=("#6B2A9A", "#323446", "#006042", "#BC186B", "#866708", "#0871A9", "#720000", "#4100F2"),
    ramp=("#00855F", "#0F7BA8", "#3D55D1", "#8A35B8", "#C81E6E", "#CB4509"),
    units=("#00796B", "#5B4BD6", "#8D5524", "#557A00", "#C9301C", "#B0389B", "#4F6478", "#0A7A9E"),
)  # fmt: skip
DARK = Palette(
    page="#0E1218", card="#191F29", edge="#303948", shade="#222935",
    ink="#F0F3F8", muted="#AEB8C8", axis="#566174", accent="#7CC0F5", alarm="#FF9C92",
    classes=("#F5B027", "#56B4E9", "#35CFA0", "#E996C6", "#FF8A4D", "#B9C1CE"),
    regions=("#312A1A", "#162B3C", "#14322B", "#352333", "#3A241B", "#2A303B"),
    certain=("#54421A", "#174768"),
    lines=("#CE7DFE", "#DCFAFA", "#3CEEA2", "#FF7284", "#EAA600", "#00B5B5", "#FFED0D", "#AEC4FC"),
    ramp=("#45D6A0", "#55C6EE", "#93A5FF", "#CF97F7", "#FF8DBD", "#FFA06B"),
    units=("#3FD0BC", "#A79CFF", "#D9A877", "#A5D14A", "#FF8873", "#F08BDF", "#A9BCCF", "#5CCDF2"),
)  # fmt: skip


def load_fonts() -> None:
    """Load our own font, which measures the same on every system and has Greek letters."""
    for style in ("Regular", "Bold", "Italic"):
        font = files("losslab.gui.assets") / f"{FONT}-{style}.otf"
        QFontDatabase.addApplicationFont(str(font))


@lru_cache(maxsize=256)
def font(size: int, bold: bool = False, italic: bool = False) -> QFont:
    made = QFont(FONT)
    made.setPixelSize(size)
    made.setBold(bold)
    made.setItalic(italic)
    made.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    made.setFeature(QFont.Tag("calt"), 0)  # or a user's "->" would turn into an arrow
    return made


@lru_cache(maxsize=256)
def metrics(size: int, bold: bool = False, italic: bool = False) -> QFontMetricsF:
    return QFontMetricsF(font(size, bold, italic))


@lru_cache(maxsize=4096)
def text_width(text: str, size: int, bold: bool = False) -> int:
    return math.ceil(metrics(size, bold).horizontalAdvance(text))


def faded(colour: str, opacity: float) -> QColor:
    made = QColor(colour)
    made.setAlphaF(opacity)
    return made


def mixed(first: str, second: str, share_of_second: float) -> str:
    pairs = zip(bytes.fromhex(first[1:]), bytes.fromhex(second[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * share_of_second) for a, b in pairs).hex()


@lru_cache(maxsize=256)
def _along(ramp: tuple[str, ...], share: float) -> str:
    place = share * (len(ramp) - 1)
    first = min(int(place), len(ramp) - 2)
    return mixed(ramp[first], ramp[first + 1], place - first)


def pen(colour: str | QColor, width: float, dashed: bool = False) -> QPen:
    """Return a pen that is not cosmetic, so that it scales on dense screens and in exports."""
    made = QPen(QColor(colour), width)
    made.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    made.setCapStyle(Qt.PenCapStyle.FlatCap if dashed else Qt.PenCapStyle.RoundCap)
    if dashed:
        made.setDashPattern([3.5, 2.5])
    return made


@dataclass(frozen=True)
class Theme:
    scale: float = 1.0
    dark: bool = False
    presenting: bool = False  # larger type, thicker lines and no buttons
    exporting: bool = False  # shapes only, never cached pixels

    @staticmethod
    def scale_for(width: int, height: int, zoom: float = 1.0) -> float:
        """Return a scale in steps, so that dragging the window's edge seldom restyles it."""
        return max(0.3, math.floor(60 * zoom * min(height / 1080, width / 1640) + 1e-6) / 60)

    @property
    def colours(self) -> Palette:
        return DARK if self.dark else LIGHT

    def line_colour(self, position: int) -> str:
        """Return a run's colour. Positions from 100 to 200 lie along the ramp."""
        if position >= 100:
            return _along(self.colours.ramp, position / 100 - 1)
        return self.colours.lines[position % len(self.colours.lines)]

    def unit_colour(self, unit: int) -> str:
        """Return the colour of a hidden unit, counted from 0."""
        return self.colours.units[unit]

    def tint(self, colour: str) -> str:
        """Return a background that `colour` can be read on."""
        return mixed(self.colours.card, colour, 0.1)

    def px(self, size: float) -> int:
        return max(1, round(size * self.scale))

    @property
    def small(self) -> int:
        return self.px(24 if self.presenting else 20)

    @property
    def body(self) -> int:
        return self.px(27 if self.presenting else 23)

    @property
    def large(self) -> int:
        return self.px(33 if self.presenting else 30)

    @property
    def key(self) -> int:
        return self.px(46 if self.presenting else 38)

    @property
    def smallest(self) -> int:
        """The size to which text shrinks before it is cut short."""
        return self.small if self.presenting else self.px(17)

    @property
    def hairline(self) -> float:
        return self.scale * (4 if self.presenting else 2)

    @property
    def line(self) -> float:
        return self.scale * (4.5 if self.presenting else 3.5)

    @property
    def bold_line(self) -> float:
        return self.scale * (8 if self.presenting else 6.5)

    @property
    def gap(self) -> int:
        return self.px(13)

    @property
    def padding(self) -> int:
        return self.px(20)

    @property
    def control_height(self) -> int:
        return self.px(50)

    def marker(self, count: int) -> float:
        """Return a point's radius, smaller in a crowd."""
        radius = 12.5 if count <= 30 else max(3.0, 12.5 * (30 / count) ** 0.22)
        return radius * self.scale * (1.12 if self.presenting else 1.0)


class Themed:
    """A mixin for the widgets that `apply_theme` reaches."""

    theme = Theme()

    def restyle(self) -> None:
        """Take sizes from `self.theme`. Colours are read when painting."""


def apply_theme(root: QWidget, theme: Theme) -> None:
    themed = [w for w in (root, *root.findChildren(QWidget)) if isinstance(w, Themed)]
    for widget in themed:
        widget.theme = theme
    for widget in reversed(themed):
        widget.restyle()
        widget.updateGeometry()
        widget.update()
