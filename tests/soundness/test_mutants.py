"""A library step with a wrong sign, transpose or size is not proved, even with no spot-check."""

import pytest

from olsproof.language.latex import latex
from olsproof.read import library
from olsproof.refute.search import spot_check
from tests.soundness.alone import is_proved
from tests.soundness.mutants import library_steps, mutants

DERIVATIONS = [name for name in library.names() if not name.endswith("-model")]


@pytest.mark.parametrize("name", DERIVATIONS)
def test_no_change_that_makes_a_step_false_is_proved(name):
    steps = library_steps(name)
    changed = [m for step in steps for m in mutants(step, 2, ("sign", "transpose", "size"))]
    proved = [m for m in changed if is_proved(m.goal, m.assumptions)]
    false = [m for m in proved if spot_check(m.goal, m.assumptions).counterexample]
    assert [(m.name, latex(m.goal)) for m in false] == []
    assert len(proved) < len(changed) / 2, "most changes should make a step false"
