"""Every claim in tests/cases gets the verdict that its label asks for."""

import pytest

import olsproof
from tests.soundness.alone import is_proved
from tests.soundness.labelled import claims, premises

ALLOWED = {
    "true": {"proved"},
    "false": {"refuted"},
    "invalid": {"invalid"},
    "unproved": {"refuted", "invalid", "tested", "unchecked"},
}


def each(chosen):
    return pytest.mark.parametrize("claim", [pytest.param(c, id=c.name) for c in chosen])


def is_false(claim):
    """Elsewhere, `unproved` also marks claims that follow from contradictory statements."""
    return claim.label == "false" or (claim.label == "unproved" and "soundness-" in claim.name)


@each(claims())
def test_verdict(claim):
    (report,) = olsproof.check(claim.read(), advise=False).files
    verdicts = {str(result.verdict) for result in report.results}
    explained = [claim.latex, *(result.reason for result in report.results)]
    assert verdicts <= ALLOWED[claim.label], explained
    assert claim.label == "unproved" or (verdicts and not report.derivation.errors)


@each(filter(is_false, claims()))
def test_the_prover_alone_proves_no_false_claim(claim):
    steps = claim.read().steps
    assert not all(is_proved(step.relation, premises(step)) for step in steps), claim.latex
