"""A table that is read in chunks gives just what it gives when it is read whole."""

import gzip
import time
import warnings

import numpy as np
import pandas as pd
import pytest

from asterview.errors import CancelledError
from asterview.readers import inputs, large_gaia_tables, read_inputs
from asterview.readers.formats import text as text_format
from tests.made_up import gaia_table

FIELDS = ("source", "asteroid", "parameters", "notes", "other_release", "instrument")
POINTS = ("wavelength", "reflectance", "error", "quality")
LAST_ROWS = slice(-40, -37)


def plain(table):
    return table


def shuffled(table):
    return table.sample(frac=1, random_state=1)


def by_band(table):
    return table.sort_values("wavelength", kind="stable")


def changed(column, value, rows=LAST_ROWS):
    def change(table):
        table = table.astype({column: object})
        for places in (slice(500, 502), rows):
            table.iloc[places, table.columns.get_loc(column)] = value
        return table

    change.__name__ = f"{column}={value}"
    return change


def unnumbered(table):
    return shuffled(table.assign(number_mp=table["number_mp"].where(table["number_mp"] % 3 > 0)))


def with_albedo(table):
    return shuffled(table.assign(albedo=(table["number_mp"] / 500).where(table["number_mp"] > 9)))


def of_two_solutions(table):
    return table.assign(solution_id=np.where(table["number_mp"] % 7, 4167557769573408785, 12345))


def repeated(table):
    return pd.concat([table, table.head(20)])


def contradicted(table):
    return pd.concat([table, table.head(20).assign(reflectance_spectrum=2.0)])


def in_two_units(table):
    return table.assign(wavelength=table["wavelength"] / np.where(table["number_mp"] > 70, 1000, 1))


def with_late_errors(table):
    errors = table["reflectance_spectrum_err"].where(table["number_mp"] > 50)
    return table.assign(reflectance_spectrum_err=errors)


STREAMED = [
    plain,
    shuffled,
    by_band,
    unnumbered,
    with_albedo,
    of_two_solutions,
    repeated,
    contradicted,
    changed("reflectance_spectrum", "oops"),
    changed("reflectance_spectrum", -1),
    changed("wavelength", ""),
    changed("wavelength", 99999),
    changed("wavelength", 700, slice(-1, None)),
    changed("denomination", "other spelling"),
    changed("number_mp", "# a remark"),
]


def outcome(path):
    reading = read_inputs([path])
    spectra = [
        [getattr(spectrum, name) for name in FIELDS]
        + [getattr(spectrum, name).tobytes() for name in POINTS]
        for spectrum in reading.spectra
    ]
    return spectra, [str(problem) for problem in reading.problems]


def use_small_chunks(monkeypatch):
    monkeypatch.setattr(large_gaia_tables, "LARGE_FILE_BYTES", 1)
    monkeypatch.setattr(large_gaia_tables, "CHUNK_BYTES", 5000)


@pytest.fixture
def table():
    return gaia_table("CSVX" * 25)


@pytest.mark.parametrize("change", STREAMED, ids=lambda change: change.__name__)
def test_chunks_give_what_the_whole_gives(table, change, tmp_path, monkeypatch):
    change(table).to_csv(tmp_path / "gaia.csv", index=False)
    monkeypatch.setattr(text_format, "_FEWEST_BYTES_FOR_PANDAS", 0)
    whole = outcome(tmp_path / "gaia.csv")
    use_small_chunks(monkeypatch)
    monkeypatch.delattr(inputs, "read_tables")  # So it cannot be read whole after all.
    assert outcome(tmp_path / "gaia.csv") == whole
    assert len(whole[0]) >= 100 or "two different values" in whole[1][0]


@pytest.mark.parametrize("change", [in_two_units, with_late_errors])
def test_chunks_that_disagree_are_read_whole(table, change, tmp_path, monkeypatch):
    change(table).to_csv(tmp_path / "gaia.csv", index=False)
    whole = outcome(tmp_path / "gaia.csv")
    use_small_chunks(monkeypatch)
    assert whole[0] and outcome(tmp_path / "gaia.csv") == whole


@pytest.mark.parametrize(
    "written",
    [{"encoding": "utf-16"}, {"lineterminator": "\r"}, {"lineterminator": "\r\n"}, {"sep": ";"}],
    ids=str,
)
def test_every_spelling_of_the_text_is_read_alike(table, written, tmp_path, monkeypatch):
    table.to_csv(tmp_path / "gaia.csv", index=False, **written)
    monkeypatch.setattr(text_format, "_FEWEST_BYTES_FOR_PANDAS", 0)
    whole = outcome(tmp_path / "gaia.csv")
    use_small_chunks(monkeypatch)
    assert len(whole[0]) == 100 and outcome(tmp_path / "gaia.csv") == whole


def test_a_real_bulk_file_in_chunks(shared, monkeypatch):
    path = min((shared / "data/gaia").iterdir())
    whole = outcome(path)
    use_small_chunks(monkeypatch)
    monkeypatch.setattr(large_gaia_tables, "CHUNK_BYTES", 300_000)
    monkeypatch.delattr(inputs, "read_tables")
    assert len(whole[0]) > 3000 and outcome(path) == whole


def test_a_cut_file_is_refused(table, tmp_path, monkeypatch):
    packed = gzip.compress(table.to_csv(index=False).encode())
    (tmp_path / "gaia.csv.gz").write_bytes(packed[:-200])
    use_small_chunks(monkeypatch)
    spectra, (problem,) = outcome(tmp_path / "gaia.csv.gz")
    assert not spectra and "damaged or cut short" in problem


def test_reading_can_be_stopped_inside_a_file(table, tmp_path, monkeypatch):
    def stop_halfway(stage, done, total):
        if done > total / 2:
            raise CancelledError

    table.to_csv(tmp_path / "gaia.csv", index=False)
    use_small_chunks(monkeypatch)
    with pytest.raises(CancelledError):
        read_inputs([tmp_path / "gaia.csv"], progress=stop_halfway)


def test_threads_leave_the_callers_warning_filters_alone(table, tmp_path, monkeypatch):
    read_csv = pd.read_csv

    def held_up(*arguments, **keywords):
        """pandas sets filters of its own for a moment, in which its thread may have to wait."""
        with warnings.catch_warnings(action="always"):
            time.sleep(0.003)
        return read_csv(*arguments, **keywords)

    table.to_csv(tmp_path / "gaia.csv", index=False)
    use_small_chunks(monkeypatch)
    monkeypatch.setattr(pd, "read_csv", held_up)
    filters = list(warnings.filters)
    assert len(read_inputs([tmp_path / "gaia.csv"]).spectra) == 100
    assert warnings.filters == filters
