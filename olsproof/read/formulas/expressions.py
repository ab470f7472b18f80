"""Give a syntax tree its meaning, as a node."""

from collections.abc import Sequence
from functools import partial

from olsproof.language import algebra as al
from olsproof.language.indexed import Iterated
from olsproof.language.nodes import Node, Number
from olsproof.read.formulas import derivatives, dots, matrices, optima
from olsproof.read.formulas.context import Context
from olsproof.read.formulas.entries import with_scripts
from olsproof.read.formulas.fitting import FREE, NUMBER, Hint, Part, alike, fit
from olsproof.read.formulas.limits import Unreadable
from olsproof.read.formulas.names import mentions
from olsproof.read.formulas.powers import is_flip, raised, through
from olsproof.read.formulas.sums import is_iterated
from olsproof.read.formulas.symbols import symbol
from olsproof.read.formulas.syntax import (
    DOTS,
    EMPTY,
    TWO,
    Syntax,
    factors,
    listed,
    scripted,
    scripts,
    spell,
    term,
)
from olsproof.read.formulas.terms import read_term
from olsproof.read.formulas.vocabulary import CASES


def expression(context: Context, tree: Syntax, hint: Hint) -> Node:
    base, sub, sups = scripts(tree)
    if base.kind in ("sym", "num", "word", "accent"):
        return symbol(context, tree, hint)
    if tree.kind == "term":
        if DOTS in tree.parts:
            return _dotted_product(context, tree)
        return read_term(context, tree.parts, hint)
    if tree.kind == "sum":
        return _sum(context, tree.parts, hint)
    if base.text == r"\|":
        return raised(context, matrices.norm(context, base.parts[0], sub), sups)
    asked = through(sups, hint) if sub == EMPTY else FREE
    if base.kind == "group" and base.text == "|":
        node = matrices.modulus(context, base.parts[0], sups == (TWO,))
    elif base.kind == "group":
        node = _group(context, base, bool(sups) and is_flip(sups[0]), asked)
    elif base.kind == "frac":
        node = _fraction(context, base, asked)
    elif base.kind == "root":
        degree, radicand = base.parts[0], context.read(base.parts[1], asked)
        if radicand.shape.is_column and not radicand.shape.is_scalar:
            context.doubt("A root takes a scalar or a square matrix.")
        if degree == EMPTY:
            node = al.Root(radicand)
        else:
            node = al.Power(radicand, al.Quotient(Number(1), context.scalar(degree)))
    elif base == EMPTY:
        raise Unreadable("Part of this formula is missing, beside a sign or within brackets.")
    else:
        raise Unreadable(f"${spell(base)}$ is no number, vector or matrix.")
    return with_scripts(context, node, sub, sups)


def _group(context: Context, group: Syntax, transposed: bool, hint: Hint) -> Node:
    content = group.parts[0]
    if group.text in ("<", r"\langle"):
        return matrices.inner_product(context, content)
    if group.text == CASES:
        raise Unreadable("Cases are read only as the whole right side of a claim or an assumption.")
    if group.text.startswith(r"\begin"):
        matrix = matrices.blocks(context, content, FREE if "vmatrix" in group.text else hint)
        return al.Determinant(matrix) if "vmatrix" in group.text else matrix
    if content.kind == "list":
        return matrices.listed(context, group, transposed, hint)
    row = matrices.spaced(context, content) if group.text in ("[", "(") else None
    return context.read(content, hint) if row is None else row


def _fraction(context: Context, fraction: Syntax, hint: Hint) -> Node:
    if derivatives.is_derivative(context, fraction):
        return read_term(context, [fraction], hint)
    top, bottom = fraction.parts
    parts: list[Part] = [lambda _: context.read(top, hint), lambda _: context.scalar(bottom)]
    return al.Quotient(*fit(parts, lambda nodes, k: NUMBER))


def _sum(context: Context, terms: Sequence[Syntax], hint: Hint) -> Node:
    terms = _under_optimum(terms)
    parts: list[Part] = [partial(_signed, context, signed) for signed in terms]
    if any(signed.parts[0] == DOTS for signed in terms):
        parts = _dotted_sum(context, terms)
    nodes = alike(parts, hint) if len(parts) > 1 else [parts[0](hint)]
    if len(nodes) == 1:
        return nodes[0]
    if len(nodes) == len(terms):
        _require_closed_sums(context, terms, nodes)
    total = al.Plus(*nodes)
    if total.broadcasts:
        context.notes["A scalar is added to every entry of a column."] = None
    return total


def _signed(context: Context, signed: Syntax, hint: Hint) -> Node:
    node = context.read(signed.parts[0], hint)
    return al.Negative(node) if signed.text == "-" else node


def _under_optimum(terms: Sequence[Syntax]) -> Sequence[Syntax]:
    """An optimum goes on past a plus sign if its variable does."""
    for k, signed in enumerate(terms[:-1]):
        items, later = factors(signed.parts[0]), terms[k + 1 :]
        at = next((at for at, item in enumerate(items) if optima.is_optimum(item)), None)
        if at is None or any(optima.is_optimum(x) for y in later for x in factors(y.parts[0])):
            continue
        if at + 1 == len(items) or any(mentions(later, x) for x in optima.searched(items[at])):
            first = [Syntax("signed", "", (term(items[at + 1 :]),))] * (at + 1 < len(items))
            body = Syntax("group", "(", (Syntax("sum", "", (*first, *later)),))
            return [*terms[:k], signed._replace(parts=(term([*items[: at + 1], body]),))]
    return terms


def _require_closed_sums(context: Context, terms: Sequence[Syntax], nodes: list[Node]) -> None:
    """In `\\sum_i x_i - y_i` the author may have meant the sum to go on."""
    for k, node in enumerate(nodes[:-1]):
        if not any(map(is_iterated, factors(terms[k].parts[0]))):
            continue
        while not isinstance(node, Iterated) and isinstance(node, al.Negative | al.Times):
            node = node.args[-1]
        name = node.index.name if isinstance(node, Iterated) else ""
        stray = any(index.name == name for later in nodes[k + 1 :] for index in later.indices)
        if stray and name not in context.bound:
            raise Unreadable(
                f"A sum ends at the next + or -, but its index ${name}$ occurs after that. "
                "Put brackets round all that is summed."
            )


def _as_operator(sign: str, run: dots.Run) -> Syntax:
    limits = listed([run.counter, Syntax("sep", "="), run.first])
    head = scripted(Syntax("op", sign), limits, [run.last])
    return term([head, Syntax("group", "(", (run.member,))])


def _dotted_sum(context: Context, terms: Sequence[Syntax]) -> list[Part]:
    run = dots.run(tuple(signed.parts[0] for signed in terms))
    start, end = len(run.before), len(terms) - len(run.after)
    signs = {signed.text or "+" for signed in terms[start:end]}
    if len(signs) > 1 or DOTS in run.after:
        raise Unreadable(r"These dots follow no one pattern. Write them with `\sum`.")
    text = " + ".join(spell(signed.parts[0]) for signed in terms[start:end])

    def dotted(hint: Hint) -> Node:
        node = al.Written(
            text.replace("dots", "cdots"), context.read(_as_operator(r"\sum", run), hint)
        )
        return al.Negative(node) if signs == {"-"} else node

    plain: list[Part] = [partial(_signed, context, signed) for signed in terms]
    return [*plain[:start], dotted, *plain[end:]]


def _dotted_product(context: Context, tree: Syntax) -> Node:
    run = dots.run(tuple(x for x in tree.parts if x.text not in (r"\cdot", r"\times")))
    if run.before or run.after:
        raise Unreadable(r"These dots follow no one pattern. Write them with `\prod`.")
    return al.Written(spell(tree), context.read(_as_operator(r"\prod", run)))
