"""Test numerical code against a proved formula: NumPy's `lstsq` against the exact estimate."""

import numpy as np
from hypothesis import given, settings

from olsproof.testing import instances


@settings(deadline=None)
@given(instances("unbiasedness"))
def test_lstsq_finds_the_estimate(example):
    computed = np.linalg.lstsq(example["X"], example["y"], rcond=None)[0]
    np.testing.assert_allclose(computed, example[r"\hat\beta"], rtol=1e-7, atol=1e-7)
