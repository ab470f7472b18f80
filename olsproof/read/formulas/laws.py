"""The two sides of `\\sim`."""

from olsproof.language import probability as pr
from olsproof.language.algebra import Quotient
from olsproof.language.indexed import Entry
from olsproof.language.nodes import Index, Node
from olsproof.language.relations import Sign
from olsproof.language.shapes import ONE, Shape
from olsproof.read.formulas import dots
from olsproof.read.formulas.context import Context
from olsproof.read.formulas.functions import conditioned
from olsproof.read.formulas.limits import Unreadable
from olsproof.read.formulas.names import joined
from olsproof.read.formulas.symbols import size
from olsproof.read.formulas.syntax import (
    DOTS,
    EMPTY,
    TWO,
    Syntax,
    factors,
    is_bracket,
    scripts,
    split,
    term,
)
from olsproof.read.formulas.syntax import ONE as FIRST

_NORMAL = ("N", "Normal", "normal", "MVN", "Gaussian")
_SAMPLING: dict[str, tuple[type[pr.Sampling], int]] = {
    r"\chi": (pr.ChiSquared, 1),
    "t": (pr.StudentT, 1),
    "T": (pr.StudentT, 1),
    "F": (pr.FisherF, 2),
}
_INDEPENDENT = {"iidN": "N", "IIDN": "N", "NID": "N", "NIID": "N", "IN": "N", "iid": "", "IID": ""}
_UNKNOWN = r"Only the laws $N(\mu, \Sigma)$, $(\mu, \Sigma)$, $\chi^2$, $t$ and $F$ are read."


def _parts(tree: Syntax) -> tuple[str, Syntax, list[Syntax], bool]:
    """A law's name, subscript and arguments, and whether it says that draws are independent."""
    items, arguments = list(factors(tree)), []
    if items and is_bracket(items[-1]):
        written = split(items.pop().parts[0], ",", ";")
        arguments = [split(x, "=")[-1] for x in written]  # some write N(mean = 0, ...)
    independent = bool(items) and items[0].text.lower() == "iid"
    items = items[independent:]
    head = (joined(items) if len(items) > 1 else items[0]) if items else EMPTY
    base, sub, sups = scripts(head or tree)
    name = base.text.rpartition("{")[2].rstrip("}")
    if sups != (TWO,) * (name == r"\chi") or (head != EMPTY and base.kind not in ("sym", "word")):
        raise Unreadable(_UNKNOWN)
    return _INDEPENDENT.get(name, name), sub, arguments, independent or name in _INDEPENDENT


def distributed(
    context: Context, left: Syntax, right: Syntax, iid: bool
) -> tuple[Sign, Node, Node]:
    scale, right = _scaled(right)
    name, sub, arguments, independent = _parts(right)
    left, given = conditioned(context, left)
    subject = _subject(context, left)
    if scale != EMPTY:
        subject = Quotient(subject, context.scalar(scale))
    law = _law(context, name, sub, arguments, subject.shape)
    is_draws = law.shape.is_scalar and subject.shape.is_column and not subject.shape.is_scalar
    if (iid or independent) and is_draws and not subject.indices:
        subject = Entry(subject, Index("i", subject.shape.rows))
    elif is_draws and not law.fault:
        context.doubt("A vector is given the law of a scalar.")
    sign = Sign.IID if (iid or independent) and subject.indices else Sign.SIM
    return sign, pr.Conditional(subject, *given) if given else subject, law


def _scaled(law: Syntax) -> tuple[Syntax, Syntax]:
    """`u \\sim c \\chi^2_k` says that `u / c` has that law."""
    items = [item for item in factors(law) if item.text != r"\cdot"]
    at = next((k for k, item in enumerate(items) if scripts(item)[0].text == r"\chi"), 0)
    if not at or items[0].text.lower() == "iid":
        return EMPTY, law
    return term(items[:at]), term(items[at:])


def _subject(context: Context, tree: Syntax) -> Node:
    items = split(tree, ",")
    if DOTS not in items:
        return context.alone(tree)
    run = dots.run(tuple(items))
    if run.before or run.after or run.first != FIRST:
        raise Unreadable("Write these draws with an index, as in `u_i`.")
    context.slot(run.counter.text).size = size(context, run.last)
    return context.alone(run.member)


def _law(context: Context, name: str, sub: Syntax, arguments: list[Syntax], shape: Shape) -> Node:
    if name in (*_NORMAL, "") and len(arguments) == 2:
        variance = context.alone(arguments[1], Shape(shape.rows, shape.rows))
        mean = context.alone(arguments[0], Shape(variance.shape.rows, ONE))
        if mean.shape.is_scalar != variance.shape.is_scalar and not (mean.fault or variance.fault):
            context.doubt("One of a mean and its variance is a scalar, and the other is not.")
        return (pr.Normal if name else pr.TwoMoments)(mean, variance)
    if name not in _SAMPLING or (arguments and sub != EMPTY):
        raise Unreadable(_UNKNOWN)
    kind, count = _SAMPLING[name]
    freedoms = arguments or split(sub.parts[0] if is_bracket(sub) else sub, ",")
    if len(freedoms) != count or EMPTY in freedoms:
        raise Unreadable("Only central laws with their degrees of freedom are read.")
    return kind(*map(context.scalar, freedoms))
