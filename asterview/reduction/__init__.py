"""The reduction of a long-slit night to 1-D flux, and of flux to reflectance.

`frames` sorts a folder by the headers that a `profiles` file names. `night` takes each object
through `calibration`, `extraction` and `wavelengths`; only those need the `reduce` extra.
`fluxes` reads 1-D flux, and `reflectance` corrects it for `extinction` and divides it by analogs.
"""
