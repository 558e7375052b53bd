import tomllib

import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QTextDocument

from asterview import folders
from asterview.manual_contents import manual_pages
from tests.gui.using import LEFT, type_into


@pytest.fixture
def manual(window, qtbot):
    qtbot.keyClick(window, Qt.Key.Key_F1)
    assert window.dialogs.manual.isVisible()
    return window.dialogs.manual


def test_every_link_and_picture_leads_to_something_that_the_wheel_has(manual):
    root = folders.README.parent
    build = tomllib.loads((root / "pyproject.toml").read_text())["tool"]["hatch"]["build"]
    shipped = build["targets"]["wheel"]["force-include"]
    anchors, links = {}, []
    for page in manual_pages():
        manual.turn_to(page)
        document = manual.view.document()
        styles = [style.toCharFormat() for style in document.allFormats() if style.isCharFormat()]
        anchors[page.resolve()] = {name for style in styles for name in style.anchorNames()}
        links += [(page, QUrl(style.anchorHref())) for style in styles if style.anchorHref()]
        for name in (style.toImageFormat().name() for style in styles if style.isImageFormat()):
            picture = document.resource(QTextDocument.ResourceType.ImageResource, QUrl(name))
            assert 0 < picture.deviceIndependentSize().width() < manual.view.width()
    assert len(links) > 50
    broken = []
    for page, link in links:
        target = (page.parent / link.path() if link.path() else page).resolve()
        if not link.isRelative():
            continue
        is_shipped = target.is_file() and target.relative_to(root.resolve()).parts[0] in shipped
        if not is_shipped or (link.fragment() and link.fragment() not in anchors[target]):
            broken.append(f"{page.name}: {link.toString()}")
    assert not broken


def test_a_link_goes_to_its_heading_and_back_returns(manual, qtbot, monkeypatch):
    view = manual.view
    view.verticalScrollBar().setValue(300)
    view.anchorClicked.emit(QUrl("data.md#your-own-collections"))
    assert manual.contents.currentItem().text() == "Data and credits"
    top = view.cursorForPosition(view.viewport().rect().topLeft()).block()
    assert "Your own collections" in (top.text(), top.next().text())
    qtbot.mouseClick(manual.back_button, LEFT)
    assert (view.page, view.verticalScrollBar().value()) == (folders.MANUAL_INDEX, 300)

    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", opened.append)
    view.anchorClicked.emit(QUrl("http://127.0.0.1/page"))
    assert (len(opened), view.page) == (1, folders.MANUAL_INDEX)


def test_the_list_turns_to_a_guide_and_the_keys_pass_over_headings(manual, qtbot):
    assert manual.view.page == folders.MANUAL_INDEX
    (tutorial,) = manual.contents.findItems("Tutorial", Qt.MatchFlag.MatchExactly)
    place = manual.contents.visualItemRect(tutorial).center()
    qtbot.mouseClick(manual.contents.viewport(), LEFT, pos=place)
    assert manual.view.page.name == "tutorial.md"
    qtbot.keyClick(manual.contents, Qt.Key.Key_Down)
    assert manual.view.page.parts[-2:] == ("how-to", "classify.md")
    manual.view.anchorClicked.emit(QUrl("../formats.md"))
    assert manual.contents.currentItem().text() == "File formats"


def test_find_goes_on_through_the_pages(manual, qtbot):
    type_into(qtbot, manual.find_box, "ASTERVIEW_TORCH_INDEX")
    assert manual.view.page.name == "install.md"
    assert manual.view.textCursor().selectedText() == "ASTERVIEW_TORCH_INDEX"
