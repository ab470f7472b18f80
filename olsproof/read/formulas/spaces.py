"""The sets that a name may lie in: real vectors and matrices, positive integers, intervals."""

from typing import NamedTuple

from olsproof.language.nodes import Domain, Node
from olsproof.language.relations import Relation, Sign
from olsproof.language.shapes import ONE, SCALAR, Shape
from olsproof.read.formulas.context import Context
from olsproof.read.formulas.limits import Unreadable
from olsproof.read.formulas.symbols import sides, size
from olsproof.read.formulas.syntax import EMPTY, Syntax, scripts, spell, split, walk

_REALS = (r"\mathbb{R}", r"\mathbf{R}", r"\mathrm{R}", r"\mathcal{R}", "R")
_NATURALS = (r"\mathbb{N}", r"\mathbf{N}")
_POSITIVE = ("++", ">0", "*+")
_NONNEGATIVE = (r"\geq0", "+0", "0+")


class Space(NamedTuple):
    shape: Shape = SCALAR
    domain: Domain = Domain.REAL
    ends: tuple[tuple[Sign, Syntax], ...] = ()  # of an interval

    def bounds(self, context: Context, node: Node) -> list[Relation]:
        return [Relation(sign, node, context.scalar(end)) for sign, end in self.ends]


def is_space(tree: Syntax) -> bool:
    return scripts(tree)[0].text in (*_REALS[:4], *_NATURALS, r"\mathbb{Z}")


def size_letters(tree: Syntax) -> list[Syntax]:
    """The names in a size or a shape, such as `n` and `p_1`."""
    found: list[Syntax] = []
    stack = [tree]
    while stack:
        part = stack.pop(0)
        if part.kind in ("sym", "script"):
            found.append(part)
        else:
            stack += part.parts
    return found


def space(context: Context, tree: Syntax) -> Space:
    base, sub, sups = scripts(tree)
    if base.kind == "group" and len(ends := split(base.parts[0], ",")) == 2 and tree == base:
        return _interval(base.text, *ends)
    marks = [x for x in (sub, *sups) if x != EMPTY and (x is sub or _is_mark(x))]
    mark = "".join(spell(x) for x in marks).replace(" ", "")
    mark = "++" if marks and sum(x.text == "+" for x in walk(marks[0])) > 1 else mark
    exponents = [sup for sup in sups if sup not in marks]
    is_positive = mark == "+" or mark in _POSITIVE or mark == r"\geq1"
    if not exponents and (
        (base.text in _NATURALS and (is_positive or not mark))
        or (base.text == r"\mathbb{Z}" and is_positive)
    ):
        return Space(SCALAR, Domain.NATURAL)
    domains = {"": Domain.REAL, "+": Domain.POSITIVE if sub == EMPTY else Domain.NONNEGATIVE}
    domains |= dict.fromkeys(_POSITIVE, Domain.POSITIVE)
    domains |= dict.fromkeys(_NONNEGATIVE, Domain.NONNEGATIVE)
    parts = sides(exponents[0]) if exponents else []
    if base.text not in _REALS or mark not in domains or len(exponents) > 1 or len(parts) > 2:
        raise Unreadable(
            rf"The set ${spell(tree)}$ is not read. Write `\mathbb{{R}}`, `\mathbb{{R}}^n`, "
            r"`\mathbb{R}^{n \times p}`, `\mathbb{N}` or an interval."
        )
    rows, columns = [*(size(context, part) for part in parts), ONE, ONE][:2]
    return Space(Shape(rows, columns), domains[mark])


def _is_mark(sup: Syntax) -> bool:
    return spell(sup).replace(" ", "").strip("+*>0()") == ""


def _interval(brackets: str, low: Syntax, high: Syntax) -> Space:
    if brackets not in ("(", "[", "(]", "[)"):
        raise Unreadable("A finite set is not read. Write an interval.")
    ends = [
        (Sign.GT if brackets[0] == "(" else Sign.GE, low),
        (Sign.LT if brackets[-1] in "()" else Sign.LE, high),
    ]
    domain = Domain.REAL
    if low.text == "0":
        domain = Domain.POSITIVE if ends.pop(0)[0] is Sign.GT else Domain.NONNEGATIVE
    return Space(SCALAR, domain, tuple(end for end in ends if r"\infty" not in spell(end[1])))
