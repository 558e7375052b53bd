"""File > Export."""

import csv

import pytest

from asterview.gui.shell.export_actions import EXPORTS
from tests.gui.using import type_into


def test_every_export(window, rotation_tab, qtbot, settle, tmp_path):
    type_into(qtbot, rotation_tab.period, "4")
    for what, formats in EXPORTS.items():
        window.exporter.export(what, path := tmp_path / f"{what}.{next(iter(formats))}")
        settle()
        assert window.status.label.text().startswith(f"Exported the {what}") and path.exists()
    rows = csv.DictReader((tmp_path / "phases.csv").read_text().splitlines())
    assert [float(row["phase"]) for row in rows] == pytest.approx([0, 0.25, 0.75])
