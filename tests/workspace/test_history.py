"""Whatever is done to a workspace can be undone, redone, saved and autosaved."""

import random
from contextlib import suppress

import pytest

import asterview
from asterview.errors import AsterViewError
from asterview.readers import ReadOptions, table_behind
from asterview.workspace.arrivals import from_table
from asterview.workspace.storage.unsaved_copy import UnsavedCopy
from asterview.workspace.workspace import Workspace
from tests.made_up import gaia_table, write


def seen_in(workspace):
    """All that a user can tell of a workspace."""
    rows = [
        (
            (entry.source, entry.title, entry.label, entry.group, entry.options),
            (entry.spectrum.time, dict(entry.spectrum.parameters), entry.spectrum.anyway),
            (entry.spectrum.reflectance.tobytes(), entry.spectrum.quality.tobytes()),
            (entry.as_read.error.tobytes(), entry.is_as_read, workspace.spin_of(entry)),
            (entry.result.model.name, entry.result.class_, entry.result.parameters),
        )
        for entry in workspace.entries
    ]
    assert [result.class_ for result in workspace.results] == [row[-1][1] for row in rows]
    return rows, workspace.document.choices


def read_again(workspace, entry):
    if entry.file and entry.spectrum.instrument == "ground":
        table = table_behind(entry.file, entry.source)
        workspace.document.substitute(entry, from_table(entry, table, ReadOptions(("1", "2"))))


def act(workspace, inputs, rng):
    entries = list(workspace.entries)
    if not entries:
        workspace.add(rng.choice(inputs))
        return
    row = rng.choice(entries)
    rows = rng.sample(entries, min(len(entries), 2))
    actions = [
        lambda: workspace.add(rng.sample(inputs, 2)),
        lambda: workspace.remove(rows),
        lambda: workspace.label(rows, rng.choice(["", "S", "Ch"])),
        lambda: workspace.group(rows, rng.choice([None, "", "night"])),
        lambda: workspace.set_period(row, rng.uniform(2, 9)),
        lambda: workspace.edit(row, mask=(0.6, rng.uniform(0.6, 0.7))),
        lambda: workspace.edit(row, trim=(3, 4)),
        lambda: workspace.edit(row, smooth=0.05, anyway=True),
        lambda: workspace.edit(row, asteroid=rng.randrange(1, 7), time="2020-01-02"),
        lambda: workspace.edit(row, parameters={"albedo": rng.choice([0.1, None])}),
        lambda: workspace.revert(row),
        lambda: workspace.choose(model=rng.choice([None, "gaia"]), parameters=rng.random() < 0.5),
        lambda: read_again(workspace, row),
        workspace.undo,
        workspace.redo,
    ]
    with suppress(AsterViewError):
        rng.choice(actions)()


@pytest.fixture
def inputs(imported, tmp_path):
    gaia_table("CSV").to_csv(tmp_path / "g.csv", index=False)
    return [write(tmp_path / "v.txt"), write(tmp_path / "s.txt", "S"), tmp_path / "g.csv", 3]


@pytest.mark.parametrize("seed", range(8))
def test_any_actions_can_be_undone_and_redone(inputs, seed, tmp_path):
    rng = random.Random(seed)
    first = Workspace()
    first.add(inputs[1:])
    workspace = Workspace.open(first.save(tmp_path / "start.asterview"))
    document = workspace.document
    copy = UnsavedCopy()
    states = {document.contents: seen_in(workspace)}
    for _ in range(30):
        act(workspace, inputs, rng)
        assert states.setdefault(document.contents, seen_in(workspace)) == seen_in(workspace)
        copy.keep(document.contents)
    end = seen_in(workspace)
    assert seen_in(Workspace.open(copy.path)) == end

    steps = 0
    while workspace.undo():
        steps += 1
        assert seen_in(workspace) == states[document.contents]
    assert seen_in(workspace) == seen_in(first) and not document.is_modified
    for _ in range(steps):
        workspace.redo()
    assert steps > 5 and seen_in(workspace) == end
    assert seen_in(Workspace.open(workspace.save())) == end


def test_a_refused_change_leaves_no_step(inputs, tmp_path):
    workspace = Workspace()
    (row,) = workspace.add(inputs[0])
    for change in ({"time": "soon"}, {"parameters": {"albedo": 9}}, {"parameters": {"hue": 1}}):
        with pytest.raises(AsterViewError):
            workspace.edit(row, mask=(0.6, 0.7), **change)
    with pytest.raises(AsterViewError, match="no known class"):
        workspace.label(row, "Sugar")
    with pytest.raises(AsterViewError, match="no such file"):
        workspace.add([inputs[1], tmp_path / "missing.txt"])
    with pytest.raises(AsterViewError, match="must end in"):
        workspace.save(inputs[0])
    assert (workspace.undo(), workspace.undo()) == ("addition of 1 row", "")


def test_what_comes_again_replaces_only_unedited_rows(inputs):
    workspace = Workspace()
    workspace.add(inputs)
    count = len(workspace.entries)
    workspace.label([0, -1], "Q")
    workspace.add(inputs)
    assert [entry.label for entry in workspace.entries] == ["Q", *[""] * (count - 2), "Q"]
    spectrum = workspace.entries[0].spectrum
    workspace.add(spectrum)
    workspace.add(spectrum)
    assert len(workspace.entries) == count + 2


def test_what_a_lookup_found_can_be_added(inputs):
    (record,) = asterview.lookup(3)
    assert len(asterview.Workspace().add(record)) == len(record.spectra) == 3
