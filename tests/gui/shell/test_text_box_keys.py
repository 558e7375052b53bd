"""Shortcuts and editing keys while a text box has the focus."""

from collections import Counter

import pytest
from PySide6.QtCore import QMimeData, Qt, QUrl
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QLineEdit

from asterview.gui.shell import tabs
from asterview.gui.widgets.fold import Fold
from tests.gui.using import listed, type_into
from tests.made_up import as_text, points, write

EDITING_KEYS = {"Ctrl+V", "Del", "Esc", "Return", "Enter"}


def press(window, keys):
    """Send keys to the native window, so that they take the path of a keyboard's."""
    QTest.keySequence(window.windowHandle(), QKeySequence(keys))


def text_boxes(window):
    for fold in window.findChildren(Fold):
        fold.title.setChecked(True)
    return [box for box in window.findChildren(QLineEdit) if box.isVisible() and box.isEnabled()]


def test_every_shortcut_works_in_every_text_box(imported, window, settle):
    window.loader.search("5")
    settle()
    window.list.view.selectRow(1)
    for title in tabs.TITLES:
        window.tabs.turn_to(title)
        settle()
    window.tabs.turn_to(tabs.SPECTRUM)
    fired = []
    actions = {one.shortcut().toString(): one for one in window.findChildren(QAction)}
    shortcuts = sorted(actions.keys() - EDITING_KEYS - {""})
    for keys in shortcuts:
        actions[keys].triggered.disconnect()
        actions[keys].triggered.connect(lambda _=False, keys=keys: fired.append(keys))

    tried = set()
    for title in tabs.TITLES:
        window.tabs.turn_to(title)
        settle()
        for box in set(text_boxes(window)) - tried:
            tried.add(box)
            box.setFocus()
            fired.clear()
            for keys in shortcuts:
                actions[keys].setEnabled(True)
                press(window, keys)
            assert fired == shortcuts, box.accessibleName()
    assert len(tried) > 12 and {"Ctrl+Z", "Ctrl+E", "Ctrl+K", "F1"} <= set(shortcuts)


def test_editing_keys_still_edit(window, qtbot, drop, tmp_path):
    drop(write(tmp_path / "v.txt"))
    box = window.toolbar.search
    box.setFocus()
    qtbot.keyClicks(box, "12")
    steps = [
        ("Ctrl+Z", ""),
        ("Ctrl+Shift+Z", "12"),
        ("Ctrl+A, Ctrl+X", ""),
        ("Ctrl+V, Ctrl+V", "1212"),
        ("Home, Del", "212"),
    ]
    for keys, text in steps:
        press(window, keys)
        assert (box.text(), listed(window)) == (text, ["V"])


def test_undo_takes_back_a_search_from_its_box(imported, window, qtbot, settle):
    type_into(qtbot, window.toolbar.search, "5")
    settle()
    assert window.workspace.entries and window.toolbar.search.hasFocus()
    press(window, "Ctrl+Z")
    assert not window.workspace.entries and window.toolbar.search.text() == "5"
    press(window, "Ctrl+Shift+Z")
    assert window.workspace.entries


def test_a_shortcut_works_while_completions_are_offered(window, qtbot, drop, tmp_path):
    drop(write(tmp_path / "v.txt"))
    search = window.toolbar.search
    search.setFocus()
    search.offered.setStringList(["Vesta"])
    search.completion.complete()
    completions = search.completion.popup()
    QTest.keySequence(completions, QKeySequence("Down, Return"))
    assert search.text() == "Vesta"
    search.offered.setStringList(["Vesta"])
    search.completion.complete()
    assert completions.isVisible()
    QTest.keySequence(completions, QKeySequence("Ctrl+2"))
    assert window.tabs.title == tabs.COMPOSITION and not completions.isVisible()


@pytest.mark.parametrize("what", ["columns", "decimal commas", "file", "asteroids"])
def test_pasting_in_the_search_box_opens_spectra(window, settle, tmp_path, what):
    data = QMimeData()
    columns = as_text(*points("S"), separator="\t")
    texts = {"columns": columns, "decimal commas": columns.replace(".", ",")}
    if what == "file":
        data.setUrls([QUrl.fromLocalFile(str(write(tmp_path / "s.txt", "S")))])
    else:
        data.setText(texts.get(what, "4,5\n1998 KY26"))
    QApplication.clipboard().setMimeData(data)
    window.toolbar.search.setFocus()
    press(window, "Ctrl+V")
    settle()
    QApplication.clipboard().clear()
    assert listed(window) == ([] if what == "asteroids" else ["S"])
    assert ("KY26" in window.toolbar.search.text()) == (what == "asteroids")


def test_find_goes_to_the_filter_in_view_and_no_alt_key_has_two_uses(imported, window, settle):
    window.loader.search("5")
    settle()
    for title in tabs.TITLES:
        window.tabs.turn_to(title)
        settle()
        owners = [*window.findChildren(QAbstractButton), *window.findChildren(QLabel)]
        texts = [one.text() for one in owners if one.isVisible()]
        texts += [action.text() for action in window.menuBar().actions()]
        uses = Counter(QKeySequence.mnemonic(text).toString() for text in texts if "& " not in text)
        assert [keys for keys, count in uses.items() if count > 1] == [""]
    window.open_catalogue()
    settle()
    QTest.keyClick(window.windowHandle(), Qt.Key.Key_F, Qt.KeyboardModifier.ControlModifier)
    assert window.tabs.population.filter.hasFocus()
