"""Superscripts: transposes, inverses and powers."""

from collections.abc import Sequence

from olsproof.language.algebra import Named, Negative, Power, Root, Transpose, as_rational
from olsproof.language.indexed import Entry
from olsproof.language.nodes import Node, Number
from olsproof.read.formulas.context import Context
from olsproof.read.formulas.fitting import Hint
from olsproof.read.formulas.limits import MAX_EXPONENT, Unreadable
from olsproof.read.formulas.names import is_label, is_transpose
from olsproof.read.formulas.syntax import PRIME, Syntax, spell


def is_flip(sup: Syntax) -> bool:
    """Whether it is a transpose, or a letter that often means one."""
    return is_transpose(sup) or (sup.kind == "sym" and sup.text in ("T", "t"))


def _negated(sup: Syntax) -> Syntax | None:
    is_negative = sup.kind == "sum" and len(sup.parts) == 1 and sup.parts[0].text == "-"
    return sup.parts[0].parts[0] if is_negative else None


def through(sups: Sequence[Syntax], hint: Hint) -> Hint:
    """What is asked of a base, if `hint` is asked of it with its superscripts."""
    for sup in reversed(sups):
        hint = hint.transposed if is_flip(sup) else hint.square
    return hint


def raised(context: Context, node: Node, sups: Sequence[Syntax]) -> Node:
    for sup in sups:
        negated = _negated(sup)
        if sup == PRIME and _is_function(node):
            raise Unreadable(r"A prime on a scalar may be a derivative. Write `\frac{d}{dx}`.")
        if _transposes(context, node, sup):
            node = Transpose(node)
        elif negated and _transposes(context, node, negated):
            node = Transpose(Power(node, Negative(Number(1))))
        elif is_label(sup) and sup.kind != "term":
            raise Unreadable(f"The superscript ${spell(sup)}$ is no power and no transpose.")
        else:
            node = power(node, context.scalar(sup))
    return node


def _is_function(node: Node) -> bool:
    """Whether it is a named scalar, or a formula in scalars alone: nobody transposes those."""
    if not node.shape.is_scalar or node.fault or not node.args or isinstance(node, Entry):
        return False
    return type(node) is Named or all(part.shape.is_scalar for part in node.walk())


def _transposes(context: Context, node: Node, sup: Syntax) -> bool:
    if is_transpose(sup) or not is_flip(sup):
        return is_transpose(sup)
    is_number = sup.text in context.bound or isinstance(context.find(sup.text), Node)
    if is_number and sup.text == "t" and node.shape.is_square and not node.shape.is_scalar:
        raise Unreadable(r"The superscript $t$ may be a power or a transpose. Write `^\top`.")
    return not (is_number and node.shape.is_scalar)


def power(base: Node, exponent: Node) -> Node:
    value = as_rational(exponent)
    if value is None:
        is_tower = not (exponent.variables or exponent.indices or _is_small(exponent))
    else:
        is_tower = max(abs(value.numerator), value.denominator) > MAX_EXPONENT
    if is_tower:
        raise Unreadable(f"An exponent must be a plain number up to {MAX_EXPONENT}, or a formula.")
    if value and value % 2 == 0 and (square := square_of(base)) is not None:
        return square if value == 2 else Power(square, Number(value / 2))
    return Power(base, exponent)


def _is_small(constant: Node) -> bool:
    """Whether it is a short formula in small numbers, such as `2 + 1`."""
    parts = list(constant.walk())
    numbers = (part.value for part in parts if isinstance(part, Number))
    is_short = sum(len(part.args) for part in parts) <= 4 and Power not in map(type, parts)
    return is_short and all(1 <= abs(number) <= 10 for number in numbers)


def square_of(node: Node) -> Node | None:
    """The name `s^2`, if this is the `s` that came with it."""
    if isinstance(node, Named) and isinstance(node.body, Root):
        square = node.body.operand
        if str(getattr(square, "name", "")).replace("^2", "") == node.name:
            return square
    return None
