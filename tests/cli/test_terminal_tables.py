"""Tables of results on a terminal, which has a width."""

import sys

import pytest

from tests.made_up import write


@pytest.mark.parametrize("width", [40, 80])
def test_a_table_fits_the_terminal_and_loses_nothing(cli, tmp_path, monkeypatch, width):
    file = write(tmp_path / "a000004.txt", "V")
    _, redirected, _ = cli("classify", file, "--by-asteroid")
    monkeypatch.setenv("COLUMNS", str(width))
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    _, shown, _ = cli("classify", file, "--by-asteroid")

    _, row = redirected.splitlines()
    assert len(row) > 80
    assert max(map(len, shown.splitlines())) <= width
    assert set(row.split()) <= set(shown.split())
    assert (len(shown.splitlines()) > 2) == (width == 40)
