import numpy as np
import pytest

import asterview
from asterview.charts.class_means import compare
from tests.made_up import VISIBLE, VISNIR, gaia_table, points, read_text


def classify(wavelength, values, *_, **options):
    return asterview.classify(asterview.from_arrays(wavelength, values), **options)[0]


def classify_gaia(table):
    return asterview.classify(read_text(table.to_csv(index=False)))


@pytest.mark.parametrize("model", ["visible", "visnir"])
@pytest.mark.parametrize("letter", "ABCDKLSVX")
def test_each_class_mean_is_its_class(model, letter):
    result = classify(*points(letter, model, noise=0.002))
    assert (result.model.name, result.class_, result.unusual) == (model, letter, False)
    assert sum(result.probabilities.values()) == pytest.approx(1)
    assert len(result.votes) == 5


def test_q_needs_the_infrared_to_be_told_from_s():
    assert classify(*points("Q", "visnir", noise=0.002)).class_ == "Q"
    assert "Q" in classify(*points("Q", "visible", noise=0.002)).plausible


def test_gaias_class_means():
    results = classify_gaia(gaia_table("CDSVX"))
    assert "".join(result.class_ for result in results) == "CDSVX"
    assert list(results[0].votes) == ["AsterNet", "Random forest"]


def test_a_mixed_batch_keeps_its_order_and_its_answers():
    spectra = [asterview.from_arrays(*points("B")), *read_text(gaia_table("V").to_csv())]
    spectra += [asterview.from_arrays(*points("S", "visnir", at=VISNIR[VISNIR > 0.8])), spectra[0]]
    results = asterview.classify(spectra)
    found = [(r.model.name, r.class_, r.group) for r in results]
    assert found == [
        ("visible", "B", "C"),
        ("gaia", "V", "V"),
        ("visnir", "S", "S"),
        ("visible", "B", "C"),
    ]
    for spectrum, result in zip(spectra, results, strict=True):
        assert asterview.classify(spectrum)[0].probabilities == pytest.approx(
            result.probabilities, abs=1e-5
        )


def test_the_model_can_be_overridden():
    assert classify(*points("V", "visnir"), model="visible").model.name == "visible"
    assert "another instrument" in classify(*points("V"), model="gaia").note
    with pytest.raises(asterview.AsterViewError, match="no model called"):
        classify(*points(), model="best")


def test_a_flagged_band_has_no_say():
    table = gaia_table("C")
    table.loc[6, "reflectance_spectrum_flag"] = 2
    (before,) = classify_gaia(table)
    table.loc[6, "reflectance_spectrum"] = 0.5
    assert classify_gaia(table)[0].probabilities == before.probabilities


def test_large_error_bars_lower_the_confidence():
    table = gaia_table("X")
    (sure,) = classify_gaia(table)
    (unsure,) = classify_gaia(table.assign(reflectance_spectrum_err=0.1))
    assert (sure.status, unsure.status) == ("ok", "uncertain")
    assert unsure.note == " or ".join(unsure.plausible)
    assert "X" in unsure.plausible


def test_albedo_shifts_a_faint_answer():
    faint = gaia_table("X").assign(reflectance_spectrum_err=0.1)
    dark, bright = (classify_gaia(faint.assign(albedo=p))[0].probabilities for p in (0.05, 0.25))
    assert dark["C"] > bright["C"] and bright["S"] > dark["S"]


def sunlight(at):
    return at**-5 / np.expm1(14388 / (5772 * at))


RNG = np.random.default_rng(0)
LINES = np.exp(-(((VISIBLE[:, None] - RNG.uniform(0.45, 0.9, 25)) / 0.003) ** 2)) @ RNG.uniform(
    1, 30, 25
)
NOT_ASTEROIDS = {
    "uniform noise": (VISIBLE, RNG.uniform(0.5, 1.5, len(VISIBLE)), "noise"),
    "noise about zero": (VISNIR, RNG.normal(0, 1, len(VISNIR)), "noise"),
    "slow sine": (VISIBLE, 1 + 0.3 * np.sin(30 * VISIBLE), "shape"),
    "fast sine": (VISNIR, 1 + 0.2 * np.sin(60 * VISNIR), "shape|ripples"),
    "lamp": (VISIBLE, 1 + LINES, "shape|lines|noise"),
    "hot star": (VISIBLE, VISIBLE**-3, "shape"),
    "cool star": (VISIBLE, VISIBLE**-5 / np.expm1(14388 / (3000 * VISIBLE)), "shape"),
    "flux of an S type": (VISIBLE, points("S")[1] * sunlight(VISIBLE), "solar analog"),
    "flux in the infrared": (VISNIR, points("C", "visnir")[1] * sunlight(VISNIR), "solar analog"),
    "telluric band": (
        VISIBLE,
        points("X")[1] * np.where(abs(VISIBLE - 0.7625) < 0.004, 0.4, 1),
        "oxygen",
    ),
    "short": (VISIBLE[:40], points()[1][:40], "too little coverage"),
    "thermal infrared": (VISIBLE + 3, points()[1], "too little coverage"),
}


@pytest.mark.parametrize("name", NOT_ASTEROIDS)
def test_what_is_no_asteroid_is_refused_with_the_reason(name):
    wavelength, values, reasons = NOT_ASTEROIDS[name]
    result = classify(wavelength, values)
    assert (result.status, result.class_, result.probabilities) == ("refused", "", {})
    with pytest.raises(asterview.AsterViewError, match="no class to explain"):
        asterview.explain(result)
    assert any(reason in result.remarks[0] for reason in reasons.split("|"))


def test_noise_on_gaias_bands_is_refused():
    table = gaia_table("C" * 20)
    table["reflectance_spectrum"] = np.random.default_rng(0).uniform(0.6, 1.4, len(table))
    assert {result.status for result in classify_gaia(table)} == {"refused"}


def test_an_odd_asteroid_is_unusual_and_not_refused():
    result = classify(VISIBLE, points("V", noise=0.001)[1] ** 2.6)
    assert (result.class_, result.unusual) == ("V", True)
    assert "unusual" in result.note


def test_the_explanation_points_at_the_band():
    spectrum = asterview.from_arrays(*points("V"), asteroid=4)
    why = asterview.explain(asterview.classify(spectrum)[0])
    assert why.range_edges[why.range_support.argmax()] > 0.78
    assert why.in_training_set is True
    assert 0.85 < why.track_record.accuracy <= 1
    other = asterview.from_arrays(*points("V"), asteroid=999_999)
    assert asterview.explain(asterview.classify(other)[0]).in_training_set is False


def test_residuals_are_against_the_class_mean_at_any_scale():
    wavelength, values, _ = points("S", at=VISIBLE[VISIBLE < 0.83])
    shown = compare(classify(wavelength, 40 * values))
    assert np.nanstd(shown.residuals) == pytest.approx(0.005, rel=0.2)
    assert abs(np.nanmean(shown.residuals)) < 0.01
    assert shown.unmeasured[-1] == pytest.approx((0.83, 0.924), abs=0.01)


def test_real_answers(shared):
    results = {
        r.spectrum.source.rpartition("/")[2]: r for r in asterview.classify(shared / "samples")
    }
    expected = {"a000001.[2]": "C", "a000004.[1]": "V", "a000004.[2]": "V", "a000021.[2]": "X"}
    expected |= {"a000246.[2]": "A", "a000433.sp223.txt": "S", "a001566.visnir.txt": "Q"}
    assert {name: results[name].class_ for name in expected} == expected
    assert results["a000021.[2]"].subclass == "Xk"
    refused = {name for name, result in results.items() if result.status == "refused"}
    assert refused == {n for n in results if n.endswith(".fits")} - {"microns_reflectance.fits"}


def test_real_flux_and_lamps_are_refused_without_their_headers(shared):
    spectra = [s for s in asterview.read(shared / "samples") if s.flux_unit]
    assert [classify(s.wavelength, s.reflectance).status for s in spectra] == ["refused"] * 4


def test_the_whole_catalogue(shared):
    table = asterview.to_frame(asterview.classify(shared / "data/gaia")).set_index("number")
    assert len(table) == 60_518
    assert table.loc[[1, 2, 4, 433], "class"].tolist() == ["C", "C", "V", "S"]
    assert (table["class"] == "A").mean() < 0.015
    assert (table["status"] == "refused").mean() < 0.01
