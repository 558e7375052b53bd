"""The panel that gives the class, its probability, and the reasons for it."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QPushButton, QScrollArea, QVBoxLayout, QWidget

from asterview.analysis.measurements import Measurements
from asterview.classification.explanation import Explanation
from asterview.classification.refusals import is_flux
from asterview.classification.result import Refusal, Result
from asterview.classification.track_record import TrackRecord
from asterview.gui.spectrum.asteroid_headline import AsteroidHeadline
from asterview.gui.spectrum.bars import Badge, Bar, Bars, beside_badge, likeliest_bars
from asterview.gui.spectrum.facts import FactsPanel
from asterview.gui.widgets.fold import Fold
from asterview.gui.widgets.style import percent, plain_label, scaled_font, section, sentence
from asterview.spectra.parameters import ORBIT, PARAMETERS

if TYPE_CHECKING:
    from asterview.classification.asteroid.answer import AsteroidAnswer

_HEADLINE_SIZE = 1.7
_BARS_OF_THE_SPECTRUM_ALONE = 2
# These are our choices. Support is in log-odds of the class.
_NOTABLE_SUPPORT = 0.15
_SHARE_OF_THE_STRONGEST = 0.6  # A range with less support than this is not named.
_MOST_RANGES_NAMED = 3
_TRAINING_SET_WORDS = {
    True: "This asteroid was in the training set, so the model may be surer of it.",
    False: "No label of this asteroid was in the training set.",
    None: "Give the asteroid's number to see if it was in the training set.",
}


class AnswerPanel(QScrollArea):
    """The panel beside the plot of one row."""

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.lead = AsteroidHeadline()
        self._own_title = plain_label(bold=True)
        self._own_title.setContentsMargins(0, 8, 0, 0)
        self.badge = Badge()
        self.headline = plain_label(size=_HEADLINE_SIZE, bold=True)
        self.verdict = plain_label()
        self.taxonomy = plain_label(size=0.88, dim=True)
        self.answer_set = plain_label()
        self.answer_set.setToolTip("The fewest classes that together are at least 90% likely")
        self.meaning = plain_label()
        self.flux_button = QPushButton("Divide by a solar analog…")
        self.anyway_button = QPushButton("Classify anyway")
        self.anyway_button.setToolTip("The class is marked as forced. Undo takes it back")
        self.probabilities = Bars()
        self.subclasses = Bars()
        self.place = plain_label()
        self.spectrum_alone = Bars()
        self.votes = Bars()
        self.drivers = plain_label()
        self.parameters = plain_label()
        self.record = plain_label()
        self.facts = FactsPanel()
        self.measurements = plain_label()
        self._measured = section("Measurements", self.measurements)
        self.model = plain_label()
        self._chances = section("Probabilities", self.probabilities)
        self._finer = section("Subclasses", self.subclasses)
        self._alone = section("From the spectrum alone", self.spectrum_alone)
        self._reasons = section("What drove it", self.drivers, self.parameters)
        self._trust = Fold("How far to trust it", self.record)
        self._votes = section("Votes of its members", self.votes)
        self._workings = Fold("Model details", self.model, self.place, self._votes)
        self._lay_out()

    def _lay_out(self) -> None:
        body = QWidget()
        layout = QVBoxLayout(body)
        layout.setContentsMargins(8, 10, 12, 6)
        for leading in (self.lead, self._own_title):
            layout.addWidget(leading)
            leading.hide()
        layout.addLayout(beside_badge(self.badge, self.headline, self.verdict))
        for widget in (
            self.taxonomy,
            self.answer_set,
            self.meaning,
            self.flux_button,
            self.anyway_button,
            self._chances,
            self._finer,
            self._alone,
            self._measured,
            self._reasons,
            self.facts,
            self._trust,
            self._workings,
        ):
            layout.addWidget(widget)
        layout.addStretch(1)
        self.setWidget(body)

    def show_result(self, result: Result) -> None:
        """Show what a result says by itself, and clear what jobs will fill in."""
        model = result.model
        self.model.setText(f"Model {model.name}: {model.card.title}.")
        self.taxonomy.setText(f"{model.taxonomy.name} classes")
        self.badge.show_class(result.class_ or "–", result.colour, result.status == "ok")
        self.flux_button.setVisible(is_flux(result))
        can_be_forced = result.signal_to_noise > 0 and result.refusal is not Refusal.TAXONOMY
        self.anyway_button.setVisible(result.status == "refused" and can_be_forced)
        self._show_finer_answer(result)
        self._show_bars(result)
        for widget in (self._measured, self._reasons, self._trust, self._votes):
            widget.setVisible(result.probability is not None)
        if result.refusal:
            self._measured.hide()
        if result.probability is None:
            self.headline.setText("Refused")
            self.verdict.setText("No class is given")
            self.meaning.setText(sentence(result.remarks[0]))
            return
        self.headline.setText(percent(result.probability))
        self.verdict.setText(_verdict(result))
        for label in (self.drivers, self.parameters, self.record, self.measurements):
            label.clear()

    def show_lead(self, result: Result, answer: "AsteroidAnswer | None") -> None:
        """Put the asteroid's answer above the row's own, or leave the row's at the top."""
        is_led = answer is not None
        if answer:
            self.lead.show_answer(answer)
            subject = "These colours" if result.spectrum.filters else "This spectrum"
            classes = f", in {result.model.taxonomy.name} classes" if result.class_ else ""
            self._own_title.setText(subject + classes)
        self.lead.setVisible(is_led)
        self._own_title.setVisible(is_led)
        self.taxonomy.setVisible(bool(result.class_) and not is_led)
        self.badge.make_small(is_led)
        self.headline.setFont(scaled_font(self.font(), 1 if is_led else _HEADLINE_SIZE, bold=True))
        if result.class_:
            self.meaning.setText(_meaning(result, answer))
        self.meaning.setVisible(bool(self.meaning.text()))

    def _show_finer_answer(self, result: Result) -> None:
        """Show the answer set, if it says more than the class, and the principal components."""
        answer = result.answer_set
        is_one_class = answer is None or answer.classes == (result.class_,)
        self.answer_set.setVisible(not is_one_class)
        if answer:
            self.answer_set.setText(f"{percent(answer.probability)} for {answer.name}")
        self.place.setText(sentence(str(result.demeo_place)) if result.demeo_place else "")
        self.place.setVisible(result.demeo_place is not None)

    def _show_bars(self, result: Result) -> None:
        colour_of = result.model.taxonomy.colour_of
        classes = likeliest_bars(result.probabilities, colour_of)
        subclasses = likeliest_bars(result.subclass_probabilities, colour_of)
        alone = likeliest_bars(result.spectrum_probabilities, colour_of)
        self.probabilities.show_bars(classes)
        self.subclasses.show_bars(subclasses)
        self.spectrum_alone.show_bars(alone[:_BARS_OF_THE_SPECTRUM_ALONE])
        # One bar would only repeat the headline, and subclasses may only repeat their classes.
        self._chances.setVisible(len(classes) > 1)
        are_finer = any(bar.letter not in result.probabilities for bar in subclasses)
        self._finer.setVisible(len(subclasses) > 1 and are_finer)
        self._alone.setVisible(bool(result.parameters and alone))
        votes = []
        for member, (name, chance) in result.votes.items():
            votes.append(Bar(name, chance, colour_of(name), member))
        self.votes.show_bars(votes)

    def show_measurements(self, measured: Measurements) -> None:
        """Show the slope and the bands."""
        self.measurements.setText("\n".join(measured.in_words()))
        self._measured.show()  # A spectrum that is too short for a class can still be measured.

    def show_explanation(self, result: Result, explanation: Explanation) -> None:
        """Show what drove the answer, and how far to trust it."""
        self.drivers.setText(_drivers(explanation))
        self.parameters.setText(_parameters(result, explanation))
        self.parameters.setVisible(bool(result.model.card.parameters))
        trained = _TRAINING_SET_WORDS[explanation.in_training_set]
        self.record.setText(f"{_record(result, explanation.track_record)}\n{trained}")


def _verdict(result: Result) -> str:
    if result.status == "forced":
        return f"Classified anyway: {' or '.join(result.plausible)}"
    if result.status == "uncertain":
        return f"Uncertain: {' or '.join(result.plausible)}"
    words = [f"{result.class_} type"]
    if result.subclass_probability is not None and result.subclass != result.class_:
        words.append(f"subclass {result.subclass} ({percent(result.subclass_probability)})")
    if result.group != result.class_:
        words.append(f"in the {result.group} group")
    return ", ".join(words)


def _meaning(result: Result, lead: "AsteroidAnswer | None") -> str:
    """Return what the class is, unless there is a lead, and the remarks not yet made."""
    lines = [] if lead else [result.model.taxonomy.main_class_of(result.class_).meaning]
    in_the_verdict = " or ".join(result.plausible)
    lines += [sentence(remark) for remark in result.remarks if remark != in_the_verdict]
    return "\n".join(lines)


def _drivers(explanation: Explanation) -> str:
    support = explanation.range_support
    edges = explanation.range_edges
    is_strong = support >= max(_NOTABLE_SUPPORT, _SHARE_OF_THE_STRONGEST * support.max())
    # Each run of strong ranges begins and ends where `is_strong` changes.
    changes = np.flatnonzero(np.diff(is_strong, prepend=False, append=False))
    runs = changes.reshape(-1, 2)[:_MOST_RANGES_NAMED]
    if not len(runs):
        return "The spectrum as a whole: no one range decides it."
    spans = [f"{edges[start]:.2f}–{edges[stop]:.2f}" for start, stop in runs]
    return f"Mostly {' and '.join(spans)} µm."


def _parameters(result: Result, explanation: Explanation) -> str:
    lines = []
    for key, value in result.parameters.items():
        support = explanation.parameter_support[key]
        if abs(support) < _NOTABLE_SUPPORT:
            effect = "little effect"
        elif support > 0:
            effect = f"for {result.class_}"
        else:
            effect = f"against {result.class_}"
        if key not in ORBIT or not result.model.card.priors:
            lines.append(PARAMETERS[key].in_words(value, effect))
        elif not result.parameters.keys() >= set(ORBIT):
            lines.append(PARAMETERS[key].in_words(value, "no effect without the whole orbit"))
        elif key == ORBIT[0]:  # Priors take the orbit as a whole.
            lines.append(f"Its neighbours in orbit: {effect}")
    return "\n".join(lines) or "No albedo or orbit was used."


def _record(result: Result, record: TrackRecord | None) -> str:
    if record is None:
        if result.doubted:
            return "No test of the model covers a spectrum with the fault named above."
        return "The model was not tested on spectra like this one in range and probability."
    low, high = record.signal_to_noise
    least, most = map(percent, record.probability)
    chances = least if least == most else f"{least} to {most}"
    text = (
        f"In a test, the model was right on {record.accuracy:.0%} of {record.count} similar "
        f"spectra that it was not trained on. They had probabilities of {chances} and an S/N of "
        f"{low:.0f}–{high:.0f}; this one's S/N is {result.signal_to_noise:.0f}."
    )
    if record.class_accuracy is not None:
        called = f"the {record.class_count} that it called {result.class_}"
        text += f" It was right on {record.class_accuracy:.0%} of {called}."
    return f"{text}\nThe test: {record.trial}."
