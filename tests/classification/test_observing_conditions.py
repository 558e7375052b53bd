import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

import asterview
from asterview import folders
from asterview.charts.class_means import compare
from asterview.classification.card import Trial
from asterview.classification.model import load_model
from asterview.classification.scores import confident_share, recall, right_when_confident
from tests.made_up import points


def classify(letter, tilt=0.0, phase_angle=np.nan, **options):
    wavelength, values, errors = points(letter)
    spectrum = asterview.from_arrays(
        wavelength, values * np.exp(tilt * (wavelength - 0.55)), errors
    )
    return asterview.classify(replace(spectrum, phase_angle=phase_angle), **options)[0]


@pytest.mark.parametrize(("angle", "tilt"), [(3, -0.05), (29, 0.08), (90, 0.085)])
def test_phase_reddening_is_taken_out_for_the_model_alone(angle, tilt):
    usual = classify("X")
    reddened = classify("X", tilt, angle)
    assert reddened.probabilities == pytest.approx(usual.probabilities, abs=0.005)
    assert classify("X", tilt).probabilities != pytest.approx(usual.probabilities, abs=0.02)
    assert f"phase angle of {angle} degrees" in reddened.note
    assert reddened.spectrum.phase_angle == angle
    (again,) = asterview.classify(reddened.seen)
    assert again.probabilities == pytest.approx(reddened.probabilities, abs=1e-4)


@pytest.mark.parametrize("angle", [3, 29, 90])
def test_what_is_measured_does_not_depend_on_knowing_the_phase_angle(angle):
    (spectrum,) = asterview.read(asterview.example("visnir_A"))
    unknown, known = asterview.classify([spectrum, replace(spectrum, phase_angle=angle)])
    assert known.seen.reflectance != pytest.approx(unknown.seen.reflectance)
    assert known.cleaned.reflectance == pytest.approx(unknown.cleaned.reflectance)
    slopes = [asterview.measure(result).slope.value for result in (unknown, known)]
    assert slopes[0] == pytest.approx(slopes[1])
    minerals = asterview.composition([unknown.spectrum, known.spectrum])
    assert minerals[0].measurements.slope.value == pytest.approx(
        minerals[1].measurements.slope.value
    )


def test_the_record_is_that_on_other_observers_if_the_model_had_that_test():
    assert asterview.explain(classify("S")).track_record.trial.startswith("Other observers'")
    folder = shutil.copytree(load_model("visible").folder, folders.user_models() / "older")
    card = json.loads((folder / "card.json").read_text())
    card["trials"] = [trial for trial in card["trials"] if trial["key"] != "other-observers"]
    (folder / "card.json").write_text(json.dumps(card))
    record = asterview.explain(classify("S", model="older")).track_record
    assert record.trial.startswith("SMASS II")


@pytest.mark.parametrize("name", ["visible", "visnir"])
def test_every_subclass_has_a_mean(name):
    card = load_model(name).card
    assert card.templates.keys() == set(card.outputs)


def test_every_class_and_subclass_can_be_drawn():
    result = classify("S")
    assert compare(result).means.keys() == set(result.model.taxonomy.names)


def test_shares_of_a_test():
    trial = Trial.model_construct(
        truth=list("SSSCC"), predicted=list("SSCCS"), probability=[0.95, 0.99, 0.91, 0.9, 0.5]
    )
    assert confident_share(trial)[0] == 0.6
    assert right_when_confident(trial)[0] == pytest.approx(2 / 3)
    share, interval = recall(trial, "C")
    assert (share, *interval) == pytest.approx((0.5, 0.095, 0.905), abs=0.001)
    assert recall(trial, "V") is None
