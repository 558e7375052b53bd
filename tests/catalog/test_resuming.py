"""A download goes on from what came before, and never joins two versions."""

import json
import re

import pytest
from werkzeug import Response

from asterview import folders
from asterview.catalog.datasets import DATASETS
from asterview.catalog.downloads import download
from asterview.errors import CancelledError
from tests.built_services import NAMES

NAME, KEY = "class_asteroids.csv", "mahlke-classes"


def version(letter):
    """Two versions have one length, so that a splice of them would read well."""
    rows = (f"Body{number},{number},{letter},{'0' * 200}\n" for number in range(1, 2001))
    return ("name,number,class_,rest\n" + "".join(rows)).encode()


class Archive:
    """A file server that breaks off each reply after `most` bytes, and can then be down."""

    def __init__(self, services, header="ETag"):
        self.content, self.header, self.mark = version("S"), header, '"one"'
        self.most, self.replies_left, self.sent = None, 99, 0
        self.heeds_range = self.heeds_condition = True
        services.faults["classy"] = self

    def __call__(self, request):
        if not self.replies_left:
            return Response(status=503)
        self.replies_left -= 1
        headers, start, size = {self.header: self.mark}, 0, len(self.content)
        asked = re.fullmatch(r"bytes=(\d+)-", request.headers.get("Range", ""))
        is_current = request.headers.get("If-Range") == self.mark or not self.heeds_condition
        if asked and self.heeds_range and is_current:
            start = int(asked[1])
            headers["Content-Range"] = f"bytes {start}-{size - 1}/{size}"
        body = self.content[start:][: self.most]
        self.sent += len(body)
        headers["Content-Length"] = str(size - start)
        return Response(iter([body]), 206 if start else 200, headers)

    def break_off_once(self, cli):
        self.most, self.replies_left = 100_000, 1
        status, _, message = cli("data", "download", KEY)
        assert (status, DATASETS[KEY].is_held) == (1, False)
        self.most, self.replies_left = None, 99
        return message


def stored():
    return (DATASETS[KEY].folder / NAME).read_bytes()


def leftovers():
    return list(folders.user_cache().glob("partial-downloads/*"))


def test_a_connection_that_keeps_breaking_still_brings_the_file(services, cli):
    archive = Archive(services)
    archive.most = 70_000
    assert cli("data", "download", KEY)[0] == 0
    assert (stored(), archive.sent, leftovers()) == (archive.content, len(archive.content), [])


@pytest.mark.parametrize("header", ["ETag", "Last-Modified"])
def test_a_later_run_fetches_only_the_rest(services, cli, header):
    archive = Archive(services, header)
    assert "goes on from what has come" in archive.break_off_once(cli)
    assert cli("data", "download", KEY)[0] == 0
    assert (stored(), archive.sent) == (archive.content, len(archive.content))


def test_a_cancelled_download_is_resumed(services):
    archive = Archive(services)

    def cancel(stage, done, total):
        if done > 100:
            raise CancelledError

    with pytest.raises(CancelledError):
        download([KEY], progress=cancel)
    archive.sent = 0
    assert download([KEY]).problems == []
    assert stored() == archive.content and archive.sent < len(archive.content) - 100_000


@pytest.mark.parametrize(
    "server", ["proper", "ignores the condition", "ignores the range", "weak tag", "no tag"]
)
def test_a_file_that_has_changed_is_fetched_whole(services, cli, server):
    archive = Archive(services, "X-Other" if server == "no tag" else "ETag")
    archive.heeds_condition = server == "proper"
    archive.heeds_range = server != "ignores the range"
    if server == "weak tag":
        archive.mark = 'W/"alike"'
    archive.break_off_once(cli)
    archive.content = version("C")
    if server != "weak tag":
        archive.mark = '"two"'
    assert cli("data", "download", KEY)[0] == 0
    assert stored() == version("C")


def pages_asked(services):
    return [values["limit-from"] for values in services.asked("sbdb_query")]


def fail_second_page(services, times):
    def answer(request):
        if 0 < pages_asked(services).count("100") <= times:
            return Response(status=503)
        return services.usual_answer(request)

    services.faults["sbdb_query"] = answer


def test_one_503_costs_one_page(services):
    fail_second_page(services, times=1)
    assert download(["sbdb"]).records == {"sbdb": 163}
    assert pages_asked(services) == ["0", "100", "100"]


def test_pages_are_kept_for_the_next_run(services):
    fail_second_page(services, times=4)
    assert "HTTP 503" in download(["sbdb"]).problems[0]
    assert download(["sbdb"]).records == {"sbdb": 163}
    assert (pages_asked(services).count("0"), leftovers()) == (1, [])


def test_pages_of_a_table_that_has_changed_are_not_joined(services, monkeypatch):
    fail_second_page(services, times=4)
    download(["sbdb"])
    monkeypatch.delitem(NAMES, 7)
    assert download(["sbdb"]).records == {"sbdb": 162}
    (file,) = DATASETS["sbdb"].files()
    assert [int(row[0].split()[0]) for row in json.loads(file.read_bytes())["data"]] == sorted(
        NAMES
    )


def test_a_service_that_repeats_its_first_page_is_refused(services):
    page = {"fields": ["full_name"], "data": [["1 Ceres"], ["2 Pallas"]], "count": 4}
    services.faults["sbdb_query"] = Response(json.dumps(page))
    assert "pages repeat" in download(["sbdb"]).problems[0]
    assert not DATASETS["sbdb"].is_held
