"""Every step of every built-in derivation is proved, or is the mistake that it is shown to be."""

import pytest

import olsproof
from olsproof.read import library
from olsproof.testing import cases

CASES = {name: cases(olsproof.load(name)) for name in library.names()}


@pytest.mark.parametrize(
    "case",
    [pytest.param(case, id=f"{name}-{case.id}") for name, found in CASES.items() for case in found],
)
def test_step(case):
    if failure := case.failure():
        pytest.fail(failure, pytrace=False)


@pytest.mark.parametrize("name", CASES)
def test_a_derivation_makes_claims(name):
    assert len([case for case in CASES[name] if case.step]) >= 10
