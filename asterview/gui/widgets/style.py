"""Colours, and the small pieces that every panel shares."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPalette
from PySide6.QtWidgets import QHBoxLayout, QLabel, QSizePolicy, QVBoxLayout, QWidget


def faded(colour: QColor, opacity: float) -> QColor:
    colour = QColor(colour)
    colour.setAlphaF(opacity)
    return colour


def warning_colour(palette: QPalette) -> QColor:
    return QColor("#ff9a85" if palette.base().color().lightness() < 128 else "#b3261e")


def scaled_font(font: QFont, factor: float, bold: bool = False) -> QFont:
    font = QFont(font)
    font.setPointSizeF(font.pointSizeF() * factor)
    font.setBold(bold)
    return font


def percent(probability: float) -> str:
    """Never 100%, which no model can promise."""
    return (
        ">99%" if probability >= 0.995 else "<1%" if probability < 0.005 else f"{probability:.0%}"
    )


def paint_badge(
    painter: QPainter, box: QRectF, name: str, class_colour: str, filled: bool = True
) -> None:
    """Paint a class's name on its colour. An outline marks an uncertain class."""
    colour = QColor(class_colour)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    text_colour = painter.pen().color()
    painter.setPen(colour)
    painter.setBrush(colour if filled else faded(colour, 0.18))
    painter.drawRoundedRect(box, box.height() / 5, box.height() / 5)
    font = painter.font()
    font.setPixelSize(round(box.height() * 0.6))
    font.setBold(True)
    width, room = QFontMetricsF(font).horizontalAdvance(name), 0.86 * box.width()
    if width > room:
        font.setPixelSize(max(1, int(font.pixelSize() * room / width)))
    painter.setFont(font)
    light = 0.3 * colour.redF() + 0.59 * colour.greenF() + 0.11 * colour.blueF() > 0.56
    painter.setPen(QColor("black" if light else "white") if filled else text_colour)
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, name)
    painter.restore()


def plain_label(text: str = "", size: float = 1.0, bold: bool = False, dim: bool = False) -> QLabel:
    """A label that wraps, can be copied from, and never reads its text as markup."""
    label = QLabel()
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setText(text)
    label.setWordWrap(True)
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    label.setFont(scaled_font(label.font(), size, bold))
    policy = label.sizePolicy()
    policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)  # A long path must not widen a panel.
    label.setSizePolicy(policy)
    if dim:
        label.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    return label


def row_of(*items: QWidget | str | None) -> QHBoxLayout:
    """Text labels the widget after it, and None is a gap that stretches."""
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
            row.addWidget(item, item.sizePolicy().horizontalPolicy() == QSizePolicy.Policy.Ignored)
    return row


def section(title: str, *widgets: QWidget) -> QWidget:
    whole = QWidget()
    layout = QVBoxLayout(whole)
    layout.setContentsMargins(0, 4, 0, 0)
    layout.setSpacing(3)
    for widget in (plain_label(title, bold=True), *widgets):
        layout.addWidget(widget)
    return whole


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}{'' if text.endswith(('.', '?')) else '.'}"
