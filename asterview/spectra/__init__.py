"""The spectrum value, and what can be computed from a spectrum alone."""

# Until a large block has been freed once, glibc hands the memory of each large array back to the
# system (see M_MMAP_THRESHOLD in mallopt(3)). Fetching it again takes longer than our arithmetic.
bytes(8 * 1024**2)
