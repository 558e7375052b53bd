"""`asterview desktop-entry`."""

import re
import sys

from platformdirs import user_data_path

from asterview import folders
from asterview.errors import AsterViewError
from asterview.scratch import written_atomically


def desktop_entry() -> None:
    """On Linux, add this copy of AsterView to the desktop's menu."""
    if sys.platform != "linux":
        raise AsterViewError("a desktop entry is for Linux")
    # Escaped once for the quoted argument, and once more for the file's own strings.
    quoted = re.sub(r'["`$\\]', r"\\\g<0>", sys.executable)
    program = quoted.replace("\\", "\\\\").replace("%", "%%")
    command = f'"{program}"'
    if not getattr(sys, "frozen", False):
        command += " -m asterview"
    template = (folders.RESOURCES / "asterview.desktop").read_text("utf-8")
    entry = template.replace("Exec=asterview", f"Exec={command}")
    entry = entry.replace("Icon=asterview", f"Icon={folders.RESOURCES / 'icon.svg'}")
    path = user_data_path() / "applications/asterview.desktop"
    with written_atomically(path) as draft:
        draft.write_text(entry, "utf-8")
    print(f"Wrote {path}")
