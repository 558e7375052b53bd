"""The window's menus and keys."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMessageBox

from asterview import __version__
from asterview.gui.shell.export_actions import EXPORTS
from asterview.gui.shell.tabs import TITLES

if TYPE_CHECKING:
    from asterview.gui.shell.window import MainWindow


def build_menus(window: "MainWindow") -> list[QAction]:
    """Return the actions that need something in the list."""
    needing: list[QAction] = []

    def add(
        menu: QMenu, text: str, keys: str, slot: Callable[[], object], needs: bool = False
    ) -> QAction:
        action = menu.addAction(text)
        action.setShortcut(QKeySequence(keys))
        action.triggered.connect(lambda: slot())
        needing.extend([action] * needs)
        return action

    def fill_recent() -> None:
        recent.clear()
        for title, path in window.work.offers().items():
            add(recent, title.replace("&", "&&"), "", partial(window.open_inputs, [path]))

    file, edit, view, tools = map(window.menuBar().addMenu, ("&File", "&Edit", "&View", "&Tools"))
    add(file, "&New workspace", "Ctrl+N", window.work.start_anew, True)
    opening = add(file, "&Open…", "Ctrl+O", window.choose_files)
    add(file, "Open a &folder…", "Ctrl+Shift+O", window.choose_folder)
    recent = file.addMenu("&Recent")
    recent.aboutToShow.connect(fill_recent)
    catalogue = add(file, "All of &Gaia", "Ctrl+G", window.open_catalogue)
    file.addSeparator()
    saving = add(file, "&Save", "Ctrl+S", window.save, True)
    add(file, "Save &as…", "Ctrl+Shift+S", window.save_as, True)
    exports = file.addMenu("&Export")
    for what in EXPORTS:
        keys = {"results": "Ctrl+E", "plot": "Ctrl+Shift+E"}.get(what, "")
        add(exports, f"{what.capitalize()}…", keys, partial(window.exporter.choose, what), True)
    file.addSeparator()
    add(file, "&Quit", "Ctrl+Q", window.close)

    add(edit, "&Undo", "Ctrl+Z", window.editor.undo)
    add(edit, "Re&do", "Ctrl+Shift+Z", window.editor.redo, True)
    add(edit, "&Paste", "Ctrl+V", window.paste)
    edit.addSeparator()
    add(edit, "&Search", "Ctrl+L", window.toolbar.search.setFocus)
    add(edit, "&Filter the list", "Ctrl+F", window.list.filter.setFocus, True)
    add(edit, "&Group the selected rows", "Ctrl+J", window.editor.group, True)
    add(edit, "&Remove the selected rows", "Del", window.editor.remove, True)
    for key, title in enumerate(TITLES, 1):
        add(view, f"&{title}", f"Ctrl+{key}", partial(window.tabs.turn_to, title), True)

    dialogs = [
        add(tools, "&Models…", "Ctrl+M", window.dialogs.offer_models),
        add(tools, "&Retrain…", "Ctrl+T", window.dialogs.offer_retraining),
        add(tools, "&Data…", "Ctrl+D", window.dialogs.offer_data),
    ]
    tools.addSeparator()
    add(tools, "Reduce a &night…", "Ctrl+Shift+R", window.dialogs.offer_reduction)
    add(tools, "&Flux to reflectance…", "Ctrl+R", window.dialogs.offer_reflectance)
    about = f"AsterView {__version__}, MIT licence.\n\nA report (File > Export) says what to cite."
    add(
        window.menuBar().addMenu("&Help"),
        "&About",
        "",
        lambda: QMessageBox.about(window, "AsterView", about),
    )
    window.addAction("Cancel", QKeySequence("Esc")).triggered.connect(window.status.cancel)
    window.toolbar.fill([opening, catalogue, saving, exports.menuAction()], dialogs)
    return needing
