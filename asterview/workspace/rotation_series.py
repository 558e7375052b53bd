"""One asteroid's spectra, made ready to be compared by rotational phase."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from asterview.analysis.rotation.phases import Phases, Spin, nights_of, phases_of
from asterview.analysis.rotation.traits import traits_of
from asterview.analysis.rotation.variation import Conditions, TraitFit, Verdict, verdict_of
from asterview.analysis.thermal import thermal_onset
from asterview.catalog.asteroid_record import AsteroidRecord, record_of
from asterview.catalog.parameters import Fact
from asterview.catalog.period_notes import Tumbling, tumbling_in
from asterview.catalog.search import search
from asterview.classification.mean_class import combine_results
from asterview.classification.result import Result
from asterview.errors import AsterViewError
from asterview.progress import Progress, silent
from asterview.spectra.asteroid import Asteroid
from asterview.spectra.bins import Binned, binned
from asterview.spectra.duplicates import without_shared_parts
from asterview.spectra.spectrum import Floats, Spectrum
from asterview.spectra.times import julian_date
from asterview.workspace.geometry import Geometry, find_geometry, target_of

MOST_SPECTRA = 2000  # Our choice: each test inverts a matrix with a row for each spectrum.
# In micron, and our choice: the bins that are compared, and the range of reflected light.
_BIN_WIDTH = 0.01
_SHORTEST_WAVELENGTH = 0.35
_LONGEST_WAVELENGTH = 2.5
_MINUTES_IN_A_DAY = 1440


class RotationSeries:
    """One asteroid's classified spectra, with all that does not depend on the period.

    `build_series` gathers what it is made from.

    Attributes
    ----------
    record
        The asteroid's record, whose spectra are those of `results`.
    days
        The Julian date of each spectrum, or NaN.
    points
        Each spectrum's binned points, without telluric bands and thermal tails.
    repeating
        How many spectra hold a part of an earlier one, which is compared only once.
    slopes, depths
        The `Trait` of each slope and band depth that is compared.
    combined
        The class of all the spectra together.
    """

    def __init__(
        self, results: Sequence[Result], record: AsteroidRecord, geometry: Geometry
    ) -> None:
        self.results = results
        self.record = record
        self.geometry = geometry
        times = [spectrum.time for spectrum in record.spectra]
        self.days = np.array([julian_date(time) for time in times])
        self.conditions = Conditions(
            self.days,
            nights_of(times),
            np.array([spectrum.airmass for spectrum in record.spectra]),
            geometry.phase_angles,
            np.array([spectrum.instrument == "gaia" for spectrum in record.spectra]),
        )
        self.points = [_reflected_points(result) for result in results]
        own_points = without_shared_parts(self.points, _BIN_WIDTH)
        self.repeating = 0
        for own, whole in zip(own_points, self.points, strict=True):
            if len(own.values) < len(whole.values):
                self.repeating += 1
        self.slopes, self.depths = traits_of(own_points)
        compared = [trait for trait in (*self.depths, *self.slopes) if trait.count > 1]
        self._fits = [TraitFit(trait, self.conditions) for trait in compared]
        self.combined = combine_results(results)

    @property
    def asteroid(self) -> Asteroid:
        """The asteroid, which is unknown if the spectra name none or several."""
        return self.record.asteroid

    @property
    def period(self) -> Fact | None:
        """The rotation period that the tables give."""
        return self.record.parameters.get("period")

    @property
    def tumbling(self) -> Tumbling | None:
        """Whether the tables say that the asteroid tumbles, or that it may."""
        return tumbling_in(self.period.note) if self.period else None

    @property
    def light_minutes(self) -> Floats:
        """The light time of each spectrum, or NaN."""
        return self.geometry.light_minutes

    @property
    def without_light_time(self) -> str:
        """Why light time is not corrected for. It is empty if it is."""
        return self.geometry.why_missing

    @property
    def could_ask(self) -> bool:
        """Whether JPL might add to the series."""
        return self.geometry.could_ask

    def tested_at(self, spin: Spin) -> tuple[Spin, Phases, Verdict | None]:
        """Return the spin with the tables' period if it has none, the phases and the verdict."""
        if spin.period is None and self.period:
            spin = replace(spin, period=self.period.value)
        days = self.days - np.nan_to_num(self.light_minutes) / _MINUTES_IN_A_DAY
        phases = phases_of(days, self.conditions.nights, spin)
        comparable = np.where(phases.linked, phases.values, np.nan)
        if self.tumbling is Tumbling.CERTAIN:
            comparable[:] = np.nan
        return spin, phases, verdict_of(self._fits, comparable)


def build_series(
    results: Sequence[Result], offline: bool = False, progress: Progress = silent
) -> RotationSeries:
    """Return the series of one asteroid's results.

    Unless `offline`, JPL is asked for the light times, and for a period if no table has one.
    """
    if len(results) > MOST_SPECTRA:
        raise AsterViewError(f"at most {MOST_SPECTRA:,} spectra are compared at once")
    spectra = [result.spectrum for result in results]
    asteroid = _only_asteroid(spectra)
    record = record_of(asteroid, spectra)
    geometry = find_geometry(asteroid, spectra, offline, progress)
    if geometry.was_asked and "period" not in record.parameters:
        search([target_of(asteroid)], progress=progress)  # It caches what JPL knows.
        record = record_of(asteroid, spectra)
    series = RotationSeries(results, record, geometry)
    # This loads what the tests need, so that a change of period is quick.
    series.tested_at(Spin())
    return series


def _only_asteroid(spectra: Sequence[Spectrum]) -> Asteroid:
    known = {one.asteroid.key: one.asteroid for one in spectra if one.asteroid.key}
    if len(known) != 1:
        return Asteroid()
    (asteroid,) = known.values()
    return asteroid


def _reflected_points(result: Result) -> Binned:
    """Return the points that tell of the surface: none of a refusal, colours or a thermal tail."""
    points = binned(result.cleaned, _BIN_WIDTH, without_tellurics=True)
    if result.refusal or result.spectrum.instrument == "colours":
        return points.between(0, 0)
    return points.between(_SHORTEST_WAVELENGTH, thermal_onset(result.seen) or _LONGEST_WAVELENGTH)
