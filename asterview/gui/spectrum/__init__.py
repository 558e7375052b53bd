"""The Spectrum tab: one row of the list, its plot and its answer."""
