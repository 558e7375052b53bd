import numpy as np
import pytest
from astropy import units
from astropy.nddata import InverseVariance
from astropy.table import MaskedColumn
from astropy.utils.masked import Masked

import asterview
from asterview.errors import ReadError
from tests.made_up import points

W, R, E = points("S")
BAD = W > 0.85
SPOILED = np.where(BAD, 0.6 * R, R)


@pytest.mark.parametrize(
    "values",
    [
        np.ma.array(SPOILED, mask=BAD),
        MaskedColumn(SPOILED, mask=BAD),
        Masked(SPOILED * units.one, mask=BAD),
    ],
    ids=["numpy", "column", "quantity"],
)
def test_a_mask_is_honoured(values):
    spectrum = asterview.from_arrays(W, values)
    assert (spectrum.mask == BAD).all()
    assert asterview.classify(spectrum)[0].class_ == "S"


@pytest.mark.parametrize("unit", ["nm", "mm", "1/cm", "THz", "eV"])
def test_the_unit_of_the_wavelengths_is_honoured(unit):
    axis = (W * units.um).to(unit, equivalencies=units.spectral())
    spectrum = asterview.from_arrays(axis, R)
    assert spectrum.wavelength == pytest.approx(W)
    assert spectrum.notes == ()


@pytest.mark.parametrize("values", [R * units.mJy, (R * units.mJy).to(units.ABmag)])
def test_a_flux_unit_is_honoured(values):
    (result,) = asterview.classify(asterview.from_arrays(W, values))
    assert result.status == "refused"
    assert "Jy" in result.spectrum.flux_unit


@pytest.mark.parametrize("errors", [100 * E * units.percent, InverseVariance(E**-2)])
def test_errors_are_brought_to_the_values_unit(errors):
    assert asterview.from_arrays(W, R, errors).error == pytest.approx(E)


@pytest.mark.parametrize(
    "arrays",
    [(W * units.kg, R), (W, R[1:]), ([*W, *W], [*R, *R]), (W, ["high"] * len(W))],
    ids=["mass", "lengths", "two spectra", "text"],
)
def test_arrays_that_are_not_one_spectrum_are_refused(arrays):
    with pytest.raises(ReadError, match="the arrays"):
        asterview.from_arrays(*arrays)
