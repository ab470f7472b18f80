"""The prover with no spot-check behind it."""

from olsproof.prove.prover import prove
from olsproof.prove.work import OutOfWork


def is_proved(goal, assumptions):
    try:
        return not goal.fault and prove(goal, assumptions) is not None
    except OutOfWork:
        return False
