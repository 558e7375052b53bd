import numpy as np
import pytest

from asterview.classification.scores import score


def test_scores():
    truth, predicted = np.array(list("SSSSSSSSCC")), np.array(list("SSSSSSSSCS"))
    found = score(truth, predicted, np.array([0.95] * 8 + [0.75] * 2))
    assert (found.accuracy, found.balanced_accuracy) == (0.9, 0.75)
    assert found.calibration_error == pytest.approx(0.8 * 0.05 + 0.2 * 0.25)
