"""Painted pieces of the answer: the big class badge, and rows of probability bars."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from asterview.classification.taxonomy import NO_CLASS_COLOUR
from asterview.gui.widgets import style

# Both are our choice.
_MOST_BARS = 4
_LEAST_FOR_A_BAR = 0.01


class Badge(QWidget):
    """A class's name, large, on its colour."""

    def __init__(self) -> None:
        super().__init__()
        self.letter = ""
        self._colour = NO_CLASS_COLOUR
        self._filled = True
        self.make_small(False)

    def make_small(self, small: bool) -> None:
        """Take half the usual size, as beside a greater answer, or the whole."""
        side = (2 if small else 4) * self.fontMetrics().height()
        self.setFixedSize(side, side)

    def show_class(self, letter: str, colour: str, filled: bool) -> None:
        """Show a class. An outline, in place of a filled badge, marks it as unsure."""
        self.letter = letter
        self._colour = colour
        self._filled = filled
        self.setAccessibleName(f"Class {letter}")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        """Paint the widget."""
        with QPainter(self) as painter:
            box = QRectF(self.rect()).adjusted(1, 1, -1, -1)
            style.paint_badge(painter, box, self.letter, self._colour, self._filled)


@dataclass(frozen=True)
class Bar:
    """A class and its probability. The caption says whose vote it is."""

    letter: str
    probability: float
    colour: str
    caption: str = ""


def likeliest_bars(chances: Mapping[str, float], colour_of: Callable[[str], str]) -> list[Bar]:
    """Return a bar for each of the few classes that are likely enough to be worth one."""
    ranked = sorted(chances.items(), key=lambda item: -item[1])[:_MOST_BARS]
    return [Bar(name, odds, colour_of(name)) for name, odds in ranked if odds >= _LEAST_FOR_A_BAR]


class Bars(QWidget):
    """Rows of bars, each with its caption, class and percentage."""

    def __init__(self) -> None:
        super().__init__()
        self.bars: Sequence[Bar] = ()
        self._row_height = self.fontMetrics().height() + 3

    def show_bars(self, bars: Sequence[Bar]) -> None:
        """Show these bars, and take the height that they need."""
        self.bars = bars
        self.setFixedHeight(self._row_height * len(bars))
        words = (f"{bar.caption} {bar.letter} {bar.probability:.0%}" for bar in bars)
        self.setAccessibleName(", ".join(words))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        """Paint the widget."""
        width_of = self.fontMetrics().horizontalAdvance
        captions = [f"{bar.caption}  " for bar in self.bars if bar.caption]
        caption_width = max(map(width_of, captions), default=0)
        names = ["W ", *(f"{bar.letter} " for bar in self.bars)]  # W is the widest letter.
        start = caption_width + max(map(width_of, names))
        end = self.width() - width_of("  >99%")
        ink = self.palette().windowText().color()
        middle = Qt.AlignmentFlag.AlignVCenter
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for position, bar in enumerate(self.bars):
                row = QRectF(0, position * self._row_height, self.width(), self._row_height)
                painter.setPen(ink)
                painter.drawText(row, middle, bar.caption)
                painter.drawText(row.adjusted(caption_width, 0, 0, 0), middle, bar.letter)
                painter.drawText(
                    row, middle | Qt.AlignmentFlag.AlignRight, style.percent(bar.probability)
                )
                painter.setPen(Qt.PenStyle.NoPen)
                track = QRectF(start, row.center().y() - 4, end - start, 8)
                painter.setBrush(style.faded(ink, 0.1))
                painter.drawRoundedRect(track, 3, 3)
                track.setWidth(track.width() * bar.probability)
                painter.setBrush(QColor(bar.colour))
                painter.drawRoundedRect(track, 3, 3)


def beside_badge(badge: Badge, headline: QWidget, verdict: QWidget) -> QHBoxLayout:
    """Return the top of an answer: its badge, with the headline over the verdict beside it."""
    words = QVBoxLayout()
    words.setSpacing(0)
    words.addWidget(headline)
    words.addWidget(verdict)
    top = QHBoxLayout()
    top.setSpacing(10)
    top.addWidget(badge)
    top.addLayout(words, 1)
    return top
