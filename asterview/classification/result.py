"""What a model says about one spectrum."""

from dataclasses import dataclass, field
from enum import Enum
from math import isnan
from typing import TYPE_CHECKING, Literal

import numpy as np

from asterview.classification.answer_sets import AnswerSet, answer_set
from asterview.classification.demeo_diagram import DemeoPlace
from asterview.classification.model import Model
from asterview.classification.priors import Conflict
from asterview.spectra.notebook import html_card
from asterview.spectra.spectrum import Floats, Spectrum
from asterview.spectra.steps import Step

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

HIGHEST_PROBABILITY_SHOWN = 0.99  # No answer is certain, so none is shown as 1.00.

Status = Literal["ok", "uncertain", "forced", "refused"]


class Refusal(Enum):
    """The kind of reason for which a spectrum gets no class.

    Attributes
    ----------
    COVERAGE, FLUX, NOISE, NONSENSE
        The spectrum is too short, is flux, is only noise, or has a shape that no asteroid has.
    TAXONOMY
        The spectrum lacks the wavelengths that the chosen taxonomy needs.

    Examples
    --------
    >>> asterview.classify(asterview.from_arrays([0.5, 0.52, 0.54], [1, 1, 1]))[0].refusal
    <Refusal.COVERAGE: 'coverage'>
    """

    COVERAGE = "coverage"
    """Too little of the model's range is measured. The points themselves may be sound."""
    FLUX = "flux"
    """The values have not been divided by the Sun."""
    NOISE = "noise"
    """No shape stands out from the scatter or the error bars."""
    NONSENSE = "nonsense"
    """The values are no asteroid's reflectance: a lamp, a star, or a ratio upside down."""
    TAXONOMY = "taxonomy"
    """The spectrum is sound, and has a class in other taxonomies. It cannot be forced."""


SOUND_POINTS = (None, Refusal.COVERAGE, Refusal.TAXONOMY)
"""The values of `Result.refusal` with which a spectrum's points can still be used."""


@dataclass(frozen=True, slots=True, eq=False)
class Result:
    """The classification of one spectrum, as `classify` gives it.

    Attributes
    ----------
    spectrum : Spectrum
        The spectrum as it was given.
    model : Model
        The model that answered.
    status : {"ok", "uncertain", "forced", "refused"}
        It is "uncertain" if the probability is under 0.7 or the spectrum has a fault, "refused" if
        there is no class, and "forced" if you had a refused spectrum classified anyway.
    class_ : str
        The likeliest main class. It is empty if the spectrum is refused.
    probability : float or None
        The calibrated probability of that class.
    subclass : str
        The likeliest subclass of that class, with Bus-DeMeo's `w` for a red slope. It is empty if
        the taxonomy has no subclasses.
    plausible : tuple of str
        The classes that cannot be told apart, likeliest first.
    unusual : bool
        Whether the spectrum is far from those that the model learned from.
    remarks : tuple of str
        The reason for a refusal, or the doubts and cautions, in words.
    signal_to_noise : float
        The mean over the model's channels that were measured.
    class_probabilities, output_probabilities : ndarray
        The probabilities in the order of `model.classes`, and of `model.card.outputs`, which may
        be subclasses. `probabilities` gives them by name.
    spectrum_output_probabilities : ndarray
        The same as `output_probabilities`, but without the albedo and the orbit.
    member_probabilities : ndarray
        The probabilities before calibration, with a row for each of the model's members.
    parameter_values : tuple of float
        The value of each of `model.card.parameters`, or NaN if it was not used.
    seen : Spectrum
        The spectrum as the model was given it: unsmoothed, with its steps taken out, with a
        thermal tail or a bad end masked, and with its slope corrected for a known phase angle.
    refusal : Refusal or None
        The kind of reason for a refusal. A forced result keeps it.
    steps : tuple of Step
        The jumps that were found in the spectrum's level.
    doubted : bool
        Whether something other than the probability keeps the status from being "ok".
    spectrum_class : str
        The likeliest main class from the spectrum alone, without the albedo and the orbit.
    conflicts : tuple of {"albedo", "orbit"}
        What the spectrum disagrees with: its class is rare at that albedo, or near that orbit.
    demeo_place : DemeoPlace or None
        Its place on Bus-DeMeo's diagram, if the answer is in that taxonomy and the spectrum runs
        from the visible to 2.3 micron.
    unmet_taxonomy : str
        The name of the taxonomy that was asked for, if no model has it for this spectrum. The
        result is then refused, and `model` is the one that screened the spectrum.

    Examples
    --------
    >>> (result,) = asterview.classify(asterview.example("visible_V"))
    >>> result.status, result.class_, result.subclass, result.group, result.plausible
    ('ok', 'V', 'V', 'V', ('V',))
    >>> result.probability == result.probabilities["V"] > 0.9, result.subclass_probability
    (True, 0.9...)
    >>> result.answer_set.name, result.subclass_probabilities["Sq"] < 0.1, result.demeo_place
    ('V', True, None)
    >>> result.model.name, len(result.votes), result.colour
    ('visible', 5, '#cc79a7')

    Nothing speaks against this answer, and the model was given the spectrum alone.

    >>> result.refusal, result.unusual, result.doubted, result.steps, result.remarks, result.note
    (None, False, False, (), (), '')
    >>> result.parameters, result.parameter_values, result.signal_to_noise > 20
    ({}, (), True)
    >>> result.spectrum_class, result.conflicts, result.spectrum_output_probabilities.ndim
    ('V', (), 1)
    >>> result.unmet_taxonomy
    ''
    >>> result.spectrum_probability == result.spectrum_probabilities["V"] > 0.9
    True
    >>> np.array_equal(result.seen.reflectance, result.spectrum.reflectance)
    True
    >>> result.cleaned is result.seen
    True
    >>> result.class_probabilities.ndim, result.output_probabilities.ndim
    (1, 1)
    >>> len(result.member_probabilities)
    5
    """

    spectrum: Spectrum
    model: Model
    status: Status
    class_: str
    probability: float | None
    subclass: str
    plausible: tuple[str, ...]
    unusual: bool
    remarks: tuple[str, ...]
    signal_to_noise: float
    class_probabilities: Floats = field(repr=False)
    output_probabilities: Floats = field(repr=False)
    spectrum_output_probabilities: Floats = field(repr=False)
    member_probabilities: Floats = field(repr=False)
    parameter_values: tuple[float, ...] = field(repr=False)
    seen: Spectrum = field(repr=False)
    refusal: Refusal | None = None
    steps: tuple[Step, ...] = ()
    doubted: bool = False
    spectrum_class: str = ""
    conflicts: tuple[Conflict, ...] = ()
    demeo_place: DemeoPlace | None = None
    unmet_taxonomy: str = ""

    @property
    def cleaned(self) -> Spectrum:
        """The spectrum that is measured: `seen`, but with the slope that was observed."""
        reddening = self.model.card.specification.phase_reddening
        angle = self.spectrum.phase_angle
        if reddening is None or isnan(angle) or angle == self.seen.phase_angle:
            return self.seen
        return reddening.moved(self.seen, angle, self.model.card.grid.anchor)

    @property
    def group(self) -> str:
        """Which of the six broad classes of Ge et al. it is in, for comparing taxonomies."""
        return self.model.taxonomy.group_of(self.class_)

    @property
    def colour(self) -> str:
        """The class's colour in plots and badges, as `#rrggbb`. It is grey if there is no class."""
        return self.model.taxonomy.colour_of(self.class_)

    @property
    def probabilities(self) -> dict[str, float]:
        """Each main class's probability. There are none if the spectrum is refused."""
        if self.status == "refused":
            return {}
        return dict(zip(self.model.classes, self.class_probabilities.tolist(), strict=True))

    @property
    def spectrum_probabilities(self) -> dict[str, float]:
        """Each main class's probability from the spectrum alone, unless it is refused."""
        if self.status == "refused":
            return {}
        chances = self.model.sum_to_classes(self.spectrum_output_probabilities)
        return dict(zip(self.model.classes, chances.tolist(), strict=True))

    @property
    def spectrum_probability(self) -> float | None:
        """The probability of `spectrum_class` from the spectrum alone, or None if it is refused."""
        return self.spectrum_probabilities.get(self.spectrum_class)

    @property
    def subclass_probability(self) -> float | None:
        """The probability of `subclass`, or None if there is none."""
        if not self.subclass:
            return None
        return self.subclass_probabilities[self.model.taxonomy.unmarked(self.subclass)]

    @property
    def subclass_probabilities(self) -> dict[str, float]:
        """Each subclass's probability, if there is a `subclass`. Here `S` leaves out `Sq`."""
        if not self.subclass:
            return {}
        return dict(zip(self.model.card.outputs, self.output_probabilities.tolist(), strict=True))

    @property
    def answer_set(self) -> AnswerSet | None:
        """The fewest subclasses, or else classes, that are 90% likely, or None if it is refused."""
        chances = self.subclass_probabilities or self.probabilities
        if not chances:
            return None
        return answer_set(np.array(list(chances.values())), list(chances), self.model.taxonomy)

    @property
    def votes(self) -> dict[str, tuple[str, float]]:
        """The class and uncalibrated probability from each network or forest of the model."""
        if self.status == "refused":
            return {}
        by_member = self.model.sum_to_classes(self.member_probabilities)
        return {
            member.name: (self.model.classes[row.argmax()], float(row.max()))
            for member, row in zip(self.model.card.members, by_member, strict=True)
        }

    @property
    def parameters(self) -> dict[str, float]:
        """The measured parameters that the model used."""
        pairs = zip(self.model.card.parameters, self.parameter_values, strict=True)
        return {key: value for key, value in pairs if not isnan(value)}

    @property
    def note(self) -> str:
        """The `remarks` as one text, and then what was assumed or masked in reading the file."""
        return joined_note(self.remarks, self.spectrum.notes, self.spectrum.describe_mask())

    def plot(self, ax: "Axes | None" = None) -> "Figure":
        """Plot the spectrum over the means of its likeliest classes, in the style of `rcParams`.

        Parameters
        ----------
        ax : matplotlib.axes.Axes, optional
            Where to draw. Without it, pyplot makes a new figure.

        Returns
        -------
        matplotlib.figure.Figure
            Its lines have labels such as "Spectrum" and "V mean".

        Examples
        --------
        >>> (result,) = asterview.classify(asterview.example("visible_V"))
        >>> [line.get_label() for line in result.plot().axes[0].lines]
        [...'V mean', 'Spectrum']
        """
        from asterview.charts.pyplot_figures import plot_result

        return plot_result(self, ax)

    def __repr__(self) -> str:
        name = str(self.spectrum.asteroid) or self.spectrum.short_source
        return f"<Result for {name}: {verdict_in_words(self)}>"

    def _repr_html_(self) -> str:
        return html_card("Result", summary_of(self))


def verdict_in_words(result: Result) -> str:
    """Return the class and its probability, with the status unless that is "ok"."""
    if result.probability is None:
        return result.status
    words = _in_words(result.class_, result.probability)
    return words if result.status == "ok" else f"{words} ({result.status})"


def spectrum_verdict_in_words(result: Result) -> str:
    """Return the class and its probability from the spectrum alone, if anything else was used."""
    if result.spectrum_probability is None or not result.parameters:
        return ""
    return _in_words(result.spectrum_class, result.spectrum_probability)


def set_in_words(result: Result) -> str:
    """Return the answer set and its probability, or nothing if the spectrum is refused."""
    answer = result.answer_set
    return _in_words(answer.name, answer.probability) if answer else ""


def _in_words(class_: str, probability: float) -> str:
    return f"{class_}, p = {min(probability, HIGHEST_PROBABILITY_SHOWN):.2f}"


def summary_of(result: Result) -> dict[str, object]:
    """Return what a notebook shows of a result, by heading."""
    return {
        "Asteroid": str(result.spectrum.asteroid),
        "Source": result.spectrum.short_source,
        "Class": verdict_in_words(result),
        "Spectrum alone": spectrum_verdict_in_words(result),
        "Subclass": result.subclass,
        "90% set": set_in_words(result),
        "Taxonomy": result.unmet_taxonomy or result.model.taxonomy.name,
        "Model": result.model.name,
        "Note": result.note,
    }


def joined_note(remarks: tuple[str, ...], notes: tuple[str, ...], masked: str) -> str:
    """Return a verdict's remarks, a spectrum's notes and the words on its mask as one text."""
    parts = [*remarks, *notes]
    if masked:
        parts.append(f"masked {masked}")
    return "; ".join(parts)
