"""The open workspace, which the window, the command line and Python all drive."""

import logging
import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import date
from itertools import count
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from asterview.analysis.composition.adjustments import AUTOMATIC, Adjustments
from asterview.analysis.rotation.phases import Spin
from asterview.catalog.names import asteroid_called
from asterview.classification.model import load_model
from asterview.classification.result_columns import Results
from asterview.classification.taxonomy import known_class
from asterview.errors import AsterViewError
from asterview.readers import Input
from asterview.spectra import edits
from asterview.spectra.spectrum import Spectrum
from asterview.wording import counted
from asterview.workspace import row_edits
from asterview.workspace.choices import Choices
from asterview.workspace.document import Document
from asterview.workspace.entries import Entries, Entry
from asterview.workspace.history import Snapshot
from asterview.workspace.listing import Listing

if TYPE_CHECKING:
    from asterview.analysis.thermal_fit import ThermalFit
    from asterview.catalog.asteroid_record import AsteroidRecord
    from asterview.classification.asteroid.answer import AsteroidAnswer

Addable: TypeAlias = "Input | int | Spectrum | AsteroidRecord"
Row = Entry | int
"""A row, or its position in the list."""

_log = logging.getLogger("asterview")


class Workspace:
    """A list of classified spectra, with your edits, labels, groups and periods.

    It is what the window shows and saves. Every change can be undone, and the results follow at
    once. A row is given by its position or as one of `entries`.

    Parameters
    ----------
    model : str, optional
        The name of the model for every spectrum. Without it, each gets the one that suits it.
    parameters : bool
        Whether a model may use the albedo and the orbit.
    taxonomy : {"ge", "bus", "bus-demeo", "tholen", "mahlke"}, optional
        The taxonomy for every spectrum. A spectrum that lacks the wavelengths for it is refused.

    Attributes
    ----------
    document
        Its state, for AsterView's own window and command line. Programs should leave it alone.

    Examples
    --------
    >>> workspace = asterview.Workspace()
    >>> workspace.add([asterview.example("visible_S"), asterview.example("visible_V")])
    <Entries: 2 rows>
    >>> [result.class_ for result in workspace.results]
    ['S', 'V']
    """

    def __init__(
        self, *, model: str | None = None, parameters: bool = True, taxonomy: str | None = None
    ) -> None:
        if model:
            load_model(model)
        self.document = Document(Snapshot(choices=Choices(model, parameters, taxonomy)))

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> "Workspace":
        """Open a saved workspace, and classify its spectra afresh.

        Raises
        ------
        AsterViewError
            If the file is missing or damaged, or is from a newer version. It is left as it is.

        Examples
        --------
        >>> workspace = asterview.Workspace()
        >>> _ = workspace.add(asterview.example("visible_V"))
        >>> asterview.Workspace.open(workspace.save("night.asterview")).entries[0]
        <Entry Simulated V type: V>
        """
        opened = cls()
        opened.document = Document.open(Path(path))
        for remark in opened.document.remarks:
            _log.warning("%s: %s", path, remark)
        return opened

    @property
    def entries(self) -> Entries:
        """The rows as they are now. Each has a `spectrum`, a `result`, a `label` and a `group`.

        Examples
        --------
        >>> workspace = asterview.Workspace()
        >>> _ = workspace.add(asterview.example("visible_V"))
        >>> workspace.entries[0].short_source
        'simulated_visible_V.txt'
        """
        return self.document.entries

    @property
    def results(self) -> Results:
        """The result of each row that has a spectrum.

        Examples
        --------
        >>> workspace = asterview.Workspace()
        >>> _ = workspace.add(asterview.example("visible_C"))
        >>> workspace.results[0].class_
        'C'
        """
        return self.entries.results

    def answers(self) -> "list[AsteroidAnswer]":
        """Give each asteroid one class, from all its rows, its albedo and its orbit.

        They are in the workspace's taxonomy, or else in Mahlke's. Rows that you have put in one
        group count as one asteroid.

        Examples
        --------
        >>> workspace = asterview.Workspace()
        >>> _ = workspace.add(asterview.example("visible_V"))
        >>> workspace.answers()[0].class_
        'V'
        """
        from asterview.workspace.asteroid_answers import answers_of

        return answers_of(self.entries, self.document.choices)

    def add(
        self, inputs: "Addable | Iterable[Addable]", *, offline: bool = False, filters: str = ""
    ) -> Entries:
        """Add spectra, and classify them.

        A file or an asteroid that is listed already replaces its rows, except the edited ones.

        Parameters
        ----------
        inputs
            Spectra, paths, what `lookup` found, or asteroids by number or name. The rows of a
            saved workspace keep its choices of model and taxonomy.
        offline : bool
            Whether to stay off the network.
        filters : str, optional
            The filter system of tables of colours, as for `read`.

        Returns
        -------
        sequence of Entry
            The rows of these inputs.

        Raises
        ------
        AsterViewError
            If any input gives no spectrum. Nothing is added then.

        Examples
        --------
        >>> asterview.Workspace().add(asterview.example("visnir_A"))[0]
        <Entry Simulated A type: A>
        """
        # Not at the top: the command line has no use for it, and starts sooner without.
        from asterview.workspace.program_inputs import gather_or_raise

        return self.document.include(gather_or_raise(inputs, offline, filters))

    def edit(
        self,
        row: Row,
        *,
        trim: tuple[float, float] | None = None,
        mask: tuple[float, float] | None = None,
        smooth: float | None = None,
        normalise: float | None = None,
        use_masked: bool | None = None,
        asteroid: str | int | None = None,
        time: date | str | None = None,
        parameters: Mapping[str, float | None] | None = None,
        anyway: bool | None = None,
    ) -> None:
        """Change one row's spectrum, in the order of these arguments, and classify it again.

        Parameters
        ----------
        row : int or Entry
        trim, mask : (float, float), optional
            A range to keep, and one to leave out, in micron.
        smooth : float, optional
            The width of a running mean, in micron. The model is still given the points as they
            were.
        normalise : float, optional
            The wavelength at which the reflectance becomes 1.
        use_masked : bool, optional
            Whether to use the points that reading masked, such as spikes.
        asteroid : str or int, optional
            The object's number or name.
        time : datetime or date or str, optional
            The time in UTC. An empty string makes it unknown.
        parameters : mapping, optional
            Values such as ``{"albedo": 0.2}``. NaN switches one off, and None restores it.
        anyway : bool, optional
            Whether the spectrum gets a class even if it is refused.

        Examples
        --------
        >>> workspace = asterview.Workspace()
        >>> _ = workspace.add(asterview.example("visnir_A"))
        >>> workspace.edit(0, trim=(0.44, 0.93))
        >>> workspace.results[0].model.name
        'visible'
        """
        entry = self._entry(row)
        spectrum = entry.spectrum
        if spectrum is None or entry.as_read is None:
            raise AsterViewError(f"{entry.title} has no spectrum")
        names = []
        if trim is not None:
            spectrum = edits.trimmed(spectrum, *sorted(trim))
            names.append("trim")
        if mask is not None:
            spectrum = edits.masked(spectrum, *sorted(mask))
            names.append("mask")
        if smooth is not None:
            if not smooth > 0:
                raise AsterViewError("the width of the running mean must be positive")
            spectrum = edits.smoothed(spectrum, smooth)
            names.append("smoothing")
        if normalise is not None:
            spectrum = edits.normalised(spectrum, normalise)
            names.append("normalisation")
        if use_masked is not None:
            spectrum = row_edits.with_masked_points(spectrum, entry.as_read, use_masked)
            names.append("change of masked points")
        if asteroid is not None:
            spectrum = row_edits.with_asteroid(spectrum, str(asteroid))
            names.append("change of object")
        if time is not None:
            spectrum = row_edits.with_time(spectrum, time)
            names.append("change of time")
        if parameters is not None:
            spectrum = row_edits.with_parameters(spectrum, entry.as_read, parameters)
            names.append("change of a parameter")
        if anyway is not None:
            spectrum = replace(spectrum, anyway=anyway)
            names.append("forced class")
        if spectrum is not entry.spectrum:
            name = names[0] if len(names) == 1 else "edit"
            self._change_rows(name, self._listing.with_edit(entry.id, spectrum), entry.id)

    def merge(self, rows: Row | Iterable[Row], *, held_visible: bool = False) -> Entry:
        """Add and return a row that `asterview.merge` makes from these rows, which stay listed.

        Examples
        --------
        >>> workspace = asterview.Workspace()
        >>> _ = workspace.add(asterview.example("rotation"))
        >>> workspace.merge(workspace.entries).short_source
        'Merged: 8 spectra'
        """
        from asterview.workspace import prepared_rows

        return prepared_rows.merge_rows(self.document, self._rows(rows), held_visible)

    def remove_thermal_tail(
        self,
        row: Row,
        *,
        distance: float | None = None,
        phase_angle: float | None = None,
        beaming: float | None = None,
    ) -> "ThermalFit":
        """Edit a row's spectrum as `asterview.remove_thermal_tail` does, and return the fit.

        Examples
        --------
        >>> at = np.arange(0.5, 2.45, 0.01)
        >>> workspace = asterview.Workspace()
        >>> _ = workspace.add(asterview.from_arrays(at, 1 + np.exp(33 / 2.4 - 33 / at) / 3))
        >>> round(workspace.remove_thermal_tail(0).excess, 1), workspace.undo()
        (0.4, 'removal of the thermal tail')
        """
        from asterview.workspace import preparation, prepared_rows

        entry = self._entry(row)
        spectrum = prepared_rows.spectrum_of(entry)
        fit = preparation.remove_tail(spectrum, distance, phase_angle, beaming)
        prepared_rows.put_corrected(self.document, {entry.id: fit.spectrum})
        return fit

    def revert(self, row: Row) -> None:
        """Take one row's spectrum back to how it was read. Its label and group stay.

        Examples
        --------
        >>> workspace = asterview.Workspace()
        >>> _ = workspace.add(asterview.example("visible_V"))
        >>> workspace.edit(0, mask=(0.6, 0.65))
        >>> workspace.revert(0)
        >>> workspace.entries[0].is_as_read
        True
        """
        entry = self._entry(row)
        if not entry.is_as_read:
            listing = self._listing.with_edit(entry.id, None)
            self._change_rows("return to the spectrum as read", listing, entry.id)

    def label(self, rows: Row | Iterable[Row], class_: str) -> None:
        """Give rows your own class, for training. An empty string takes it away.

        Examples
        --------
        >>> workspace = asterview.Workspace()
        >>> _ = workspace.add(asterview.example("visible_S"))
        >>> workspace.label(0, "Sq")
        >>> workspace.entries[0].label
        'Sq'
        """
        chosen = self._rows(rows).classified()
        taxonomies = [
            taxonomy
            for block in chosen.results.blocks
            for taxonomy in block.model.card.full_taxonomies()
        ]
        is_of_their_models = any(class_ in taxonomy.names for taxonomy in taxonomies)
        if class_ and not is_of_their_models:
            class_ = known_class(class_)
        labels = _updated(self._listing.labels, dict.fromkeys(chosen.ids.tolist(), class_))
        if labels != self._listing.labels:
            self._change_rows("label", replace(self._listing, labels=labels), chosen[0].id)

    def group(self, rows: Row | Iterable[Row], name: str | None = None) -> None:
        """Put rows in one group, whose spectra are compared by rotational phase.

        Parameters
        ----------
        rows : int or Entry, or several
        name : str, optional
            Any name, or an asteroid's. An empty string puts each row back with its asteroid.
            Without it, they join the first row that is in a group, or else a new one.

        Examples
        --------
        >>> workspace = asterview.Workspace()
        >>> _ = workspace.add([asterview.example("visible_S"), asterview.example("visible_V")])
        >>> workspace.group([0, 1], "Tuesday")
        >>> [entry.group for entry in workspace.entries]
        ['Tuesday', 'Tuesday']
        """
        chosen = self._rows(rows).classified()
        spins = dict(self._contents.spins)
        if name is None:
            name = self._name_for_group_of(chosen)
            known = [spins[entry.spin_key] for entry in chosen if entry.spin_key in spins]
            if known:
                spins.setdefault(name, known[0])
        elif asteroid_called(name).number:
            name = asteroid_called(name).key
        keys = chosen.listing.column(lambda batch: batch.keys, object).tolist()
        given = {}
        for row_id, key in zip(chosen.ids.tolist(), keys, strict=True):
            given[row_id] = "" if name.upper() == key else name
        groups = _updated(self._listing.groups, given)
        if groups != self._listing.groups:
            listing = replace(self._listing, groups=groups)
            after = replace(self._contents, listing=listing, spins=spins)
            self.document.take_step("grouping", after, (chosen[0].id,))

    def set_period(
        self, row: Row, hours: float | None, epoch: float | None = None, *, action: object = None
    ) -> None:
        """Give the period of a row's group, and the Julian date of phase zero. None is the default.

        Consecutive calls with one `action`, which may be any object, are undone together.

        Examples
        --------
        >>> workspace = asterview.Workspace()
        >>> _ = workspace.add(asterview.example("visible_V"))
        >>> workspace.set_period(0, 5.342)
        >>> workspace.spin_of(0).period
        5.342
        """
        entry = self._entry(row)
        spin = Spin(hours, epoch)
        if spin != self.spin_of(entry):
            after = replace(self._contents, spins={**self._contents.spins, entry.spin_key: spin})
            self.document.take_step("change of period", after, (entry.id,), action)

    def spin_of(self, row: Row) -> Spin:
        """Return the `period` and `epoch` that were given for a row's group.

        Examples
        --------
        >>> workspace = asterview.Workspace()
        >>> _ = workspace.add(asterview.example("visible_V"))
        >>> workspace.spin_of(0)
        Spin(period=None, epoch=None)
        """
        return self._contents.spin_of(self._entry(row).spin_key)

    def set_bands(
        self,
        row: Row,
        *,
        band_1: tuple[float, float] | None = None,
        band_2: tuple[float, float] | None = None,
        temperature: float | None = None,
        action: object = None,
    ) -> None:
        """Give the shoulders (micron) and the temperature (kelvin) for a row's `composition`.

        What is left out is found automatically. Consecutive calls with one `action`, which may be
        any object, are undone together.

        Examples
        --------
        >>> workspace = asterview.Workspace()
        >>> _ = workspace.add(asterview.example("visnir_A"))
        >>> workspace.set_bands(0, band_1=(0.72, 1.6))
        >>> asterview.composition(workspace)[0].measurements.bands["1"].shoulders
        (0.72, 1.6)
        """
        entry = self._entry(row)
        if entry.spectrum is None:
            raise AsterViewError(f"{entry.title} has no spectrum")
        given = Adjustments(band_1, band_2, temperature)
        if given == entry.adjustments:
            return
        adjustments = {**self._listing.adjustments, entry.id: given}
        if given == AUTOMATIC:
            del adjustments[entry.id]
        what = "temperature" if given.shoulders == entry.adjustments.shoulders else "shoulders"
        after = replace(self._contents, listing=replace(self._listing, adjustments=adjustments))
        self.document.take_step(f"change of {what}", after, (entry.id,), action)

    def choose(
        self, *, model: str | None = None, parameters: bool = True, taxonomy: str | None = None
    ) -> None:
        """Classify every row again, with the choices that `Workspace` takes.

        Examples
        --------
        >>> workspace = asterview.Workspace()
        >>> _ = workspace.add(asterview.example("visnir_A"))
        >>> workspace.choose(model="visible")
        >>> workspace.results[0].model.name
        'visible'
        >>> workspace.choose(taxonomy="mahlke")
        >>> workspace.results[0].model.name
        'visnir-mahlke'
        """
        if model:
            load_model(model)
        self.document.adopt(self.document.results_with(Choices(model, parameters, taxonomy)))

    def remove(self, rows: Row | Iterable[Row]) -> None:
        """Take rows off the list.

        Examples
        --------
        >>> workspace = asterview.Workspace()
        >>> _ = workspace.add([asterview.example("visible_S"), asterview.example("visible_V")])
        >>> workspace.remove(0)
        >>> list(workspace.entries)
        [<Entry Simulated V type: V>]
        """
        doomed = self._rows(rows)
        if doomed:
            ids = self._listing.ids
            listing = self._listing.with_rows(ids[~np.isin(ids, doomed.ids)])
            self._change_rows(f"removal of {counted(len(doomed), 'row')}", listing, doomed[0].id)

    def undo(self) -> str:
        """Take back the last step, and return its name, or "" if there is none.

        Examples
        --------
        >>> workspace = asterview.Workspace()
        >>> _ = workspace.add(asterview.example("visible_V"))
        >>> workspace.label(0, "V")
        >>> workspace.undo(), workspace.undo(), workspace.undo()
        ('label', 'addition of 1 row', '')
        """
        return self.document.undo()

    def redo(self) -> str:
        """Take again the step that was last undone, and return its name, or "" if there is none.

        Examples
        --------
        >>> workspace = asterview.Workspace()
        >>> _ = workspace.add(asterview.example("visible_V"))
        >>> workspace.undo(), workspace.redo(), len(workspace.entries)
        ('addition of 1 row', 'addition of 1 row', 1)
        """
        return self.document.redo()

    def save(self, path: str | os.PathLike[str] | None = None) -> Path:
        """Write the workspace as one file, which the window and the command line can open.

        Parameters
        ----------
        path : path, optional
            A name that ends in ``.asterview``. Without it, the file last opened or saved.

        Returns
        -------
        pathlib.Path
            The file written. It is a new one beside `path` if that is read-only, or has been saved
            from elsewhere since this workspace opened or saved it.

        Examples
        --------
        >>> workspace = asterview.Workspace()
        >>> _ = workspace.add(asterview.example("visible_V"))
        >>> workspace.save("night.asterview").name
        'night.asterview'
        """
        asked = Path(path) if path else self.document.path
        if asked is None:
            raise AsterViewError("this workspace has no file yet: give a path")
        write = self.document.prepare_save(asked)
        message = write()
        written = self.document.path or asked
        if written.resolve() != asked.resolve():
            _log.warning(message)
        return written

    def __repr__(self) -> str:
        return f"<Workspace: {counted(len(self.entries), 'row')}>"

    @property
    def _contents(self) -> Snapshot:
        return self.document.contents

    @property
    def _listing(self) -> Listing:
        return self.document.contents.listing

    def _change_rows(self, name: str, listing: Listing, row_id: int) -> None:
        self.document.take_step(name, replace(self._contents, listing=listing), (row_id,))

    def _entry(self, row: Row) -> Entry:
        """Return a row as it is now."""
        if not isinstance(row, Entry):
            return self.entries[row]
        entry = self.entries.with_id(row.id)
        if entry is None:
            raise AsterViewError(f"{row.title} is not in the list")
        return entry

    def _rows(self, rows: Row | Iterable[Row]) -> Entries:
        if isinstance(rows, Entries):
            return self.entries.among(rows.ids)
        given: Any = [rows] if isinstance(rows, Entry | Integral) else rows
        ids = dict.fromkeys(self._entry(row).id for row in given)
        return self.entries.among(np.array(list(ids), np.intp))

    def _name_for_group_of(self, chosen: Entries) -> str:
        for entry in chosen:
            if entry.group_name:
                return entry.group_name
        taken = set(self._listing.groups.values())
        names = (f"Group {number}" for number in count(1))
        return next(name for name in names if name not in taken)


def _updated(texts: Mapping[int, str], changes: Mapping[int, str]) -> dict[int, str]:
    """Return labels or groups with some changed. An empty one is not kept."""
    return {row_id: text for row_id, text in {**texts, **changes}.items() if text}
