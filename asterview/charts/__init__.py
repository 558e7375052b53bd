"""Plots as data. The window paints a `Chart`, and `saving` writes the same one to a file."""
