"""How an attempt at a proof ends without one. Work is counted, so verdicts ignore the clock."""

MOST_WORK = 150_000  # words rewritten and polynomials examined in one attempt
MOST_TERMS = 400_000  # pairs of terms in one product of polynomials
MOST_DEGREE = 1_000


class Stuck(Exception):
    """No rule applies. The message names what is missing."""


class OutOfWork(Exception):
    """Unlike `Stuck`, nothing tries another way after this."""


class Crowded(Exception):
    """The polynomial ring has no generator left; the attempt can be made again in a larger one."""


class Undefined(Stuck):
    """A division by what is always zero."""
