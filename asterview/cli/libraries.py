"""The libraries for the commands that train."""

import sys

from asterview.cli.console import complain, progress_line
from asterview.errors import AsterViewError


def provide_training_libraries() -> None:
    """Install them if they are missing from the environment of `start.py`.

    Raises
    ------
    ModelError
        If they are missing from another environment, or if the installation fails.
    """
    from asterview.training import libraries
    from asterview.training.plan import require_training_libraries
    from asterview.training.torch_builds import suitable_build

    if not libraries.are_installed() and libraries.can_be_installed():
        build = suitable_build()
        complain(f"installing what training needs: {libraries.description(build)}")
        with progress_line() as progress:
            libraries.install(build, progress, complain)
    require_training_libraries()


def main() -> None:
    """Provide the libraries for `start.py test`, or exit with the reason."""
    try:
        provide_training_libraries()
    except AsterViewError as error:
        complain(str(error))
        sys.exit(1)
