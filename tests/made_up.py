"""Spectra and archives made from the shipped class means, so that tests need no real data."""

import io
import json
import tarfile
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd

import asterview
from asterview.classification.model import load_model
from asterview.readers import File

SHARED = Path(__file__).parents[2] / "shared"
VISIBLE = np.arange(4400, 9201, 25) / 1e4
VISNIR = np.arange(450, 2451, 10) / 1e3
BANDS = np.arange(374, 1035, 44)


def points(letter="V", model="visible", noise=0.005, seed=0, at=None):
    """Wavelength, reflectance and error, rounded as a file would hold them."""
    at = {"visible": VISIBLE, "visnir": VISNIR, "gaia": BANDS / 1e3}[model] if at is None else at
    shipped = load_model(model)
    values = np.interp(at, shipped.wavelengths, shipped.card.templates[letter].mean)
    values += np.random.default_rng(seed).normal(0, noise, len(at))
    return at, values.round(4), np.full(len(at), noise)


def as_text(*columns, separator=" ", heading=""):
    rows = (separator.join(f"{x:.10g}" for x in row) for row in zip(*columns, strict=True))
    return heading + "\n".join(rows) + "\n"


def write(path, letter="V", **options):
    path.write_text(as_text(*points(letter, **options)))
    return path


def read_text(text, name="pasted.txt", **options):
    return asterview.read(File.from_text(text, name), **options)


def gaia_table(letters="CSV", noise=0.005):
    """The archive's long form. Asteroids are numbered from 1."""
    frames = []
    for number, letter in enumerate(letters, 1):
        _, values, errors = points(letter, "gaia", noise, seed=number)
        columns = {
            "source_id": -4284967000 - number,
            "number_mp": number,
            "denomination": f"made {'up' * (number % 3 + 1)}",
            "reflectance_spectrum": values,
            "reflectance_spectrum_err": errors,
            "wavelength": BANDS.astype(float),
            "reflectance_spectrum_flag": 0,
        }
        frames.append(pd.DataFrame(columns))
    return pd.concat(frames, ignore_index=True)


def write_gaia_file(folder, letters="CSV", release="", solution_id=None, shift_nm=0):
    """A bulk file under one of DR3's names, which shows its release in the ways that are given."""
    table = gaia_table(letters)
    table["wavelength"] += shift_nm
    if solution_id:
        table.insert(1, "solution_id", solution_id)
    header = ""
    if release:
        columns = "".join(f"# - {{name: {name}}}\n" for name in table.columns)
        header = f"# %ECSV 1.0\n# ---\n# meta:\n# - RELEASE: {release}\n# datatype:\n{columns}"
    folder.mkdir(exist_ok=True)
    path = folder / "SsoReflectanceSpectrum_00.csv"
    path.write_text(header + table.to_csv(index=False, lineterminator="\n"))
    return path


def write_data_folder(folder):
    """A small copy of the archives' layout: 120 labelled asteroids, and 30 faint unlabelled."""
    classes = ["C", "Ch", "S", "Sq", "V", "X"] * 20
    letters = [name[0] for name in classes]
    table = gaia_table(letters + ["S"] * 30)
    table.loc[table["number_mp"] > len(letters), "reflectance_spectrum_err"] = 0.04
    table.to_csv(folder / "SsoReflectanceSpectrum_00.csv.gz", index=False)

    lines = [f"{n:7} {'-':17} {'-':10} {'-':42} {c:15} {c:3} a" for n, c in enumerate(classes, 1)]
    (folder / "taxonomy10.tab").write_text("\n".join(lines))
    with (
        tarfile.open(folder / "smass2data.tar.gz", "w:gz") as smass,
        zipfile.ZipFile(folder / "demeo2009_spectra.zip", "w") as demeo,
    ):
        for number, letter in enumerate(letters, 1):
            content = as_text(*points(letter, seed=number)).encode()
            member = tarfile.TarInfo(f"smass2/a{number:06}.[2]")
            member.size = len(content)
            smass.addfile(member, io.BytesIO(content))
            demeo.writestr(
                f"a{number:06}.sp01.txt", as_text(*points(letter, "visnir", seed=number))
            )

    albedo = {"C": ".06", "S": ".22", "V": ".35", "X": None}
    rows = [
        [f"{n:6} Body{n} (2001 AA{n})", albedo[x], "2.5", ".1", "7", n, 2 * n % 360, 90]
        for n, x in enumerate(letters, 1)
    ]
    reply = {"fields": ["full_name", "albedo", "a", "e", "i", "w", "om", "ma"], "data": rows}
    (folder / "sbdb_query.json").write_text(json.dumps(reply))
    records = (
        f"{n},-,-,1,S,C,L,-,{9 + n},M,{9 + n % 5},V,A,{0.24 if x in 'SV' else 0.12},-9.99,"
        f"{'S' if albedo[x] else 'A'},-,{albedo[x] or 0.1},-,{3 + n % 7},-,-,-,0.3,3,-,-,N"
        for n, x in enumerate(letters, 1)
    )
    (folder / "lc_summary.csv").write_text("\n".join(records))
    return folder
