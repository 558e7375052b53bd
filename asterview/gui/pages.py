"""What stands in the plot's place when there is no spectrum to show."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QHBoxLayout, QLabel, QPushButton, QVBoxLayout, QWidget

from asterview import folders
from asterview.gui.style import plain_label


class MessagePage(QWidget):
    """A title, some words and a row of buttons, in the middle of the space."""

    def __init__(self, *buttons: QPushButton, with_icon: bool = False) -> None:
        super().__init__()
        self.title, self.words = plain_label(size=1.6, bold=True), plain_label(size=1.1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(40, 20, 40, 20)
        layout.setSpacing(14)
        layout.addStretch(2)
        labels = [self.title, self.words]
        if with_icon:
            labels.insert(0, QLabel())
            labels[0].setPixmap(QIcon(str(folders.RESOURCES / "icon.svg")).pixmap(112))
        for label in labels:
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
            layout.addWidget(label)
        row = QHBoxLayout()
        row.addStretch(1)
        for button in buttons:
            button.setMinimumHeight(32)
            button.setMinimumWidth(button.sizeHint().width() + 24)
            row.addWidget(button)
        row.addStretch(1)
        layout.addLayout(row)
        layout.addStretch(3)

    def say(self, title: str, words: str) -> None:
        self.title.setText(title)
        self.words.setText(words)


class WelcomePage(MessagePage):
    def __init__(self) -> None:
        self.open_button = QPushButton("Open files…")
        self.examples_button = QPushButton("Try the simulated examples")
        super().__init__(self.open_button, self.examples_button, with_icon=True)
        self.say(
            "Drop an asteroid spectrum here",
            "Gaia tables, text, CSV, xlsx, FITS and PDS files, whole folders and archives.\n"
            "Or paste columns of wavelength and reflectance.",
        )
