"""Files that are read ahead in threads, or by pandas, give what they give one by one."""

import gzip
import warnings

import pytest

from asterview.errors import CancelledError
from asterview.readers import large_files, read_inputs
from asterview.readers.formats import text as text_format
from tests.made_up import gaia_table
from tests.readers.test_large_gaia_tables import outcome


@pytest.fixture
def folder(tmp_path):
    """Bulk files with one cut short, one hidden and one of another kind among them."""
    for place, letters in enumerate(["CS", "VVV", "X", "SSCC", "D"]):
        packed = gzip.compress(gaia_table(letters).to_csv(index=False).encode())
        (tmp_path / f"{place}.csv.gz").write_bytes(packed[:-40] if place == 2 else packed)
    gaia_table("A").to_csv(tmp_path / ".hidden.csv", index=False)
    gaia_table("A").to_csv(tmp_path / "3b.txt", index=False)
    return tmp_path


def test_reading_ahead_changes_nothing(folder, monkeypatch):
    one_by_one = outcome(folder)
    monkeypatch.setattr(large_files, "_FEWEST_BYTES", 1)
    filters = list(warnings.filters)
    spectra, problems = outcome(folder)
    assert (spectra, problems) == one_by_one and warnings.filters == filters
    assert len(spectra) == 11 and len(problems) == 1 and "cut short" in problems[0]


def test_reading_ahead_can_be_cancelled(folder, monkeypatch):
    def cancel(stage, done, total):
        if done == 3:
            raise CancelledError

    monkeypatch.setattr(large_files, "_FEWEST_BYTES", 1)
    with pytest.raises(CancelledError):  # The fixtures fail the test if a thread is left.
        read_inputs([folder], progress=cancel)


@pytest.mark.parametrize("preamble_lines", [0, 147, 148, 149, 150, 400])
def test_a_preamble_of_any_length_costs_a_long_table_no_row(preamble_lines, tmp_path, monkeypatch):
    path = tmp_path / "gaia.csv"
    rows = gaia_table("CSVX" * 33).to_csv(index=False, lineterminator="\n")
    path.write_text("# a remark\n" * preamble_lines + rows)
    monkeypatch.setattr(text_format, "_FEWEST_BYTES_FOR_PANDAS", 0)
    spectra = read_inputs([path]).spectra
    assert [spectrum.asteroid.number for spectrum in spectra] == list(range(1, 133))
    assert not any(spectrum.mask.any() or spectrum.notes for spectrum in spectra)
