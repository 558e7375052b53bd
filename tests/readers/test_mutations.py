"""A damaged file gives a result or one clear line, and never any other exception."""

import io
import random
import zipfile

import numpy as np
import pandas as pd
import pytest
from astropy.io import fits
from astropy.table import Table

import asterview
from asterview.readers import read_inputs
from tests.made_up import as_text, gaia_table, points
from tests.readers.test_binary_formats import LINEAR, PDS3, PDS4

W, R, E = (column[::4] for column in points())
INSERTS = [b"\n", b",", b'"', b"-", b"1e308", b"nan", b"inf", b"#", b"\xff", b" ", b"[", b"9" * 30]


def original(name):
    stream = io.BytesIO()
    if name == "s.fits":
        fits.writeto(stream, R, fits.Header(LINEAR | {"CD1_1": 100.0}))
    elif name in ("g.fits", "g.votable"):
        Table.from_pandas(gaia_table()).write(stream, format=name[2:])
    elif name == "s.xlsx":
        pd.DataFrame({"wavelength": W, "reflectance": R}).to_excel(stream)
    elif name == "s.zip":
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("s.txt", as_text(W, R, E))
    else:
        return {
            "s.txt": as_text(W, R, E),
            "s.csv": as_text(W, R, E, separator=",", heading="Date: 2004-11-20\nwl,refl,err\n"),
            "g.csv": gaia_table().to_csv(index=False),
            "v.lbl": PDS3.format(table="v.tab"),
            "v.xml": PDS4.format(table="v.tab"),
        }[name].encode()
    return stream.getvalue()


def mutated(data, rng):
    data = bytearray(data)
    for _ in range(rng.choice([1, 2, 8])):
        at = rng.randrange(len(data) + 1)
        length = rng.choice([0, 1, 1, 5, 40, len(data)])
        data[at : at + length] = rng.choice(
            [b"", rng.randbytes(min(length, 40)), rng.choice(INSERTS)]
        )
    return bytes(data)


@pytest.mark.parametrize(
    "name",
    [
        "s.txt",
        "s.csv",
        "g.csv",
        "s.fits",
        "g.fits",
        "g.votable",
        "s.xlsx",
        "s.zip",
        "v.lbl",
        "v.xml",
    ],
)
def test_mutated_files(tmp_path, name):
    (tmp_path / "v.tab").write_text(as_text(R, W * 1e3))
    data, rng = original(name), random.Random(name)
    for _ in range(60):
        (tmp_path / name).write_bytes(mutated(data, rng))
        reading = read_inputs([tmp_path / name])
        assert reading.spectra or reading.problems
        assert all("\n" not in str(problem) for problem in reading.problems)
        for result in asterview.classify(reading.spectra):
            assert result.status == "refused" or np.isclose(sum(result.probabilities.values()), 1)
