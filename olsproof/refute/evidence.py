"""What the refuter reports about a relation."""

from dataclasses import dataclass

from olsproof.verdicts import Counterexample


@dataclass(frozen=True)
class Evidence:
    agreed: int = (
        0  # instances that satisfy the assumptions, on which the relation exists and holds
    )
    counterexample: Counterexample | None = None
    obstacle: str = ""  # a message: why there is neither agreement nor a counterexample
    forced: str = ""  # LaTeX such as `n = p`, if the relation existed only at such sizes
