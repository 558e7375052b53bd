import csv
import io
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

import numpy as np
import pytest
from werkzeug import Response

import asterview
from asterview.analysis.rotation.phases import Spin
from asterview.catalog.data_import import import_data
from asterview.catalog.services.horizons import fetch_geometry
from asterview.classification.mean_class import combine_results
from asterview.progress import silent
from asterview.settings import load_settings
from asterview.spectra.bins import is_telluric
from asterview.workspace.rotation import phased
from asterview.workspace.rotation_series import build_series
from tests.made_up import VISNIR, as_text, gaia_table, points, read_text

START = datetime(2023, 2, 25, tzinfo=UTC)  # JD 2460000.5
HOURS = np.concatenate([24 * night + 0.7 * np.arange(6) for night in (0, 1, 9)])
PERIOD = 7.3012


def at(hours, letter="S", **options):
    time = START + timedelta(hours=hours) if isinstance(hours, int | float) else hours
    return asterview.from_arrays(*points(letter, **options), asteroid=4, time=time)


@pytest.fixture
def observe():
    """Three nights, with all that observing does. A spot deepens the 1 micron band."""
    (clean,) = asterview.classify(at(0, model="visnir", noise=1e-4))
    nights = (HOURS // 24).astype(int)

    def series(rng, spot=0 * HOURS):
        angle, airmass = 8 + 1.5 * nights, 1.1 + 0.05 * (HOURS % 24 - 1) ** 2
        drift = np.exp(-0.5 * ((HOURS[:, None] - HOURS) / 2) ** 2) + 1e-9 * np.eye(len(HOURS))

        def wander(exposure, night, degree):
            own = rng.normal(size=len(HOURS)) + np.linalg.cholesky(drift) @ rng.normal(
                size=len(HOURS)
            )
            own += 2 * rng.normal() * airmass
            return exposure * own + rng.normal(0, night, 10)[nights] + rng.normal(0, degree) * angle

        def band(centre, width):
            return np.exp(-0.5 * ((VISNIR - centre) / width) ** 2)

        shapes = [
            VISNIR.clip(0.85),
            VISNIR.clip(0, 0.85),
            band(0.71, 0.05),
            band(0.93, 0.06),
            band(2.07, 0.15),
        ]
        sizes = [wander(1, 4, 0.25), wander(3, 8, 0.6), *(wander(0.25, 1, 0.05) for _ in range(3))]
        logs = np.transpose(sizes) @ np.array(shapes) / 100 - np.outer(spot, band(0.93, 0.06))
        logs += rng.normal(size=logs.shape) * np.where(is_telluric(VISNIR), 0.1, 0.002)
        spectra = (
            replace(
                clean.spectrum,
                reflectance=(values := clean.spectrum.reflectance * np.exp(row)),
                error=0.002 * values,
                time=START + timedelta(hours=hours),
                source=f"spectrum {place}",
                airmass=airmass[place],
                phase_angle=angle[place],
            )
            for place, (row, hours) in enumerate(zip(logs, HOURS, strict=True))
        )
        return phased(
            build_series([replace(clean, spectrum=s, seen=s) for s in spectra]), Spin(PERIOD)
        )

    return series


@pytest.mark.slow
def test_a_uniform_body_raises_false_alarms_at_the_stated_rate(observe):
    rng = np.random.default_rng(1)
    chances = np.array([observe(rng).verdict.chance for _ in range(600)])
    assert 1 <= (chances < 0.01).sum() <= 12
    assert 0.04 < (chances < 0.1).mean() < 0.14


def test_a_spot_is_found_and_named(observe):
    rng = np.random.default_rng(2)
    facing = np.cos(2 * np.pi * (HOURS / PERIOD - 0.3)).clip(0)
    found = [observe(rng, 0.04 * facing).verdict for _ in range(20)]
    assert sum(v.is_varying and v.strongest.follows_rotation for v in found) >= 18
    single = observe(rng, 0.04 * (np.arange(len(HOURS)) == 8))
    assert single.headline.startswith("Varying")
    assert (
        "spectrum 8 (night of 2023-02-26, airmass 1.11, solar phase angle 9.5°)" in single.evidence
    )


def band_1_limit(rotation):
    return next(limit for limit in rotation.verdict.limits if "0.91" in limit.trait.name)


@pytest.mark.parametrize("shape", ["once a turn", "twice a turn", "spot"])
def test_the_upper_limit_is_above_the_true_variation(observe, shape):
    rng = np.random.default_rng(3)
    turn = np.linspace(0, 1, 200)
    wave = {
        "once a turn": lambda phase: 0.5 * np.cos(2 * np.pi * phase),
        "twice a turn": lambda phase: 0.5 * np.cos(4 * np.pi * phase),
        "spot": lambda phase: np.cos(2 * np.pi * phase).clip(0),
    }[shape]
    # The same draws with and without a deeper band give what that does to the trait.
    plain, deeper = (observe(np.random.default_rng(0), spot + 0 * HOURS) for spot in (0, 0.01))
    per_percent = np.mean(band_1_limit(deeper).trait.values - band_1_limit(plain).trait.values)
    true = 1.5 * np.ptp(wave(turn)) * per_percent

    sizes = []
    for _ in range(100):
        found = observe(rng, 0.015 * wave(HOURS / PERIOD - rng.uniform()))
        sizes.append(band_1_limit(found).size)
    assert np.mean(np.array(sizes) > true) >= 0.95
    assert np.median(sizes) < 2.5 * true


def test_every_uniform_has_its_upper_limit(observe):
    found = observe(np.random.default_rng(4))
    assert found.verdict.is_uniform and len(found.verdict.limits) == 5
    assert found.headline.startswith("Consistent with a uniform") and "% in depth" in found.headline
    assert found.evidence.startswith("Upper limits (95%)")


@pytest.mark.parametrize(
    ("hours", "period", "obstacle"),
    [
        (range(8), None, "no period is known"),
        ([None] * 8, 5.0, "no spectrum has a time of day"),
        (range(0, 8000, 1000), 5.3, "no two spectra are linked in phase"),
        (range(4), 4.001, "only 4 spectra are linked in phase, and it takes 6"),
        (range(7), 60.01, "the spectra span only 10% of a turn"),
        (range(7), 3.00001, "too few separate spectra cover one range round a turn"),
    ],
)
def test_rotation_that_was_not_seen_is_not_called_uniform(hours, period, obstacle):
    spectra = [at(hour, seed=seed) for seed, hour in enumerate(hours)]
    found = asterview.phase(spectra, period=period, offline=True)
    assert found.headline == f"Rotation cannot be tested: {obstacle}"
    assert not found.verdict.is_uniform and not found.verdict.is_varying


@pytest.mark.parametrize("visible", [VISNIR[VISNIR < 0.85], np.array([0.45, 0.55, 0.7, 0.8])])
def test_a_visible_part_that_is_spliced_onto_many_counts_once(visible):
    wavelengths = np.append(visible, VISNIR[VISNIR >= 0.85])
    spectra = []
    for hour in range(7):
        _, values, errors = points("S", "visnir", seed=hour, at=wavelengths)
        shared = points("S", "visnir", seed=99, at=visible)[1]
        values[: len(visible)] = (shared * (1 + 0.002 * hour)).round(4)
        time = START + timedelta(hours=hour)
        spectra.append(asterview.from_arrays(wavelengths, values, errors, asteroid=4, time=time))
    found = asterview.phase(spectra, period=7.001, offline=True)
    assert [trait.count for trait in found.series.slopes] == [7, 1]
    assert "points that repeat another spectrum's are counted once: 6 spectra" in found.caveats
    assert found.verdict.is_uniform
    assert not any("0.71" in limit.trait.name for limit in found.verdict.limits)


def test_copies_of_one_spectrum_show_nothing():
    found = asterview.phase([at(hour) for hour in range(8)], period=8.001, offline=True)
    assert found.verdict is None and "cannot be tested" in found.headline


def test_eros_cannot_be_tested(shared):
    eros = [
        spectrum
        for spectrum in asterview.read(shared / "data/ground/marsset2022_spectra.zip")
        if spectrum.asteroid.number == 433
    ]
    found = asterview.phase(eros, period=5.27, offline=True)
    assert "cannot be tested" in found.headline and found.series.repeating == len(eros) - 1 > 2


def test_no_phase_is_invented():
    times = [0, 3, date(2023, 3, 1), None, 24 * 60]
    spectra = [at(time, seed=seed) for seed, time in enumerate(times)]
    spectra += [s.of(spectra[0].asteroid) for s in read_text(gaia_table("S").to_csv(index=False))]
    found = asterview.phase(spectra, period=5.3, epoch=2460000.5 - 0.53 / 24)
    phases = asterview.to_frame(found)["phase"].tolist()
    assert phases[:2] == pytest.approx([0.1, 0.1 + 3 / 5.3], abs=1e-5)
    assert np.isnan(phases).tolist() == [False, False, True, True, False, True]
    assert found.caveats == [
        "no time of day, so no phase: 3 spectra",
        "the period is not precise enough to link the phases of 2023-04-26",
        "not corrected for light time: offline",
    ]
    assert asterview.phase(spectra, period=5.30001).phases.linked[4]
    assert np.isnan(asterview.phase(spectra).phases.values).all()


def test_the_period_comes_with_its_quality_and_tumbling_is_said(tmp_path):
    row = "4,X,-,1,S,C,L,-,9,M,3,V,A,0.1,-9.99,S,-,0.2,-,176,-,-,-,0.3,2+,T,-,N"
    (tmp_path / "lc_summary.csv").write_text(row)
    import_data(tmp_path)
    found = asterview.phase([at(0), at(2)])
    assert (found.spin.period, found.period_origin) == (176, "Lightcurve Database, U = 2+, tumbles")
    assert "it tumbles" in found.caveats[0]


def test_light_time_and_phase_angle_come_from_horizons(services):
    found = asterview.phase([at(48), at(0, seed=1), at(0, seed=2)], period=10.01)
    assert found.phases.values == pytest.approx([(48 - 2 / 60) / 10.01 % 1, 0, 0], abs=1e-5)
    assert found.series.conditions.phase_angle.tolist() == [12.5] * 3 and not found.caveats
    assert [asked["COMMAND"] for asked in services.asked("horizons")] == ['"4;"']
    services.faults["horizons"] = Response("No matches found.")
    assert (
        "Horizons gave no ephemeris"
        in asterview.phase([at(5), at(6, seed=1)], period=10).caveats[0]
    )


def test_a_recorded_reply_of_horizons(services, shared):
    reply = shared / "replies/horizons/ceres_ephemerides_single.txt"
    services.faults["horizons"] = Response(reply.read_bytes())
    minutes, degrees = fetch_geometry("1", [2451544.5], load_settings(), silent)
    assert (minutes[0], degrees[0]) == pytest.approx((18.82205, 22.5698), abs=1e-3)


def test_repeats_never_make_a_class_surer_and_taxonomies_meet_in_groups():
    (one,) = asterview.classify(at(0, "B", noise=0.02))
    assert combine_results([one] * 9).probability == pytest.approx(one.probability)
    others = asterview.classify([at(100, "X"), *read_text(gaia_table("C").to_csv(index=False))])
    night_by_night = combine_results([one] * 9 + others[:1]).probabilities
    assert night_by_night["X"] == pytest.approx(
        (one.probabilities["X"] + others[0].probabilities["X"]) / 2
    )
    together = combine_results([one, others[1]])
    assert (one.class_, together.class_, together.by_group, together.agreeing) == (
        "B",
        "C",
        True,
        2,
    )


def test_airmass_and_phase_angle_are_read():
    (spectrum,) = read_text(
        as_text(*points(), heading="# Airmass: 1,25\n# Phase angle = 17.5 deg\n")
    )
    assert (spectrum.airmass, spectrum.phase_angle) == (1.25, 17.5)


def test_zwetana(cli, shared, tmp_path):
    folder = shared / "samples/rotation/zwetana"
    options = ("--period", 8.8882, "--format", "csv", "--plot", tmp_path / "z.svg")
    status, output, message = cli("phase", folder, *options)
    rows = list(csv.DictReader(io.StringIO(output)))
    assert (status, len(rows), rows[2]["jd"]) == (0, 24, "2453500.877616")
    assert float(rows[3]["phase"]) == pytest.approx(1055 / 3600 / 8.8882, abs=1e-5)
    assert "Consistent with a uniform surface" in message and "phases of 2001-03-15" in message
    assert "Upper limits (95%)" in message and "counted once" not in message
    assert (tmp_path / "z.svg").read_text().startswith("<?xml")
    assert "between 0.0001" in cli("phase", folder, "--period", "nan")[2]
