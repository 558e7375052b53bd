"""The status bar: a message, or progress with Cancel."""

from PySide6.QtWidgets import QProgressBar, QPushButton, QStatusBar

from asterview.gui.style import plain_label


class StatusBar(QStatusBar):
    def __init__(self) -> None:
        super().__init__()
        self.label = plain_label()
        self.label.setWordWrap(False)
        self.label.setIndent(6)
        self.bar = QProgressBar(textVisible=False)
        self.bar.setMaximumWidth(220)
        self.cancel_button = QPushButton("Cancel")
        self.addWidget(self.label, 1)
        self.addPermanentWidget(self.bar)
        self.addPermanentWidget(self.cancel_button)
        # The height stays, or the plot would jump at each job.
        self.setMinimumHeight(self.cancel_button.sizeHint().height() + 6)
        self.end_progress()

    def say(self, message: str) -> None:
        self.label.setText(message)

    def show_progress(self, stage: str, done: int, total: int) -> None:
        self.say(f"{stage} {done:,} of {total:,}" if total > 1 else f"{stage}…")
        self.bar.setRange(0, total if total > 1 else 0)
        self.bar.setValue(done)
        self.bar.show()
        self.cancel_button.show()

    def end_progress(self) -> None:
        self.bar.hide()
        self.cancel_button.hide()
