"""The spectrum value, and what can be computed from a spectrum alone."""
