import numpy as np
import pytest

from asterview.catalog.data_import import import_data
from asterview.catalog.published_classes import Label
from asterview.spectra.asteroid import Asteroid
from asterview.training.examples import fold_of
from asterview.training.label_book import LabelBook
from asterview.training.plan import Plan
from asterview.training.recipes import recipe_of
from asterview.training.training_sets import training_set
from asterview.training.trials import trial_sets


def test_folds_are_fixed_and_a_designation_joins_its_number():
    assert [fold_of(key) for key in ("1", "4", "433", "1997 CZ5")] == [3, 4, 5, 8]
    book = LabelBook([Label(Asteroid(85490), "Bus", "S", provisional="1997 CZ5")])
    assert book.key(Asteroid(None, "1997 CZ5")) == "85490"
    assert book.of(Asteroid(None, "1997 CZ5")) == {"Bus": "S"}


def test_training_without_data_says_how_to_get_it(cli):
    status, _, message = cli("train", "gaia", "--name", "mine")
    assert (status, "asterview data download" in message) == (1, True)


@pytest.mark.slow
def test_the_real_training_sets_are_the_papers(shared):
    for name in ("gaia", "labels", "ground/smass2data.tar.gz"):
        import_data(shared / "data" / name)
    luo = recipe_of(Plan("visible", "paper")).select(training_set(Plan("visible"))).examples
    counts = dict(zip(*np.unique(luo.truth, return_counts=True), strict=True))
    assert counts == dict(
        zip("ABCDKLSTVX", [16, 60, 142, 9, 31, 34, 382, 14, 35, 111], strict=True)
    )
    assert len(trial_sets("gaia", training_set(Plan("gaia")))[0].examples) == 1805


def test_visnir_trains_from_the_downloadable_sets_alone(shared):
    for name in ("ground/demeo2009_splined_spectra.csv", "labels/taxonomy10.tab"):
        import_data(shared / "data" / name)
    data = training_set(Plan("visnir"))
    assert len(data.classes) == 24 and data.examples.scored.sum() > 360
