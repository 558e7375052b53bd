"""A table with a row for each test of a model."""

from collections.abc import Sequence

from PySide6.QtWidgets import QHeaderView

from asterview.gui.widgets.text_table import TextTable


class ScoreTable(TextTable):
    """A table whose first column wraps, so that no long title pushes a score out of sight."""

    def __init__(self) -> None:
        super().__init__("Scores")
        self.setWordWrap(True)
        self.horizontalHeader().setStretchLastSection(False)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)

    def show_rows(
        self, heading: Sequence[str], rows: Sequence[Sequence[str]], editable: Sequence[int] = ()
    ) -> None:
        """Replace the table's text."""
        super().show_rows(heading, rows, editable)
        self.resizeColumnToContents(len(heading) - 1)
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
