import numpy as np

from asterview.classification.ensemble import combine


def test_a_vote_follows_the_majority_and_a_mean_does_not():
    members = np.array([[[0.55, 0.45]], [[0.55, 0.45]], [[0.0, 1.0]]])
    assert combine(members, [1, 1, 1], "vote").argmax() == 0
    assert combine(members, [1, 1, 1], "mean").argmax() == 1
