"""Write a chart as PNG, SVG or PDF, through matplotlib and with no display."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import RLock
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.lines import Line2D
from matplotlib.text import Text

from asterview.charts.chart import GREY, INK, Chart, Marks, Panel, Range
from asterview.charts.density import density_picture
from asterview.charts.fonts import add_missing_fonts, embedding_for
from asterview.charts.picture_files import check_picture_name
from asterview.scratch import written_atomically
from asterview.spectra.spectrum import Floats

# These figures are our choice.
_POINTS_PER_PIXEL = 0.6
_MOST_VECTOR_DOTS = 5000
_DENSITY_CELLS = (450, 270)
_ONE_PANEL_INCHES = (7.2, 4.4)
_SEVERAL_PANELS_INCHES = (7.2, 5.2)
DOTS_PER_INCH = 300

PLAIN_TEXT: dict[str, Any] = {
    "text.parse_math": False,  # Or a name with dollar signs would be set as a formula.
    "text.usetex": False,
    "axes.formatter.use_mathtext": False,
    "pdf.fonttype": 42,  # TrueType.
    "svg.fonttype": "none",  # Text, and not its outlines.
}
"""matplotlib's settings for text that is set as it stands, and that can be edited in a file."""
_STYLE = PLAIN_TEXT | {"font.size": 8.5}
_ONE_STYLE_AT_A_TIME = RLock()


@contextmanager
def styled(settings: dict[Any, Any]) -> Iterator[None]:
    """Apply matplotlib's settings for a while. They are global, so other threads must wait."""
    with _ONE_STYLE_AT_A_TIME, rc_context(settings):
        yield


def save_chart(chart: Chart, path: Path) -> None:
    """Write a chart to a file, as wide as a journal's page and with fonts embedded."""
    inches = _SEVERAL_PANELS_INCHES if len(chart.panels) > 1 else _ONE_PANEL_INCHES
    with figure_file(path, inches) as figure:
        draw_chart(figure, chart)


@contextmanager
def figure_file(path: Path, inches: tuple[float, float]) -> Iterator[Figure]:
    """Yield an empty figure, and write it to `path` afterwards."""
    check_picture_name(path)
    with styled(_STYLE):
        figure = Figure(inches, layout="constrained")
        yield figure
        add_missing_fonts(figure)
        texts = [text.get_text() for text in figure.findobj(Text)]
        with styled(embedding_for(texts)), written_atomically(path) as draft:
            figure.savefig(draft, dpi=DOTS_PER_INCH)


def draw_chart(figure: Figure | SubFigure, chart: Chart) -> None:
    """Draw a chart on a matplotlib figure."""
    figure.suptitle(chart.title, fontsize=10)
    widths = [column.width for column in chart.columns]
    grid = figure.add_gridspec(1, len(widths), width_ratios=widths)
    for position, column in enumerate(chart.columns):
        heights = [panel.height for panel in column.panels]
        rows = grid[position].subgridspec(len(heights), 1, height_ratios=heights, hspace=0)
        stack = np.ravel(rows.subplots(sharex=True, squeeze=False))
        for axes, panel in zip(stack, column.panels, strict=True):
            _draw_panel(axes, panel, column.x_range)
        stack[-1].set(xlabel=column.x_label, xlim=column.x_range)
    add_missing_fonts(figure)


def _draw_density(axes: Axes, panel: Panel, x_range: Range) -> bool:
    """Draw a panel's dots as their density, if they are too many. Return whether they are."""
    (left, right), (bottom, top) = x_range, panel.y_range
    width, height = _DENSITY_CELLS

    def to_cells(x: Floats, y: Floats) -> tuple[Floats, Floats]:
        return width * (x - left) / (right - left), height * (top - y) / (top - bottom)

    picture = density_picture(panel.marks, to_cells, width, height)
    if picture is not None:
        axes.imshow(picture, extent=(left, right, bottom, top), aspect="auto", interpolation="none")
    return picture is not None


def _draw_panel(axes: Axes, panel: Panel, x_range: Range) -> None:
    is_drawn = panel.blends_dots and _draw_density(axes, panel, x_range)
    for position, marks in enumerate(() if is_drawn else panel.marks):
        if len(marks.x):
            # Between 1 and 2, so that later marks lie on top and all lie under the frame.
            depth = 1 + position / len(panel.marks)
            _draw_marks(axes, marks, depth)
    axes.set(ylabel=panel.y_label, ylim=panel.y_range)
    axes.tick_params(direction="in", top=True, right=True)
    if not panel.y_ticks:
        axes.set_yticks([])
    axes.text(0.98, 0.96, panel.caption, transform=axes.transAxes, ha="right", va="top", color=GREY)
    if panel.key:
        dots = [
            Line2D([], [], color=_colour(colour), marker="o", ls="", ms=4)
            for colour in panel.key.values()
        ]
        axes.legend(
            dots,
            panel.key,
            loc="upper left",
            ncols=panel.key_columns,
            frameon=False,
            handletextpad=0,
        )


def _draw_marks(axes: Axes, marks: Marks, depth: float) -> None:
    x, y = marks.x, marks.y
    size = marks.size * _POINTS_PER_PIXEL
    spread = 0 if marks.spread is None else marks.spread
    look: dict[str, Any] = {"color": _colour(marks.colour), "alpha": marks.opacity, "zorder": depth}
    match marks.kind:
        case "dots":
            axes.plot(x, y, "o", ms=size, mew=0, rasterized=len(x) > _MOST_VECTOR_DOTS, **look)
        case "rings":
            axes.plot(x, y, "o", ms=size, mew=0.5, mfc="none", **look)
        case "line":
            axes.plot(x, y, lw=size, **look)
        case "errors":
            axes.vlines(x, y - spread, y + spread, lw=0.5, **look)
        case "band":
            axes.fill_between(x, y - spread, y + spread, lw=0, **look)
        case "bars":
            axes.bar(x, y, marks.size, **look)
        case "shade":
            for start, stop in zip(x, y, strict=True):
                axes.axvspan(start, stop, lw=0, **look)
        case "text":
            weight = "bold" if marks.size >= 1 else "normal"
            for text_x, text_y, text in zip(x, y, marks.texts, strict=True):
                axes.annotate(
                    text,
                    (text_x, text_y),
                    xytext=(2, 0),
                    textcoords="offset points",
                    size=8 * marks.size,
                    weight=weight,
                    va="center",
                    **look,
                )


def _colour(colour: str) -> str:
    return "black" if colour == INK else colour
