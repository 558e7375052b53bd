"""The experiments of the two papers, on the same code that trains every model."""
