"""Files to spectra.

`files` finds the files, a module of `formats` parses each into tables, `columns` decides what
the columns are, and `building` makes the spectra.
"""

from asterview.readers.files import File
from asterview.readers.reading import Input, Problem, Reading, first_table, read_file, read_inputs
from asterview.readers.table import ReadOptions

__all__ = [
    "File",
    "Input",
    "Problem",
    "ReadOptions",
    "Reading",
    "first_table",
    "read_file",
    "read_inputs",
]
