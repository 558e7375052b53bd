"""A line in red that says why something was not done."""

from asterview.gui.widgets.style import sentence, warning_colour
from asterview.gui.widgets.wrapping_label import WrappingLabel


class ProblemLabel(WrappingLabel):
    """A label that is hidden until there is a problem."""

    def __init__(self) -> None:
        super().__init__(warning_colour)
        self.hide()

    def complain(self, words: str) -> None:
        """Show some words as a sentence."""
        self.setText(sentence(words))
        self.show()
