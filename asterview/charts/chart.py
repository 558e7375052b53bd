"""What a plot shows, apart from how it is drawn."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from asterview.spectra.spectrum import Floats

INK = "ink"
"""The colour of text, which depends on the theme."""
LARGEST_ERROR_DRAWN = 0.5
"""Our choice. Some surveys put a dummy error of 1 on spliced points."""
GREY = "#808080"

SERIES_COLOURS = (
    "#1f7fc4",
    "#e69f00",
    "#009e73",
    "#cc79a7",
    "#d55e00",
    "#56b4e9",
    "#96613d",
    "#999933",
)
"""The colours of curves that are no classes."""

# Both are our choice.
_MOST_VALUES_UNCLIPPED = 50
_WIDTH_AROUND_ONE_VALUE = 0.1  # Of that value.

_BEYOND_ANY_AXIS = (-1e3, 1e5)

Range = tuple[float, float]
Ids = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Marks:
    """Points drawn in one way. `size` is in pixels, except that of bars, which is along x.

    `spread` is the half-height of error bars and bands. NaN breaks a line. A shade runs from each
    x to its y along the x axis. Marks with `ids` can be picked.
    """

    kind: Literal["dots", "rings", "line", "errors", "band", "bars", "shade", "text"]
    x: Floats
    y: Floats
    colour: str = INK
    size: float = 1
    opacity: float = 1
    spread: Floats | None = None
    texts: Sequence[str] = ()
    ids: Ids | None = None


@dataclass(frozen=True)
class Panel:
    """One plot, with its own y axis.

    `key` gives colours by name, and a file sets them in `key_columns`. Without
    `y_ticks` the scale is not shown. With `blends_dots` all marks are dots, and their density is
    shown while too many are in view.
    """

    y_label: str
    marks: Sequence[Marks]
    y_range: Range
    caption: str = ""
    key: dict[str, str] = field(default_factory=dict)
    height: int = 1
    y_ticks: bool = True
    key_columns: int = 7
    blends_dots: bool = False


@dataclass(frozen=True)
class Column:
    """Panels one above the other, which share their x axis."""

    x_label: str
    x_range: Range
    panels: Sequence[Panel]
    width: int = 1


@dataclass(frozen=True)
class Chart:
    """Columns of panels, side by side. Only a file shows the `title`."""

    title: str
    columns: Sequence[Column]

    @property
    def panels(self) -> list[Panel]:
        """The panels of every column."""
        return [panel for column in self.columns for panel in column.panels]


def span_of(*arrays: Floats, margin: float = 0.06, clip: float = 0, least: float = 1e-6) -> Range:
    """Return a range for an axis that holds the finite values.

    Parameters
    ----------
    *arrays
        The values, in any shape.
    margin
        The share of the range that is added at each end.
    clip
        The percentage of the values that is left out at each end, if there are many.
    least
        The narrowest range, before the margins.
    """
    flattened = [np.ravel(array) for array in arrays]
    values = np.concatenate([np.empty(0), *flattened])
    values = values[np.isfinite(values)]
    if not len(values):
        return 0.0, 1.0
    if len(values) <= _MOST_VALUES_UNCLIPPED:
        clip = 0
    values.sort()  # With SIMD, this takes a fraction of the time that `np.percentile` does.
    left_out = round((len(values) - 1) * clip / 100)
    low, high = values[left_out], values[-1 - left_out]
    width = high - low
    if width == 0:
        width = _WIDTH_AROUND_ONE_VALUE * abs(high)
    reach = max(width, least) * (0.5 + margin)
    middle = (low + high) / 2
    return float(middle - reach), float(middle + reach)


def spaced(wanted: Sequence[float], y_range: Range, lines: int) -> Floats:
    """Return heights for labels, as near to those wanted as they can be without touching.

    `lines` says how many labels would fill the range.
    """
    bottom, top = y_range
    line = (top - bottom) / lines
    order = np.argsort(wanted, stable=True)
    below = line * np.arange(len(order))  # The room that the labels under each one take.
    # Labels that would touch become a run, which is centred on the heights that they want.
    runs: list[list[float]] = []
    for foot in np.take(wanted, order) - below:
        runs.append([foot])
        while len(runs) > 1 and fmean(runs[-2]) > fmean(runs[-1]):
            runs[-2:] = [runs[-2] + runs[-1]]
    feet = np.array([fmean(run) for run in runs for _ in run])
    levels = np.empty(len(order))
    levels[order] = below + feet.clip(bottom + line / 2, top - line * (len(order) - 0.5))
    return levels


def level_line(y: float, colour: str = GREY) -> Marks:
    """Return a horizontal line at `y`."""
    return Marks("line", np.array(_BEYOND_ANY_AXIS), np.array([y, y]), colour)
