"""What a model asks of a spectrum, when it refuses one, and which of its tests speaks for one."""

import tomllib
from dataclasses import replace
from functools import cache
from typing import Annotated

import numpy as np
from pydantic import Field

from asterview.classification.card_part import CardPart
from asterview.classification.model_kinds import VARIANTS, input_of
from asterview.folders import RESOURCES
from asterview.spectra.spectrum import Instrument, Spectrum

Positive = Annotated[float, Field(gt=0)]
WITH_PARAMETERS = "+parameters"
"""The end of the key of a test in which the model is also given the albedo or the orbit."""


class Reach(CardPart):
    """The least wavelengths, in micron, of a spectrum's first and last points."""

    starts_from: float = 0
    ends_from: float = 0


class Accepts(CardPart):
    """The spectra that a model is meant for.

    Attributes
    ----------
    instrument
        The one whose spectra it learned from.
    release
        The Gaia release that it learned from, such as `Gaia DR3`, or nothing.
    coverage
        How much of its grid a spectrum must measure, in micron, not to be refused. Colours need
        two bands instead.
    reaches
        The model is chosen for a spectrum that meets one of these. With none, it is chosen for
        the spectra of its instrument that no other model claims.
    """

    instrument: Instrument
    release: str = ""
    coverage: Annotated[float, Field(ge=0)] = 0
    reaches: tuple[Reach, ...] = ()


class StrangenessLimit(CardPart):
    """The most that each of the two numbers of a `shapes.Strangeness` may be."""

    residual: Positive
    distance: Positive


class Limits(CardPart):
    """How far a spectrum may be from those that a model learned from.

    Attributes
    ----------
    systematic_error
        The relative error that is added to each channel's own, when shapes are fitted.
    unusual
        Beyond this a result is marked as unusual.
    impossible
        Beyond this a spectrum is refused.
    sunlit_distance
        From this distance on, a spectrum is tested for the shape of sunlight. None skips that.
    sunlit_by_both_tests
        Whether it must both fit better as flux and fall like sunlight, and not just do either.
    jagged_sigmas
        A spectrum is refused if its channels jump about by more than this many errors on
        average. None skips the test, which suits only channels that are measured independently.
    better_as_wavenumber
        A spectrum is doubted if it fits this many times better with its axis read as wavenumber.
        With None, only the spacing of its points can raise that doubt.
    """

    systematic_error: Positive
    unusual: StrangenessLimit
    impossible: StrangenessLimit
    sunlit_distance: Positive | None = None
    sunlit_by_both_tests: bool = False
    jagged_sigmas: Positive | None = None
    better_as_wavenumber: Positive | None = None


class TrialRule(CardPart):
    """The spectra that one of a model's tests speaks for. A condition left out always holds.

    Attributes
    ----------
    trial
        The test's key.
    span
        The range that the test's own spectra measure, in micron.
    bands
        For a test on colours, in place of a span: the names of the bands that must be measured.
    signal_to_noise_below, starts_beyond, ends_before
        Conditions on the spectrum's S/N, and on its first and last measured channels in micron.
    with_parameters
        Whether the result must have used a parameter, such as the albedo.
    """

    trial: str
    span: tuple[float, float] = (0, 0)
    bands: tuple[str, ...] = ()
    signal_to_noise_below: float | None = None
    starts_beyond: float | None = None
    ends_before: float | None = None
    with_parameters: bool = False

    def applies_to(
        self, signal_to_noise: float, first: float, last: float, has_parameters: bool
    ) -> bool:
        """Return whether a spectrum, measured from `first` to `last`, meets every condition."""
        if self.signal_to_noise_below is not None and signal_to_noise >= self.signal_to_noise_below:
            return False
        if self.starts_beyond is not None and first <= self.starts_beyond:
            return False
        if self.ends_before is not None and last >= self.ends_before:
            return False
        return has_parameters or not self.with_parameters


class PhaseReddening(CardPart):
    """How a spectrum's slope grows with the solar phase angle. Angles are in degrees.

    Attributes
    ----------
    per_degree
        The growth in the slope of its logarithm, per micron.
    usual_angle
        That of the spectra which define the model's classes.
    largest_angle
        The growth was measured up to here, and a larger angle is corrected as this one is.
    """

    per_degree: Annotated[float, Field(gt=0, lt=0.1)]
    usual_angle: Annotated[float, Field(ge=0, le=180)]
    largest_angle: Annotated[float, Field(gt=0, le=180)]

    def moved(self, spectrum: Spectrum, angle: float, anchor: float) -> Spectrum:
        """Return a spectrum as it would be at another phase angle, with its level at `anchor`."""
        degrees = min(angle, self.largest_angle) - min(spectrum.phase_angle, self.largest_angle)
        factors = np.exp(self.per_degree * degrees * (spectrum.wavelength - anchor))
        return replace(
            spectrum,
            reflectance=spectrum.reflectance * factors,
            error=spectrum.error * factors,
            phase_angle=angle,
        )


class Specification(CardPart):
    """All that the rest of the program needs to know of a model's purpose.

    Attributes
    ----------
    method
        The paper that a report cites for the model's method.
    accepts
        The spectra that it is meant for.
    limits
        When it refuses or doubts one.
    headline_trial
        The key of the test on its main survey, by main class.
    trial_rules
        The first that applies to a spectrum, and whose test the model has had, names the test that
        speaks for it.
    phase_reddening
        How a spectrum with a known phase angle is corrected for the model, if it is.
    """

    method: str
    accepts: Accepts
    limits: Limits
    headline_trial: str = ""
    trial_rules: tuple[TrialRule, ...] = ()
    phase_reddening: PhaseReddening | None = None


@cache
def specification_of(kind: str) -> Specification:
    """Return what `resources/specifications/` gives for a kind that AsterView can train.

    Training writes it into the card, and a test keeps it equal to the shipped card's. A card of
    format 1 has none of its own, and takes its kind's.
    """
    if kind in VARIANTS:
        return _for_a_variant(specification_of(input_of(kind)))
    text = (RESOURCES / "specifications" / f"{kind}.toml").read_text("utf-8")
    return Specification.model_validate(tomllib.loads(text))


def _for_a_variant(usual: Specification) -> Specification:
    """Return an input's specification for its other taxonomies, whose models use the albedo."""
    rules = []
    for rule in usual.trial_rules:
        if not rule.with_parameters:
            helped = {"trial": rule.trial + WITH_PARAMETERS, "with_parameters": True}
            rules += [rule.model_copy(update=helped), rule]
    headline = usual.headline_trial + WITH_PARAMETERS
    return usual.model_copy(update={"headline_trial": headline, "trial_rules": tuple(rules)})
