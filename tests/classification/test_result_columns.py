"""Spectra and results that are held as columns behave as lists of objects do."""

import copy
from dataclasses import fields, replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asterview.classification.classifier import classify_spectra
from asterview.classification.result import Result
from asterview.classification.result_columns import Results
from asterview.readers import read_inputs
from asterview.spectra.asteroid import Asteroid
from asterview.spectra.block_sequence import BlockSequence
from asterview.spectra.spectrum_columns import BandBlock, Spectra
from asterview.workspace.result_tables import result_rows
from tests.made_up import gaia_table


@pytest.fixture
def spectra(shared, tmp_path):
    """Gaia's rows, one with too few bands and one with an albedo, mixed with real ground ones."""
    table = gaia_table("CSVX" * 3)
    table.loc[table["number_mp"] == 2, "albedo"] = 0.2
    table.loc[(table["number_mp"] == 3) & (table["wavelength"] > 500), "reflectance_spectrum"] = -1
    table.to_csv(tmp_path / "gaia.csv", index=False)
    read = read_inputs([tmp_path / "gaia.csv", shared / "samples/rotation/zwetana"]).spectra
    return read.take(np.random.default_rng(0).permutation(len(read)))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.lists(st.integers(), max_size=4), max_size=4), st.data())
def test_a_block_sequence_does_what_a_list_does(blocks, data):
    items = [item for block in blocks for item in block] * 2 + [0]
    sequence = BlockSequence(blocks)
    sequence = BlockSequence.joined([sequence, sequence, BlockSequence([[0]])])
    assert (list(sequence), list(sequence[::-2]), sequence[-1]) == (items, items[::-2], 0)
    chosen = data.draw(st.lists(st.integers(0, len(items) - 1), unique=True))
    assert list(sequence.take(chosen)) == [items[position] for position in chosen]
    assert list(sequence.take(chosen).positions_in(BlockSequence([items]))) == [-1] * len(chosen)
    for position in chosen:
        items[position] = position
    assert list(sequence.replaced(chosen, BlockSequence([chosen]))) == items


def test_a_block_that_is_no_longer_used_is_let_go():
    assert BlockSequence([[1, 2], [3]]).take([2]).blocks == ([3],)


def test_columns_of_spectra_agree_with_their_rows(spectra):
    assert {type(block) for block in spectra.blocks} == {BandBlock, tuple}
    for name in ("asteroid", "source", "parameters", "time", "instrument"):
        assert spectra.column(name).tolist() == [getattr(one, name) for one in spectra]
    assert {"albedo": 0.2} in spectra.column("parameters").tolist()


def test_a_change_leaves_the_original_alone(spectra):
    before = spectra.asteroids
    renamed = spectra.with_asteroids([Asteroid(7)] * len(spectra)).classified_anyway()
    assert {(one.asteroid.number, one.anyway) for one in renamed} == {(7, True)}
    assert spectra.asteroids == before and not spectra.column("anyway").any()


def test_columns_of_results_agree_with_their_rows(spectra):
    results = classify_spectra(spectra)
    assert "refused" in results.statuses and len(set(results.models)) > 1
    assert results.spectra.asteroids == spectra.asteroids
    assert results.classes.tolist() == [result.class_ for result in results]
    assert results.notes == [result.note for result in results]
    np.testing.assert_equal(results.probability, [one.probability or np.nan for one in results])


def test_blocks_are_classified_as_objects_are(spectra):
    as_blocks = list(result_rows(classify_spectra(spectra)).rows)
    as_objects = [replace(classify_spectra([spectrum])[0]) for spectrum in spectra]
    assert list(result_rows(as_objects).rows) == as_blocks


def test_a_row_is_a_whole_result(spectra):
    rows = list(classify_spectra(spectra))
    for row in rows:
        alone = copy.copy(row)
        assert type(alone) is Result and not hasattr(row, "no_such_field")
        assert all(getattr(alone, one.name) is getattr(row, one.name) for one in fields(Result))
    mixed = [rows[3], replace(rows[0], remarks=("changed",))]
    assert [one.remarks for one in Results.of(mixed)] == [rows[3].remarks, ("changed",)]
    assert Results.of(rows[::-1]).spectra.asteroids == spectra.asteroids[::-1]


def test_no_spectra_give_no_results():
    results = classify_spectra(Spectra())
    assert (list(results), list(results.spectra), results.notes) == ([], [], [])
    assert list(result_rows(Results.of([])).rows) == []
