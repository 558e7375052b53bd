import pytest

from asterview.classification.result import Refusal
from tests.classification.test_classify import NOT_ASTEROIDS, classify
from tests.made_up import points


@pytest.mark.parametrize(
    ("name", "refusal"),
    [
        ("short", Refusal.COVERAGE),
        ("flux of an S type", Refusal.FLUX),
        ("telluric band", Refusal.FLUX),
        ("uniform noise", Refusal.NOISE),
        ("slow sine", Refusal.NONSENSE),
    ],
)
def test_a_refusal_says_of_which_kind_it_is(name, refusal):
    assert classify(*NOT_ASTEROIDS[name]).refusal is refusal


def test_a_class_comes_with_no_refusal():
    assert classify(*points()).refusal is None
