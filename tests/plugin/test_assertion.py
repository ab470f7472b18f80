"""`assert_proved`."""

import pytest
from sympy import Eq, MatrixSymbol, Symbol, Trace

from olsproof.build import Builder, hold
from olsproof.testing import assert_proved

n = Symbol("n")
A, B = MatrixSymbol("A", n, n), MatrixSymbol("B", n, n)


def test_a_true_step_passes_and_a_false_one_fails_with_a_counterexample():
    assert_proved(Eq(Trace(A * B), Trace(B * A)))
    with pytest.raises(AssertionError, match=r"(?s)test_assertion.py:\d+: refuted.*counterexample"):
        assert_proved(A * B, "=", B * A)


def test_assumptions_count():
    step = hold(A) * A * A, "=", A
    assert_proved(*step, assuming=[(A * A, "=", A)])
    with pytest.raises(AssertionError, match="refuted"):
        assert_proved(*step)


def test_a_derivation_without_claims_does_not_pass():
    with pytest.raises(AssertionError):
        assert_proved(Builder("Nothing"))


def test_a_document_is_checked_by_its_path(notes):
    with pytest.raises(AssertionError, match=r"algebra.md:18: refuted"):
        assert_proved(notes)
