"""Relations: what a step claims, and what an assumption grants."""

from __future__ import annotations

from enum import StrEnum
from typing import Self, cast

from olsproof.language.algebra import require
from olsproof.language.nodes import Node
from olsproof.language.shapes import SCALAR, Shape


class Sign(StrEnum):
    """Each value is the sign's LaTeX."""

    EQ = "="  # with an arg min on one side, it also says that the minimiser is unique
    NE = r"\neq"  # of matrices: some entry differs
    LT = "<"  # the four orders compare entry by entry
    LE = r"\leq"
    GT = ">"
    GE = r"\geq"
    PREC = r"\prec"  # the four Loewner orders include that the difference is symmetric
    PRECEQ = r"\preceq"
    SUCC = r"\succ"
    SUCCEQ = r"\succeq"
    SIM = r"\sim"  # with a free index, it speaks of the margins only
    IID = r"\overset{\mathrm{iid}}{\sim}"  # and mutually independent over the free index
    PERP = r"\perp"  # orthogonal if both sides are fixed, else independent
    IN = r"\in"  # the right side is an arg min or an arg max


LOEWNER = (Sign.PREC, Sign.PRECEQ, Sign.SUCC, Sign.SUCCEQ)
ORDERS = (Sign.LT, Sign.LE, Sign.GT, Sign.GE)
LAWS = (Sign.SIM, Sign.IID)
STRICT = (Sign.LT, Sign.GT, Sign.PREC, Sign.SUCC)


class Relation(Node):
    """`lhs sign rhs`, almost surely, for all values of the free indices that meet the guards."""

    def __new__(cls, sign: Sign, lhs: Node, rhs: Node, *guards: Relation) -> Self:
        return cls._make((sign,), lhs, rhs, *guards)

    @property
    def sign(self) -> Sign:
        return cast("Sign", self.data[0])

    @property
    def lhs(self) -> Node:
        return self.args[0]

    @property
    def rhs(self) -> Node:
        return self.args[1]

    @property
    def guards(self) -> tuple[Relation, ...]:
        return cast("tuple[Relation, ...]", self.args[2:])

    @property
    def greater_first(self) -> tuple[Node, Node]:
        """The sides of an order, the one said to be greater first."""
        ascending = self.sign in (Sign.LT, Sign.LE, Sign.PREC, Sign.PRECEQ)
        return (self.rhs, self.lhs) if ascending else (self.lhs, self.rhs)

    def _shape(self) -> Shape:
        left, right = self.lhs.shape, self.rhs.shape
        if self.sign is not Sign.PERP:
            require(left == right, "the two sides must have one shape")
        elif not (self.lhs.random or self.rhs.random):
            require(left.rows == right.rows, "orthogonal columns must have one length")
        if self.sign in LOEWNER:
            require(left.is_square, "the Loewner order compares square matrices")
        return SCALAR
