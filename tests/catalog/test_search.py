import json
import socket
from dataclasses import replace
from datetime import date

import pytest
from werkzeug import Response

import asterview
from asterview.catalog.data_import import import_data
from asterview.catalog.names import suggestions
from asterview.catalog.queries import is_search, parse_search, rejoin
from asterview.catalog.search import search
from asterview.settings import change_settings, settings_path
from asterview.spectra.asteroid import Asteroid
from asterview.spectra.duplicates import without_copies
from tests.built_services import GAIA_LETTERS, MAINTENANCE
from tests.made_up import gaia_table, points


def found(text, **options):
    outcome = search([text], **options)
    assert not outcome.problems
    return [str(one.asteroid) for one in outcome.found]


def problem(text):
    (error,) = search([text]).problems.values()
    return error


@pytest.fixture
def named(tmp_path):
    names = [
        *("4 Vesta (A807 FA)", "3200 Phaethon (1983 TB)", "320001 (2007 DA1)", "1998 Titius"),
        *("2867 Steins", "2357 O'Neill", "2309 Mr. Spock", "(1998 KY26)", "4464 Vulcano"),
    ]
    reply = {"fields": ["full_name", "a"], "data": [[name, "2.5"] for name in names]}
    (tmp_path / "sbdb_query.json").write_text(json.dumps(reply))
    import_data(tmp_path / "sbdb_query.json")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *((text, "(4) Vesta") for text in ("4", "(4)", "(4) Vesta", " VESTA ", "00004", "A807 FA")),
        *((text, "1998 KY26") for text in ("1998 KY26", "1998ky26", "J98K26Y", "(1998 KY26)")),
        ("3200", "(3200) Phaethon"),
        ("W0001", "(320001) 2007 DA1"),
        ("1983 TB", "(3200) Phaethon"),
        ("1998", "(1998) Titius"),
        ("Šteins", "(2867) Steins"),
        ("o\N{RIGHT SINGLE QUOTATION MARK}neill", "(2357) O'Neill"),
        ("mr. spock", "(2309) Mr. Spock"),
    ],
)
def test_every_spelling_finds_its_asteroid(named, text, expected):
    assert found(text) == [expected]


def test_lists_ranges_and_completion(named):
    assert found("3200; vesta, 4") == ["(3200) Phaethon", "(4) Vesta"]
    assert [q.asteroid.number for q in parse_search("7 - 5 9")[0]] == [5, 6, 7, 9]
    assert "at most" in str(problem("1-9999999"))
    assert suggestions("v") == ["(4) Vesta", "(4464) Vulcano"]
    assert suggestions("3200") == ["(3200) Phaethon"]
    assert suggestions("%") == suggestions("'") == []
    assert rejoin(["1998", "KY26", "4", "5"]) == ["1998 KY26", "4", "5"]


def test_what_names_no_asteroid(named):
    assert problem("3200 Vesta").choices == ("(3200) Phaethon", "(4) Vesta")
    assert problem("vul").choices == ("(4464) Vulcano",)
    assert "not an asteroid's" in str(problem("x' OR 1=1 --"))
    assert "not a valid designation" in str(problem("1998 KI26"))
    assert not any(map(is_search, ["vesta.txt", "night/vesta", "", "0"]))


def test_a_local_result_has_spectra_classes_and_parameters(imported):
    (five,) = asterview.lookup(5)
    sources = [spectrum.source.partition(":")[0] for spectrum in five.spectra]
    assert sources == ["Gaia DR3", "SMASS II", "DeMeo spectra"]
    assert [result.class_ for result in asterview.classify(5)] == ["V"] * 3
    assert ("Bus", "V", "Bus & Binzel 2002") in [tuple(vars(x).values()) for x in five.classes]
    assert five.parameters["albedo"].origin == "measured, Small-Body Database"


def test_an_infrared_copy_gives_its_time_to_the_spliced_spectrum():
    whole = asterview.from_arrays(*points("S", "visnir"))
    wavelength, values, _ = points("S", "visnir")
    infrared = asterview.from_arrays(wavelength[40:], 0.7 * values[40:], time=date(2020, 1, 2))
    visible = asterview.from_arrays(wavelength[:45], values[:45])
    other_night = replace(whole, reflectance=points("S", "visnir", seed=1)[1])
    kept = without_copies([infrared, visible, whole, other_night])
    assert [(len(s.wavelength), s.time) for s in kept] == [
        (201, date(2020, 1, 2)), (45, None), (201, None)
    ]  # fmt: skip


def test_a_fresh_install_asks_the_services_once(services):
    (result,) = asterview.classify("vesta")
    assert (str(result.spectrum.asteroid), result.class_) == ("(4) Vesta", "V")
    assert result.parameters == {"albedo": 0.42, "a": 2.36, "e": 0.09, "i": 7.1}
    asked = len(services.requests)
    assert asterview.classify(4)[0].probability == result.probability
    assert asterview.classify("Vesta", offline=True)[0].probability == result.probability
    assert len(services.requests) == asked == 2


def test_a_long_list_goes_in_batches_and_none_is_lost(services):
    results = asterview.classify("1-170", parameters=False)
    assert "".join(result.class_ for result in results) == GAIA_LETTERS
    counts = [len(services.asked(name)) for name in ("gaia_tap", "sbdb_query", "sbdb")]
    assert counts == [2, 2, 0]


def test_files_and_offline_searches_ask_nothing(services, cli, tmp_path):
    gaia_table().to_csv(tmp_path / "g.csv", index=False)
    status, output, message = cli("classify", tmp_path / "g.csv", "vesta.txt")
    assert (status, output.count("gaia"), "no such file" in message) == (1, 3, True)
    assert "offline" in cli("classify", "4", "--offline")[2]
    assert services.requests == []


def test_an_asteroid_that_gaia_lacks_still_shows_what_is_known(services, cli):
    status, output, _ = cli("lookup", "Bennu")
    assert status == 0
    assert "Gaia DR3 has no spectrum" in output and "2.36 au" in output and "SMASS II" in output


def test_names_stay_text(services):
    assert found("O'Neill") == ["(2357) O'Neill"]
    assert services.asked("sbdb")[0]["sstr"] == "O'Neill"
    assert "IN (2357)" in services.asked("gaia_tap")[0]["QUERY"]


def test_unknown_and_ambiguous(services, cli):
    assert "knows no such object" in str(problem("Nobody"))
    assert problem("Twin").choices == ("(4) Vesta", "2001 VB")
    assert "try (4) Vesta or 2001 VB" in cli("classify", "Twin")[2]


@pytest.mark.parametrize(("service", "text"), [("gaia_tap", 4), ("sbdb", "Vesta")])
@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("maintenance", "may be under maintenance"),
        ("error", "HTTP 503"),
        ("nonsense", "cannot be read"),
        ("truncated", "cut short"),
        ("silence", "did not answer within 0.3 s"),
    ],
)
def test_each_fault_has_its_message_and_is_not_cached(services, service, text, fault, words):
    change_settings(timeout=0.3 if fault == "silence" else None)
    services.faults[service] = {
        "maintenance": Response(MAINTENANCE),
        "error": Response(status=503),
        "nonsense": Response("[1, 2"),
        "truncated": Response(iter([b"<?xml"]), headers={"Content-Length": "999"}),
        "silence": services.hang,
    }[fault]
    with pytest.raises(asterview.AsterViewError, match=words):
        asterview.classify(text)
    services.faults.clear()
    change_settings(timeout=None)
    assert asterview.classify(text)[0].class_ == "V"


def test_an_unreachable_service_leaves_what_is_held(imported, services):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        change_settings(sbdb=f"http://127.0.0.1:{deaf.getsockname()[1]}")
        assert "cannot be reached" in str(problem("Bennu"))
        outcome = search(["125"])
    assert len(outcome.found[0].spectra) == 1
    assert "parameters may be missing" in outcome.warnings[0]


def test_recorded_replies_of_jpl(services, shared):
    def serving(name, status=200):
        services.faults["sbdb"] = Response((shared / "replies" / name).read_bytes(), status)

    serving("sbdb/25143_phys.json")
    (itokawa,) = asterview.lookup("Itokawa")
    assert itokawa.asteroid == Asteroid(25143, "Itokawa")
    assert "albedo" not in itokawa.parameters and itokawa.classes[0].class_ == "S(IV)"
    serving("sbdb/astroquery_2018_phaethon.json")
    assert asterview.lookup(3200)[0].parameters["H"].value == 14.6
    serving("sbdb/2024YR4_phys.json")
    assert found("2024 YR4") == ["2024 YR4"]
    serving("sbdb/67P_phys.json")
    assert "is a comet" in str(problem("67P"))
    serving("sbdb/missing.json")
    assert "no such object" in str(problem("Nobody"))
    serving("transcribed/sbdb_ambiguous_141P.json", 300)
    assert len(problem("141P").choices) == 3


def test_settings(cli):
    assert "starts with http" in cli("settings", "sbdb", "nowhere")[2]
    assert "no such setting" in cli("settings", "colour", "red")[2]
    assert cli("settings", "timeout", "5")[0] == 0
    assert json.loads(settings_path().read_text()) == {"format": 1, "offline": True, "timeout": 5}
    settings_path().write_text('{"format": 2}')
    assert "newer version" in cli("settings", "timeout", "6")[2]
    assert settings_path().read_text() == '{"format": 2}'


def test_bennus_misfiled_spectrum_is_left_out(shared):
    for pattern in ("gbo.ast.mithneos*", "binzel2019*"):
        import_data(*(shared / "data/ground").glob(pattern))
    assert [result.group for result in asterview.classify(101955)] == ["C"]
