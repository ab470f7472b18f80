"""Read a sign and its two sides as relations."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from olsproof.language.calculus import Optimum
from olsproof.language.indexed import Table
from olsproof.language.nodes import Domain, Node, Number
from olsproof.language.relations import LOEWNER, ORDERS, Relation, Sign
from olsproof.read.formulas import laws
from olsproof.read.formulas.cases import cases
from olsproof.read.formulas.clauses import Qualifiers
from olsproof.read.formulas.context import Context, Slot
from olsproof.read.formulas.expressions import expression
from olsproof.read.formulas.fitting import Hint, alike, fit
from olsproof.read.formulas.lexemes import Lexeme
from olsproof.read.formulas.limits import Unreadable
from olsproof.read.formulas.matrices import stacked
from olsproof.read.formulas.names import declared, index_letter, letters
from olsproof.read.formulas.optima import is_optimum
from olsproof.read.formulas.remarks import means_independent
from olsproof.read.formulas.scope import Facts, Scope, key
from olsproof.read.formulas.spaces import space
from olsproof.read.formulas.sums import comparisons
from olsproof.read.formulas.symbols import size
from olsproof.read.formulas.syntax import (
    EMPTY,
    ONE,
    Syntax,
    is_bracket,
    spell,
    split,
    unbracketed,
    walk,
)

INDEPENDENCE = r"\perp\!\!\!\perp"
_SIGNS = {sign.value: sign for sign in Sign} | {":=": Sign.EQ, "=:": Sign.EQ}
_SIGNS[INDEPENDENCE] = Sign.PERP
# Over a sign these make it asymptotic, approximate, about laws, or true under a hypothesis only.
_WEAKENING = re.compile(r".*H_?[01aA].*|[dDLap]|(app|asy).*|c?dot|bullet|law|dist.*|.*infty")


class Reading(NamedTuple):
    relations: tuple[Relation, ...]  # several for `c \in [0, 1]`, and for cases
    notes: tuple[str, ...] = ()


def new_context(
    scope: Scope,
    trees: Sequence[Syntax],
    qualifiers: Qualifiers,
    moment: tuple[int, Facts] | None = None,
) -> Context:
    context = Context(scope, expression, trees, moment)
    for name, first, last in qualifiers.ranges:
        end = None if last == EMPTY else size(context, last)
        context.free[name] = Slot(name, end, from_zero=first.text == "0")
    for member, tree in qualifiers.members:
        found, known = space(context, tree), declared(context, member)
        if found.ends or (known is not None and not _lies_in(known, found.domain, found.shape)):
            raise Unreadable(f"${spell(member)}$ is declared otherwise. Use `begin` and `end`.")
        if known is None:
            variable = context.new_variable(spell(member), found.shape, found.domain)
            context.local[key(spell(member))] = variable
    return context


def _lies_in(node: Node, domain: Domain, shape: object) -> bool:
    return node.shape == shape and (domain is Domain.REAL or getattr(node, "domain", "") == domain)


def relate(
    context: Context, sign: Lexeme, left: Syntax, right: Syntax, qualifiers: Qualifiers
) -> Reading:
    if sign.text not in _SIGNS:
        raise Unreadable(f"The relation `{sign.text}` is not checked, and is never read as `=`.")
    mark = re.sub(r"\\(?:math[a-z]+|text[a-z]*)|[\\${}. ]", "", sign.note)
    if _WEAKENING.fullmatch(mark) and "`" not in mark:
        raise Unreadable(f"A sign marked {sign.note} claims something else, and is not checked.")

    def attempt() -> list[Relation]:
        found = []
        for value, guards in cases(right):
            narrowed = replace(qualifiers, guards=[*qualifiers.guards, *guards])
            for kind, *sides in _triples(context, sign, left, value):
                limits = _guards(context, narrowed, sides)
                if len(limits) < len(guards):
                    raise Unreadable("Cases are read only if they compare indices of the formula.")
                found.append(Relation(kind, sides[0], sides[1], *limits))
        return found

    relations = context.settled(attempt)
    for slot in context.free.values():
        slot.require_one_range()
    for relation in relations:
        require_plain(context, relation)
    return Reading(tuple(relations), tuple(context.notes))


def require_plain(context: Context, node: Node) -> None:
    """Refuse a clash of shapes that a convention may have caused."""
    if node.fault and context.doubts:
        doubts = " ".join(context.doubts)
        raise Unreadable(f"The shapes do not conform, but the notation may be why. {doubts}")


def _guards(context: Context, qualifiers: Qualifiers, sides: Sequence[Node]) -> list[Relation]:
    """Those about the indices that this relation has."""
    used = {index.name for side in sides for index in side.indices}
    starts = [
        (Sign.GE, Syntax("sym", name), first)
        for name, first, _ in qualifiers.ranges
        if first != ONE and first.text != "0"
    ]
    relevant = []
    for guard in (*starts, *qualifiers.guards):
        names = {index_letter(context, x) for side in guard[1:] for x in letters(side)} - {""}
        if names & used:
            relevant.append(guard)
    found = comparisons(context, relevant, EMPTY)
    return [guard for guard in found if all(index.name in used for index in guard.indices)]


def _triples(
    context: Context, written: Lexeme, left: Syntax, right: Syntax
) -> list[tuple[Sign, Node, Node]]:
    sign = _SIGNS[written.text]
    if sign is Sign.SIM:
        return [laws.distributed(context, left, right, means_independent(written.note))]
    if sign is Sign.IN:
        return _membership(context, left, right)
    parts = [context.part(left), context.part(right)]
    if sign is Sign.PERP:
        lhs, rhs = fit(parts, lambda nodes, k: _beside(nodes[1 - k]))
        if written.text == INDEPENDENCE and not (lhs.random or rhs.random):
            raise Unreadable("Independence is claimed of two fixed quantities. Is one `random`?")
        return [(sign, lhs, rhs)]
    if unbracketed(left).kind == "list" and any(map(is_optimum, walk(right))):
        # The point of an optimum over several variables is a column, whatever its brackets.
        parts[0] = lambda _: stacked(context, split(unbracketed(left), ","))
    lhs, rhs = alike(parts)
    if lhs.fault or rhs.fault:
        return [(sign, lhs, rhs)]
    if is_bracket(right) and rhs.shape.is_scalar and not lhs.shape.is_scalar and rhs.indices:
        rhs = Table(rhs, *sorted(rhs.indices, key=lambda index: index.name)[:2])  # A = (a_{ij})
    are_square = lhs.shape == rhs.shape and lhs.shape.is_square and not lhs.shape.is_scalar
    if sign in ORDERS and are_square:
        raise Unreadable(
            f"Between square matrices `{sign.value}` may compare entries, or be the Loewner order. "
            f"Write `{LOEWNER[ORDERS.index(sign)].value}` for that, or compare `A_{{ij}}`."
        )
    if sign in LOEWNER and lhs.shape.is_column and not lhs.shape.is_scalar:
        context.doubt(f"`{sign.value}` was read as the Loewner order.")
    if sign in ORDERS and lhs.shape.is_scalar != rhs.shape.is_scalar:
        context.doubt("A scalar is compared with a vector or a matrix.")
    return [(sign, lhs, rhs)]


def _beside(node: Node | None) -> Hint:
    return Hint(node.shape.rows if node is not None else None)


def _membership(context: Context, left: Syntax, right: Syntax) -> list[tuple[Sign, Node, Node]]:
    lhs = context.alone(left)
    if right.kind != "group":
        rhs = context.alone(right)
        if not (isinstance(rhs, Optimum) and rhs.is_point):
            raise Unreadable(r"`\in` is read only before an arg min, an arg max or an interval.")
        return [(Sign.IN, lhs, rhs)]
    interval = space(context, right)
    found = [(x.sign, x.lhs, x.rhs) for x in interval.bounds(context, lhs)]
    if interval.domain is not Domain.REAL:
        found.insert(
            0, (Sign.GT if interval.domain is Domain.POSITIVE else Sign.GE, lhs, Number(0))
        )
    if not found:
        raise Unreadable("This interval is the whole line.")
    return found


def standing_doubt(facts: Facts, relations: Sequence[Relation]) -> str:
    """Without an assumption that could not be read, say, a true step might seem false."""
    parts = (x for relation in relations for x in (*relation.variables, *relation.walk()))
    held = set(parts) if facts.doubts else set()
    return next((x.reason for x in facts.doubts if not x.subjects.isdisjoint(held)), "")
