"""`instances`, the strategy for testing numerical code."""

import runpy
from pathlib import Path

import numpy as np
import pytest
from hypothesis import Phase, find, settings

from olsproof import InputError
from olsproof.testing import instances

QUICK = settings(database=None, derandomize=True, phases=[Phase.generate], deadline=None)


def test_the_example_passes():
    example = Path(__file__).parents[2] / "examples" / "test_lstsq.py"
    runpy.run_path(str(example))["test_lstsq_finds_the_estimate"]()


def test_wrong_code_is_caught():
    def regressing_on_each_column_differs(example):
        X, y = np.array(example["X"]), np.array(example["y"])
        return not np.allclose(X.T @ y / (X * X).sum(axis=0), example[r"\hat\beta"])

    found = find(instances("unbiasedness"), regressing_on_each_column_differs, settings=QUICK)
    assert np.linalg.matrix_rank(found["X"]) == found["p"] > 1


def test_a_statement_that_cannot_be_read_is_not_passed_over(tmp_path):
    path = tmp_path / "notes.md"
    path.write_text("<!-- olsproof:\nlet a > 0\nassume a = \\nonsense\n-->\n$$ a = a $$")
    with pytest.raises(InputError, match=r"notes\.md:3"):
        instances(path)
