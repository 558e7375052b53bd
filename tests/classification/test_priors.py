import json
import shutil

import numpy as np
import pytest

import asterview
from asterview import folders
from asterview.catalog.data_import import import_data
from asterview.classification.model import load_model
from asterview.classification.model_store import export_model, import_model
from asterview.classification.priors import orbit_factors
from asterview.errors import ModelError
from asterview.workspace.population.conditions import ConditionError
from asterview.workspace.population.table import Population
from tests.made_up import gaia_table, read_text

VESTA_FAMILY = {"a": 2.35, "e": 0.1, "i": 6.5}
THEMIS_FAMILY = {"a": 3.14, "e": 0.15, "i": 1.3}


def classified(letter, error=0.005, model=None, **parameters):
    table = gaia_table(letter).assign(reflectance_spectrum_err=error, **parameters)
    (result,) = asterview.classify(read_text(table.to_csv(index=False), "g.csv"), model=model)
    return result


def test_the_spectrum_alone_is_kept_beside_the_answer():
    alone = classified("S", 0.1)
    helped = classified("S", 0.1, **VESTA_FAMILY)
    assert helped.probabilities["V"] > 3 * alone.probabilities["V"]
    assert helped.spectrum_probabilities == pytest.approx(alone.probabilities)
    (row,) = asterview.to_frame([helped]).to_dict("records")
    assert (row["spectrum_class"], row["conflict"]) == (alone.class_, "")
    assert row["spectrum_probability"] == pytest.approx(alone.probability, abs=1e-4)


def test_a_v_type_among_c_types_stays_v_and_is_flagged():
    result = classified("V", 0.03, **THEMIS_FAMILY)
    assert (result.class_, result.status, result.conflicts) == ("V", "ok", ("orbit",))
    assert "says V, which is rare among its neighbours" in result.note
    population = Population([classified("V", 0.03, **VESTA_FAMILY), result])
    assert population.where("conflict=orbit").tolist() == [1]
    with pytest.raises(ConditionError, match="albedo or orbit"):
        population.where("conflict=period")


def test_a_bright_albedo_speaks_against_c():
    result = classified("C", albedo=0.5)
    assert result.spectrum_class == "C"
    assert result.probabilities["X"] > 4 * result.spectrum_probabilities["X"]


def test_a_dark_s_type_is_flagged():
    assert classified("S", albedo=0.04).conflicts == ("albedo",)
    assert classified("S", albedo=0.22).conflicts == ()


def test_part_of_an_orbit_changes_nothing():
    result = classified("S", 0.1, a=2.35, e=0.1)
    assert result.probabilities == pytest.approx(result.spectrum_probabilities)


def test_the_orbit_serves_any_classes_and_says_little_of_near_earth_objects():
    orbits = np.array([list(THEMIS_FAMILY.values()), [1.46, 0.22, 10.8], [2.5, 0.6, 5]])
    themis, *near_earth = orbit_factors(load_model("gaia").card.priors.orbit, orbits, "CCS")
    assert themis[0] == themis[1] > 3 and 0.08 <= themis[2] < 0.3
    assert np.array(near_earth) == pytest.approx(1, abs=0.1)


def test_an_exported_model_keeps_its_priors(tmp_path):
    export_model("gaia", tmp_path / "copy.zip")
    copied = classified("S", 0.1, import_model(tmp_path / "copy.zip"), albedo=0.3, **VESTA_FAMILY)
    assert copied.probabilities == classified("S", 0.1, albedo=0.3, **VESTA_FAMILY).probabilities


@pytest.mark.parametrize(
    "damage",
    [
        lambda priors: priors["orbit"].update(regions=priors["orbit"]["regions"] * 20),
        lambda priors: priors["orbit"]["regions"][0].update(width=[0, 1, 1]),
        lambda priors: priors["albedo"]["shares"].pop("C"),
        lambda priors: priors["albedo"]["shares"]["C"].append(0),
        lambda priors: priors["class_shares"].pop("C"),
        lambda priors: priors.update(orbit=None),
    ],
)
def test_damaged_priors_are_not_imported(tmp_path, damage):
    folder = shutil.copytree(folders.SHIPPED_MODELS / "gaia", tmp_path / "mine")
    card = json.loads((folder / "card.json").read_text())
    damage(card["priors"])
    (folder / "card.json").write_text(json.dumps(card))
    with pytest.raises(ModelError, match="card is damaged"):
        import_model(folder)


@pytest.mark.slow
def test_real_oddities_keep_their_classes(shared):
    import_data(shared / "data/gaia")
    import_data(shared / "data/context/orbits.csv.gz")
    import_data(shared / "data/context/albedos.csv.gz")
    nysa, *basaltic = asterview.classify("44, 1459, 7472")
    assert (nysa.class_, nysa.spectrum_class) == ("X", "C")
    assert [(one.class_, one.conflicts) for one in basaltic] == [("V", ("orbit",))] * 2
