"""Files to spectra.

`files` finds the files, a module of `formats` parses each into tables, `roles` decides what
the columns are, `series` puts them together, and `table_spectra` makes the spectra.
"""

from asterview.readers.files import File
from asterview.readers.inputs import Input, Problem, Reading, read_inputs, table_behind
from asterview.readers.table import ReadOptions

__all__ = [
    "File",
    "Input",
    "Problem",
    "ReadOptions",
    "Reading",
    "read_inputs",
    "table_behind",
]
