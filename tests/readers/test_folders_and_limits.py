import gzip
import shutil

import pytest

import asterview
from asterview.errors import ReadError
from asterview.readers import limits, read_inputs
from tests.made_up import as_text, points, write


@pytest.fixture
def survey(tmp_path):
    folder = tmp_path / "survey"
    (folder / "data").mkdir(parents=True)
    write(folder / "data/a000004.[2]")
    write(folder / "data/a000004.spfit.[2]")
    (folder / "data/a000001.txt.gz").write_bytes(gzip.compress(as_text(*points("C")).encode()))
    (folder / "data/a000002.txt").write_text("")
    (folder / "aareadme.txt").write_text("About this survey")
    (folder / "index.tab").write_text("1 Ceres 1999-01-01 ESO\n4 Vesta 1999-01-02 ESO\n")
    (folder / "plot.png").write_bytes(b"\x89PNG")
    return folder


@pytest.mark.parametrize("packing", [None, "zip", "tar", "gztar", "xztar"])
def test_a_survey_loads_its_spectra_reports_its_faults_and_counts_the_rest(survey, packing):
    given = shutil.make_archive(survey, packing, survey) if packing else survey
    reading = read_inputs([given])
    assert [spectrum.asteroid.number for spectrum in reading.spectra] == [1, 4]
    assert [(p.file.name, str(p.error)) for p in reading.problems] == [
        ("a000002.txt", "the file is empty")
    ]
    assert len(reading.skipped) == 4


def test_a_file_that_is_named_is_never_skipped(survey):
    reading = read_inputs([survey / "aareadme.txt", survey / "data/a000004.spfit.[2]"])
    assert (len(reading.spectra), len(reading.problems), reading.skipped) == (1, 1, [])


def test_missing_and_empty_inputs(tmp_path):
    (tmp_path / "broken.zip").write_bytes(b"PK\3\4 cut short")
    (tmp_path / "nothing").mkdir()
    names = ["absent.txt", "broken.zip", "nothing", "x" * 300]
    causes = {
        p.file.name: str(p.error) for p in read_inputs([tmp_path / n for n in names]).problems
    }
    assert causes.keys() == set(names)
    assert causes["absent.txt"] == "no such file or folder"
    assert "damaged" in causes["broken.zip"]
    assert causes["nothing"] == "the folder is empty"


@pytest.mark.parametrize(
    ("limit", "value", "packing", "cause"),
    [
        ("MAX_FILE_BYTES", 1000, None, "larger than"),
        ("MAX_POINTS", 100, None, "more than 100 points"),
        ("MAX_COLUMNS", 2, None, "more than 2 columns"),
        ("MAX_ARCHIVE_BYTES", 1000, "zip", "unpacks to more"),
        ("MAX_ARCHIVE_BYTES", 1000, "gztar", "unpacks to more"),
        ("MAX_ARCHIVE_FILES", 3, "zip", "3 files"),
    ],
)
def test_input_past_a_limit_is_refused(survey, monkeypatch, limit, value, packing, cause):
    given = shutil.make_archive(survey, packing, survey) if packing else survey / "data/a000004.[2]"
    if limit == "MAX_COLUMNS":
        given.write_text("0.5 1 2 3 4 5\n" * 60)
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(ReadError, match=cause):
        asterview.read(given)


def test_gzip_cannot_swell_past_the_limit(tmp_path, monkeypatch):
    (tmp_path / "s.gz").write_bytes(gzip.compress(b"0" * 10**6))
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 10**5)
    with pytest.raises(ReadError, match="unpacks to more"):
        asterview.read(tmp_path / "s.gz")
