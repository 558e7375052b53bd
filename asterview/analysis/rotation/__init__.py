"""One asteroid's spectra by rotational phase, and whether they differ."""
