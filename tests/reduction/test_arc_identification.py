import io
import zipfile

import numpy as np
import pytest
from astropy.io import fits

from asterview.errors import AsterViewError
from asterview.reduction.arc_identification import identify_arc
from asterview.reduction.lamps import lamps_in, lamps_of, range_of, stronger_lines
from asterview.reduction.peaks import find_peaks
from asterview.reduction.profiles import Profile, load_profile, make_profile, save_profile
from asterview.reduction.wavelengths import solve

COLUMNS = np.arange(1500.0)
UNSATURATED = np.zeros(len(COLUMNS), bool)


def grism(blue, red):
    along = COLUMNS / len(COLUMNS)
    return blue + (red - blue) * (along - 0.1 * along * (1 - along))


def arc_of(lines, angstrom):
    rng = np.random.default_rng(0)
    places = np.interp(lines, angstrom, COLUMNS, -99, -99)
    heights = rng.lognormal(8, 0.7, len(places))
    light = heights * np.exp(-0.5 * ((COLUMNS[:, None] - places) / 1.4) ** 2)
    return light.sum(axis=1) + rng.normal(100, 3, len(COLUMNS))


def pixels_off(solution, angstrom):
    return np.nanmax(np.abs((solution.angstrom - angstrom) / np.gradient(angstrom)))


@pytest.mark.parametrize(
    ("lamp", "blue", "red"),
    [("He", 3700, 7500), ("HgCd", 3200, 6000), ("Xe", 4300, 10000), ("KrNe", 5400, 9000)],
)
@pytest.mark.parametrize("direction", [1, -1])
def test_a_named_lamp_is_identified_in_either_direction(lamp, blue, red, direction):
    angstrom = grism(blue, red)
    arc = arc_of(stronger_lines([lamp]), angstrom)
    solution = identify_arc(arc[::direction], [lamp], None)
    assert pixels_off(solution, angstrom[::direction]) < 0.5


def test_a_lamp_that_the_header_leaves_out_still_gives_its_lines():
    angstrom = grism(3500, 7500)
    solution = identify_arc(arc_of(stronger_lines(["HgNe"]), angstrom), ["Ne"], (4000, 7000))
    assert (solution.lines.min(), pixels_off(solution, angstrom) < 0.5) == (3650.15, True)


def test_an_unknown_lamp_is_refused_until_its_lines_are_given():
    angstrom = grism(4000, 8000)
    lines = np.random.default_rng(1).uniform(4000, 8000, 20)
    arc = arc_of(lines, angstrom)
    with pytest.raises(AsterViewError, match="--lamp"):
        identify_arc(arc, ["HeAr"], None)
    assert pixels_off(identify_arc(arc, [], None, lines), angstrom) < 0.5


@pytest.mark.parametrize("arc", [np.zeros(500), np.full(500, np.nan), np.ones(3)])
def test_an_arc_with_no_lines_is_refused(arc):
    with pytest.raises(AsterViewError, match="only 0 lines"):
        identify_arc(arc, ["Ne"], None)


def test_typed_lines_outside_the_list_count():
    angstrom = grism(3800, 8000)
    unlisted = [3950.0, 4250.0, 4600.0, 5000.0, 5450.0]
    arc = arc_of([*unlisted, *stronger_lines(["Ne"])[1:]], angstrom)
    typed = [(np.interp(line, angstrom, COLUMNS), line) for line in [*unlisted, 7245.17]]
    solution = solve(arc, UNSATURATED, make_profile({"lamp": "Ne", "lines": typed}))
    assert set(unlisted) < set(solution.lines)
    assert np.isfinite(solution.angstrom[0]) and pixels_off(solution, angstrom) < 0.5


def test_what_was_found_serves_as_a_profile_on_a_night_that_has_drifted():
    angstrom = grism(3800, 9000)
    lines = stronger_lines(["HgAr"])
    save_profile(
        "found", identify_arc(arc_of(lines, angstrom), ["HgAr"], None).as_profile(Profile())
    )
    drifted = np.interp(COLUMNS + 12, COLUMNS, angstrom, right=np.nan)
    solution = solve(np.roll(arc_of(lines, angstrom), -12), UNSATURATED, load_profile("found"))
    assert pixels_off(solution, drifted) < 0.5


def test_a_real_arc_with_a_block_of_bad_columns(shared):
    with zipfile.ZipFile(shared / "calibration/dbsp_night.zip") as night:
        arc = np.median(fits.getdata(io.BytesIO(night.read("red0022.fits")))[215:225], axis=0)
    angstrom = identify_arc(arc, ["HeNeAr"], None).angstrom
    found = np.interp([865.2, 2013.0, 2976.1], np.arange(len(arc)), angstrom)
    assert found == pytest.approx([5875.62, 7635.11, 9122.97], abs=0.7)


@pytest.mark.parametrize(
    ("text", "lamps"),
    [
        ("HgArNe", ("Ne", "Ar", "Hg")),
        ("He-Ar arc", ("He", "Ar")),
        ("krypton + XENON", ("Xe", "Kr")),
        ("ThAr", ("Ar",)),
        ("the arcs here", ()),
    ],
)
def test_lamps_in_a_text(text, lamps):
    assert lamps_in([text]) == lamps


@pytest.mark.parametrize(
    ("header", "lamps"),
    [
        ({"LAMP_HGA": "TRUE", "LAMP_NE": "FALSE"}, ("Ar", "Hg")),
        ({"CLAMP1": "1", "CLAMPNM1": "He", "CLAMP2": "0", "CLAMPNM2": "Ne"}, ("He",)),
        ({"MERCURY": "on", "NEON": "off"}, ("Hg",)),
        ({"OBJECT": "HeNe 3 s", "LAMPS": "0100"}, ("He", "Ne")),
    ],
)
def test_only_lit_lamps_are_taken_from_a_header(header, lamps):
    assert lamps_of(header) == lamps


def test_the_range_in_a_header():
    assert range_of({"WAVEMIN": "380", "WAVEMAX": "920"}) == (3800, 9200)
    assert range_of({"CENTWAVE": "0.6"}) == pytest.approx((4500, 7500))
    assert range_of({"ALCENWAV": "N/A", "CRVAL1": "851"}) is None


def test_a_line_with_two_equal_summits_is_one_peak():
    counts = np.zeros(400)
    counts[197:204] = [100, 600, 1000, 990, 1000, 600, 100]
    assert find_peaks(counts).centres.tolist() == [200]
