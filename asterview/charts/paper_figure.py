"""A paper's figure: many asteroids in a grid or a stack, on as many pages as they need."""

from collections.abc import Callable, Sequence
from math import ceil
from pathlib import Path

from matplotlib import rcParams
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from asterview.charts.chart import span_of
from asterview.charts.figure_files import styled
from asterview.charts.fonts import add_missing_fonts, embedding_for
from asterview.charts.journal_style import JournalFigure, journal_style
from asterview.charts.paper_layouts import Frame, Grid, Stack
from asterview.charts.paper_options import MILLIMETRES_IN_AN_INCH, FigureOptions
from asterview.charts.paper_traces import subjects_of
from asterview.charts.picture_files import check_picture_name
from asterview.errors import AsterViewError
from asterview.progress import Progress, silent
from asterview.scratch import written_atomically
from asterview.wording import counted, listed
from asterview.workspace.paper.targets import Target

MOST_ASTEROIDS = 500  # Our choice.
_POINTS_IN_AN_INCH = 72
_X_MARGIN = 0.035


class PaperFigure:
    """The pages of a figure, each drawn when it is asked for. All share their axes' ranges.

    Attributes
    ----------
    remarks
        What a user should know: the spectra that are left out, and any further pages.
    """

    def __init__(self, targets: Sequence[Target], options: FigureOptions) -> None:
        drawn = [target for target in targets if target.drawn]
        if not drawn:
            raise AsterViewError("none of these spectra is a reflectance that can be drawn")
        if len(drawn) > MOST_ASTEROIDS:
            raise AsterViewError(
                f"a figure takes at most {MOST_ASTEROIDS} asteroids, not {len(drawn):,}"
            )
        self.remarks = _left_out(targets)
        self._style = journal_style(options.style)
        self._subjects, anchor = subjects_of(drawn, options.means, options.anchor)

        wavelengths = [curve.wavelength for subject in self._subjects for curve in subject.curves]
        y_label = "Normalised reflectance"
        if all(subject.is_anchored for subject in self._subjects):
            y_label = f"Reflectance (1 at {anchor:g} µm)"
        with styled(self._style):
            em = rcParams["font.size"] / _POINTS_IN_AN_INCH
            names = [trace.name for subject in self._subjects for trace in subject.traces]
            self._style |= embedding_for([*names, *(subject.title for subject in self._subjects)])
        width = options.millimetres / MILLIMETRES_IN_AN_INCH
        frame = Frame(width, em, span_of(*wavelengths, margin=_X_MARGIN), y_label)
        self._layout = Stack(frame) if options.layout == "stack" else Grid(frame, self._subjects)
        if self.page_count > 1:
            self.remarks.append(f"the figure has {self.page_count} pages")

    @property
    def page_count(self) -> int:
        """The number of pages."""
        return ceil(len(self._subjects) / self._layout.capacity)

    def refuse_further_pages(self, advice: str) -> None:
        """Raise `AsterViewError`, with the limit and some advice, unless one page is enough."""
        if self.page_count > 1:
            raise AsterViewError(
                f"at this width a page holds {counted(self._layout.capacity, 'asteroid')}, and "
                f"these {len(self._subjects)} need {self.page_count} pages: {advice}"
            )

    def page(self, position: int, new_figure: Callable[..., Figure] = JournalFigure) -> Figure:
        """Draw a page, counted from 0. `new_figure` makes a `JournalFigure` from its keywords."""
        count = self._layout.share_of_a_page(len(self._subjects), self.page_count)
        subjects = self._subjects[position * count : (position + 1) * count]
        with styled(self._style):
            figure = new_figure(style=self._style)
            self._layout.draw(figure, subjects)
            add_missing_fonts(figure)
        return figure

    def save(self, path: Path, progress: Progress = silent) -> None:
        """Write the figure as its suffix says. Only a PDF takes more than one page."""
        check_picture_name(path)
        if path.suffix.lower() != ".pdf":
            self.refuse_further_pages("only a PDF has more than one")
            with written_atomically(path) as draft:
                self.page(0).savefig(draft)
            return
        with written_atomically(path) as draft, styled(self._style), PdfPages(draft) as pages:
            for position in range(self.page_count):
                progress("Drawing", position, self.page_count)
                pages.savefig(self.page(position))


def _left_out(targets: Sequence[Target]) -> list[str]:
    names = []
    for target in targets:
        names += [one.entry.short_source for one in target.observations if not one.can_be_drawn]
    return [f"left out of the figure, as no reflectance: {listed(names)}"] if names else []
