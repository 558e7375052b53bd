"""The list of asteroids and their observations, with its filter."""

from html import escape
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractListModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QSignalBlocker,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QVBoxLayout,
    QWidget,
)

from asterview.gui.jobs import JobRunner
from asterview.gui.shell.dossier_store import DossierStore
from asterview.gui.shell.line_painter import Face, face_of, fold_switch_in, paint_line
from asterview.spectra.spectrum import Bools
from asterview.workspace.entries import Entries, Entry
from asterview.workspace.outline import Folding, Line, Outline
from asterview.workspace.workspace import Workspace

Index = QModelIndex | QPersistentModelIndex

_LINES_AT_ONCE = 8  # Dossiers are wanted in such blocks, so few arrow keys start a job.
_MOST_FILTERED_AT_ONCE = 10_000  # Rows. More would take over 10 ms, so a job filters them.
_FILTER_LANE = "filter"


class EntryModel(QAbstractListModel):
    """The lines of an outline, as Qt's views want them."""

    def __init__(self, parent: QWidget, outline: Outline, dossiers: DossierStore) -> None:
        super().__init__(parent)
        self.outline = outline
        self._dossiers = dossiers

    @property
    def shown(self) -> Entries:
        """The rows that pass the filter, with those that are folded away."""
        return self.outline.shown

    def rowCount(self, parent: Index | None = None) -> int:
        """Return the number of lines."""
        return len(self.outline)

    def face_of(self, line: Line) -> Face:
        """Return what a line says now."""
        return face_of(line, self._dossiers.of(line))

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        """Return a line's tooltip, or its words for a screen reader. The rest is painted."""
        if role == Qt.ItemDataRole.ToolTipRole:
            line = self.outline[index.row()]
            face = self.face_of(line)
            subject = face.title if line.kind == "heading" else line.entry.source
            return f"<p>{escape(subject)}<br>{escape(face.subtitle)}</p>"
        if role == Qt.ItemDataRole.AccessibleTextRole:
            face = self.face_of(self.outline[index.row()])
            return f"{face.title}, {face.letter}, {face.subtitle}"
        return None

    def show(self, outline: Outline) -> None:
        """Show these lines. If they are the same lines as before, the selection stays."""
        if outline.has_same_lines_as(self.outline):
            self.outline = outline
        else:
            self.beginResetModel()
            self.outline = outline
            self.endResetModel()


class _LineDelegate(QStyledItemDelegate):
    def __init__(self, model: EntryModel) -> None:
        super().__init__(model)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        line = self._model.outline[index.row()]
        paint_line(painter, option, line, self._model.face_of(line))


class _LineView(QTableView):
    """A table, because a list or a tree asks the model about each of 60,000 rows."""

    folding_wanted = Signal(int, bool)  # a line's position, and whether to fold
    sight_changed = Signal()

    def __init__(self, model: EntryModel) -> None:
        super().__init__(showGrid=False)
        self._model = model
        self.setTabKeyNavigation(False)
        self.setAccessibleName("Spectra")
        self.setModel(model)
        self.setItemDelegate(_LineDelegate(model))
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().setDefaultSectionSize(2 * self.fontMetrics().height() + 12)
        self.horizontalHeader().hide()
        self.horizontalHeader().setSelectionModel(QItemSelectionModel(model, self))
        self.verticalHeader().hide()
        self.verticalScrollBar().valueChanged.connect(self.sight_changed)

    def in_sight(self) -> range:
        """Return the positions of the lines that can be seen, and of a few around them."""
        top = max(self.rowAt(0), 0)
        bottom = top + self.height() // self.verticalHeader().defaultSectionSize() + 1
        start = top - top % _LINES_AT_ONCE
        stop = bottom - bottom % _LINES_AT_ONCE + _LINES_AT_ONCE
        return range(start, min(stop, self._model.rowCount()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.sight_changed.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right) and self.currentIndex().isValid():
            self.folding_wanted.emit(self.currentIndex().row(), event.key() == Qt.Key.Key_Left)
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        is_on_arrow = fold_switch_in(self.visualRect(self.indexAt(point))).contains(point)
        if not (is_on_arrow and self._switch_heading_at(event)):
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if not self._switch_heading_at(event):
            super().mouseDoubleClickEvent(event)

    def _switch_heading_at(self, event: QMouseEvent) -> bool:
        """Fold or unfold the heading under the pointer, and return whether there is one."""
        position = self.rowAt(event.position().toPoint().y())
        outline = self._model.outline
        if position < 0 or not outline.is_heading[position]:
            return False
        self.folding_wanted.emit(position, not outline.folding.hides(outline[position].code))
        return True


class EntryList(QWidget):
    """The workspace's rows by asteroid. One line is current, and any may be selected."""

    current_changed = Signal()
    selection_changed = Signal()
    changed = Signal()  # The list has caught up with a change in the workspace.

    def __init__(self, workspace: Workspace, jobs: JobRunner) -> None:
        super().__init__()
        self._workspace = workspace
        self._jobs = jobs
        self.dossiers = DossierStore(workspace, jobs, self)
        entries = workspace.entries
        self.model = EntryModel(self, Outline(entries, entries, Folding()), self.dossiers)
        self.filter = QLineEdit(
            placeholderText="Filter: number, name or class", clearButtonEnabled=True
        )
        self.filter.setAccessibleName("Filter")
        self.view = _LineView(self.model)

        layout = QVBoxLayout(self)
        layout.setContentsMargins(6, 6, 0, 0)
        layout.addWidget(self.filter)
        layout.addWidget(self.view)
        self.filter.textChanged.connect(self._on_filter)
        self.view.selectionModel().currentChanged.connect(self.current_changed)
        self.view.selectionModel().selectionChanged.connect(self.selection_changed)
        self.view.folding_wanted.connect(self._fold)
        self.view.sight_changed.connect(self._want_dossiers)
        self.current_changed.connect(self._want_dossiers)
        self.dossiers.arrived.connect(self.view.viewport().update)
        workspace.document.watch(self._on_change)

    @property
    def current_line(self) -> Line | None:
        """The line that the Spectrum tab shows."""
        index = self.view.currentIndex()
        return self.model.outline[index.row()] if index.isValid() else None

    @property
    def current(self) -> Entry | None:
        """The current line's row, or the spectrum that stands for a heading."""
        line = self.current_line
        return line.entry if line else None

    @property
    def selected(self) -> Entries:
        """The rows that the user has selected, with those under any selected heading."""
        return self.model.outline.rows_at(self._is_selected())

    @property
    def has_several_selected(self) -> bool:
        """Whether more than one line is selected."""
        return bool(np.count_nonzero(self._is_selected()) > 1)

    def select(self, entry: Entry) -> None:
        """Go to a row, unless it is `current` already, even by standing for a heading."""
        current = self.current
        if current is None or current.id != entry.id:
            self.go_to_row(entry)

    def go_to_row(self, entry: Entry) -> None:
        """Make a row's own line the current one. The filter is cleared if it hides the row."""
        if entry in self._workspace.entries:
            self._show_row(self._outline_with(entry.id), entry.id)

    def go_to_heading(self) -> None:
        """Go from a row to the heading that it stands under, if any."""
        line = self.current_line
        if line and line.kind == "member":
            self._show(self.model.outline, self.model.outline.position_of_asteroid(line.code))

    def select_rows(self, rows: Entries) -> None:
        """Select just these rows, and make the first the current one."""
        self._clear_filter()
        outline = self._outline(self.model.outline.folding)
        folding = outline.folding
        for code in map(outline.code_of, rows.ids.tolist()):
            if code is not None:
                folding = folding.with_one(code, folded=False)
        outline = self._outline(folding)
        self._show(outline, outline.position_of_row(rows[0].id))
        selection = QItemSelection()
        for position in np.flatnonzero(np.isin(outline.ids, rows.ids) & ~outline.is_heading):
            selection.select(self.model.index(int(position)), self.model.index(int(position)))
        flags = QItemSelectionModel.SelectionFlag.ClearAndSelect
        self.view.selectionModel().select(selection, flags)

    def fold_all(self, folded: bool) -> None:
        """Hide the rows under every heading, or show them."""
        self._refold(Folding(folded))

    def _fold(self, position: int, folded: bool) -> None:
        line = self.model.outline[position]
        if line.kind == "heading":
            self._refold(self.model.outline.folding.with_one(line.code, folded))
        elif folded:
            self.go_to_heading()

    def _refold(self, folding: Folding) -> None:
        outline = self._outline(folding)
        self._show(outline, _position_in(outline, self.current_line))

    def _is_selected(self) -> Bools:
        selection = self.view.selectionModel().selection()
        is_selected = np.zeros(len(self.model.outline), bool)
        for number in range(selection.count()):
            span = selection.at(number)
            is_selected[span.top() : span.bottom() + 1] = True
        return is_selected

    def _on_filter(self) -> None:
        before = self.model.outline
        listed = self._workspace.entries
        text = self.filter.text()

        def work() -> Outline:
            return Outline(listed, listed.matching(text), before.folding)

        def show(outline: Outline) -> None:
            # Any other outline was made since, and so with this filter.
            if self.model.outline is before:
                self._show(outline, _position_in(outline, self.current_line))

        self._jobs.replace_if(len(listed) > _MOST_FILTERED_AT_ONCE, _FILTER_LANE, work, show)

    def _on_change(self, id_to_show: int | None) -> None:
        if not self._workspace.entries:
            self._clear_filter()
            self.dossiers.forget()
        if id_to_show is None:
            self._stay(self._outline(self.model.outline.folding))
        else:
            self._turn_to(self._outline_with(id_to_show), id_to_show)
        self._want_dossiers()
        self.changed.emit()

    def _stay(self, outline: Outline) -> None:
        """Keep to the current line or, if it has gone, go to the first that is left below it."""
        line = self.current_line
        if line and line.kind != "heading" and line.entry in outline.shown:
            self._show_row(outline, line.entry.id)
            return
        position = _position_in(outline, line)
        if position is None:
            before = self.model.outline
            start = max(self.view.currentIndex().row(), 0)
            left = start + np.flatnonzero(np.isin(before.ids[start:], outline.shown.ids))
            position = _position_in(outline, before[left[0]]) if len(left) else len(outline) - 1
        self._show(outline, position)

    def _turn_to(self, outline: Outline, row_id: int) -> None:
        """Go to a row, or to its heading if several rows came under that, or it is current."""
        code = outline.code_of(row_id)
        assert code is not None
        line = self.current_line
        is_new = ~np.isin(outline.rows_of(code).ids, self.model.outline.listed.ids)
        if is_new.sum() > 1 or (line and line.kind == "heading" and line.code == code):
            self._show(outline, outline.position_of_asteroid(code))
            last = outline.position_of_row(int(outline.shown_rows_of(code).ids[-1]))
            if last is not None:  # As many of its rows as fit are brought into sight.
                self.view.scrollTo(self.model.index(last))
                self.view.scrollTo(self.view.currentIndex())
        else:
            self._show_row(outline, row_id)

    def _outline(self, folding: Folding) -> Outline:
        listed = self._workspace.entries
        return Outline(listed, listed.matching(self.filter.text()), folding)

    def _outline_with(self, row_id: int) -> Outline:
        """Return the outline, after clearing the filter if it hides this row."""
        outline = self._outline(self.model.outline.folding)
        if outline.code_of(row_id) is None:
            self._clear_filter()
            return self._outline(outline.folding)
        return outline

    def _clear_filter(self) -> None:
        with QSignalBlocker(self.filter):
            self.filter.clear()

    def _show_row(self, outline: Outline, row_id: int) -> None:
        """Show an outline and go to one of its rows, which is unfolded if need be."""
        code = outline.code_of(row_id)
        if code is not None and outline.position_of_row(row_id) is None:
            outline = self._outline(outline.folding.with_one(code, folded=False))
        self._show(outline, outline.position_of_row(row_id))

    def _show(self, outline: Outline, position: int | None) -> None:
        """Show an outline, and go to the line at a position, or else to the first."""
        scroll = self.view.verticalScrollBar().value()
        self.model.show(outline)
        self.view.viewport().update()
        if not len(outline):
            self.current_changed.emit()
            return
        self.view.verticalScrollBar().setValue(scroll)
        index = self.model.index(position or 0)
        if index != self.view.currentIndex():
            flags = QItemSelectionModel.SelectionFlag.ClearAndSelect
            self.view.selectionModel().setCurrentIndex(index, flags)
            self.view.scrollTo(index)

    def _want_dossiers(self) -> None:
        lines = [self.model.outline[position] for position in self.view.in_sight()]
        current = self.current_line
        self.dossiers.want([*lines, current] if current else lines)


def _position_in(outline: Outline, line: Line | None) -> int | None:
    """Return where a line of an earlier outline stands now. A row folded away is at its heading."""
    if line is None:
        return None
    if line.kind == "heading":
        return outline.position_of_asteroid(line.code)
    code = outline.code_of(line.entry.id)
    if code is None:
        return None
    position = outline.position_of_row(line.entry.id)
    return outline.position_of_asteroid(code) if position is None else position
