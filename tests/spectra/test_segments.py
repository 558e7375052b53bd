import numpy as np
import pytest

import asterview
from asterview.spectra.cleaning import cleaned_spectrum
from asterview.spectra.spectrum import Quality
from tests.made_up import VISIBLE, as_text, points, read_text

BLUE, MIDDLE, RED = np.arange(450, 926, 2.5), np.arange(821, 1600, 5), np.arange(1502, 2450, 5)


def segment(nanometres, factor=1.0):
    wavelength, values, errors = points("S", "visnir", at=nanometres / 1e3, seed=len(nanometres))
    return np.array([wavelength, factor * values, factor * errors])


def classify_rows(*parts):
    return asterview.classify(read_text(as_text(*np.hstack(parts))))[0]


@pytest.mark.parametrize("factor", [0.5, 0.8, 0.95, 1.26, 100])
@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0), (0, 2, 1), (1, 0, 2)])
@pytest.mark.parametrize("ways", [(1, 1, 1), (-1, -1, -1), (1, -1, 1)])
def test_overlapping_segments_are_brought_to_the_scale_of_the_bluest(factor, order, ways):
    parts = [segment(BLUE), segment(MIDDLE, factor), segment(RED, 1.15 * factor)]
    rows = np.hstack([parts[i][:, :: ways[i]] for i in order])
    (result,) = asterview.classify(cleaned_spectrum(*rows))
    spectrum = result.spectrum
    truth = points("S", "visnir", noise=0, at=spectrum.wavelength)[1]
    assert spectrum.reflectance == pytest.approx(truth, abs=0.03)
    assert spectrum.error == pytest.approx(0.005, rel=0.02)
    assert (result.status, result.class_) == ("ok", "S")
    assert result.note.count("was scaled by") == 2


def test_the_note_says_by_how_much():
    note = classify_rows(segment(BLUE), segment(MIDDLE, 0.8)).note
    assert "from 0.82 to 1.60 micron was scaled by 1.25 (+25%)" in note


def test_segments_that_agree_keep_their_numbers():
    parts = segment(BLUE), segment(MIDDLE, 1.01)
    spectrum = classify_rows(*parts).spectrum
    assert sorted(spectrum.reflectance) == pytest.approx(sorted(np.hstack(parts)[1]))


@pytest.mark.parametrize("factor", [0.7, 0.92, 1.3])
@pytest.mark.parametrize("shuffled", [False, True])
def test_mixed_rows_of_two_segments_are_not_ok(factor, shuffled):
    rows = np.hstack([segment(BLUE), segment(np.arange(821, 2450, 5), factor)])
    order = np.random.default_rng(0).permutation(rows.shape[1]) if shuffled else rows[0].argsort()
    result = classify_rows(rows[:, order])
    assert (result.status, result.class_) == ("uncertain", "S")
    assert [step.factor for step in result.steps] == pytest.approx([factor], abs=0.02)


@pytest.mark.parametrize("from_end", [VISIBLE - 0.44, 0.92 - VISIBLE])
def test_a_fringed_end_is_masked(from_end):
    wavelength, values, _ = points("X")
    fringes = np.where(from_end < 0.1, 0.25 * np.sin(from_end * 200), 0)
    spectrum = asterview.from_arrays(wavelength, values * (1 + fringes))
    assert spectrum.mask[from_end < 0.09].all()
    assert not spectrum.mask[from_end > 0.13].any()
    assert Quality.FRINGED in spectrum.quality


def test_a_short_wild_end_is_masked():
    wavelength, values, _ = points("S", "visnir")
    values[:7] = [3.8, 1.6, 3.1, 0.3, 2.2, 0.2, 0.6]
    assert np.flatnonzero(asterview.from_arrays(wavelength, values).mask).tolist() == [*range(7)]
