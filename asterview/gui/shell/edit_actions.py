"""The Edit menu. It acts on what the user has selected in the view that they are using."""

from asterview.gui.shell.entry_list import EntryList
from asterview.gui.shell.tabs import Tabs
from asterview.workspace.entries import Entry, put_in_one_group


class Editor:
    def __init__(self, entries: EntryList, tabs: Tabs) -> None:
        self._list, self._tabs = entries, tabs
        tabs.edited.connect(lambda: entries.removed.clear())

    @property
    def _selected(self) -> list[Entry]:
        return self._list.selected if self._list.view.hasFocus() else self._tabs.selected_entries

    def remove(self) -> None:
        if selected := self._selected:
            self._list.remove(selected)

    def group(self) -> None:
        selected, spins = self._selected, self._tabs.spins
        known = [spins[entry.spin_key] for entry in selected if entry.spin_key in spins]
        put_in_one_group(selected, self._list.entries)
        if known:
            spins.setdefault(selected[0].spin_key, known[0])
        self._list.results_changed()

    def undo(self) -> None:
        """A removal, if that came last. Otherwise the current spectrum's last edit."""
        if self._list.removed:
            self._list.restore_removed()
        elif entry := self._list.current:
            entry.undo()
            self._tabs.edited.emit(entry)

    def redo(self) -> None:
        if entry := self._list.current:
            entry.redo()
            self._tabs.edited.emit(entry)
