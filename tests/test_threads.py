"""Work in threads comes back in order, and leaves no thread behind however it ends."""

import threading
from itertools import count

import pytest

from asterview.threads import in_threads


@pytest.mark.parametrize("length", [0, 1, 2, 50])
def test_outcomes_keep_the_order_of_the_items(length):
    assert list(in_threads(str, range(length))) == list(map(str, range(length)))


def test_an_error_comes_in_its_turn():
    outcomes = in_threads(lambda number: 6 // number, [3, 2, 0, 1])
    assert [next(outcomes), next(outcomes)] == [2, 3]
    with pytest.raises(ZeroDivisionError):
        next(outcomes)


def test_leaving_early_ends_the_threads_and_wastes_only_a_few_items():
    before = threading.active_count()
    endless = count()
    for outcome in in_threads(abs, endless):
        if outcome == 3:
            break
    assert threading.active_count() == before
    assert next(endless) < 10
