"""The two layouts of a paper's figure. Lengths are in inches, or in ems of the figure's font."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle, pairwise
from math import ceil
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import AutoMinorLocator, MaxNLocator

from asterview.charts.chart import LARGEST_ERROR_DRAWN, SERIES_COLOURS, Range
from asterview.charts.fonts import fitted
from asterview.charts.paper_traces import Subject, with_short_key
from asterview.charts.spectrum import WAVELENGTH
from asterview.spectra.spectrum import Floats

# These figures are our choice, and change only how a figure looks.
_TALLEST_INCHES = 8.7  # It leaves a journal's page room for the caption.
_LEFT_EMS, _BOTTOM_EMS, _EDGE_EMS = 3.8, 3.2, 0.4
_CHARACTER_EMS = 0.5
_TICK_STEPS = [1, 2, 5, 10]
_MOST_NAMED_IN_A_KEY = 4
_LONGEST_NAME_IN_A_KEY = 22

_NARROWEST_PANEL_EMS = 12
_USUAL_ASPECT, _FLATTEST_ASPECT = 0.72, 0.55  # A panel's height over its width.
_TITLE_EMS = 2.2  # The strip at the top of a panel that holds its name.
_LEAST_Y_SPAN = 0.4
_LEAST_GRID_EMS = 13  # The height of the y label.

_NARROWEST_STACK_EMS = 22
_USUAL_STEP_EMS, _LEAST_STEP_EMS = 4.2, 3.2  # The height for each curve of a stack.
_LEAST_STACK_EMS = 16
_NAME_EMS = 8.2  # The strip beside a stack that holds the names.
_LABEL_EMS = 2.3  # The height of a name and its class.
_CLEARANCE_EMS = 0.7
_SECOND_INK = "#1f5fa4"
_STACK_SAMPLES = 40
_FITTING_ROUNDS = 12


@dataclass(frozen=True)
class Frame:
    """What all pages share: the width, the size of the font, the wavelengths and the y label."""

    width: float
    em: float
    x_range: Range
    y_label: str

    @property
    def inner_width(self) -> float:
        """The width within the margins."""
        return self.width - (_LEFT_EMS + _EDGE_EMS) * self.em

    @property
    def tallest(self) -> float:
        """The greatest height within the margins."""
        return _TALLEST_INCHES - (_BOTTOM_EMS + _EDGE_EMS) * self.em

    def fitting(self, room: float, ems: float) -> int:
        """Return how many things of a size fit into some room, but at least one."""
        return max(1, int(room / (ems * self.em)))

    def panels(
        self, figure: Figure, height: float, rows: int, columns: int, count: int, y_label: str
    ) -> list[Axes]:
        """Size a figure for panels that touch, and return the first `count` by rows."""
        left, bottom, edge = np.multiply([_LEFT_EMS, _BOTTOM_EMS, _EDGE_EMS], self.em).tolist()
        whole_height = height + bottom + edge
        figure.set_size_inches(self.width, whole_height)
        grid = figure.add_gridspec(
            rows,
            columns,
            left=left / self.width,
            right=1 - edge / self.width,
            bottom=bottom / whole_height,
            top=1 - edge / whole_height,
            wspace=0,
            hspace=0,
        )
        size = rcParams["axes.labelsize"]
        middle = (left + self.inner_width / 2) / self.width, (bottom + height / 2) / whole_height
        figure.supxlabel(WAVELENGTH, x=middle[0], y=edge / whole_height, size=size)
        figure.supylabel(y_label, x=edge / 2 / self.width, y=middle[1], size=size)

        panels = []
        for position in range(count):
            axes = figure.add_subplot(grid[position], xlim=self.x_range)
            is_lowest = position + columns >= count
            axes.tick_params(labelbottom=is_lowest, labelleft=position % columns == 0)
            panels.append(axes)
        return panels


class Grid:
    """A panel for each asteroid, all on one scale."""

    def __init__(self, frame: Frame, subjects: Sequence[Subject]) -> None:
        self._frame = frame
        most_columns = frame.fitting(frame.inner_width, _NARROWEST_PANEL_EMS)
        # The fewest columns that need no more rows, so that few panels stay empty.
        self._columns = ceil(len(subjects) / ceil(len(subjects) / most_columns))
        self._panel_width = frame.inner_width / self._columns
        most_rows = max(1, int(frame.tallest / (_FLATTEST_ASPECT * self._panel_width)))
        self.capacity = most_rows * self._columns
        ranges = [subject.y_range for subject in subjects]
        self._y_range = float(np.min(ranges)), float(np.max(ranges))

    def share_of_a_page(self, count: int, pages: int) -> int:
        """Return how many of some asteroids go on each page but the last, which is whole rows."""
        return self._columns * ceil(count / pages / self._columns)

    def draw(self, figure: Figure, subjects: Sequence[Subject]) -> None:
        """Draw one page."""
        frame = self._frame
        rows = ceil(len(subjects) / self._columns)
        usual = max(_USUAL_ASPECT * self._panel_width, _LEAST_GRID_EMS * frame.em / rows)
        height = min(usual, frame.tallest / rows)
        panels = frame.panels(
            figure, rows * height, rows, self._columns, len(subjects), frame.y_label
        )
        low, high = self._y_range
        span = max(high - low, _LEAST_Y_SPAN)
        bottom = (low + high - span) / 2 - 0.1 * span
        share_for_curves = max(0.5, 1 - _TITLE_EMS * frame.em / height)
        top = bottom + 1.1 * span / share_for_curves
        for axes, subject in zip(panels, subjects, strict=True):
            axes.set_ylim(bottom, top)
            _set_ticks(axes, self._panel_width / frame.em, height / frame.em)
            shown = with_short_key(subject, _MOST_NAMED_IN_A_KEY)
            self._label(axes, shown, draw_subject(axes, shown), share_for_curves)

    def _label(
        self, axes: Axes, subject: Subject, points: Sequence[Line2D], share_for_curves: float
    ) -> None:
        inset = 0.6 * rcParams["font.size"]
        ems = self._panel_width / self._frame.em
        room = max(4, int((ems - 1.5) / _CHARACTER_EMS) - len(subject.class_))
        placed: dict[str, Any] = {
            "xycoords": "axes fraction",
            "textcoords": "offset points",
            "va": "top",
        }
        axes.annotate(fitted(subject.title, room), (0, 1), (inset, -inset), **placed)
        axes.annotate(subject.class_, (1, 1), (-inset, -inset), ha="right", weight="bold", **placed)
        if len(subject.traces) > 1:
            axes.legend(
                points,
                [fitted(trace.name, _LONGEST_NAME_IN_A_KEY) for trace in subject.traces],
                loc="best",
                bbox_to_anchor=(0, 0, 1, share_for_curves),
                fontsize="x-small",
                frameon=False,
                labelcolor="linecolor",
                labelspacing=0.1,
                handlelength=0,
                handletextpad=0,
                markerscale=0,
                markerfirst=False,
            )


class Stack:
    """Curves offset one above the other, in one or more columns, with their names beside them."""

    def __init__(self, frame: Frame) -> None:
        self._frame = frame
        self._most_columns = frame.fitting(frame.inner_width, _NARROWEST_STACK_EMS)
        self.capacity = self._most_columns * frame.fitting(frame.tallest, _LEAST_STEP_EMS)

    def share_of_a_page(self, count: int, pages: int) -> int:
        """Return how many of some asteroids go on each page but the last."""
        return ceil(count / pages)

    def draw(self, figure: Figure, subjects: Sequence[Subject]) -> None:
        """Draw one page."""
        frame = self._frame
        rows = ceil(len(subjects) / self._most_columns)
        stacks = [subjects[start : start + rows] for start in range(0, len(subjects), rows)]
        height = min(frame.tallest, max(_LEAST_STACK_EMS, rows * _USUAL_STEP_EMS) * frame.em)
        y_label = f"{frame.y_label} + offset"
        panels = frame.panels(figure, height, 1, len(stacks), len(stacks), y_label)

        ems = frame.inner_width / len(stacks) / frame.em
        name_ems = min(_NAME_EMS, ems / 2)
        low, high = frame.x_range
        offsets, y_range = self._fitted(stacks, height / frame.em)
        for axes, stack, lifts in zip(panels, stacks, offsets, strict=True):
            axes.set_ylim(y_range)
            _set_ticks(axes, ems - name_ems, height / frame.em)
            for minor in (False, True):  # None may stand beside the names.
                ticks = axes.get_xticks(minor=minor)
                axes.set_xticks(ticks[(ticks >= low) & (ticks <= high)], minor=minor)
            axes.set_xlim(low, low + (high - low) * ems / (ems - name_ems))
            for tick in axes.xaxis.get_major_ticks()[-1:]:  # It is far from any corner now.
                tick.label1.set_visible(True)
            # Neighbours take turns in two colours, so that each name finds its curve.
            inks = cycle([rcParams["text.color"], _SECOND_INK])
            for subject, lift, ink in zip(stack, lifts, inks, strict=False):
                draw_subject(axes, subject, lift, ink)
                at = (high, _end_level(subject) + lift)
                name = fitted(subject.title, max(4, int(name_ems / _CHARACTER_EMS) + 2))
                placed: dict[str, Any] = {
                    "textcoords": "offset points",
                    "size": "small",
                    "color": ink,
                }
                axes.annotate(name, at, (0, 0), va="bottom", **placed)
                axes.annotate(subject.class_, at, (0, -1), va="top", weight="bold", **placed)

    def _fitted(
        self, stacks: Sequence[Sequence[Subject]], height_ems: float
    ) -> tuple[list[Floats], Range]:
        """Return each stack's offsets, from the top down, and the range that holds them all.

        The room that a name takes in reflectance grows with that range, so this goes in rounds.
        """
        x = np.linspace(*self._frame.x_range, _STACK_SAMPLES)
        outlines = [[_outline(subject, x) for subject in stack] for stack in stacks]
        em = 0.0
        for _ in range(_FITTING_ROUNDS):
            offsets = []
            ends: list[float] = []
            for stack, own in zip(stacks, outlines, strict=True):
                lifts = _offsets(own, np.array(list(map(_end_level, stack))), em)
                offsets.append(lifts)
                for subject, lift in zip(stack, lifts, strict=True):
                    ends += [end + lift for end in subject.y_range]
            margin = _LABEL_EMS * 0.75 * em
            y_range = min(ends) - margin, max(max(ends), min(ends) + _LEAST_Y_SPAN) + margin
            em = (y_range[1] - y_range[0]) / height_ems
        return offsets, y_range


def _outline(subject: Subject, x: Floats) -> tuple[Floats, Floats]:
    """Return the lowest and the highest of an asteroid's curves near each x, or NaN."""
    lowest, highest = np.full((2, len(x)), np.nan)
    for curve in subject.curves:
        nearest = np.abs(curve.wavelength[:, None] - x).argmin(axis=1)
        values = curve.values.clip(*subject.y_range)
        np.fmin.at(lowest, nearest, values)
        np.fmax.at(highest, nearest, values)
    return lowest, highest


def _offsets(outlines: Sequence[tuple[Floats, Floats]], levels: Floats, em: float) -> Floats:
    """Return the least offsets, from the top down, at which neither curves nor names touch."""
    lifts = np.zeros(len(outlines))
    ceiling = outlines[-1][1]
    for below, above in pairwise(reversed(range(len(outlines)))):
        lowest, highest = outlines[above]
        for_name = lifts[below] + levels[below] - levels[above] + _LABEL_EMS * em
        for_curve = np.fmax.reduce(ceiling - lowest) + _CLEARANCE_EMS * em
        lifts[above] = np.fmax(for_name, for_curve)
        ceiling = np.fmax(ceiling, highest + lifts[above])
    return lifts


def _end_level(subject: Subject) -> float:
    """Return the height of an asteroid's reddest points, beside which its name stands."""
    reddest = max((trace.points for trace in subject.traces), key=lambda own: own.wavelength[-1])
    last_tenth = reddest.values[-1 - len(reddest.values) // 10 :]
    return float(np.median(last_tenth))


def _set_ticks(axes: Axes, width_ems: float, height_ems: float) -> None:
    """Give a panel as many ticks as have room, and no label that would touch its neighbour's."""
    for axis, limits, ems, step_ems, corner_ems in (
        (axes.xaxis, axes.get_xlim(), width_ems, 2.0, 0.7),
        (axes.yaxis, axes.get_ylim(), height_ems, 1.6, 0.55),
    ):
        low, high = limits
        intervals = int(np.clip(ems / step_ems, 2, 9))
        ticks = np.array(MaxNLocator(intervals, steps=_TICK_STEPS).tick_values(low, high))
        axis.set_ticks(ticks[(ticks >= low) & (ticks <= high)])
        corner = (high - low) * corner_ems / ems
        for place, tick in zip(axis.get_ticklocs(), axis.get_major_ticks(), strict=True):
            if not low + corner <= place <= high - corner:
                tick.label1.set_visible(False)
        if rcParams["xtick.minor.visible" if axis is axes.xaxis else "ytick.minor.visible"]:
            axis.set_minor_locator(AutoMinorLocator(2 if ems < _LEAST_STACK_EMS else None))


def draw_subject(axes: Axes, subject: Subject, lift: float = 0, ink: str = "") -> list[Line2D]:
    """Draw an asteroid's class mean and its traces, and return the traces' points.

    They all have the colour `ink`, or else one each.
    """
    if subject.mean:
        x, y, spread = subject.mean.wavelength, subject.mean.values + lift, subject.mean.errors
        axes.fill_between(x, y - spread, y + spread, color=subject.colour, alpha=0.22, lw=0)
        axes.plot(x, y, color=subject.colour, label=f"{subject.title}: class mean")
    others = [colour for colour in SERIES_COLOURS if not subject.mean or colour != subject.colour]
    colours = cycle([ink] if ink else [rcParams["text.color"], *others])
    points = []
    for trace, colour in zip(subject.traces, colours, strict=False):
        x, y, errors = trace.points.wavelength, trace.points.values + lift, trace.points.errors
        has_bar = errors < LARGEST_ERROR_DRAWN
        bars = x[has_bar], (y - errors)[has_bar], (y + errors)[has_bar]
        axes.vlines(*bars, colors=colour, lw=0.4, alpha=0.8 if trace.separate else 0.3, zorder=2.1)
        size = rcParams["lines.markersize"] * (1.8 if trace.separate else 1)
        points += axes.plot(x, y, "o", color=colour, ms=size, mew=0, zorder=2.2, label=trace.name)
    return points
