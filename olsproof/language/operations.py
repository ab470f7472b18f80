"""What Python's operators and SymPy's `subs` make of nodes."""

from collections.abc import Callable
from fractions import Fraction

import sympy

from olsproof.language import algebra as al
from olsproof.language.nodes import Domain, Index, Node, Number, Variable
from olsproof.language.substitution import substitute


def _joined(kind: type[Node], left: Node, right: Node) -> Node:
    """Python groups `a + b + c` from the left, which is how a flat sum or product is read."""
    return kind(*(left.args if type(left) is kind else (left,)), right)


def _times(left: Node, right: Node) -> Node:
    """Python binds the sign of `-2 * a` to the 2, and a reader to the product."""
    if type(left) is al.Negative:
        return al.Negative(_times(left.operand, right))
    return _joined(al.Times, left, right)


OPERATIONS: dict[str, Callable[..., Node]] = {
    "+": lambda left, right: _joined(al.Plus, left, right),
    "-": lambda left, right: _joined(al.Plus, left, al.Negative(right)),
    "*": _times,
    "/": al.Quotient,
    "**": al.Power,
    "negative": al.Negative,
    "abs": al.Abs,
    "transpose": al.Transpose,
}


def as_node(value: object) -> Node:
    """A node as it is, or a number. A float counts as the decimal that it prints as."""
    if isinstance(value, Node):
        return value
    if isinstance(value, int | Fraction | sympy.Rational):
        number = Number(abs(Fraction(str(value))))
    elif isinstance(value, float | sympy.Float):
        digits = repr(abs(float(value)))
        number = Number(Fraction(digits), "" if "e" in digits else digits)
    else:
        raise TypeError(
            f"cannot combine a formula of olsproof with {type(value).__name__} `{value}`; "
            "call `.to_sympy()` on the one, or `olsproof.build.hold` on the other"
        )
    return al.Negative(number) if value < 0 else number


def replaced(node: Node, old: object, new: object) -> Node:
    """`node.subs(old, new)`, without capture, for a variable or a free index of the node."""
    if not isinstance(old, Variable | Index):
        raise TypeError(f"`{old}` is none of the `free_symbols`; use `.to_sympy()` for more")
    if isinstance(old, Variable) and old.domain is Domain.NATURAL and old in node.variables:
        raise ValueError(f"`{old}` may be a size, and shapes cannot change; use `.to_sympy()`")
    return substitute(node, {old: as_node(new)})
