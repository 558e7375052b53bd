import csv
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
import pytest

import asterview
from asterview.spectra.spectrum import Quality
from asterview.workspace.spectrum_files import save_spectrum
from tests.made_up import as_text, write
from tests.made_up_night import MICRON, sunlight


@pytest.mark.parametrize("command", [["classify"], ["measure"], ["export", "spectra"]])
def test_tabs_and_latex(cli, tmp_path, command):
    spectrum = write(tmp_path / "a_&%#~^{$}.txt")
    for name in ("t.tsv", "t.tex"):
        assert cli(*command, spectrum, "-o", tmp_path / name)[0] == 0
    rows = list(csv.DictReader((tmp_path / "t.tsv").read_text().splitlines(), delimiter="\t"))
    assert rows[0]["source"] == str(spectrum)
    latex = (tmp_path / "t.tex").read_text()
    assert latex.startswith(r"\begin{tabular}") and latex.endswith("\\end{tabular}\n")
    assert r"a\_\&\%\#\textasciitilde{}\textasciicircum{}\{\$\}.txt & " in latex
    assert latex.count(" & ") == (len(rows) + 1) * (len(rows[0]) - 1)


@pytest.mark.parametrize("command", ["classify", "measure", "phase", "reflectance"])
def test_an_unknown_suffix_is_refused_before_the_inputs_are_read(cli, tmp_path, command):
    status, _, message = cli(command, tmp_path / "missing.txt", "-o", tmp_path / "t.doc")
    assert (status, message.count("\n")) == (1, 1) and "must end in .csv" in message


def test_a_named_format_overrules_the_suffix(cli, tmp_path):
    spectrum = write(tmp_path / "v.txt")
    assert cli("classify", spectrum, "-o", tmp_path / "t.out", "--format", "json")[0] == 0
    assert (tmp_path / "t.out").read_text().startswith("[")
    assert cli("classify", spectrum, "--format", "latex")[1].startswith(r"\begin{tabular}")
    assert cli("classify", spectrum, "-o", tmp_path / "t.xlsx", "--format", "csv")[0] == 1
    for name in ("t.txt", "t.dat", "t"):
        cli("classify", spectrum, "-o", tmp_path / name)
        assert (tmp_path / name).read_text() == cli("classify", spectrum)[1]


@pytest.mark.parametrize("name", ["r.txt", "r.dat", "r.csv", "r.tsv", "r.ecsv", "r"])
def test_a_saved_spectrum_reads_back_whole(tmp_path, name):
    [read] = asterview.read(write(tmp_path / "v.txt"))
    quality = read.quality.copy()
    quality[40:50] = Quality.TELLURIC
    saved = replace(
        read,
        quality=quality,
        asteroid=asterview.Asteroid(4, "Vesta"),
        time=datetime(2020, 1, 2, 3, 4, 5, tzinfo=UTC),
        airmass=1.25,
        notes=("a.txt divided by b.txt, c.txt", "no extinction correction applied"),
    )
    save_spectrum(saved, tmp_path / name)
    [again] = asterview.read(tmp_path / name)
    for array in ("wavelength", "reflectance", "error", "quality"):
        np.testing.assert_allclose(getattr(again, array), getattr(saved, array))
    for fact in ("asteroid", "time", "airmass", "notes"):
        assert getattr(again, fact) == getattr(saved, fact)


@pytest.mark.parametrize(
    ("name", "heading"),
    [
        ("r.csv", "wavelength[um],reflectance,error,mask"),
        ("r.ecsv", "# %ECSV"),
        ("r.tex", "wavelength & reflectance & error & mask"),
    ],
)
def test_the_reflectance_command_follows_the_suffix(cli, tmp_path, name, heading):
    for file in ("a.txt", "hd1.txt"):
        text = as_text(
            MICRON, 1e4 * sunlight(MICRON), heading="# AIRMASS = 1.2\nwavelength counts\n"
        )
        (tmp_path / file).write_text(text)
    files = tmp_path / "a.txt", "--analog", tmp_path / "hd1.txt", "-o", tmp_path / name
    status, output, _ = cli("reflectance", *files)
    assert status == 0 and name in output
    assert heading in (tmp_path / name).read_text()
