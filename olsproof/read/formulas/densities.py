"""Densities: the normal one is built in, and `p(y \\mid b)` is a name that a display may define."""

from olsproof.language import algebra as al
from olsproof.language.nodes import Node, Number, Pi
from olsproof.language.shapes import Shape
from olsproof.read.formulas.context import Context
from olsproof.read.formulas.names import are_names
from olsproof.read.formulas.syntax import Syntax, scripts, spell, split

_NORMAL = (r"\mathcal{N}", r"\mathrm{N}", "N", "Normal")
_LETTERS = ("p", r"\mathrm{p}", "f")


def is_named(context: Context, head: Syntax, bracket: Syntax) -> bool:
    """Its arguments say which density it is: `p(y)` and `p(b)` are not one function."""
    content = bracket.parts[0]
    if head.text not in _LETTERS or bracket.text != "(":
        return False
    if len(split(content, r"\mid", ";")) > 1:
        return head.text != "f" or len(split(content, r"\mid")) > 1
    is_p = head.text != "f"
    return is_p and are_names(content) and (content.kind == "list" or context.scope.is_size("p"))


def is_normal(head: Syntax, bracket: Syntax) -> bool:
    parts = split(bracket.parts[0], r"\mid", ";")
    return scripts(head)[0].text in _NORMAL and [len(split(x, ",")) for x in parts] == [1, 2]


def normal(context: Context, call: Syntax) -> Node:
    r"""`N(y; \mu, \Sigma)`."""
    written = split(call.parts[1].parts[0], r"\mid", ";", ",")
    point = context.alone(written[0])
    size = point.shape.rows
    mean = context.alone(written[1], point.shape)
    variance = context.alone(written[2], Shape(size, size))
    if mean.shape != point.shape or variance.shape != Shape(size, size):
        context.doubt("A normal density takes a point, a mean of its shape, and their variance.")
    deviation, circle = al.Plus(point, al.Negative(mean)), al.Times(Number(2), Pi())
    if point.shape.is_scalar:
        distance: Node = al.Quotient(al.Power(deviation, Number(2)), variance)
        volume = al.Times(circle, variance)
    else:
        precision = al.Power(variance, al.Negative(Number(1)))
        distance = al.Times(al.Transpose(deviation), precision, deviation)
        volume = al.Times(al.Power(circle, al.size_node(size)), al.Determinant(variance))
    height = al.Exp(al.Negative(al.Quotient(distance, Number(2))))
    return al.Written(spell(call), al.Quotient(height, al.Root(volume)))
