import numpy as np
import pytest

import asterview
from asterview import folders
from asterview.catalog.data_import import import_data
from asterview.readers import File
from asterview.spectra.filters import all_bands
from asterview.training.colours.curves import CURVE_GRID, completed, folded_through_filters
from asterview.training.colours.labels import ColourLabel, Labelling
from asterview.training.colours.training_set import colour_set
from asterview.training.label_book import BUS
from asterview.training.plan import Plan
from asterview.training.run import Run
from asterview.training.trainer import train_model
from asterview.training.trials import trial_sets
from tests.made_up_colours import ecas_table

AT = np.array(CURVE_GRID.wavelengths)


@pytest.fixture
def with_ecas(imported, tmp_path):
    (tmp_path / "ecasmean.tab").write_text(ecas_table("CCSSVX" * 10))
    import_data(tmp_path / "ecasmean.tab")


def test_a_sloping_curve_keeps_its_slope_in_every_filter_and_in_a_star():
    (values,) = folded_through_filters(np.log(1 + 0.5 * (AT - 0.55))[None], 0.01).values
    bands = {
        (band.system, band.name): value
        for band, value in zip(all_bands().values(), values, strict=True)
    }
    beyond_the_blue = np.array(list(all_bands())) > 0.54
    expected = 1 + 0.5 * (np.array(list(all_bands())) - 0.55)
    assert values[beyond_the_blue] == pytest.approx(expected[beyond_the_blue], abs=0.01)

    g, r, i = (-2.5 * np.log10(bands["sdss", name]) for name in "gri")
    a_star = 0.89 * (g - r + 0.45) + 0.45 * (r - i + 0.13) - 0.57
    (read,) = asterview.read(File.from_text(f"a*,i-z\n{a_star},0.0\n", "a.csv"))
    ratio = read.reflectance[0] / read.reflectance[1]
    assert ratio == pytest.approx(bands["sdss", "a*"] / bands["sdss", "i"], abs=0.001)


def test_a_missing_end_comes_from_a_curve_of_the_same_class():
    falling = np.minimum(AT - 0.4, 0)
    logs = np.array([np.where(AT > 0.44, 0.2, np.nan), falling, 0 * AT])
    allowed = np.array([[True, False], [True, False], [False, True]])
    assert completed(logs, allowed, np.random.default_rng(0))[0] == pytest.approx(falling + 0.2)


@pytest.mark.slow
def test_a_model_is_trained_and_tested_on_measured_colours(with_ecas):
    plan = Plan("colours", architecture="ann")
    model = train_model(plan, folders.user_models() / "mine", Run(effort=0.15))
    results = asterview.classify(asterview.example("colours"), model="mine")
    assert [result.class_ for result in results] == ["C", "S", "V"]
    assert model.card.parameters == ["albedo", "a", "e", "i"]

    ecas, *_ = trial_sets("colours", colour_set([], plan))
    assert (ecas.key, len(ecas.examples)) == ("ecas", 60)
    assert set(ecas.examples.resampled.covered.sum(axis=1)) == {8}


def test_the_labels_may_be_of_another_taxonomy(with_ecas):
    def label_of(published):
        return ColourLabel([published["Bus"]], is_reference=True) if published else None

    data = colour_set([], Plan("colours"), Labelling(BUS, label_of, lambda own: own.label))
    assert set(data.examples.truth) == {"C", "Ch", "S", "Sq", "V", "X"}
