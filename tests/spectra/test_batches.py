"""What is done for many spectra at once gives each what it would get alone."""

import numpy as np
import pytest

import asterview
from asterview.spectra.runs import Runs
from tests.made_up import points

LENGTHS = [1, 6, 7, 8, 40, 11, 23, 2, 101]


@pytest.mark.parametrize("window", [7, 11, 21, 41])
def test_a_running_median_stays_inside_its_own_run(window):
    runs = Runs(LENGTHS)
    values = np.random.default_rng(window).integers(0, 30, sum(LENGTHS)).astype(float)
    expected = []
    for own in np.split(values, runs.stops[:-1]):
        width = min(window, len(own))
        for point in range(len(own)):
            start = min(max(point - width // 2, 0), len(own) - width)
            expected.append(sorted(own[start : start + width])[width // 2])
    assert runs.running_medians(values, window).tolist() == expected


def test_differences_between_two_runs_are_dropped():
    differences, runs = Runs([3, 2]).within(np.diff([1.0, 2, 4, 50, 53]), span=2)
    assert differences.tolist() == [1, 2, 3]
    assert runs.lengths.tolist() == [2, 1]


def spoilt_spectra():
    """Rows of points with each of the faults that reading and screening look for."""
    wavelength, values, errors = points("S")
    random = np.random.default_rng(0)
    place = np.linspace(0, 1, len(values))
    swings = np.sin(150 * place)
    for factor in (
        1,
        np.where(np.arange(len(values)) == 60, 2, 1),
        np.where(place > 0.5, 1.15, 1),
        np.where(place < 0.15, random.uniform(0.1, 3, len(values)), 1),
        np.where(place > 0.8, 1 + 0.2 * swings, 1),
        1 + 0.1 * swings,
        np.where((place > 0.4) & (place < 0.6), -1, 1),
        1 / values**2,
        random.uniform(0.5, 1.5, len(values)),
    ):
        rows = np.column_stack([wavelength, values * factor, errors])
        yield rows
        yield rows[::9]
        yield rows[:3]


def test_files_together_are_read_and_classified_as_each_is_alone(tmp_path):
    for number, rows in enumerate(spoilt_spectra()):
        np.savetxt(tmp_path / f"night_{number:02}.txt", rows, header="wavelength reflectance error")
    together = asterview.classify(tmp_path)
    for result in together:
        (alone,) = asterview.classify(result.spectrum.source)
        assert result.spectrum.quality.tolist() == alone.spectrum.quality.tolist()
        assert (result.class_, result.status) == (alone.class_, alone.status)
        assert result.remarks == alone.remarks
        assert result.probability == pytest.approx(alone.probability, abs=1e-5)
    assert {result.status for result in together} == {"ok", "uncertain", "refused"}
    assert any(result.steps for result in together)
    masks = {quality for result in together for quality in result.spectrum.quality.tolist()}
    assert {asterview.Quality.SPIKE, asterview.Quality.WILD_END} <= masks
