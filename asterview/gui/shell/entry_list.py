"""The list of spectra, with its filter."""

from collections.abc import Sequence
from html import escape
from typing import Any

from PySide6.QtCore import (
    QAbstractListModel,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QRectF,
    Qt,
    Signal,
)
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QHeaderView,
    QLineEdit,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QVBoxLayout,
    QWidget,
)

from asterview.classification.taxonomy import NO_CLASS_COLOUR
from asterview.gui.widgets import style
from asterview.workspace.entries import Entry, matching, merged

Index = QModelIndex | QPersistentModelIndex


class EntryModel(QAbstractListModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.shown: list[Entry] = []

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.shown)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        entry = self.shown[index.row()]
        if role == Qt.ItemDataRole.ToolTipRole:
            return f"<p>{escape(entry.source)}<br>{escape(_subtitle(entry))}</p>"
        if role == Qt.ItemDataRole.AccessibleTextRole:
            return f"{entry.title}, {entry.result.class_ if entry.result else entry.problem}"
        return None

    def show(self, entries: list[Entry]) -> None:
        self.beginResetModel()
        self.shown = entries
        self.endResetModel()


def _subtitle(entry: Entry) -> str:
    if entry.result is None:
        return str(entry.problem)
    if entry.result.status == "refused":
        return f"refused: {entry.result.remarks[0]}"
    if entry.result.status == "forced":
        return entry.result.remarks[0]
    return entry.short_source if entry.title != entry.short_source else "object unknown"


class _EntryDelegate(QStyledItemDelegate):
    def __init__(self, model: EntryModel) -> None:
        super().__init__(model)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry = self._model.shown[index.row()]
        result, palette = entry.result, option.palette
        painter.save()
        painter.fillRect(option.rect, palette.base())
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, style.faded(palette.highlight().color(), 0.28))
        box = QRectF(option.rect).adjusted(8, 4, -8, -4)
        side = box.height() * 0.72
        badge = QRectF(box.left(), box.center().y() - side / 2, side, side)
        painter.setPen(palette.text().color())
        letter = (result.class_ or "–") if result else "!"
        colour = result.colour if result else NO_CLASS_COLOUR
        style.paint_badge(
            painter, badge, letter, colour, filled=bool(result and result.status == "ok")
        )

        box.setLeft(badge.right() + 8)
        middle = Qt.AlignmentFlag.AlignVCenter
        if result and result.probability is not None:
            painter.drawText(
                box, middle | Qt.AlignmentFlag.AlignRight, style.percent(result.probability)
            )
            box.setRight(box.right() - painter.fontMetrics().horizontalAdvance(" >99%"))
        box.setHeight(box.height() / 2)

        def line(text: str) -> None:
            width = int(box.width())
            painter.drawText(
                box,
                middle,
                painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, width),
            )

        line(entry.title)
        box.translate(0, box.height())
        painter.setFont(style.scaled_font(option.font, 0.88))
        fine = result is not None and result.refusal is None
        painter.setPen(
            style.faded(palette.text().color(), 0.65) if fine else style.warning_colour(palette)
        )
        line(_subtitle(entry))
        painter.restore()


class EntryList(QWidget):
    current_changed = Signal()
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.entries: list[Entry] = []
        self.removed: dict[int, Entry] = {}  # By their places, for Undo.
        self.model = EntryModel(self)
        self.filter = QLineEdit(
            placeholderText="Filter: number, name or class", clearButtonEnabled=True
        )
        self.filter.setAccessibleName("Filter")
        self.filter.textChanged.connect(lambda: self._refresh(self.current))

        # A table, because a list or a tree asks the model about each of 60,000 rows.
        self.view = QTableView(showGrid=False)
        self.view.setTabKeyNavigation(False)
        self.view.setAccessibleName("Spectra")
        self.view.setModel(self.model)
        self.view.setItemDelegate(_EntryDelegate(self.model))
        self.view.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.view.verticalHeader().setDefaultSectionSize(2 * self.fontMetrics().height() + 12)
        self.view.horizontalHeader().hide()
        self.view.horizontalHeader().setSelectionModel(QItemSelectionModel(self.model, self))
        self.view.verticalHeader().hide()
        self.view.selectionModel().currentChanged.connect(self.current_changed)

        layout = QVBoxLayout(self)
        layout.setContentsMargins(6, 6, 0, 0)
        layout.addWidget(self.filter)
        layout.addWidget(self.view)

    @property
    def current(self) -> Entry | None:
        index = self.view.currentIndex()
        return self.model.shown[index.row()] if index.isValid() else None

    def add(self, entries: Sequence[Entry], show: bool = True) -> list[Entry]:
        """Show the first new spectrum, if `show`. Return the rows that stand for `entries`."""
        before = self.current
        self.entries, rows = merged(self.entries, entries)
        if show or before is None:
            self._clear_filter()
            self._changed(next((entry for entry in rows if entry.result), rows[0]))
        else:
            self._changed(next((e for e in rows if e.identity == before.identity), before))
        return rows

    def select(self, entry: Entry) -> None:
        if entry is not self.current and entry in self.model.shown:
            self.view.setCurrentIndex(self.model.index(self.model.shown.index(entry)))

    def replace(self, old: Entry, new: Sequence[Entry]) -> None:
        """Put `new` in the place of every row that came from the same columns of the same file."""
        sources = {old.source, *(entry.source for entry in new)}
        kept = [entry for entry in self.entries if entry.source not in sources]
        place = self.entries.index(old) if old in self.entries else len(kept)
        self.entries = [*kept[:place], *new, *kept[place:]]
        self._changed(new[0])

    def replace_all(self, entries: Sequence[Entry]) -> None:
        self.entries, self.removed = list(entries), {}
        self._clear_filter()
        self._changed(None)

    @property
    def selected(self) -> list[Entry]:
        selection = self.view.selectionModel().selection()
        spans = map(selection.at, range(selection.count()))
        return [e for span in spans for e in self.model.shown[span.top() : span.bottom() + 1]]

    def remove(self, entries: Sequence[Entry]) -> None:
        doomed, below = set(entries), self.model.shown[self.view.currentIndex().row() :]
        self.removed = {place: e for place, e in enumerate(self.entries) if e in doomed}
        self.entries = [entry for entry in self.entries if entry not in doomed]
        self._changed(next((entry for entry in below if entry not in doomed), None))

    def restore_removed(self) -> None:
        removed, rest = self.removed, iter(self.entries)
        places = range(max(len(self.entries) + len(removed), max(removed) + 1))
        whole = (removed.get(place) or next(rest, None) for place in places)
        self.entries, self.removed = [entry for entry in whole if entry], {}
        self._changed(next(iter(removed.values())))

    def _clear_filter(self) -> None:
        self.filter.blockSignals(True)
        self.filter.clear()
        self.filter.blockSignals(False)

    def results_changed(self) -> None:
        self._changed(self.current)

    def _changed(self, current: Entry | None) -> None:
        self._refresh(current)
        self.changed.emit()

    def _refresh(self, current: Entry | None) -> None:
        shown = matching(self.entries, self.filter.text())
        scroll = self.view.verticalScrollBar().value()
        self.model.show(shown)
        if not shown:
            self.current_changed.emit()
            return
        self.view.verticalScrollBar().setValue(scroll)
        index = self.model.index(shown.index(current) if current and current in shown else 0)
        self.view.setCurrentIndex(index)
        self.view.scrollTo(index)
