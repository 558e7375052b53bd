"""Stars that are named like solar analogs, and are unlike the Sun."""

import numpy as np
import pytest

from asterview.reduction.extinction import Extinction
from asterview.reduction.fluxes import read_fluxes
from asterview.reduction.options import Options
from asterview.reduction.outcomes import Night, Reduced
from asterview.reduction.pairing import divide_asteroids
from asterview.reduction.reflectance import likeness_to_the_sun, to_reflectance
from asterview.reduction.solar_lines import Likeness
from tests.made_up_night import MICRON, sunlight


def line(at, angstrom):
    """An absorption of about this equivalent width."""
    return 1 - angstrom / 20 * np.exp(-0.5 * ((MICRON - at) / 0.0008) ** 2)


# What such dwarfs have beyond the Sun's lines.
F5 = line(0.4861, 1.8) * line(0.6563, 2.1) * line(0.518, -2.4)
K2 = line(0.4861, -1.1) * line(0.6563, -2.0) * line(0.518, 6.4)


@pytest.fixture
def frame(tmp_path):
    def write(name, shape=1, airmass=1.2, noise=0.003):
        flux = 1e5 * shape * sunlight(MICRON)
        flux *= np.random.default_rng(list(name.encode())).normal(1, noise, len(flux))
        header = f"OBJECT = {name}\nAIRMASS = {airmass}\nBUNIT = electrons\nwavelength flux error"
        np.savetxt(tmp_path / f"{name}.txt", np.c_[MICRON, flux, noise * flux], header=header)
        return tmp_path / f"{name}.txt"

    return write


def divided(paths, **options):
    night = Night([Reduced(path.name, path.stem, file=str(path)) for path in paths])
    divide_asteroids(night, paths[0].parent / "out", Options(**options))
    return night.targets[0], " ".join(night.warnings)


@pytest.mark.parametrize(
    ("shape", "expected"),
    [(F5, Likeness.HOTTER), (K2, Likeness.COOLER), (2 - MICRON, Likeness.ALIKE)],
)
def test_the_lines_tell_and_the_slope_does_not(frame, shape, expected):
    rock, star = read_fluxes([frame("Rock", 0.5 + MICRON), frame("HD 1", shape)])
    assert likeness_to_the_sun(star, rock) is expected
    warnings = to_reflectance(rock, [star], Extinction.at_altitude(0)).warnings
    assert warnings == ([f"HD 1.txt is {expected.value}"] if expected.is_unlike else [])


def test_a_night_passes_over_the_nearest_star_if_it_is_unlike_the_sun(frame):
    rock, warnings = divided([frame("Rock"), frame("HD 1", K2), frame("HD 2", airmass=1.45)])
    assert rock.summary.endswith("divided by HD 2 at 1.45")
    assert "HD 1 was passed over, as it is cooler" in warnings


def test_such_a_star_is_used_only_when_it_is_named(frame):
    paths = [frame("Rock"), frame("HD 1", F5)]
    rock, warnings = divided(paths)
    assert not rock.file and "hotter than the Sun" in warnings
    rock, warnings = divided(paths, pairs={"Rock": ["HD 1"]})
    assert rock.file and "hotter than the Sun" in warnings


def test_a_faint_asteroid_cannot_check_its_analog_and_says_so(frame):
    rock, warnings = divided([frame("Rock", noise=0.12), frame("HD 1")])
    assert rock.file and "by its name alone" in warnings


def test_a_real_analog_is_like_the_sun(shared):
    pair = shared / "samples/flux_pair"
    star, rock = read_fluxes([pair / "analog_2df_ex.fits", pair / "target_2df_ex.fits"])
    assert likeness_to_the_sun(star, rock) is Likeness.ALIKE
