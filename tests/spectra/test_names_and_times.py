from datetime import UTC, date, datetime

import pytest

from asterview.spectra.asteroid import Asteroid
from asterview.spectra.times import parse_time


@pytest.mark.parametrize(
    ("text", "number", "name"),
    [
        ("4", 4, ""),
        ("(4) Vesta", 4, "Vesta"),
        ("107 CAMILLA", 107, "Camilla"),
        ("1998 KY26", None, "1998 KY26"),
        ("1998ky26", None, "1998 KY26"),
        ("1998 KY 26", None, "1998 KY26"),
        ("2024 YR4 300s", None, "2024 YR4"),
        ("2001 Einstein", 2001, "Einstein"),
        ("J92H00F", None, "1992 HF"),
        ("2040 p-l", None, "2040 P-L"),
        ("(175706) 1996 FG3", 175706, "1996 FG3"),
        ("mr. spock", None, "Mr. Spock"),
        ("o''higgins", None, "O'higgins"),
    ],
)
def test_an_object_is_parsed(text, number, name):
    assert Asteroid.parse(text) == Asteroid(number, name)


@pytest.mark.parametrize(
    "text", ["2004-11-20", "2004/11/20", "20 Nov 2004", "November 20, 2004", "20041120"]
)
def test_a_date_without_a_time_stays_a_date(text):
    assert parse_time(text) == date(2004, 11, 20)
    assert not isinstance(parse_time(text), datetime)


@pytest.mark.parametrize(
    "text", ["2004-11-20T03:04:05Z", "2004-11-20 3:04:05 UT", "2004-11-20 05:04:05+02:00"]
)
def test_a_time_is_utc(text):
    assert parse_time(text) == datetime(2004, 11, 20, 3, 4, 5, tzinfo=UTC)


@pytest.mark.parametrize("text", ["01/02/2024", "2004-13-01", "2004-11-20 25:00", "soon"])
def test_a_doubtful_date_is_not_guessed(text):
    assert parse_time(text) is None
