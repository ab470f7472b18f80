"""The slips that people make, each as the small changes at one place that would undo it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from olsproof.explain.places import Place, Stock
from olsproof.explain.slips import arithmetic, structure, symbols
from olsproof.language.nodes import Node


class Slip(NamedTuple):
    undo: Callable[[Place, Stock], Iterator[Node]]
    description: str
    repeats: bool = False  # it is often made twice in a line


# The likeliest come first.
SLIPS = (
    Slip(arithmetic.sign, "a sign", repeats=True),
    Slip(arithmetic.vanishing, "it vanishes"),
    Slip(arithmetic.number, "a number"),
    Slip(arithmetic.size, "a size, or the degrees of freedom"),
    Slip(structure.transpose, "a transpose", repeats=True),
    Slip(structure.exponent, "a power or an inverse", repeats=True),
    Slip(structure.order, "the order"),
    Slip(arithmetic.fraction, "a fraction"),
    Slip(structure.limits, "the range"),
    Slip(structure.brackets, "the brackets"),
    Slip(symbols.symbol, "another symbol"),
    Slip(symbols.argument, "an argument"),
    Slip(symbols.bar, "a mean or an entry"),
    Slip(arithmetic.constant, "a missing factor", repeats=True),
    Slip(symbols.matrix, "a missing factor", repeats=True),
    Slip(structure.wide_power, "a power or an inverse"),
    Slip(symbols.law, "the law"),
    Slip(arithmetic.dropped, "a stray factor or term"),
    Slip(structure.operation, "an operation"),
    Slip(arithmetic.scalar, "a missing factor"),
    Slip(arithmetic.signed_factor, "a sign and a factor"),
    Slip(arithmetic.lost_term, "a missing term"),
)
