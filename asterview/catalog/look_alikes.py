"""The held spectra of other asteroids that differ least from a given one."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from asterview.catalog.held_observations import with_listed_circumstances
from asterview.catalog.held_spectra import spectra_in
from asterview.catalog.index import Index, Key, key_of
from asterview.catalog.names import completed
from asterview.catalog.shape_library import CHANNELS, Shapes, held_shapes, shape_of
from asterview.errors import AsterViewError, DataError
from asterview.progress import Progress
from asterview.spectra.duplicates import is_copy
from asterview.spectra.spectrum import Floats, Spectrum

# These are our choices. Errors are shares of the reflectance.
_FEWEST_CHANNELS = 3
_LEAST_COVERAGE = 0.75  # Of the given spectrum's channels.
_UNMEASURED_DIFFERENCE = 0.03  # What a channel counts as, if the other spectrum lacks it.
_ERROR_FLOOR = 0.01
_ERROR_AT_GAIAS_ENDS = 0.05
_GAIAS_SOUND_RANGE = (0.45, 0.96)  # Micron.
# Per micron. With more, the matches of 69 SMASS II asteroids shared their Bus class no more often.
_SLOPE_BETWEEN_OBSERVERS = 0.02
_SPARE_CANDIDATES = 5  # Some prove to be the asteroid itself, or one under two names.
_SAME_WAVELENGTH = 1e-4


class LookAlike(NamedTuple):
    """A held spectrum, how much it differs from the given one, and over which range."""

    spectrum: Spectrum
    difference: float
    low: float
    high: float


class _Target(NamedTuple):
    """The measured channels of the given spectrum."""

    wavelength: Floats
    logs: Floats
    variances: Floats
    is_gaia: bool


class _Candidate(NamedTuple):
    difference: float
    key: Key
    held_in: Index
    source: str


def look_alikes(spectrum: Spectrum, count: int, progress: Progress) -> list[LookAlike]:
    """Return the nearest spectrum of each of the `count` nearest asteroids, nearest first.

    The spectrum's own asteroid is left out, and so is any that holds a copy of the spectrum.

    Raises
    ------
    AsterViewError
        If no spectra are held, or the given one is too short.
    """
    target = _target_of(spectrum)
    library = held_shapes(progress)
    if not library:
        raise DataError("there are no spectra to compare with: get some with `asterview data`")
    candidates = _nearest(target, library, count + _SPARE_CANDIDATES)
    keys = [candidate.key for candidate in candidates]
    held = {index: spectra_in(index, keys) for index in library}
    everything = [one for spectra in held.values() for one in spectra]
    whole = completed(one.asteroid for one in everything)

    def present_key(one: Spectrum) -> Key:
        return key_of(whole.get(one.asteroid, one.asteroid))

    taken = {key_of(spectrum.asteroid)}
    taken |= {present_key(one) for one in everything if is_copy(spectrum, one)}
    chosen: list[tuple[_Candidate, Spectrum]] = []
    for candidate in candidates:
        for one in held[candidate.held_in]:
            is_meant = (key_of(one.asteroid), one.source) == (candidate.key, candidate.source)
            if is_meant and present_key(one) not in taken:
                taken.add(present_key(one))
                chosen.append((candidate, one.of(whole.get(one.asteroid, one.asteroid))))
    return _described(chosen[:count], target)


def _target_of(spectrum: Spectrum) -> _Target:
    x, logs, variances = shape_of(spectrum)
    used = np.isfinite(logs)
    if used.sum() < _FEWEST_CHANNELS:
        reach = f"{CHANNELS[0]:.2f} to {CHANNELS[-1]:.2f} µm"
        raise AsterViewError(f"it covers too little of {reach} to be compared")
    return _Target(x[used], logs[used], variances[used], spectrum.instrument == "gaia")


def _nearest(target: _Target, library: dict[Index, Shapes], count: int) -> list[_Candidate]:
    """Return the nearest spectrum under each of the `count` nearest keys."""
    best: dict[Key, _Candidate] = {}
    for index, shapes in library.items():
        differences = _differences(target, shapes, is_gaia=index.dataset == "gaia")
        seen: set[Key] = set()
        for row in np.argsort(differences):
            if len(seen) == count or not np.isfinite(differences[row]):
                break
            text = str(shapes.keys[row])
            key = int(text) if text.isdecimal() else text
            seen.add(key)
            if key not in best or differences[row] < best[key].difference:
                source = str(shapes.sources[row])
                best[key] = _Candidate(float(differences[row]), key, index, source)
    return sorted(best.values(), key=lambda candidate: candidate.difference)[:count]


def _differences(target: _Target, shapes: Shapes, is_gaia: bool) -> Floats:
    """Return each spectrum's weighted rms difference, or infinity if it covers too little.

    The scale is free, and a tilt is allowed at a price. A spectrum's own noise is added, since
    among thousands of noisy ones some would match by chance.
    """
    x = target.wavelength
    floor = np.full(len(x), _ERROR_FLOOR)
    if is_gaia or target.is_gaia:
        low, high = _GAIAS_SOUND_RANGE
        floor[(x < low) | (x > high)] = _ERROR_AT_GAIAS_ENDS
    weights = 1 / (target.variances + floor**2)
    channels = CHANNELS[: shapes.logs.shape[1]]
    differences = np.full(len(shapes.logs), np.inf)
    is_in_reach = np.abs(x.clip(channels[0], channels[-1]) - x) < _SAME_WAVELENGTH
    if is_in_reach.mean() < _LEAST_COVERAGE:
        return differences

    places = np.interp(x, channels, np.arange(len(channels))).round(2)
    residuals = _at(shapes.logs, places) - target.logs.astype(np.float32)
    noise = _at(shapes.variances, places)
    is_lacking = np.isnan(residuals) | ~is_in_reach
    residuals[is_lacking] = 0
    noise[is_lacking] = _UNMEASURED_DIFFERENCE**2
    centred = x - x.mean()
    powers = (weights[:, None] * centred[:, None] ** np.arange(3)).astype(np.float32)
    rows = is_lacking.sum(axis=1) <= (1 - _LEAST_COVERAGE) * len(x)
    total, moment, inertia = (~is_lacking @ powers)[rows].T
    level, lean = (residuals @ powers[:, :2])[rows].T
    squares = ((residuals**2 + noise) @ powers[:, 0])[rows]

    # Least squares for the scale and the tilt.
    inertia = inertia - moment**2 / total + 1 / _SLOPE_BETWEEN_OBSERVERS**2
    lean = lean - level * moment / total
    left = squares - level**2 / total - lean**2 / inertia
    differences[rows] = np.sqrt(left.clip(0) / weights.sum())
    return differences


def _at(values: np.ndarray, places: Floats) -> np.ndarray:
    """Return the columns at some positions, which may lie between two."""
    before = values.take(np.floor(places).astype(np.intp), axis=1)
    shares = (places % 1).astype(np.float32)
    if not shares.any():
        return np.asarray(before)
    after = values.take(np.ceil(places).astype(np.intp), axis=1)
    return np.asarray(before + shares * (after - before))


def _described(chosen: list[tuple[_Candidate, Spectrum]], target: _Target) -> list[LookAlike]:
    surveys: dict[str, list[Spectrum]] = defaultdict(list)
    for candidate, spectrum in chosen:
        surveys[candidate.held_in.dataset].append(spectrum)
    in_turn = {key: iter(own) for key, own in with_listed_circumstances(surveys).items()}
    found = []
    for candidate, _ in chosen:
        spectrum = next(in_turn[candidate.held_in.dataset])
        ends = spectrum.wavelength[~spectrum.mask][[0, -1]]
        low, high = ends.clip(target.wavelength[0], target.wavelength[-1]).tolist()
        found.append(LookAlike(spectrum, candidate.difference, low, high))
    return found
