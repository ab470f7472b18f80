"""Every step of every built-in derivation is proved, or is the mistake that it is shown to be."""

import re

import pytest

import olsproof
from olsproof.read import library
from olsproof.testing import cases

CASES = {name: cases(olsproof.load(name)) for name in library.names()}


def readable(name, case):
    """In words, since pytest escapes the Greek letters of a parameter's id."""
    words = (case.step.remark or case.section) if case.step else "the expected mistake"
    return "-".join([name, f"line-{case.position.line}", *re.findall("[a-z]+", words.lower())])


@pytest.mark.parametrize(
    "case",
    [
        pytest.param(case, id=readable(name, case))
        for name, found in CASES.items()
        for case in found
    ],
)
def test_step(case):
    if failure := case.failure():
        pytest.fail(failure, pytrace=False)


@pytest.mark.parametrize("name", CASES)
def test_a_derivation_makes_claims(name):
    assert len([case for case in CASES[name] if case.step]) >= 10
