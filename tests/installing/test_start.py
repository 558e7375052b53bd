import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import start


@pytest.mark.parametrize(
    ("where", "python", "command"),
    [
        (("Linux",), (3, 10), "python3.14 start.py"),
        (("Linux",), (3, 15), "python3.14 start.py"),
        (("Windows", "AMD64"), (3, 15), "py -3.14 start.py"),
        (("Darwin", "x86_64", "15.5"), (3, 14), "python3.13 start.py"),
        (("Darwin", "arm64", "13.7"), (3, 14), "python3.13 start.py"),
    ],
)
def test_an_unsupported_python_is_told_what_to_run(system, where, python, command):
    system(*where)
    with pytest.raises(SystemExit, match=command):
        start.require_supported_python(python)


@pytest.mark.parametrize(
    ("where", "pinned"),
    [
        (("Linux", "x86_64", "2.34"), True),
        (("Linux", "x86_64", "2.28"), False),
        (("Linux", "aarch64", "2.36"), False),
        (("Windows", "AMD64"), True),
        (("Darwin", "arm64", "14.0"), True),
        (("Darwin", "x86_64", "15.5"), False),
    ],
)
def test_pins_hold_only_where_their_wheels_run(system, where, pinned):
    system(*where)
    assert start.has_pinned_wheels() == pinned


def test_every_dependency_is_pinned_within_its_bounds():
    project = tomllib.loads((start.ROOT / "pyproject.toml").read_text())["project"]
    lines = (start.ROOT / "constraints.txt").read_text().splitlines()
    pinned = {}
    for pin in (Requirement(line) for line in lines if not line.startswith("#")):
        (exactly,) = pin.specifier
        pinned.setdefault(pin.name, []).append(exactly.version)
    for group in (project["dependencies"], *project["optional-dependencies"].values()):
        for needed in map(Requirement, group):
            if needed.name != "asterview":
                versions = pinned[canonicalize_name(needed.name)]
                assert all(version in needed.specifier for version in versions), needed
