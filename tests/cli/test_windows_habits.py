"""Windows leaves wildcards to the program, and gives redirected output a code page."""

import io
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from astropy.table import Table

from asterview import folders
from asterview.cli.console import prepare_streams
from asterview.cli.wildcards import expand_wildcards


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("*.txt", ["a.txt", "b.txt"]),
        ("?.txt", ["a.txt", "b.txt"]),
        ("a000004.[2]", ["a000004.[2]"]),
        ("*.[2]", ["a000004.[2]"]),
        ("night [1]/*", [str(Path("night [1]/c.txt"))]),
        ("*.fits", ["*.fits"]),
        ("%PATH% $PATH ~", ["%PATH% $PATH ~"]),
        ("-", ["-"]),
    ],
)
def test_only_stars_and_question_marks_are_wildcards(tmp_path, monkeypatch, typed, expected):
    monkeypatch.chdir(tmp_path)
    Path("night [1]").mkdir()
    for name in ("b.txt", "a.txt", "a000004.[2]", "a000004.2", "night [1]/c.txt"):
        Path(name).touch()
    assert expand_wildcards(["classify", typed]) == ["classify", *expected]


def test_a_redirected_votable_is_in_the_encoding_that_it_declares(tmp_path):
    file = tmp_path / "Šteins λ.txt"
    shutil.copyfile(folders.EXAMPLES / "simulated_visible_V.txt", file)
    done = subprocess.run(
        [
            sys.executable,
            "-m",
            "asterview",
            "classify",
            file,
            tmp_path / "β.txt",
            "--format=votable",
        ],
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
    )
    (row,) = Table.read(io.BytesIO(done.stdout), format="votable")
    assert any(str(cell).endswith(file.name) for cell in row)
    assert "β.txt" in done.stderr.decode("utf-8")


def test_redirected_line_ends_are_not_translated_twice(monkeypatch):
    as_on_windows = io.TextIOWrapper(io.BytesIO(), "cp1252", newline="\r\n", write_through=True)
    monkeypatch.setattr(sys, "stdout", as_on_windows)
    prepare_streams()
    print("λ", end="\r\n")
    assert as_on_windows.buffer.getvalue() == "λ\r\n".encode()


@pytest.mark.parametrize("name", ["NUL", "com1.old", "mine."])
def test_a_model_cannot_have_a_name_that_windows_reserves(cli, tmp_path, name):
    cli("models", "visible", "--export", tmp_path / "model.zip")
    status, _, message = cli("models", name, "--import", tmp_path / "model.zip")
    assert (status, "Windows" in message) == (1, True)
