"""Conditions and faults of shape, in words."""

from olsproof.language.conditions import Condition, Need
from olsproof.language.latex import latex
from olsproof.language.nodes import Fault, Index, Whole
from olsproof.language.relations import Relation

_OF_SCALAR = {
    Need.NONZERO: "is not 0",
    Need.NONNEGATIVE: "is not negative",
    Need.POSITIVE: "is positive",
}
_OF_MATRIX = {
    Need.NONZERO: "is invertible",
    Need.NONNEGATIVE: "is positive semidefinite",
    Need.POSITIVE: "is positive definite",
}


def condition_phrase(condition: Condition) -> str:
    node = condition.node
    text = f"${latex(node)}$ {(_OF_SCALAR if node.shape.is_scalar else _OF_MATRIX)[condition.need]}"
    if condition.every:
        text += f" for every ${', '.join(map(latex, condition.every))}$"
    if condition.guards:
        text += f" with ${', '.join(map(latex, condition.guards))}$"
    return text


def impossible_phrase(condition: Condition) -> str:
    node = condition.node
    if not node.shape.is_scalar:
        return f"${latex(node)}$ is always singular, so it has no inverse"
    if condition.need is Need.NONZERO:
        return f"the divisor ${latex(node)}$ is always 0"
    return f"${latex(node)}$ must be positive, but never is"


def fault_phrase(fault: Fault) -> str:
    node = fault.node
    parts = node.args[:2] if isinstance(node, Relation) else node.args
    shown = [part for part in dict.fromkeys(parts) if not isinstance(part, Index | Whole)]
    if len(shown) > 2 or len({part.shape for part in shown}) > 1:
        shown = shown if len(shown) <= 2 else [p for p in shown if not p.shape.is_scalar] or shown
    shapes = ", ".join(
        f"${latex(part)}$ is " + ("a scalar" if part.shape.is_scalar else f"${part.shape}$")
        for part in shown
    )
    return f"{fault.rule}: {shapes}"
