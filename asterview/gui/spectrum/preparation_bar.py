"""Above the plot: the spectrum's history, and offers of what would make it a better one."""

from contextlib import suppress
from dataclasses import dataclass
from html import escape

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QVBoxLayout, QWidget

from asterview.errors import AsterViewError
from asterview.gui.jobs import JobRunner
from asterview.gui.widgets.style import plain_label, row_of, sentence
from asterview.spectra.history import history_in_words
from asterview.spectra.spectrum import Spectrum
from asterview.workspace.entries import Entries, Entry

_LANE = "offers"
_INFRARED = 1.2  # Micron. A spectrum that ends before this gets neither offer.
_MOST_LINES = 5


@dataclass(frozen=True)
class _Offers:
    visible: Spectrum | None
    has_tail: bool


class PreparationBar(QWidget):
    """It takes no room unless the current spectrum has a history, or something can be offered."""

    visible_wanted = Signal(object)  # entry
    tail_wanted = Signal(object)  # entry

    def __init__(self, jobs: JobRunner) -> None:
        super().__init__()
        self._jobs = jobs
        self._entry: Entry | None = None
        self.history = plain_label(size=0.88, dim=True)
        self.offer = plain_label(size=0.88)
        self.visible_button = QPushButton("Join it")
        self.visible_button.setToolTip("Add a merged row. This one stays as it is")
        self.tail_button = QPushButton("Remove the tail…")
        self.visible_button.clicked.connect(lambda: self.visible_wanted.emit(self._entry))
        self.tail_button.clicked.connect(lambda: self.tail_wanted.emit(self._entry))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 0, 4, 0)
        layout.setSpacing(0)
        layout.addWidget(self.history)
        layout.addLayout(row_of(self.offer, self.visible_button, self.tail_button))
        self._show_offers(_Offers(None, False))

    def show_entry(self, entry: Entry, listed: Entries) -> None:
        """Show a row's history at once, and its offers when a job has found them."""
        self._jobs.cancel(_LANE)
        self._entry = entry
        spectrum = entry.spectrum
        lines = history_in_words(spectrum.history) if spectrum else []
        self.history.setToolTip(f"<p>{'<br>'.join(map(escape, lines))}</p>")
        if len(lines) > _MOST_LINES:
            lines[1 : 2 - _MOST_LINES] = [f"{len(lines) - _MOST_LINES + 1} more steps"]
        self.history.setText("History: " + "  ·  ".join(lines) if lines else "")
        self._show_offers(_Offers(None, False))
        if spectrum and spectrum.wavelength.max(initial=0) > _INFRARED:
            self._jobs.submit(_LANE, lambda _: _offers_for(entry, listed), self._show_offers)

    def _show_offers(self, offers: _Offers) -> None:
        words = []
        if offers.visible:
            words.append(
                f"a visible spectrum of it is on this computer: {offers.visible.short_source}"
            )
        if offers.has_tail:
            words.append("the rise at the red end looks like a thermal tail")
        self.offer.setText(" ".join(map(sentence, words)))
        self.offer.setVisible(bool(words))
        self.visible_button.setVisible(offers.visible is not None)
        self.tail_button.setVisible(offers.has_tail)
        self.history.setVisible(bool(self.history.text()))
        self.setVisible(bool(words or self.history.text()))


def _offers_for(entry: Entry, listed: Entries) -> _Offers:
    """Return what can be offered. A spectrum that is already part of a merged row gets no join."""
    from asterview.spectra.lineage import superseded
    from asterview.workspace.preparation import check_tail, visible_for
    from asterview.workspace.prepared_rows import spectrum_of

    visible = None
    has_tail = False
    with suppress(AsterViewError):
        check_tail(spectrum_of(entry))
        has_tail = True
    group = listed.grouped_with(entry)
    if entry.id not in group.ids[superseded(group.results.spectra)]:
        with suppress(AsterViewError):
            visible = visible_for(spectrum_of(entry))
    return _Offers(visible, has_tail)
