import numpy as np
import pytest

import asterview
from asterview.classification.model import load_model
from asterview.classification.model_kinds import VARIANTS
from asterview.training.plan import Plan
from asterview.training.recipes import recipe_of
from asterview.training.run import Run
from asterview.training.training_sets import training_set


def test_a_class_of_two_asteroids_is_favoured_no_more_than_one_of_twenty(imported):
    plan = Plan("gaia-bus")
    data = training_set(plan)
    is_kept = data.examples.truth != "V"
    is_kept[np.flatnonzero(~is_kept)[:2]] = True
    data = data.only(is_kept)
    weights = recipe_of(plan).prepare(data, Run()).rows.weights
    truth = data.examples.truth
    assert (np.sum(truth == "V"), np.sum(truth == "X")) == (2, 20)
    assert weights[truth == "V"] == pytest.approx(weights[truth == "X"].mean())


@pytest.mark.parametrize("taxonomy", ["bus", "tholen", "mahlke"])
def test_vestas_gaia_spectrum_is_basaltic_in_every_taxonomy(shared, taxonomy):
    spectra = asterview.read(shared / "data/gaia/SsoReflectanceSpectrum_15.csv.gz")
    vesta = [spectrum for spectrum in spectra if spectrum.asteroid.number == 4]
    (result,) = asterview.classify(vesta, taxonomy=taxonomy)
    assert result.class_ == "V"


@pytest.mark.parametrize("kind", ["colours", *VARIANTS])
def test_every_shipped_map_of_orbits_is_the_gaia_models(kind):
    gaias = load_model("gaia").card.priors.model_dump()["orbit"]
    expected = None if kind.startswith("vis") else gaias
    assert load_model(kind).card.priors.model_dump()["orbit"] == expected
