"""`python -m asterview`, and the entry point of the desktop builds."""

import sys

from asterview.cli import main

if getattr(sys, "frozen", False):  # A build is also the executable of its own child processes.
    from multiprocessing import freeze_support

    freeze_support()

main()
