import gzip
import shutil

import numpy as np
import pandas as pd
import pytest
from astropy.table import Table

import asterview
from asterview.catalog.asteroid_record import record_of
from asterview.catalog.data_import import import_data
from asterview.catalog.families import proper_elements_of
from asterview.catalog.own_tables import own_tables
from asterview.catalog.parameters import Fact, tabled_values
from asterview.errors import DataError
from asterview.spectra.asteroid import Asteroid
from asterview.spectra.parameters import ORBIT
from tests.built_services import everything_held
from tests.made_up import gaia_table, read_text

NYSA = Asteroid(44)


@pytest.fixture
def hold(tmp_path):
    def write_and_import(text, name="mine.csv", **options):
        (tmp_path / name).write_text(text, "utf-8")
        return import_data(tmp_path / name, **options)

    return write_and_import


def values(asteroid=NYSA):
    facts = record_of(asteroid).parameters
    return {key: round(fact.value, 6) for key, fact in facts.items()}


@pytest.mark.parametrize(
    "text",
    [
        "number,albedo,albedo_err,diameter\n44,0.48,0.02,70.6\n",
        "Name;p_V;±;D (m)\nNysa;0,48;0,02;70600\n",
        "My albedos\n\nasteroid\tAlbedo [%]\terr\tdiam_km\n(44) Nysa\t48\t2\t70.6\n",
        "#VizieR\nrecno|MPC|e_pV|pV|Diam\n | | | |m\n--|--|--|--|--\n1|00044|0.02|0.48|70600\n",
        "# number pV dpV D\n44 0.48 0.02 70.6\n",
        'No,name,albedo,diameter,remark\n1,Nysa,0.48 ± 0.02,70.6 km,"two\nlines"\n',
        "number,pV,e_pV,D\n44,0.3,0.1,-9.99\n44,0.48,0.02,999\n44,-0.999,0.001,70.6\n",
    ],
)
def test_spellings_and_units_give_the_same_values(hold, text):
    assert hold(text).records == {"mine.csv": 1}
    assert values() == {"albedo": 0.48, "diameter": 70.6}
    assert record_of(NYSA).parameters["albedo"].error == pytest.approx(0.02)


@pytest.mark.parametrize("suffix", ["csv.gz", "xlsx", "json", "ecsv", "vot", "fits"])
def test_formats(tmp_path, suffix):
    frame = pd.DataFrame({"name": ["Nysa", "1998 KY26"], "albedo": [0.48, 0.52]})
    path = tmp_path / f"mine.{suffix}"
    if suffix == "csv.gz":
        path.write_bytes(gzip.compress(frame.to_csv(index=False).encode()))
    elif suffix == "xlsx":
        frame.to_excel(path, index=False, startrow=2)
    elif suffix == "json":
        frame.to_json(path, orient="records")
    else:
        table = Table.from_pandas(frame.assign(albedo=[48, 52]), units={"albedo": "%"})
        if suffix != "ecsv":  # The others have no per cent.
            table = Table.from_pandas(frame)
        table.write(path, format={"vot": "votable"}.get(suffix))
    import_data(tmp_path)
    assert values() == {"albedo": 0.48}
    assert asterview.lookup("1998 KY26")[0].parameters["albedo"].value == pytest.approx(0.52)


def test_a_value_keeps_its_error_and_source_and_reaches_the_classifier(hold):
    hold("number,albedo,albedo_err,ref\n1,0.05,0.01,IRAS\n2,0.06,,assumed\n")
    assert record_of(Asteroid(1)).parameters["albedo"] == Fact(
        0.05, "mine.csv", False, "IRAS", 0.01
    )
    assert record_of(Asteroid(2)).parameters["albedo"].assumed
    spectra = read_text(gaia_table("CC").to_csv(index=False))
    assert [one.parameters for one in asterview.classify(spectra)] == [{"albedo": 0.05}, {}]


def test_the_latest_table_wins_until_it_is_removed(imported, hold, cli):
    five = Asteroid(5)
    hold("number,albedo,albedo_err,period\n5,0.1,0.01,3\n", "b.csv")
    hold("number,albedo\n5,0.2\n", "a.csv")
    import_data(own_tables()[1].folder)  # Rebuilding an index is no new import.
    assert tabled_values([five], ["albedo", "period", "a"]).tolist() == [[0.2, 3, 2.5]]
    assert (values(five)["albedo"], values(five)["period"]) == (0.2, 3)
    assert record_of(five).parameters["albedo"].error is None
    assert "albedo, period" in cli("data", "status")[1]
    assert cli("data", "remove", "a.csv")[0] == 0
    assert values(five)["albedo"] == 0.1
    status, _, message = cli("data", "remove", "../sbdb")
    assert (status, "b.csv" in message) == (1, True)
    cli("data", "remove", "B.csv")
    assert values(five)["albedo"] == 0.35


@pytest.mark.parametrize("smaller", ["number,albedo\n44,0.1\n", "number,H\n44,7\n45,7\n"])
def test_a_table_that_would_lose_values_needs_consent(hold, smaller):
    hold("number,albedo\n44,0.48\n45,0.04\n")
    assert list(hold(smaller).shrinking) == ["mine.csv"]
    assert values() == {"albedo": 0.48}
    hold(smaller, allow_shrink=True)
    assert values() != {"albedo": 0.48}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("mine.csv", "number,ap,ep,sin_ip\n44,2.42,0.17,0.5\n"),
        ("mine.csv", "number,a,e,sin(i)\n44,2.42,0.17,0.5\n"),
        ("proper.csv", "number,a,e,i\n44,2.42,0.17,30\n"),
    ],
)
def test_proper_elements_are_not_the_orbit(hold, name, text):
    hold(text, name)
    assert values() == {}
    assert np.isnan(tabled_values([NYSA], ORBIT)).all()
    assert proper_elements_of([NYSA])[0] == pytest.approx([2.42, 0.17, 30])
    assert str(record_of(NYSA).proper_elements["i"]) == "30°"


def test_a_row_marked_proper_stands_in_only_for_a_missing_orbit(imported, hold):
    hold("number,a,e,i,kind\n5,2.2,0.2,2,proper\n999,2.9,0.3,3,proper\n")
    orbits = tabled_values([Asteroid(5), Asteroid(999)], ORBIT)
    assert orbits.tolist() == [[2.5, 0.1, 7], [2.9, 0.3, 3]]
    assert values(Asteroid(5))["a"] == 2.5
    assert record_of(Asteroid(999)).parameters["e"].note == "proper element"


@pytest.mark.parametrize(
    "others", ["J,H,K\n9,8,7", "g,r,i,z\n1,2,3,4", "p_C,p_S,p_V\n.1,.1,.8", "e,P\n.1,5"]
)
def test_filters_and_classes_are_no_parameters(hold, others):
    headings, cells = others.split("\n")
    hold(f"number,diameter,{headings}\n44,70,{cells}\n")
    assert values() == {"diameter": 70}


def test_an_orbits_period_and_aphelion_are_not_misread(hold):
    hold("pdes,a,e,i,ad,per,sigma_e\n44,2.42,0.15,3.7,2.78,1377,0.001\n")
    assert values() == {"a": 2.42, "e": 0.15, "i": 3.7}
    facts = record_of(NYSA).parameters
    assert (facts["a"].error, facts["e"].error) == (None, 0.001)


def test_what_is_left_out_is_counted(hold):
    report = hold("name,albedo\nNysa,0.48\nVesta,0.4\nCeres,9\nJuno,<0.3\nNobody,0.1\n")
    assert report.records == {"mine.csv": 2}
    assert ["2 cells" in report.notes[0], "“Nobody”" in report.notes[1]] == [True, True]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("number,mass,density\n44,1,2\n", "“mass”"),
        ("star,albedo\nSun,0.2\n", "none names the asteroid"),
        ("number,albedo\n44,48\n45,4.5\n", "impossible"),
        ("number,albedo\n44,0,48\n", "3 cells"),
        ("number,albedo,source\n", "no rows"),
        ("name,albedo,source\nNobody,0.2,me\n", "“Nobody”"),
        ("number,wavelength,reflectance,albedo\n44,0.5,1,0.4\n", "spectra"),
        ("source,number,status,note,albedo\nGaia,44,ok,,0.48\n", "AsterView wrote"),
    ],
)
def test_a_refused_table_says_why_and_changes_nothing(hold, text, words):
    hold("number,albedo\n44,0.48\n")
    before = everything_held()
    with pytest.raises(DataError, match=words):
        hold(text)
    assert everything_held() == before


def test_a_folder_gives_only_its_tables_of_parameters(tmp_path, cli):
    (tmp_path / "albedos.csv").write_text("number,albedo\n44,0.48\n")
    (tmp_path / "colours.csv").write_text("number,H,B-V,U-B\n44,7,0.7,0.2\n")
    (tmp_path / "stones.csv").write_text("name,albedo\nOrgueil,0.04\nTagish,0.03\nVesta,0.4\n")
    cli("classify", asterview.example("gaia"), "-o", tmp_path / "results.csv")
    assert (tmp_path / "results.csv").exists()
    report = import_data(tmp_path)
    assert (report.records, report.problems) == ({"albedos.csv": 1}, [])
    assert "colours.csv" in report.notes[0] and "stones.csv" in report.notes[0]


def test_prose_in_a_folder_is_passed_over_in_silence(tmp_path):
    (tmp_path / "albedos.csv").write_text("number,albedo\n44,0.48\n")
    prose = "Each row has the name and the albedo of a body that we saw.\nPlease cite us.\n"
    (tmp_path / "notes.txt").write_text(prose * 3)
    report = import_data(tmp_path)
    assert (report.records, report.notes) == ({"albedos.csv": 1}, [])


def test_the_real_tables(shared, tmp_path):
    for name in ("context/albedos.csv.gz", "colours/ecas_colours.csv", "meteorites/index.csv"):
        shutil.copy(shared / "data" / name, tmp_path)
    assert list(import_data(tmp_path).records) == ["albedos.csv"]
    albedo = record_of(Asteroid(2)).parameters["albedo"]
    assert (albedo.value, albedo.error, albedo.note) == (0.15, 0.0063, "mp3c")
