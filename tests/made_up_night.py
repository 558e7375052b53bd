"""A long-slit night, simulated from a reflectance, sunlight, the air and a CCD."""

import numpy as np
from astropy.io import fits

from asterview.reduction.extinction import modelled
from asterview.reduction.lamps import stronger_lines

COLUMNS, ROWS = np.arange(900.0), np.arange(110.0)[:, None]
ANGSTROM = 4000 + 5.4 * COLUMNS + 6e-4 * COLUMNS**2
MICRON = ANGSTROM / 1e4
FIRST_LINES = [
    (round(np.interp(x, ANGSTROM, COLUMNS)), x) for x in (4471.48, 5875.62, 7635.11, 9122.97)
]
PROFILE = {"match": {"INSTRUME": "MADE-UP"}, "lamp": "HeAr", "lines": FIRST_LINES}
GAIN, ALTITUDE = 2.0, 900


def sunlight(micron):
    lines = sum(
        np.exp(-0.5 * ((micron - at) / 0.0008) ** 2)
        for at in (0.4305, 0.4861, 0.5175, 0.5893, 0.6563)
    )
    return (1 - 0.3 * lines) / micron**4 / np.expm1(2.49 / micron) * 8.4


def through_air(micron, airmass):
    oxygen = 1 - 0.5 * airmass**0.6 * np.exp(-0.5 * ((micron - 0.763) / 0.002) ** 2)
    return oxygen * 10 ** (-0.4 * airmass * modelled(micron, ALTITUDE))


def write_night(
    folder, reflectance, sun=sunlight, seed=0, brightness=25_000, lit=1, places=((50, 1),)
):
    rng = np.random.default_rng(seed)
    folder.mkdir(exist_ok=True)
    shape = (len(ROWS), len(COLUMNS))
    pixels, dark = rng.normal(1, 0.02, shape), rng.exponential(0.02, shape)
    response = np.exp(-(((MICRON - 0.65) / 0.27) ** 2))

    def write(name, kind, light, seconds, hits=0, **keys):
        electrons = rng.poisson(light * lit * pixels + dark * seconds) + rng.normal(0, 4, shape)
        places = rng.integers(0, shape, (hits, 2)).T
        electrons[tuple(places)] += rng.uniform(500, 20000, hits)
        header = {"INSTRUME": "MADE-UP", "IMAGETYP": kind, "EXPTIME": seconds, "GAIN": GAIN}
        header |= {"RDNOISE": 4, "HEIGHT": ALTITUDE, "DATE-OBS": "2024-03-01T20:00:00", **keys}
        counts = (500 + electrons / GAIN).round().clip(0, 65535).astype("u2")
        fits.writeto(folder / f"{name}.fits", counts, fits.Header(header), overwrite=True)

    def star(spectrum, place, seeing):
        centre = place + 4 * (COLUMNS / 900) ** 2 + 0.003 * COLUMNS
        sigma = seeing * (MICRON / 0.55) ** -0.2
        return spectrum * np.exp(-0.5 * ((ROWS - centre) / sigma) ** 2) / sigma / (2 * np.pi) ** 0.5

    def emission(lines, height):
        at = np.interp(lines, ANGSTROM, COLUMNS, -99, -99)[:, None]
        return height * np.exp(-0.5 * ((COLUMNS - at) / 1.3) ** 2).sum(axis=0) + 0 * ROWS

    for number in range(3):
        write(f"bias{number}", "BIAS", 0, 0)
        write(f"dark{number}", "DARK", 0, 600)
        write(f"flat{number}", "FLAT", 60000 * response * MICRON, 2)
    write("arc", "COMP", 20 + emission(stronger_lines(["HeAr"]), 15000), 5)
    sky = 60 * response + emission([5577, 5893, 6300, 7750, 8350], 900)
    target = brightness * reflectance(MICRON) * sun(MICRON) * through_air(MICRON, 1.7) * response
    objects = sum(share * star(target, place, 1.9) for place, share in places)
    write("target", "OBJECT", sky + objects, 600, 300, OBJECT="4 Vesta", AIRMASS=1.7)
    analog = 150_000 * sun(MICRON) * through_air(MICRON, 1.1) * response
    write("star", "OBJECT", sky / 100 + star(analog, 53.4, 1.4), 6, 5, OBJECT="HD 1", AIRMASS=1.1)
    return folder
