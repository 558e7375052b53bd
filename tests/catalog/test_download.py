import errno
import gzip
import io
import shutil
import zipfile

import pytest
from werkzeug import Response

import asterview
from asterview.catalog.datasets import DATASETS
from asterview.catalog.downloads import download
from asterview.errors import CancelledError
from asterview.readers import limits
from tests.built_services import MAINTENANCE, everything_held
from tests.made_up import gaia_table

SMASS = "smass2data.tar.gz"


def zipped(name, content):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return stream.getvalue()


def test_downloads_make_searches_local(services, data_folder, cli):
    services.files[SMASS] = (data_folder / SMASS).read_bytes()
    taxonomy = (data_folder / "taxonomy10.tab").read_bytes()
    services.files["ast_taxonomy_v1.1.zip"] = zipped("v1/data/taxonomy10.tab", taxonomy)
    status, output, message = cli("data", "download", "smass2", "taxonomy", "sbdb")
    assert (status, "Bus & Binzel" in output, "about 132 MB" in message) == (0, True, True)
    (bennu, five) = asterview.lookup(["Bennu", 5], offline=True)
    assert bennu.parameters["a"].value == 2.36  # It is on the second page.
    assert (len(five.spectra), five.classes[0].class_) == (1, "V")
    assert "downloaded already" in cli("data", "download", "smass2")[2]


def test_a_retry_fetches_only_what_is_missing(services, cli):
    table = gaia_table("CSVX" * 5)
    files = {
        name: gzip.compress(table[table["number_mp"] == number].to_csv(index=False).encode())
        for number, name in enumerate(DATASETS["gaia"].downloads, 1)
    }
    services.files = dict(list(files.items())[:7])
    assert "HTTP 404" in cli("data", "download", "gaia")[2]
    assert "7 of 20 files" in cli("data", "status")[1]
    services.files = files
    assert download(["gaia"]).records == {"gaia": 13}
    assert len(services.asked("gaia_files")) == 21
    assert len(asterview.classify("1-20", offline=True)) == 20


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("maintenance", "under maintenance"),
        ("dropped", "reply of 127.0.0.1"),
        ("half", "cut short"),
        ("full", "the disk is full"),
    ],
)
def test_a_failed_download_keeps_what_was_held(
    imported, services, data_folder, monkeypatch, fault, words
):
    good, before = (data_folder / SMASS).read_bytes(), everything_held()
    services.files[SMASS] = {
        "maintenance": MAINTENANCE,
        "dropped": Response(iter([good[:99]]), headers={"Content-Length": str(len(good))}),
        "half": good[: len(good) // 2],
        "full": good,
    }[fault]

    def fill_disk(source, target):
        target.write_bytes(b"part")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(shutil, "copyfile", fill_disk)
    (problem,) = download(["smass2"], again=["smass2"]).problems
    assert words in problem
    assert everything_held() == before


def test_archives_that_escape_or_swell_are_refused(services, data_folder, monkeypatch):
    taxonomy = (data_folder / "taxonomy10.tab").read_bytes()
    services.files["ast_taxonomy_v1.1.zip"] = zipped("../../taxonomy10.tab", taxonomy)
    assert "outside its own folder" in download(["taxonomy"]).problems[0]
    monkeypatch.setattr(limits, "MAX_ARCHIVE_BYTES", len(taxonomy) - 1)
    services.files["ast_taxonomy_v1.1.zip"] = zipped("taxonomy10.tab", taxonomy)
    assert "unpack" in download(["taxonomy"]).problems[0]
    assert everything_held() == {}


def test_a_cancel_does_not_wait_for_the_server(services):
    services.faults["smass"] = services.hang

    def cancel(*_):
        if services.requests:
            raise CancelledError

    with pytest.raises(CancelledError):
        download(["smass2"], progress=cancel)
    assert everything_held() == {}


def test_a_set_without_an_address_says_so(services, cli):
    assert "can only be imported" in cli("data", "download", "binzel")[2]
