"""What each piece of an asteroid's evidence says, as rows that can be clicked."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QVBoxLayout, QWidget

from asterview.classification.asteroid.evidence import Evidence
from asterview.classification.classifier import SURE
from asterview.classification.taxonomy import Taxonomy
from asterview.gui.widgets import style
from asterview.wording import counted
from asterview.workspace.dossiers import Dossier
from asterview.workspace.entries import Entry
from asterview.workspace.row_names import distinct_names

_MOST_OBSERVATIONS = 8  # Our choice. Of more, those that conflict are shown first.
_HOVER_OPACITY = 0.08


@dataclass(frozen=True)
class Piece:
    """A piece of evidence under a name. Only an observation has an `entry`."""

    name: str
    evidence: Evidence
    taxonomy: Taxonomy
    entry: Entry | None = None

    @property
    def letter(self) -> str:
        """Its class by itself, in `taxonomy`."""
        result = self.evidence.result
        return result.spectrum_class if result and self.evidence.class_ else self.evidence.class_

    @property
    def remark(self) -> str:
        """What became of it, unless it simply counted."""
        if self.evidence.role != "counted":
            return self.evidence.role
        if self.evidence.conflicts:
            return "conflicts"
        return "group" if self.letter != self.evidence.class_ else ""


class _PieceButton(QAbstractButton):
    piece: Piece

    def __init__(self) -> None:
        super().__init__()
        self.hide()
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setFixedHeight(self.fontMetrics().height() + 7)

    def show_piece(self, piece: Piece) -> None:
        self.piece = piece
        self.setAccessibleName(f"{piece.name}: {piece.letter} {piece.remark}")
        self.show()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        piece = self.piece
        probability = piece.evidence.probability
        width_of = self.fontMetrics().horizontalAdvance
        at_right = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight
        ink = self.palette().windowText().color()
        with QPainter(self) as painter:
            box = QRectF(self.rect())
            if self.underMouse():
                painter.fillRect(box, style.faded(ink, _HOVER_OPACITY))
            style.paint_focus(painter, self)
            badge = QRectF(0, 0, 1.2 * box.height(), box.height()).adjusted(2, 2, -2, -2)
            colour = piece.taxonomy.colour_of(piece.letter)
            is_sure = probability is not None and probability >= SURE
            style.paint_badge(painter, badge, piece.letter or "–", colour, is_sure)
            box.adjust(badge.right() + 8, 0, -2, 0)
            if probability is not None:
                painter.drawText(box, at_right, style.percent(probability))
            box.adjust(0, 0, -width_of(" >99%"), 0)
            name_box = box.adjusted(0, 0, -width_of(f" {piece.remark}"), 0)
            style.paint_text(painter, name_box, piece.name, Qt.TextElideMode.ElideMiddle)
            if piece.evidence.conflicts:
                painter.setPen(style.warning_colour(self.palette()))
            else:
                painter.setPen(style.dim_colour(self.palette()))
            painter.drawText(box, at_right, piece.remark)


class EvidenceList(QWidget):
    """A row for each observation, the albedo and the orbit."""

    chosen = Signal(object)  # piece

    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[Piece] = []
        self.buttons = [_PieceButton() for _ in range(_MOST_OBSERVATIONS + 2)]
        self.more = style.plain_label(size=0.88, dim=True)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        for button in self.buttons:
            button.clicked.connect(partial(self._on_click, button))
            layout.addWidget(button)
        layout.addWidget(self.more)

    def show_dossier(self, dossier: Dossier) -> None:
        """Show the evidence of a dossier that has an answer."""
        assert dossier.answer
        rows = dossier.rows.classified()
        places = list(range(len(rows)))
        if len(rows) > _MOST_OBSERVATIONS:
            places.sort(key=lambda place: not dossier.evidence[place].conflicts)
        entries = [rows[place] for place in places[:_MOST_OBSERVATIONS]]
        self.pieces = []
        for name, entry, place in zip(distinct_names(entries), entries, places, strict=False):
            evidence = dossier.evidence[place]
            assert evidence.result
            self.pieces.append(Piece(name, evidence, evidence.result.model.taxonomy, entry))
        for evidence in dossier.evidence[len(rows) :]:
            self.pieces.append(
                Piece(evidence.title.capitalize(), evidence, dossier.answer.taxonomy)
            )

        for button, piece in zip(self.buttons, self.pieces, strict=False):
            button.show_piece(piece)
        for button in self.buttons[len(self.pieces) :]:
            button.hide()
        left_out = len(rows) - _MOST_OBSERVATIONS
        notes = []
        if left_out > 0:
            notes.append(f"The list has {counted(left_out, 'more observation')}.")
        taxonomy = dossier.answer.taxonomy.name
        if any(entry.result and entry.result.model.taxonomy.name != taxonomy for entry in entries):
            notes.append(f"These are {taxonomy} classes, unlike those in the list.")
        self.more.setText(" ".join(notes))
        self.more.setVisible(bool(notes))

    def _on_click(self, button: _PieceButton) -> None:
        self.chosen.emit(button.piece)
