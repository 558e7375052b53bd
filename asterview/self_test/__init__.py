"""`asterview --self-test`: proof that an installed or frozen copy lacks no part of itself."""
