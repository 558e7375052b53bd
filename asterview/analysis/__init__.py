"""What is measured on classified spectra: slopes, bands and rotation."""
