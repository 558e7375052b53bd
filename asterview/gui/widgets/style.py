"""Colours, and the small pieces that every panel shares."""

from functools import cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPalette
from PySide6.QtWidgets import QHBoxLayout, QLabel, QSizePolicy, QVBoxLayout, QWidget

from asterview.gui.widgets.wrapping_label import WrappingLabel

# A probability beyond these would be rounded to 100% or 0%.
_NEARLY_CERTAIN = 0.995
_NEARLY_IMPOSSIBLE = 0.005

_LEAST_CONTRAST = 4.5  # Between text and its background: that of WCAG's level AA.

# The rest are our choice.
_DARK_THEME_LIGHTNESS = 128  # of 255: a theme whose background is below this is dark
_LIGHT_BADGE_BRIGHTNESS = 0.56  # of 1: a brighter badge takes black text
_OUTLINED_BADGE_OPACITY = 0.18
_FOCUS_OPACITY = 0.2
_DIM_OPACITY = 0.7
_STEP_TOWARDS_INK = 0.1
_BADGE_TEXT_HEIGHT = 0.6  # as a share of the badge's
_WIDEST_BADGE_TEXT = 0.86  # as a share of the badge's width


def faded(colour: QColor, opacity: float) -> QColor:
    """Return a copy of a colour with an opacity from 0 to 1."""
    colour = QColor(colour)
    colour.setAlphaF(opacity)
    return colour


def dim_colour(palette: QPalette) -> QColor:
    """Return the colour of words that matter less, but that can still be read with ease."""
    return faded(palette.windowText().color(), _DIM_OPACITY)


def legible(colour: QColor, palette: QPalette) -> QColor:
    """Return a colour for text on a plot: this one, darkened or lightened if it is too faint."""
    return QColor(
        _legible(colour.rgb(), palette.text().color().rgb(), palette.base().color().rgb())
    )


@cache
def _legible(colour: int, ink: int, background: int) -> int:
    start = np.array(QColor(colour).getRgbF())
    end = np.array(QColor(ink).getRgbF())
    for share in np.arange(0, 1, _STEP_TOWARDS_INK):
        mixed = QColor.fromRgbF(*(start + share * (end - start)))
        if contrast(mixed, QColor(background)) >= _LEAST_CONTRAST:
            return mixed.rgb()
    return ink


def contrast(first: QColor, second: QColor) -> float:
    """Return the contrast ratio of two colours, from 1 to 21, with sRGB taken as a power law."""
    luminances = []
    for colour in (first, second):
        linear = np.array([colour.redF(), colour.greenF(), colour.blueF()]) ** 2.2
        luminances.append(float(linear @ (0.2126, 0.7152, 0.0722)) + 0.05)
    return max(luminances) / min(luminances)


def warning_colour(palette: QPalette) -> QColor:
    """Return a red that can be read on the palette's background."""
    is_dark = palette.base().color().lightness() < _DARK_THEME_LIGHTNESS
    return QColor("#ff9a85" if is_dark else "#b3261e")


def scaled_font(font: QFont, factor: float, bold: bool = False) -> QFont:
    """Return a copy of a font with its size multiplied by a factor."""
    font = QFont(font)
    font.setPointSizeF(font.pointSizeF() * factor)
    font.setBold(bold)
    return font


def percent(probability: float) -> str:
    """Write a probability as a percentage, but never 0% or 100%, which no model can promise."""
    if probability >= _NEARLY_CERTAIN:
        return ">99%"
    if probability < _NEARLY_IMPOSSIBLE:
        return "<1%"
    return f"{probability:.0%}"


def paint_badge(
    painter: QPainter, box: QRectF, name: str, class_colour: str, filled: bool = True
) -> None:
    """Paint a class's name on its colour. An outline marks an uncertain class."""
    colour = QColor(class_colour)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    text_colour = painter.pen().color()
    painter.setPen(colour)
    painter.setBrush(colour if filled else faded(colour, _OUTLINED_BADGE_OPACITY))
    painter.drawRoundedRect(box, box.height() / 5, box.height() / 5)
    painter.setFont(_badge_font(painter.font(), box, name))
    painter.setPen(_text_colour_on(colour) if filled else text_colour)
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, name)
    painter.restore()


def paint_text(
    painter: QPainter, box: QRectF, text: str, cut: Qt.TextElideMode = Qt.TextElideMode.ElideRight
) -> None:
    """Paint one line of text, shortened to fit its box."""
    fitted = painter.fontMetrics().elidedText(text, cut, int(box.width()))
    painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, fitted)


def paint_arrow(painter: QPainter, centre: QPointF, reach: float, folded: bool) -> None:
    """Paint the triangle of something that folds, in the pen's colour."""
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setBrush(painter.pen().color())
    painter.setPen(Qt.PenStyle.NoPen)
    painter.translate(centre)
    painter.scale(reach, reach)
    painter.rotate(-90 if folded else 0)
    painter.drawPolygon([QPointF(-1, -0.6), QPointF(1, -0.6), QPointF(0, 0.8)])
    painter.restore()


def paint_focus(painter: QPainter, widget: QWidget) -> None:
    """Tint a painted button if it has the keyboard's focus."""
    if widget.hasFocus():
        painter.fillRect(widget.rect(), faded(widget.palette().highlight().color(), _FOCUS_OPACITY))


def _badge_font(font: QFont, box: QRectF, name: str) -> QFont:
    font = QFont(font)
    font.setPixelSize(round(box.height() * _BADGE_TEXT_HEIGHT))
    font.setBold(True)
    width = QFontMetricsF(font).horizontalAdvance(name)
    room = _WIDEST_BADGE_TEXT * box.width()
    if width > room:
        font.setPixelSize(max(1, int(font.pixelSize() * room / width)))
    return font


def _text_colour_on(colour: QColor) -> QColor:
    # The weights allow for how bright each primary looks to the eye.
    brightness = 0.3 * colour.redF() + 0.59 * colour.greenF() + 0.11 * colour.blueF()
    return QColor("black" if brightness > _LIGHT_BADGE_BRIGHTNESS else "white")


def plain_label(text: str = "", size: float = 1.0, bold: bool = False, dim: bool = False) -> QLabel:
    """Make a label that wraps, can be copied from, and never reads its text as markup."""
    label = WrappingLabel(dim_colour if dim else None)
    label.setText(text)
    label.setFont(scaled_font(label.font(), size, bold))
    return label


def row_of(*items: QWidget | str | None) -> QHBoxLayout:
    """Lay out a row. Text labels the widget after it, and None is a gap that stretches."""
    row = QHBoxLayout()
    for item, following in zip(items, (*items[1:], None), strict=True):
        if item is None:
            row.addStretch(1)
        elif isinstance(item, str):
            label = QLabel(item)
            if isinstance(following, QWidget):
                label.setBuddy(following)
            row.addWidget(label)
        else:
            # A widget that asks for no width, such as a plain label, gets what is spare.
            stretches = item.sizePolicy().horizontalPolicy() == QSizePolicy.Policy.Ignored
            row.addWidget(item, 1 if stretches else 0)
    return row


def section(title: str, *widgets: QWidget) -> QWidget:
    """Stack widgets under a bold title."""
    whole = QWidget()
    layout = QVBoxLayout(whole)
    layout.setContentsMargins(0, 4, 0, 0)
    layout.setSpacing(3)
    for widget in (plain_label(title, bold=True), *widgets):
        layout.addWidget(widget)
    return whole


def sentence(text: str) -> str:
    """Return text with a capital at its start, and a full stop unless it has an ending."""
    capitalised = text[:1].upper() + text[1:]
    if text.endswith((".", "?")):
        return capitalised
    return f"{capitalised}."
