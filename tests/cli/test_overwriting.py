"""No command replaces a file that it did not write, unless it is told to."""

import os
import subprocess
import sys

import pytest

from asterview.scratch import SCRATCH, written_atomically
from tests.made_up import as_text, points, write

W, R, E = points()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "vesta.txt")
    above = "# AIRMASS = 1.1\nwavelength counts\n"
    (tmp_path / "target.txt").write_text(as_text(W, 90 * R * W**-3, heading=above))
    (tmp_path / "star.txt").write_text(as_text(W, 900 * W**-3, heading=above))
    return tmp_path


REFLECTANCE = "reflectance target.txt --analog star.txt"
COMMANDS = [
    *(f"classify vesta.txt -o out.{suffix}" for suffix in ("csv", "txt", "json", "vot", "tex")),
    *(f"measure vesta.txt -o out.{suffix}" for suffix in ("ecsv", "tex", "txt")),
    "phase vesta.txt -o out.txt",
    "phase vesta.txt --plot out.png",
    "export spectra vesta.txt -o out.csv",
    *(f"export plot vesta.txt -o out.{suffix}" for suffix in ("pdf", "svg")),
    *(f"{REFLECTANCE} -o out.{suffix}" for suffix in ("csv", "ecsv", "json")),
    "models visible --export out.zip",
]


@pytest.mark.parametrize("command", COMMANDS)
def test_only_a_file_of_its_own_kind_is_replaced(cli, folder, command):
    arguments = command.split()
    output = folder / arguments[-1]
    precious = as_text(W, R, E, separator=",", heading="wavelength,reflectance,error\n")
    output.write_text(precious)
    status, _, message = cli(*arguments)
    assert (status, output.read_text()) == (1, precious)
    assert "--overwrite" in message

    assert cli(*arguments, "--overwrite")[0] == 0
    assert output.read_bytes() != precious.encode()
    assert cli(*arguments)[0] == 0


def test_a_read_only_file_stays(cli, folder):
    cli("classify", "vesta.txt", "-o", "out.csv")
    (folder / "out.csv").chmod(0o444)
    before = (folder / "out.csv").read_text()
    status, _, message = cli("classify", "star.txt", "-o", "out.csv")
    assert (status, (folder / "out.csv").read_text()) == (1, before)
    assert "read-only" in message
    assert cli("classify", "star.txt", "-o", "out.csv", "--overwrite")[0] == 0
    assert "star.txt" in (folder / "out.csv").read_text()


def test_another_commands_table_stays(cli, folder):
    cli("measure", "vesta.txt", "-o", "out.csv")
    assert "no table of classes" in cli("classify", "vesta.txt", "-o", "out.csv")[2]


def test_an_input_stays_even_with_consent(cli, folder):
    before = (folder / "vesta.txt").read_text()
    assert cli("classify", "vesta.txt", "-o", "vesta.txt", "--overwrite")[0] == 1
    assert (folder / "vesta.txt").read_text() == before


def test_a_replaced_file_stays_private(cli, folder):
    cli("classify", "vesta.txt", "-o", "out.csv")
    (folder / "out.csv").chmod(0o600)
    before = (folder / "out.csv").stat().st_mode
    cli("classify", "vesta.txt", "-o", "out.csv")
    assert (folder / "out.csv").stat().st_mode == before


SLOW_SAVE = """
import sys, time
from pathlib import Path
from asterview.scratch import written_atomically
with written_atomically(Path(sys.argv[1])) as draft:
    draft.write_text("half")
    print("writing", flush=True)
    time.sleep(60)
"""


def test_the_next_save_removes_what_a_killed_one_left_and_spares_a_running_one(tmp_path):
    def save():
        with written_atomically(tmp_path / "other.txt") as draft:
            draft.write_text("whole")

    command = [sys.executable, "-c", SLOW_SAVE, os.fspath(tmp_path / "work.txt")]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as child:
        child.stdout.readline()
        save()
        running = list(tmp_path.glob(f"{SCRATCH}*"))
        child.kill()
    assert len(running) == 1
    save()
    assert [path.name for path in tmp_path.iterdir()] == ["other.txt"]
