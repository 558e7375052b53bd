"""The panel beside the Composition tab's plots, which says what was found."""

from PySide6.QtWidgets import QVBoxLayout, QWidget

from asterview.analysis.composition.adjustments import BAND_NAMES
from asterview.analysis.composition.band_parameters import AREA_RATIO, BAND_1, BAND_2
from asterview.analysis.composition.estimate import NO_ANALOGUE, Composition
from asterview.analysis.composition.groups import MEANINGS, SUBGROUPS
from asterview.analysis.composition.minerals import MINERALS
from asterview.analysis.measurements import band_title
from asterview.charts.chart import SERIES_COLOURS
from asterview.gui.spectrum.bars import Bar, Bars, likeliest_bars
from asterview.gui.widgets.style import percent, plain_label, section, sentence
from asterview.workspace.composition_tables import minerals_of

_IN_FULL = {"fa": "fayalite", "fs": "ferrosilite", "wo": "wollastonite"}
_CENTRES = {"1": BAND_1, "2": BAND_2}


class CompositionAnswer(QWidget):
    """The group, the minerals, the bands and the nearest samples of one spectrum."""

    def __init__(self) -> None:
        super().__init__()
        self.headline = plain_label(size=1.4, bold=True)
        self.meaning = plain_label()
        self.groups = Bars()
        self.subgroups = Bars()
        self.minerals = plain_label()
        self.bands = plain_label()
        self.samples = plain_label()
        self.remarks = plain_label(size=0.9, dim=True)
        self.source = plain_label(size=0.9, dim=True)
        self._subgroup_section = section("Ordinary chondrite", self.subgroups)
        self._sections = {
            self.minerals: section("Minerals", self.minerals),
            self.bands: section("Bands", self.bands),
            self.samples: section("Nearest samples", self.samples),
        }
        layout = QVBoxLayout(self)
        layout.setSpacing(4)
        for widget in (self.headline, self.meaning, self.groups, self._subgroup_section):
            layout.addWidget(widget)
        for widget in (*self._sections.values(), self.remarks, self.source):
            layout.addWidget(widget)
        layout.addStretch(1)

    def show_nothing(self, reason: str) -> None:
        """Say why there is no composition."""
        self.headline.setText("No composition")
        self.meaning.setText(sentence(reason))
        self.remarks.clear()
        self.source.clear()
        self.groups.show_bars([])
        for part in (self._subgroup_section, *self._sections.values()):
            part.hide()

    def show_composition(self, found: Composition) -> None:
        """Show what was found, and leave out the parts that have nothing."""
        self.source.setText(f"Spectrum: {found.spectrum.short_source}")
        if found.probability is not None:
            doubt = " (uncertain)" if found.status == "uncertain" else ""
            self.headline.setText(f"{found.meteorite}  {percent(found.probability)}{doubt}")
            self.meaning.setText(sentence(f"like the {MEANINGS[found.meteorite]}"))
            self.remarks.setText("\n".join(map(sentence, found.remarks)))
        else:
            is_refused = found.status == "refused"
            self.headline.setText("No composition" if is_refused else NO_ANALOGUE.capitalize())
            remarks = (one.removeprefix(f"{NO_ANALOGUE}: ") for one in found.remarks)
            self.meaning.setText("\n".join(map(sentence, remarks)))
            self.remarks.clear()

        colour = SERIES_COLOURS[0]
        likeliest = likeliest_bars(found.probabilities, lambda _: colour)
        self.groups.show_bars(likeliest)
        self.groups.setVisible(len(likeliest) > 1)  # One bar would only repeat the headline.
        chances = found.subgroup_probabilities
        self.subgroups.show_bars(
            [Bar(name, chances[name], colour) for name in SUBGROUPS if chances]
        )
        self._subgroup_section.setVisible(bool(chances))
        lines = {
            self.minerals: _mineral_lines(found),
            self.bands: _band_lines(found),
            self.samples: [f"{one.name}: {one.misfit:.1f} % rms" for one in found.samples],
        }
        for label, part in self._sections.items():
            label.setText("\n".join(lines[label]))
            part.setVisible(bool(lines[label]))


def _mineral_lines(found: Composition) -> list[str]:
    lines = []
    for name, value in minerals_of(found).items():
        if value and name in _IN_FULL:
            lines.append(f"{MINERALS[name]} ({_IN_FULL[name]}) {value} mol %")
        elif value:
            lines.append(f"{MINERALS[name].capitalize()} {value}")
    return lines


def _band_lines(found: Composition) -> list[str]:
    parameters = found.band_parameters
    if found.status == "refused" and not parameters:
        return []
    lines = []
    for name, title in BAND_NAMES.items():
        if band := found.measurements.bands.get(name):
            lines.append(
                f"{title} at {parameters[_CENTRES[name]]} µm, {band.depth.value:.0f} % deep"
            )
        else:
            lines.append(f"{title} {found.measurements.absences[band_title(name)].value}")
    if AREA_RATIO in parameters:
        lines.append(f"Area ratio {parameters[AREA_RATIO]}")
    if found.temperature and BAND_2 in parameters:
        lines.append(f"Corrected from {found.temperature:.0f} K to room temperature")
    return lines
