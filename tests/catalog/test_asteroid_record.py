"""An asteroid's record: its errors, and the indexes from before they were stored."""

import json
import sqlite3
from contextlib import closing

from werkzeug import Response

import asterview
from asterview.catalog.data_import import import_data
from asterview.catalog.datasets import DATASETS, INDEX_FILE
from asterview.catalog.index import cache_path


def as_format_1(path):
    with closing(sqlite3.connect(path)) as database:
        database.executescript("ALTER TABLE bodies DROP COLUMN errors; PRAGMA user_version = 1")


def import_table(folder):
    fields = ["full_name", "diameter", "diameter_sigma", "e", "sigma_e"]
    rows = [["4 Vesta", "525.4", "0.1", ".09", "2E-9"], ["5 Astraea", "106.7", None, ".19", "n/a"]]
    (folder / "sbdb_query.json").write_text(json.dumps({"fields": fields, "data": rows}))
    import_data(folder / "sbdb_query.json")


def test_a_tables_errors_are_kept_and_shown(tmp_path, cli):
    import_table(tmp_path)
    vesta, astraea = asterview.lookup([4, 5])
    assert [fact.error for fact in vesta.parameters.values()] == [2e-9, 0.1]
    assert [fact.error for fact in astraea.parameters.values()] == [None, None]
    assert "525.4 ± 0.1 km" in cli("lookup", 4)[1]


def test_an_older_index_is_read_and_left_as_it_is(tmp_path):
    import_table(tmp_path)
    index = DATASETS["sbdb"].folder / INDEX_FILE
    as_format_1(index)
    before = index.read_bytes()
    assert str(asterview.lookup("Vesta")[0].parameters["diameter"]) == "525.4 km"
    assert index.read_bytes() == before


def test_an_older_cache_keeps_its_replies_and_takes_errors(services, shared):
    asterview.lookup(4)
    as_format_1(cache_path())
    services.faults["sbdb"] = Response((shared / "replies/sbdb/433_phys.json").read_bytes())
    (eros,) = asterview.lookup(433)
    assert (eros.parameters["albedo"].error, eros.parameters["period"].error) == (0.06, None)
    (vesta,) = asterview.lookup(4, offline=True)
    assert (len(vesta.spectra), vesta.parameters["albedo"].value) == (1, 0.42)
