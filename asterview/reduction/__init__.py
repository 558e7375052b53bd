"""From a long-slit night to 1-D flux, and flux files made ready for division.

`frames` sorts a folder by the headers that a `profiles` file names. `night` takes each object
through `calibration`, `extraction` and `wavelengths`; only those need the `reduce` extra.
"""
