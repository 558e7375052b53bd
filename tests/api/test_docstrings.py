"""Every public name is described and has an example, and every example runs."""

import doctest
import inspect
import re
from enum import Enum
from functools import cached_property

import numpy as np
import pytest

import asterview

CLASSES = [name for name in asterview.__all__ if inspect.isclass(getattr(asterview, name))]
# Most members of these serve the window and the command line, so only the class has an example.
WORKSPACE_VIEWS = {"Entries", "Entry", "Results"}


def own_docstring(member):
    if isinstance(member, classmethod):
        member = member.__func__
    if isinstance(member, property | cached_property) or inspect.isfunction(member):
        return inspect.cleandoc(member.__doc__ or "")
    return ""


def public_members(kind):
    """The docstring of each method, property and field. A field has none of its own."""
    members = dict.fromkeys(inspect.get_annotations(kind), "")
    members |= {name: own_docstring(member) for name, member in vars(kind).items()}
    return {name: text for name, text in members.items() if not name.startswith("_")}


def code_in(docstring):
    return "".join(example.source for example in doctest.DocTestParser().get_examples(docstring))


def run_examples(name, docstring):
    names = {"asterview": asterview, "np": np}
    test = doctest.DocTestParser().get_doctest(docstring, names, name, None, 0)
    report = []
    outcome = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test, out=report.append)
    assert not outcome.failed, "".join(report)


def test_the_packages_example():
    run_examples("asterview", asterview.__doc__)


@pytest.mark.parametrize("name", asterview.__all__)
def test_a_public_name_has_examples_that_run(name):
    public = getattr(asterview, name)
    docstring = inspect.cleandoc(public.__doc__)
    assert "Examples\n--------" in docstring and code_in(docstring)
    run_examples(name, docstring)
    if name in CLASSES:
        for member, text in public_members(public).items():
            run_examples(f"{name}.{member}", text)


@pytest.mark.parametrize("name", CLASSES)
def test_every_member_is_described_and_shown(name):
    """The description and the example are the member's own, or else its class's."""
    kind = getattr(asterview, name)
    docstring = inspect.cleandoc(kind.__doc__)
    attributes = docstring.partition("Attributes\n----------")[2].partition("Examples\n")[0]
    described = re.findall(r"\w+", " ".join(re.findall(r"^\w[\w, ]*", attributes, re.M)))
    members = public_members(kind)
    assert [one for one, text in members.items() if not text and one not in described] == []
    if not issubclass(kind, Enum) and name not in WORKSPACE_VIEWS:
        shown = re.findall(r"\.(\w+)", code_in(docstring))
        assert [
            one for one, text in members.items() if not code_in(text) and one not in shown
        ] == []
