import shutil

import numpy as np
import pytest

import asterview
from asterview.catalog.asteroid_record import record_of
from asterview.catalog.contents import held_labels
from asterview.catalog.data_import import import_data
from asterview.catalog.datasets import DATASETS, INDEX_FILE
from asterview.catalog.parameters import Fact, tabled_values
from asterview.errors import DataError
from asterview.spectra.asteroid import Asteroid
from asterview.spectra.parameters import ALBEDO_AND_ORBIT
from tests.made_up import gaia_table, read_text


def test_imported_parameters_are_found_and_used(data_folder):
    report = import_data(data_folder)
    assert report.records == {
        "gaia": 150, "smass2": 120, "demeo": 120, "taxonomy": 120, "sbdb": 120, "lcdb": 120
    }  # fmt: skip
    known = tabled_values([Asteroid(5), Asteroid(999), Asteroid()], ALBEDO_AND_ORBIT)
    assert known[0].tolist() == [0.35, 2.5, 0.1, 7]
    assert np.isnan(known[1:]).all()
    assert record_of(Asteroid(5)).parameters["albedo"] == Fact(0.35, "Small-Body Database")

    spectra = read_text(gaia_table("C").assign(a=3.1).to_csv(index=False))
    assert asterview.classify(spectra)[0].parameters == {"albedo": 0.06, "a": 3.1, "e": 0.1, "i": 7}
    assert asterview.classify(spectra, parameters=False)[0].parameters == {}


@pytest.mark.parametrize("dataset", DATASETS.values(), ids=list(DATASETS))
def test_a_web_page_under_a_data_sets_name_is_not_imported(tmp_path, dataset):
    (tmp_path / dataset.patterns[0].replace("*", "")).write_text(
        "<html>Down for maintenance</html>"
    )
    report = import_data(tmp_path)
    assert (len(report.problems), report.records, dataset.files()) == (1, {}, [])


def test_a_damaged_file_does_not_replace_a_good_one(data_folder, tmp_path):
    import_data(data_folder)
    good = (data_folder / "smass2data.tar.gz").read_bytes()
    (tmp_path / "smass2data.tar.gz").write_bytes(good[: len(good) // 2])
    assert "cut short" in import_data(tmp_path).problems[0]
    assert DATASETS["smass2"].files()[0].read_bytes() == good


def test_a_damaged_index_says_how_to_mend_it(data_folder):
    import_data(data_folder)
    (DATASETS["sbdb"].folder / INDEX_FILE).write_bytes(b"damaged")
    with pytest.raises(DataError, match="data import"):
        record_of(Asteroid(5))
    assert import_data(DATASETS["sbdb"].folder).problems == []
    assert record_of(Asteroid(5)).parameters["albedo"].value == 0.35


def test_assumed_albedos_are_missing(tmp_path):
    rows = [
        f"{n},X,-,1,S,C,{d},-,9,M,3,V,A,0.1,-9.99,{a},-,0.2,-,5,-,-,-,0.3,3,-,-"
        for n, (d, a) in enumerate(["LD", "CA", "CL", "SS"], 1)
    ]
    (tmp_path / "lc_summary.csv").write_text("# Data\n" + "\n".join(rows))
    import_data(tmp_path)
    albedos = tabled_values([Asteroid(n) for n in range(1, 5)], ["albedo"])
    assert np.isfinite(albedos[:, 0]).tolist() == [True, False, False, True]
    assert record_of(Asteroid(2)).parameters["albedo"].origin == "assumed, Lightcurve Database"


def test_the_real_tables(shared, tmp_path):
    for name in ("labels", "parameters"):
        shutil.copytree(shared / "data" / name, tmp_path / name)
    assert import_data(tmp_path).problems == []
    assert tabled_values([Asteroid(4)], ALBEDO_AND_ORBIT)[0] == pytest.approx(
        [0.4228, 2.361, 0.0902, 7.144], abs=1e-3
    )
    juno = {label.scheme: label.text for label in held_labels() if label.asteroid.number == 3}
    assert juno == {"Tholen": "S", "Bus": "Sk", "S3OS2": "Sk", "Bus-DeMeo": "Sq", "Mahlke": "S"}
