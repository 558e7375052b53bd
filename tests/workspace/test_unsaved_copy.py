"""The copy of unsaved work costs one row for each edit, and survives a kill."""

import gc
import random
import shutil
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import pytest

from asterview import folders
from asterview.classification.result import Result
from asterview.errors import AsterViewError
from asterview.spectra.spectrum import Spectrum
from asterview.workspace import result_cache
from asterview.workspace.storage import unsaved_copy
from asterview.workspace.storage.unsaved_copy import UnsavedCopy, unsaved_copies
from asterview.workspace.workspace import Workspace
from tests.made_up import gaia_table

ROWS = 600
# In every state that it keeps, the first row's label and the second row's albedo agree.
EDITING_FOR_EVER = """
import itertools, sys
from asterview.workspace.storage.unsaved_copy import UnsavedCopy
from asterview.workspace.workspace import Workspace
workspace, copy = Workspace(), UnsavedCopy()
for label, albedo in itertools.cycle([("C", 0.05), ("S", 0.25)]):
    workspace.remove(workspace.entries)
    workspace.add(sys.argv[1])
    workspace.label(0, label)
    workspace.edit(1, parameters={"albedo": albedo})
    print(flush=True)
    copy.keep(workspace.document.contents)
"""


@pytest.fixture
def table(tmp_path):
    gaia_table("CSV" * (ROWS // 3)).to_csv(tmp_path / "g.csv", index=False)
    return tmp_path / "g.csv"


@pytest.fixture
def workspace(table):
    workspace = Workspace()
    workspace.add(table)
    return workspace


def test_one_edit_classifies_and_writes_one_row(workspace, monkeypatch):
    copy = UnsavedCopy()
    copy.keep(workspace.document.contents)
    copy.withdraw()
    assert unsaved_copies() == []
    classified, written = [], []
    classify, encode = result_cache.classify_spectra, unsaved_copy.parts_of_batch

    def counting_classify(spectra, *others):
        classified.append(len(spectra))
        return classify(spectra, *others)

    def counting_encode(name, batch):
        written.append(len(batch))
        return encode(name, batch)

    monkeypatch.setattr(result_cache, "classify_spectra", counting_classify)
    monkeypatch.setattr(unsaved_copy, "parts_of_batch", counting_encode)
    workspace.edit(7, mask=(0.6, 0.7))
    workspace.label(8, "V")
    workspace.remove(9)
    copy.keep(workspace.document.contents)
    assert (classified, written) == ([1], [1])
    assert len(Workspace.open(*unsaved_copies()).entries) == ROWS - 1


def test_a_long_list_holds_no_object_for_a_row(table, tmp_path):
    def objects():
        gc.collect()
        return sum(type(one) in (Spectrum, Result) for one in gc.get_objects())

    before = objects()
    workspace = Workspace()
    workspace.add(table)
    opened = Workspace.open(workspace.save(tmp_path / "w.asterview"))
    assert len(opened.results) == ROWS and objects() - before < ROWS / 10


@pytest.mark.parametrize("seed", range(3))
def test_a_kill_leaves_a_whole_copy(table, seed):
    command = [sys.executable, "-c", EDITING_FOR_EVER, table]
    root = Path(folders.__file__).parents[1]
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=root) as child:
        for _ in range(3):
            child.stdout.readline()
        time.sleep(random.Random(seed).uniform(0, 0.004))
        child.kill()
    first, second, *rest = Workspace.open(*unsaved_copies()).entries
    assert (first.label, second.spectrum.parameters["albedo"]) in [("C", 0.05), ("S", 0.25)]
    assert len(rest) == ROWS - 2


def test_a_copy_that_another_window_took_is_written_whole_again(workspace):
    copy = UnsavedCopy()
    copy.keep(workspace.document.contents)
    copy.path.unlink()
    copy.keep(workspace.document.contents)
    assert len(Workspace.open(copy.path).entries) == ROWS


def test_a_damaged_copy_is_explained(workspace):
    copy = UnsavedCopy()
    copy.keep(workspace.document.contents)
    copy.path.write_bytes(copy.path.read_bytes()[:9000])
    with pytest.raises(AsterViewError, match="is damaged"):
        Workspace.open(copy.path)


def test_a_copy_from_the_first_release_is_offered_and_opens(tmp_path):
    shutil.unpack_archive(Path(__file__).parents[1] / "released/version-1.zip", tmp_path)
    folders.unsaved_work().mkdir()
    shutil.copy(tmp_path / "work.asterview", folders.unsaved_work() / "20260101-0-a.asterview")
    document = Workspace.open(*unsaved_copies()).document
    assert document.entries[0].label == "V"
    assert document.has_unsaved_work and document.path is None


def test_a_saved_file_holds_nothing_of_removed_rows(workspace, tmp_path):
    removed, kept = (entry.spectrum.reflectance.tobytes() for entry in workspace.entries[:2])
    workspace.remove(0)
    with zipfile.ZipFile(workspace.save(tmp_path / "w.asterview")) as archive:
        stored = b"".join(archive.read(part) for part in archive.namelist())
    assert kept in stored and removed not in stored
