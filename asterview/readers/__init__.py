"""Files to spectra.

`files` finds the files, a module of `formats` parses each into tables, `columns` decides what
the columns are, and `building` makes the spectra.
"""

from asterview.readers.files import File
from asterview.readers.reading import Input, Problem, Reading, read_file, read_inputs, table_behind
from asterview.readers.table import ReadOptions

__all__ = [
    "File",
    "Input",
    "Problem",
    "ReadOptions",
    "Reading",
    "read_file",
    "read_inputs",
    "table_behind",
]
