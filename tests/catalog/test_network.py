"""Retries, deadlines, certificates, and what is made of a service's replies."""

import ipaddress
import json
import socket
import ssl
import sys
import threading
import time
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from pytest_httpserver import HTTPServer
from werkzeug import Response

import asterview
from asterview.catalog.index import cache_path
from asterview.catalog.search import search
from asterview.catalog.services import http
from asterview.catalog.services.horizons import fetch_geometry
from asterview.errors import CancelledError, ServiceError
from asterview.progress import silent
from asterview.settings import change_settings, load_settings
from tests.built_services import tap_reply
from tests.made_up import gaia_table


def failing_first(services, name, *replies):
    waiting = list(replies)
    services.faults[name] = lambda request: (
        waiting.pop(0) if waiting else services.usual_answer(request)
    )


def sbdb_reply(full_name, des_alt=None, **parts):
    described = {"fullname": full_name, "kind": "an", "des_alt": des_alt}
    return Response(json.dumps({"object": described, **parts}))


def geometry(target="4"):
    return fetch_geometry(target, [2460000.5], load_settings(), silent)


@pytest.mark.parametrize("name", ["sbdb", "gaia_tap"])
def test_a_busy_service_and_a_dropped_reply_are_tried_again(services, cli, name):
    dropped = Response(iter([b"{"]), headers={"Content-Length": "999"})
    failing_first(services, name, Response(status=503), dropped, Response(status=429))
    status, output, _ = cli("classify", "Vesta")
    assert (status, "Vesta" in output, len(services.asked(name))) == (0, True, 4)


def test_the_pauses_grow_and_follow_retry_after(services, monkeypatch):
    monkeypatch.setattr(http.RETRY, "backoff_factor", 0.1)
    times = []

    def busy(request):
        times.append(time.monotonic())
        return Response(status=503, headers={"Retry-After": "1"} if len(times) == 1 else {})

    services.faults["horizons"] = busy
    with pytest.raises(ServiceError, match="HTTP 503"):
        geometry()
    assert len(times) == 4
    for before, after, least in zip(times, times[1:], (1, 0.2, 0.4), strict=False):
        assert after - before >= least


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (Response(status=404), "HTTP 404"),
        (Response(status=503, headers={"Retry-After": "3600"}), "a pause of 60 minutes"),
    ],
)
def test_what_will_not_pass_soon_is_asked_once(services, cli, reply, words):
    services.faults["sbdb"] = reply
    assert words in cli("lookup", "Vesta")[2]
    assert len(services.requests) == 1


def test_a_cancel_ends_a_pause(services):
    services.faults["sbdb"] = Response(status=503, headers={"Retry-After": "100"})
    reports = []

    def cancel_soon(*_):
        reports.extend(services.requests)
        if len(reports) > 5:
            raise CancelledError

    with pytest.raises(CancelledError):
        search(["Vesta"], progress=cancel_soon)
    assert len(services.requests) == 1


@pytest.mark.parametrize(
    ("start", "drop"),
    [
        (b"HTTP/1.1 200 OK\r\nX-Slow: ", b"x"),
        (b"HTTP/1.1 200 OK\r\nContent-Length: 9999\r\n\r\n", b" "),
        (b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n", b"1\r\n \r\n"),
    ],
    ids=["headers", "body", "chunks"],
)
@pytest.mark.parametrize("command", [("lookup", "Vesta"), ("data", "download", "smass2")])
def test_a_dripping_reply_meets_the_deadline(services, cli, start, drop, command):
    finished = threading.Event()

    def drip(listener):
        with listener.accept()[0] as connection:
            connection.recv(4096)
            connection.sendall(start)
            for _ in range(400):
                if finished.wait(0.05) or not try_to_send(connection):
                    return

    def try_to_send(connection):
        try:
            return connection.send(drop)
        except OSError:
            return 0

    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        change_settings(sbdb=address, smass=address, timeout=0.4)
        threading.Thread(target=drip, args=(listener,), daemon=True).start()
        status, _, message = cli(*command)
        finished.set()
    assert (status, "did not answer within 0.4 s" in message) == (1, True)


def write_certificate(path):
    """A key, and a certificate for the loopback address that signs itself."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=An institute")
    loopback = x509.IPAddress(ipaddress.ip_address("127.0.0.1"))
    builder = x509.CertificateBuilder(
        name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1)
    ).add_extension(x509.SubjectAlternativeName([loopback]), critical=False)
    pem = serialization.Encoding.PEM
    private = key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    path.write_bytes(private + builder.sign(key, hashes.SHA256()).public_bytes(pem))
    return path


def test_a_certificate_is_judged_by_the_systems_store(services, cli, tmp_path, monkeypatch):
    certificate = write_certificate(tmp_path / "institute.pem")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate)
    with HTTPServer("127.0.0.1", ssl_context=context) as server:
        server.expect_request("/").respond_with_response(sbdb_reply("4 Vesta (A807 FA)"))
        change_settings(sbdb=server.url_for("/"))
        message = cli("lookup", "Vesta")[2]
        assert "the certificate of JPL's Small-Body Database is not trusted (" in message
        if sys.platform == "linux":
            monkeypatch.setenv("SSL_CERT_FILE", str(certificate))  # It stands for the store.
            assert "(4) Vesta" in cli("lookup", "Vesta")[1]


TAP_ERROR = (
    '<VOTABLE version="1.3"><RESOURCE type="results"><INFO name="QUERY_STATUS" value="ERROR">'
    "Unknown table &quot;sso&quot;</INFO></RESOURCE></VOTABLE>"
)


@pytest.mark.parametrize("status", [200, 400, 500])
def test_each_services_own_words_are_passed_on(services, cli, status):
    services.faults["gaia_tap"] = Response(TAP_ERROR, status)
    assert 'Unknown table "sso"' in cli("classify", 4)[2]
    refusal = Response(json.dumps({"code": str(status), "message": "invalid field"}), status)
    services.faults["sbdb"] = services.faults["sbdb_query"] = refusal
    assert "invalid field" in cli("lookup", "Pallas")[2]
    assert "invalid field" in cli("data", "download", "sbdb")[2]
    header = "API VERSION: 1.2\n" + "A line about the target\n" * 30 + "*" * 79
    services.faults["horizons"] = Response(f"{header}\nNo ephemeris prior to 1599\n", status)
    with pytest.raises(ServiceError, match="No ephemeris prior to 1599"):
        geometry()


def test_recorded_replies_of_horizons_are_checked(services, shared):
    def serving(name):
        services.faults["horizons"] = Response((shared / "replies/horizons" / name).read_bytes())

    serving("tlist_error.txt")
    with pytest.raises(ServiceError, match=r"\(BATVAR: no TLIST values found"):
        geometry()
    serving("ceres_ephemerides_single.txt")
    with pytest.raises(ServiceError, match="it is about 1 Ceres"):
        fetch_geometry("4", [2451544.5], load_settings(), silent)
    with pytest.raises(ServiceError, match="for other times"):
        geometry("1")


def test_horizons_is_asked_by_designation(services):
    assert geometry("1998 KY26")[0].tolist() == [15]


@pytest.mark.parametrize("text", ["2024 YR4", "Pallas", "Pal*"])
def test_jpls_reply_about_another_asteroid_is_not_kept(services, cli, text):
    services.faults["sbdb"] = sbdb_reply("4 Vesta (A807 FA)")
    status, _, message = cli("lookup", text)
    assert (status, "it is about 4 Vesta" in message, cache_path().exists()) == (1, True, False)


def test_a_former_designation_is_the_same_asteroid(services):
    services.faults["sbdb"] = sbdb_reply("1 Ceres (A801 AA)", [{"des": "1943 XB"}])
    assert str(asterview.lookup("1943 XB")[0].asteroid) == "(1) Ceres"


def test_jpls_rows_about_other_asteroids_are_not_kept(services):
    rows = {"fields": ["full_name", "a"], "data": [["999 Zachia", "2.6"]], "count": 1}
    services.faults["sbdb_query"] = Response(json.dumps(rows))
    assert "it holds 999 Zachia" in search(["1-9"]).warnings[0]
    services.faults.clear()
    assert search(["1-9"]).records()[0].parameters["a"].value == 2.36


@pytest.mark.parametrize(
    ("parts", "known"),
    [
        ({"phys_par": [{"name": "H", "value": "3.2"}]}, {"H": 3.2}),
        ({"orbit": None, "phys_par": [{"name": "H", "value": "3.2"}]}, {"H": 3.2}),
        ({"orbit": {"elements": [{"name": "a", "value": "2.4"}]}, "phys_par": None}, {"a": 2.4}),
    ],
)
def test_a_record_with_a_part_missing_keeps_the_rest(services, parts, known):
    services.faults["sbdb"] = sbdb_reply("4 Vesta (A807 FA)", **parts)
    (vesta,) = asterview.lookup("Vesta")
    assert {key: fact.value for key, fact in vesta.parameters.items()} == known


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        (lambda table: table[table["number_mp"] == 2], "it holds (2)"),
        (lambda table: table[:0][["source_id"]], "no table of reflectance spectra"),
        (lambda table: table[:9], "cut short"),
    ],
)
def test_a_wrong_reply_of_gaia_is_not_taken_for_no_spectrum(services, cli, rows, words):
    services.faults["gaia_tap"] = tap_reply(rows(gaia_table()))
    assert words in cli("classify", 1)[2]
    services.faults.clear()
    assert len(asterview.lookup(1)[0].spectra) == 1
