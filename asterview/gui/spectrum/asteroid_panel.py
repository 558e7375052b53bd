"""The panel that gives an asteroid's answer, its evidence and its record."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QScrollArea, QVBoxLayout, QWidget

from asterview.catalog.asteroid_record import AsteroidRecord
from asterview.gui.spectrum.asteroid_headline import AsteroidHeadline
from asterview.gui.spectrum.bars import Bars, likeliest_bars
from asterview.gui.spectrum.evidence_list import EvidenceList, Piece
from asterview.gui.spectrum.facts import FactsPanel
from asterview.gui.widgets.fold import Fold
from asterview.gui.widgets.style import section
from asterview.spectra.asteroid import Asteroid
from asterview.spectra.parameters import ALBEDO_AND_ORBIT, ORBIT
from asterview.workspace.dossiers import MOST_OBSERVATIONS, Dossier

_TOO_MANY = (
    f"It has over {MOST_OBSERVATIONS} observations. File > Export > Asteroids weighs them all."
)


class AsteroidPanel(QScrollArea):
    """The panel beside a heading's plot, and beside an asteroid that has no spectrum."""

    row_chosen = Signal(object)  # entry

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._dossier: Dossier | None = None
        self.top = AsteroidHeadline()
        self.evidence = EvidenceList()
        self.probabilities = Bars()
        self.facts = FactsPanel()
        self.facts.classes_fold.title.setChecked(True)
        self._pieces = section("What each says by itself", self.evidence)
        self._chances = Fold("Probabilities", self.probabilities)
        body = QWidget()
        layout = QVBoxLayout(body)
        layout.setContentsMargins(8, 10, 12, 6)
        for widget in (self.top, self._pieces, self.facts, self._chances):
            layout.addWidget(widget)
        layout.addStretch(1)
        self.setWidget(body)
        self.evidence.chosen.connect(self._go_to)

    def show_dossier(self, dossier: Dossier | None) -> None:
        """Show a dossier, or nothing while it is being worked out."""
        if dossier and dossier is self._dossier:
            return
        self._dossier = dossier
        answer = dossier.answer if dossier else None
        self._pieces.setVisible(bool(dossier and dossier.evidence))
        if dossier is None or answer is None:
            self._chances.hide()
            self.top.show_none("No class" if dossier else "", _TOO_MANY if dossier else "")
            self.facts.show_known([], AsteroidRecord(Asteroid()), [])
            return
        self.top.show_answer(answer)
        self.evidence.show_dossier(dossier)
        bars = likeliest_bars(answer.probabilities, answer.taxonomy.colour_of)
        self.probabilities.show_bars(bars)
        self._chances.setVisible(len(bars) > 1)
        observed = list(dossier.rows.classified())
        editable = ALBEDO_AND_ORBIT if observed else ()
        self.facts.show_known(observed, dossier.record_of(answer.asteroid), editable)

    def _go_to(self, piece: Piece) -> None:
        if piece.entry:
            self.row_chosen.emit(piece.entry)
        else:
            key = "albedo" if piece.evidence.kind == "albedo" else ORBIT[0]
            self.ensureWidgetVisible(self.facts.reveal(key))
