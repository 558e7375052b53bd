"""The values of the Python interface: copies, astropy, specutils, notebooks and figures."""

import copy
import pickle
import pydoc
import subprocess
import sys
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
import pytest
import specutils
from astropy import units
from astropy.nddata import VarianceUncertainty
from astropy.time import Time
from matplotlib import pyplot, rc_context

import asterview
from tests.made_up import points

NOON = datetime(2020, 1, 2, 12, tzinfo=UTC)
COPIERS = [copy.copy, copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))]


def python(code, given=b""):
    done = subprocess.run([sys.executable, "-c", code], input=given, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode().strip()


@pytest.fixture
def result():
    return asterview.classify(asterview.example("visible_V"))[0]


def test_the_interface_is_listed_without_being_loaded():
    code = "import sys, asterview; print('read' in dir(asterview), 'numpy' in sys.modules)"
    assert python(code) == "True False"


def test_the_package_lists_what_the_interface_has():
    from asterview import interface

    assert {name for name in vars(interface) if name[0] != "_"} == set(asterview.__all__)
    assert "from_arrays(" in pydoc.plain(pydoc.render_doc(asterview))


@pytest.mark.parametrize("copied", COPIERS)
def test_values_can_be_copied(copied, imported):
    (record,) = asterview.lookup(3)
    results = asterview.classify(record)
    again = copied(record)
    assert (again.parameters, again.classes) == (record.parameters, record.classes)
    assert not again.spectra[0].reflectance.flags.writeable
    with pytest.raises(TypeError):
        again.parameters["albedo"] = None
    assert asterview.to_frame(copied(results)).equals(asterview.to_frame(results))
    assert copied(results[0]).model is results[0].model
    measured = asterview.measure(results[2])
    assert copied(measured).in_words() == measured.in_words()
    rotation = asterview.phase(asterview.example("rotation"), period=6)
    assert copied(rotation).evidence == rotation.evidence
    error = copied(asterview.AmbiguousError("which?", "unit"))
    assert (type(error), str(error), error.option) == (asterview.AmbiguousError, "which?", "unit")
    assert copied(asterview.SearchError("who?", ("4",))).choices == ("4",)


def test_a_result_goes_to_another_process_alone(data_folder):
    results = asterview.classify(data_folder / "SsoReflectanceSpectrum_00.csv.gz")
    pickled = pickle.dumps(results[4])
    assert len(pickled) < 5000
    code = (
        "import asterview, pickle, sys; result = pickle.load(sys.stdin.buffer); "
        "print(result.class_, len(asterview.explain(result).range_support))"
    )
    assert python(code, pickled) == "V 16"


def test_a_pickle_of_a_changed_model_is_refused(result):
    pickled = pickle.dumps(result).replace(result.model.version.encode(), b"m00000000")
    with pytest.raises(asterview.ModelError, match="has changed"):
        pickle.loads(pickled)


@pytest.mark.parametrize("through_a_view", [False, True])
def test_the_callers_arrays_stay_their_own(through_a_view):
    wavelength, values, errors = (array.copy() for array in points())
    given = np.broadcast_to(values, values.shape) if through_a_view else values
    made = asterview.from_arrays(wavelength, given, errors)
    spectra = [made, replace(made, reflectance=given)]
    values[:] = wavelength[:] = errors[:] = 0
    assert all(one.reflectance.all() and one.wavelength.all() for one in spectra)


@pytest.mark.parametrize("time", [NOON.replace(tzinfo=None), Time(NOON).tt, "2020-01-02 12:00"])
def test_times_become_utc(time):
    assert asterview.from_arrays(*points(), time=time).time == NOON


def test_a_spectrum_of_specutils_is_taken():
    wavelength, values, errors = points()
    given = specutils.Spectrum(
        spectral_axis=wavelength * 1e4 * units.AA,
        flux=values * units.one,
        uncertainty=VarianceUncertainty(errors**2),
        mask=np.arange(len(values)) == 7,
        meta={"header": {"OBJECT": "4 Vesta", "DATE-OBS": "2020-01-02T12:00:00"}},
    )
    (result,) = asterview.classify(given)
    spectrum = result.spectrum
    assert (result.class_, spectrum.asteroid.number, spectrum.time) == ("V", 4, NOON)
    assert np.flatnonzero(spectrum.mask).tolist() == [7]
    assert spectrum.error == pytest.approx(errors)
    assert asterview.measure(given).slope == asterview.measure(spectrum).slope
    assert given.flux.flags.writeable


def test_a_round_trip_through_specutils_keeps_the_answer():
    for before in asterview.classify(asterview.example()):
        (after,) = asterview.classify(before.spectrum.to_specutils())
        assert (after.model, after.spectrum.asteroid) == (before.model, before.spectrum.asteroid)
        assert after.probabilities == pytest.approx(before.probabilities, abs=1e-5)


def test_without_specutils_the_message_says_what_to_install(result, monkeypatch):
    monkeypatch.setitem(sys.modules, "specutils", None)
    with pytest.raises(ImportError, match="pip install"):
        result.spectrum.to_specutils()


def test_users_text_stays_text(result):
    asteroid = asterview.Asteroid(None, r"<img src=x> $\oops$")
    results = asterview.classify(result.spectrum.of(asteroid))
    record = asterview.AsteroidRecord(asteroid)
    for value in (
        results,
        results[0],
        results[0].spectrum,
        record,
        asterview.phase(results[0].spectrum),
    ):
        assert "&lt;img" in value._repr_html_() and "<img" not in value._repr_html_()
    results[0].plot().savefig("named.png")


def test_a_plot_follows_the_users_style(result):
    with rc_context({"lines.linewidth": 4, "text.color": "teal"}):
        figure = result.plot()
    assert pyplot.get_fignums() == [figure.number]
    lines = {line.get_label(): line for line in figure.axes[0].lines}
    assert (lines["V mean"].get_linewidth(), lines["Spectrum"].get_color()) == (4, "teal")


def test_a_plot_goes_into_the_users_axes(result):
    figure, (left, right) = pyplot.subplots(1, 2)
    (refused,) = asterview.classify(asterview.example("flux_analog"))
    assert result.spectrum.plot(left) is figure and refused.plot(ax=right) is figure
    assert right.get_title().endswith("refused")
