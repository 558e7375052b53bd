"""How a workspace's files are told from other inputs."""

import os

WORKSPACE_SUFFIX = ".asterview"
UNSAVED_SUFFIX = ".asterview-unsaved"


def is_workspace(given: object) -> bool:
    """Return whether an input names a saved workspace, or a copy of unsaved work."""
    if not isinstance(given, str | os.PathLike):
        return False
    return str(os.fspath(given)).lower().endswith((WORKSPACE_SUFFIX, UNSAVED_SUFFIX))
