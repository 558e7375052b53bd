"""The spectrum value, and what can be computed from a spectrum alone."""

# glibc hands freed memory back to the system at once, unless it has seen a larger block freed (see
# M_MMAP_THRESHOLD in mallopt(3)). Fetching it again for each array takes longer than the sums.
bytes(8 * 1024**2)
