"""Photograph the window: `xvfb-run python scripts/screenshot.py OUT.png INPUT... [--row N]`."""

import argparse

from PySide6.QtGui import QColor, QPalette
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from asterview.gui.window import MainWindow


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output")
    parser.add_argument("inputs", nargs="*")
    parser.add_argument("--row", type=int, default=0)
    parser.add_argument("--dark", action="store_true")
    arguments = parser.parse_args()

    app = QApplication([])
    app.setStyle("Fusion")
    if arguments.dark:
        palette = QPalette(QColor("#33363b"))
        palette.setColor(QPalette.ColorRole.Base, QColor("#1e2023"))
        palette.setColor(QPalette.ColorRole.Highlight, QColor("#308cc6"))
        palette.setColor(QPalette.ColorRole.PlaceholderText, QColor("#a0a0a0"))
        app.setPalette(palette)
    window = MainWindow()
    window.show()

    def settle() -> None:
        QTest.qWait(200)
        while window.jobs.busy:
            QTest.qWait(50)
        QTest.qWait(200)

    window.open_inputs(arguments.inputs)
    settle()
    window.list.view.setCurrentIndex(window.list.model.index(arguments.row))
    settle()
    window.grab().save(arguments.output)
    window.close()


if __name__ == "__main__":
    main()
