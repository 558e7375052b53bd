import csv
import io
import pickle
import shutil
from dataclasses import replace

import numpy as np
import pytest

import asterview
from asterview import folders
from asterview.classification import demeo_diagram, model
from asterview.classification.model import load_model
from asterview.classification.model_kinds import VARIANTS
from asterview.classification.model_store import use_model
from tests.made_up import gaia_table, points, write


def spectrum(letter, kind="visible", **parameters):
    return replace(asterview.from_arrays(*points(letter, kind)), parameters=parameters)


def one(given, taxonomy=None, **options):
    (result,) = asterview.classify(given, taxonomy=taxonomy, **options)
    return result


@pytest.mark.parametrize("taxonomy", ["mahlke", "tholen"])
def test_the_albedo_parts_e_m_and_p_and_without_one_the_class_is_x(taxonomy):
    dark, moderate, bright = (spectrum("X", albedo=value) for value in (0.045, 0.15, 0.55))
    results = asterview.classify([dark, moderate, bright, spectrum("X")], taxonomy=taxonomy)
    *measured, unknown = results
    assert [max("EMP", key=result.probabilities.get) for result in measured] == ["P", "M", "E"]
    assert all(result.probabilities["X"] == 0 for result in measured)
    assert (unknown.class_, unknown.group, measured[1].spectrum_class) == ("X", "X", "X")
    assert [unknown.probabilities[name] for name in "EMP"] == [0, 0, 0]
    assert sum(unknown.probabilities.values()) == pytest.approx(1)
    assert one(moderate, taxonomy, parameters=False).class_ == "X"
    assert asterview.explain(measured[1]).parameter_support["albedo"] > 0


def test_ge_is_the_sum_over_groups():
    usual, summed = one(spectrum("B")), one(spectrum("B"), "ge")
    assert (summed.class_, summed.subclass, summed.model.taxonomy.name) == ("C", "", "Ge")
    assert summed.probability == pytest.approx(usual.probabilities["B"] + usual.probabilities["C"])
    assert pickle.loads(pickle.dumps(summed)).probabilities == summed.probabilities
    assert asterview.to_frame([summed])["taxonomy"][0] == "Ge"
    assert asterview.explain(summed).range_support.any()


def test_a_wide_spectrum_goes_to_the_visible_model_only_if_it_covers_the_visible():
    wide = spectrum("V", "visnir")
    assert [one(wide, name).model.name for name in ("bus", "tholen", "mahlke")] == [
        "visible",
        "visible-tholen",
        "visnir-mahlke",
    ]
    is_infrared = wide.wavelength > 0.8
    infrared = asterview.from_arrays(wide.wavelength[is_infrared], wide.reflectance[is_infrared])
    refused = one(infrared, "tholen", anyway=True)
    assert (refused.status, refused.refusal) == ("refused", asterview.Refusal.TAXONOMY)
    assert refused.remarks == (
        "Tholen's classes need more of the visible than it covers; it allows ge, bus-demeo, mahlke",
    )
    assert refused.answer_set is None and asterview.measure(refused).status != "refused"


def test_a_refused_row_names_the_taxonomy_that_was_asked_for():
    given = [spectrum("S"), asterview.example("flux_asteroid"), spectrum("S", "visnir")]
    results = asterview.classify(given, taxonomy="bus-demeo")
    assert [result.unmet_taxonomy for result in results] == ["Bus-DeMeo", "Bus-DeMeo", ""]
    for held in (results, pickle.loads(pickle.dumps(list(results)))):
        table = asterview.to_frame(held)
        assert list(table["model"]) == ["visible", "visible", "visnir"]
        assert list(table["taxonomy"]) == ["Bus-DeMeo"] * 3


def test_a_fault_in_the_spectrum_is_named_before_the_taxonomy():
    assert one(spectrum("S"), "bus-demeo").refusal is asterview.Refusal.TAXONOMY
    assert one(asterview.example("flux_asteroid"), "bus-demeo").refusal is asterview.Refusal.FLUX


def test_a_chosen_model_is_never_swapped_unless_it_stands_for_an_input():
    shutil.copytree(load_model("visible").folder, folders.user_models() / "mine")
    wide = spectrum("V", "visnir")
    assert one(wide, "mahlke", model="visible").model.name == "visible-mahlke"
    assert one(wide, "bus", model="mine").model.name == "mine"
    assert one(wide, "mahlke", model="mine").remarks[0].endswith("it allows ge, bus")


def test_a_users_model_serves_its_own_taxonomy_alone(cli):
    shutil.copytree(load_model("visible-mahlke").folder, folders.user_models() / "mine")
    assert "visible-mahlke " not in cli("models")[1]
    use_model("mine")
    assert (one(spectrum("V"), "mahlke").model.name, one(spectrum("V")).model.name) == (
        "mine",
        "visible",
    )
    assert "\nvisible-mahlke " in cli("models")[1] and "gaia-tholen" in cli("models", "--all")[1]


def test_only_the_card_that_answers_is_read(monkeypatch):
    given = spectrum("S")
    read_card, read = model.read_card, []
    monkeypatch.setattr(model, "read_card", lambda at: read.append(at.name) or read_card(at))
    model._load.cache_clear()
    one(given, "mahlke")
    assert read == ["visible-mahlke"]


def test_the_taxonomy_is_a_saved_step_of_a_workspace(tmp_path):
    workspace = asterview.Workspace()
    workspace.add(spectrum("V"))
    workspace.choose(taxonomy="Tholen")
    opened = asterview.Workspace.open(workspace.save(tmp_path / "a.asterview"))
    assert opened.results[0].model.name == "visible-tholen"
    assert one(tmp_path / "a.asterview").model.name == "visible-tholen"
    assert (workspace.undo(), workspace.results[0].model.name) == ("choice of taxonomy", "visible")
    with pytest.raises(asterview.AsterViewError, match="there are: ge, bus, bus-demeo"):
        workspace.choose(taxonomy="sloan")


def test_the_command_line_gives_sets_subclasses_and_places(cli, tmp_path):
    gaia_table("V").to_csv(tmp_path / "g.csv", index=False)
    files = tmp_path / "g.csv", write(tmp_path / "wide.txt", "Sq", model="visnir")
    _, output, _ = cli("classify", *files, "--taxonomy", "bus-demeo", "--format", "csv")
    gaia, wide = csv.DictReader(io.StringIO(output))
    assert (gaia["status"], gaia["set"], gaia["demeo_pc1"]) == ("refused", "", "")
    result = one(files[1])
    assert (wide["subclass"], wide["set"]) == ("Sq", result.answer_set.name)
    assert wide["subclass_probability"] == wide["subclass_p_Sq"]
    assert float(wide["demeo_pc1"]) == pytest.approx(result.demeo_place.pc1, abs=1e-4)

    assert cli("export", "demeo", *files, "-o", tmp_path / "pcs.svg")[0] == 0
    assert "needs a spectrum" in cli("export", "demeo", files[0], "-o", tmp_path / "no.svg")[2]
    cli("models", "visnir", "--means", tmp_path / "means.csv")
    means = csv.DictReader(io.StringIO((tmp_path / "means.csv").read_text()))
    assert {row["class"] for row in means} == set(result.model.taxonomy.names)


def test_a_red_slope_earns_the_w():
    wavelength, values, *_ = points("Sq", "visnir")
    plain = one(asterview.from_arrays(wavelength, values))
    red = one(asterview.from_arrays(wavelength, values * (1 + 0.25 * (wavelength - 0.55))))
    assert plain.demeo_place.slope < 0.25 < red.demeo_place.slope
    assert (plain.subclass, red.subclass[0], red.subclass[-1]) == ("Sq", "S", "w")
    assert red.subclass_probability == red.subclass_probabilities[red.subclass[:-1]]
    is_infrared = wavelength > 0.8
    infrared = one(asterview.from_arrays(wavelength[is_infrared], values[is_infrared]))
    assert infrared.demeo_place is None and infrared.subclass in infrared.model.taxonomy


def test_the_components_give_the_published_scores(shared):
    table = shared / "data/ground/demeo2009_splined_spectra.csv"
    spectra = np.loadtxt(table, delimiter=",", skiprows=1, usecols=range(41))
    published = np.loadtxt(shared / "data/labels/demeo2009_visnir_pca.csv", str, delimiter=",")
    mean, *axes = published[1:, 1:4].astype(float).T
    shapes = np.array([demeo_diagram.slope_and_shape(values)[1] for values in spectra])
    ours = [demeo_diagram.place_of(values, demeo_diagram.WAVELENGTHS)[1:] for values in spectra]
    differences = ours - (shapes - mean) @ np.transpose(axes)
    assert differences.std(axis=0).max() < 0.003 and np.abs(differences).max() < 0.02


@pytest.mark.parametrize("kind", VARIANTS)
def test_each_variant_has_priors_and_sets_that_hold_the_class(kind):
    card = load_model(kind).card
    input_name, taxonomy = VARIANTS[kind]
    assert (card.taxonomy, card.grid) == (taxonomy, load_model(input_name).card.grid)
    assert card.priors.albedo and "albedo" in card.parameters
    if taxonomy == "Mahlke":
        assert tuple(card.outputs) == card.full_taxonomies()[0].learned_names
    tested = [trial.sets for trial in card.trials if trial.sets]
    assert tested and all(sets.coverage_interval[1] > 0.9 for sets in tested)
