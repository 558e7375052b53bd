"""The Edit menu. It acts on what the user has selected in the view that they are using."""

from PySide6.QtCore import QObject, Signal

from asterview.gui.shell.entry_list import EntryList
from asterview.gui.shell.tabs import Tabs
from asterview.workspace.entries import Entries
from asterview.workspace.workspace import Workspace


class Editor(QObject):
    """The actions of the Edit menu."""

    said = Signal(str)

    def __init__(self, workspace: Workspace, entry_list: EntryList, tabs: Tabs) -> None:
        super().__init__(entry_list)
        self._workspace = workspace
        self._list = entry_list
        self._tabs = tabs

    def remove(self) -> None:
        """Remove the selected rows."""
        self._workspace.remove(self._selected())

    def group(self) -> None:
        """Put the selected rows in one group."""
        self._workspace.group(self._selected())

    def undo(self) -> None:
        """Take back the last step, and say which it was."""
        step = self._workspace.undo()
        if step:
            self.said.emit(f"Undid the {step}")

    def redo(self) -> None:
        """Take again the step that was last undone, and say which it was."""
        step = self._workspace.redo()
        if step:
            self.said.emit(f"Redid the {step}")

    def _selected(self) -> Entries:
        if self._list.view.hasFocus():
            return self._list.selected
        return self._tabs.selected_entries
