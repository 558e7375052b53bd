"""The spectra that the user has loaded, and their results as tables."""
