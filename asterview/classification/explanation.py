"""Why a model gave its answer, and how far such an answer can be trusted."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from asterview.classification.priors import with_factors
from asterview.classification.result import Result
from asterview.classification.track_record import TrackRecord, log_odds, track_record
from asterview.errors import AsterViewError
from asterview.spectra.resampling import Resampled
from asterview.spectra.spectrum import Floats

_RANGES = 16  # One for each of Gaia's bands.
_HALF_BAND = 0.05  # Micron: about half the width of a filter.


@dataclass(frozen=True)
class Explanation:
    """The wavelengths and parameters that a class rests on, and how often such a class is right.

    The support of a range or a parameter is how much the log-odds of the class fall when it is
    hidden from the model. Negative support means that it speaks against the class.

    Attributes
    ----------
    range_edges
        The edges of the ranges of wavelength, in micron. Colours have one for each measured band.
    range_support
        The support of each range.
    parameter_support
        The support of each parameter that the model used, by its name. The shipped models use the
        orbit as a whole, so a, e and i each have the support of all three together.
    track_record
        The model's accuracy on similar spectra, or None if it was tested on none like this.
    in_training_set
        Whether the model learned from this asteroid, or None if that cannot be told.

    Examples
    --------
    >>> (result,) = asterview.classify(asterview.example("visnir_A"))
    >>> why = asterview.explain(result)
    >>> len(why.range_edges), len(why.range_support), why.parameter_support
    (17, 16, {})
    >>> why.track_record.count > 0, why.in_training_set
    (True, None)
    """

    range_edges: Floats
    range_support: Floats
    parameter_support: dict[str, float]
    track_record: TrackRecord | None
    in_training_set: bool | None


def explain(result: Result) -> Explanation:
    """Find the wavelengths and parameters that a class rests on, and how often it is right.

    Parameters
    ----------
    result : Result

    Returns
    -------
    Explanation

    Raises
    ------
    AsterViewError
        If the spectrum was refused.

    Examples
    --------
    >>> (result,) = asterview.classify(asterview.example("visnir_A"))
    >>> bool(asterview.explain(result).range_support.max() > 0)
    True
    """
    if result.status == "refused":
        raise AsterViewError(f"a refused spectrum has no class to explain: {result.remarks[0]}")
    model = result.model
    spectrum = model.card.grid.resample([result.seen])
    ranges = np.array_split(np.arange(len(model.wavelengths)), _RANGES)
    edges = _edges(model.wavelengths, ranges)
    if result.spectrum.instrument == "colours":
        measured = np.flatnonzero(spectrum.covered[0])
        ranges = list(measured[:, None])
        edges = _edges_of_bands(model.wavelengths[measured])
    support = _support(result, spectrum, ranges)
    parameter_support = support[len(ranges) :].tolist()
    return Explanation(
        range_edges=edges,
        range_support=support[: len(ranges)],
        parameter_support=dict(zip(result.parameters, parameter_support, strict=True)),
        track_record=track_record(result, spectrum.covered[0]),
        in_training_set=_is_in_training_set(result),
    )


def _support(result: Result, spectrum: Resampled, ranges: Sequence[NDArray[np.intp]]) -> Floats:
    """Return the support of each range of channels, and then of each parameter that was used."""
    model = result.model
    # The first row hides nothing, and each later one hides a range or a parameter.
    rows = 1 + len(ranges) + len(result.parameters)
    values = np.repeat(spectrum.values, rows, axis=0)
    errors = np.repeat(spectrum.errors, rows, axis=0)
    parameters = np.tile(result.parameter_values, (rows, 1))
    for row, channels in enumerate(ranges, 1):
        errors[row, channels] = np.nan
    for row, key in enumerate(result.parameters, 1 + len(ranges)):
        parameters[row, model.card.parameters.index(key)] = np.nan
    outputs = model.combine(model.run_members(Resampled(values, errors), parameters))
    signal_to_noise = np.full(rows, result.signal_to_noise)
    outputs = with_factors(outputs, model.factors(parameters), signal_to_noise)
    chances = model.sum_to_classes(outputs, has_albedo="albedo" in result.parameters)
    odds = log_odds(chances[:, model.classes.index(result.class_)])
    return np.asarray(odds[0] - odds[1:])


def _edges(wavelengths: Floats, ranges: Sequence[NDArray[np.intp]]) -> Floats:
    half_steps = np.gradient(wavelengths) / 2
    first_channels = [channels[0] for channels in ranges]
    starts = (wavelengths - half_steps)[first_channels]
    return np.append(starts, wavelengths[-1] + half_steps[-1])


def _edges_of_bands(bands: Floats) -> Floats:
    between = (bands[1:] + bands[:-1]) / 2
    return np.concatenate([bands[:1] - _HALF_BAND, between, bands[-1:] + _HALF_BAND])


def _is_in_training_set(result: Result) -> bool | None:
    asteroid = result.spectrum.asteroid
    if asteroid.key in result.model.trained_on:
        return True
    # A name alone cannot be matched with the numbers that the card lists.
    return None if asteroid.number is None else False
