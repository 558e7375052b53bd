"""`asterview.Paper`."""

import logging
import os
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from asterview.charts.paper_options import FigureOptions, Layout
from asterview.classification.asteroid.answer import AsteroidAnswer
from asterview.classification.result import Result
from asterview.errors import AsterViewError
from asterview.outputs import PAPER_TABLE, PLOT, REFERENCES, OutputKind, check_output
from asterview.readers.files import paths_of
from asterview.wording import counted
from asterview.workspace import table_formats
from asterview.workspace.choices import Choices
from asterview.workspace.paper import files
from asterview.workspace.paper.table import lines_of, paper_rows
from asterview.workspace.paper.targets import Order, targets_of
from asterview.workspace.program_inputs import as_list, gather_or_raise
from asterview.workspace.workspace import Workspace

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from asterview.api import Classifiable
    from asterview.charts.paper_figure import PaperFigure

FileName = str | os.PathLike[str]


class Paper:
    """The figure, the table and the references of some asteroids, ready for a journal.

    Each asteroid has one class, from all its observations, as `classify_asteroids` gives it.

    Parameters
    ----------
    inputs
        Whatever `classify` takes or gives, or a `Workspace`, which keeps its edits and choices.
    taxonomy : {"ge", "bus", "bus-demeo", "tholen", "mahlke"}, optional
        By default, the taxonomy that `classify` gives all the spectra, or Mahlke's if they differ.
    sort : {"given", "number", "class"}
        The order of the asteroids.
    parameters : bool
        Whether the albedo and the orbit may be used.
    offline : bool
        Whether to stay off the network.

    Raises
    ------
    AsterViewError
        If an input cannot be read or found, or there are more than 2,000 spectra.

    Examples
    --------
    >>> asterview.Paper([asterview.example("visible_S"), asterview.example("visible_V")])
    <Paper: 2 asteroids, Bus taxonomy>
    """

    def __init__(
        self,
        inputs: "Classifiable | Result | Iterable[Classifiable | Result] | Workspace",
        *,
        taxonomy: str | None = None,
        sort: Order = "given",
        parameters: bool = True,
        offline: bool = False,
    ) -> None:
        if sort not in get_args(Order):
            raise AsterViewError(f"sort is given, number or class, and not {sort!r}")
        if isinstance(inputs, Workspace):
            workspace = inputs
        else:
            given: list[Any] = as_list(inputs)
            spectra = [one.spectrum if isinstance(one, Result) else one for one in given]
            workspace = Workspace(parameters=parameters, taxonomy=taxonomy)
            workspace.document.include(gather_or_raise(spectra, offline))
        own = workspace.document.choices
        choices = Choices(own.model, own.use_parameters and parameters, taxonomy or own.taxonomy)
        self._targets = targets_of(workspace.entries, choices, sort)
        self._inputs = paths_of(workspace.entries.files)

    @property
    def answers(self) -> list[AsteroidAnswer]:
        """Each asteroid's answer, in the order of the figure and the table.

        Examples
        --------
        >>> asterview.Paper(asterview.example("visible_V")).answers[0].class_
        'V'
        """
        return [target.answer for target in self._targets]

    def figure(
        self,
        *,
        layout: Layout = "grid",
        width: str = "two",
        means: bool = False,
        normalise: float | None = None,
        style: FileName | None = None,
    ) -> "Figure":
        """Draw all the asteroids in one figure, each with its name and class.

        Parameters
        ----------
        layout : {"grid", "stack"}
            A panel for each asteroid, or curves offset one above the other.
        width : str
            "one" or "two" columns of a journal, or a length such as "120mm" or "3.5in".
        means : bool
            Whether to draw each class's mean and spread behind the spectra.
        normalise : float, optional
            The wavelength at which the spectra are 1, in micron. Without it, one that all cover.
        style : path, optional
            A matplotlib style file.

        Returns
        -------
        matplotlib.figure.Figure
            Its `savefig` writes text that can be edited, in PDF and SVG.

        Raises
        ------
        AsterViewError
            If they need more than one page, which `save_figure` can write.

        Examples
        --------
        >>> figure = asterview.Paper(asterview.example("visible_V")).figure(width="3in")
        >>> round(figure.get_figwidth()), [text.get_text() for text in figure.axes[0].texts]
        (3, ['Simulated V type', 'V'])
        """
        from matplotlib import pyplot

        from asterview.charts.journal_style import JournalFigure

        drawn = self._figure(layout, width, means, normalise, style)
        drawn.refuse_further_pages("save_figure writes them as one PDF")
        return drawn.page(0, partial(pyplot.figure, FigureClass=JournalFigure))

    def save_figure(
        self,
        path: FileName,
        *,
        layout: Layout = "grid",
        width: str = "two",
        means: bool = False,
        normalise: float | None = None,
        style: FileName | None = None,
        overwrite: bool = False,
    ) -> None:
        """Write the `figure` as PDF, SVG or PNG. A PDF has as many pages as are needed.

        In each method that saves, `overwrite` lets it replace a file that is read-only or of
        another kind.

        Examples
        --------
        >>> asterview.Paper(asterview.example("visible_V")).save_figure("spectra.svg", means=True)
        """
        output = self._checked(path, PLOT, overwrite)
        self._figure(layout, width, means, normalise, style).save(output)

    def table(self) -> "pd.DataFrame":
        """Return a row for each observation, with its class, measurements and composition.

        Examples
        --------
        >>> table = asterview.Paper(asterview.example("visnir_A")).table()
        >>> table["class"][0], round(float(table["band_1_centre"][0]), 2)
        ('A', 1.06)
        """
        lines = lines_of(self._targets)
        return table_formats.as_frame(paper_rows(lines), len(lines))

    def save_table(
        self, path: FileName, *, caption: str = "", overwrite: bool = False
    ) -> list[Path]:
        """Write the table as its suffix says, and return the files written.

        A `.tex` is a journal's table with notes and `caption`, and gets a `.bib` beside it.

        Examples
        --------
        >>> paper = asterview.Paper(asterview.example("visible_V"))
        >>> [path.name for path in paper.save_table("classes.tex")]
        ['classes.tex', 'classes.bib']
        """
        output = self._checked(path, PAPER_TABLE, overwrite)
        return files.save_table(self._targets, output, caption=caption)

    def bibtex(self) -> str:
        """Return BibTeX for just the data, taxonomies and methods that the results used.

        Examples
        --------
        >>> text = asterview.Paper(asterview.example("visnir_A")).bibtex()
        >>> "@article{DeMeo2009," in text, "Tholen" in text
        (True, False)
        """
        return files.bibtex_of(self._targets)

    def save_references(self, path: FileName, *, overwrite: bool = False) -> None:
        """Write `bibtex` to a file whose name ends in `.bib`.

        Examples
        --------
        >>> asterview.Paper(asterview.example("visible_V")).save_references("cited.bib")
        """
        files.save_references(self._targets, self._checked(path, REFERENCES, overwrite))

    def __repr__(self) -> str:
        taxonomy = self._targets[0].answer.taxonomy.name
        return f"<Paper: {counted(len(self._targets), 'asteroid')}, {taxonomy} taxonomy>"

    def _checked(self, path: FileName, kind: OutputKind, overwrite: bool) -> Path:
        check_output(Path(path), kind, self._inputs, overwrite)
        return Path(path)

    def _figure(
        self, layout: Layout, width: str, means: bool, anchor: float | None, style: FileName | None
    ) -> "PaperFigure":
        from asterview.charts.paper_figure import PaperFigure

        options = FigureOptions(layout, str(width), means, anchor, Path(style) if style else None)
        figure = PaperFigure(self._targets, options)
        for remark in figure.remarks:
            logging.getLogger("asterview").warning(remark)
        return figure
