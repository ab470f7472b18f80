"""Subscripts: entries of vectors and matrices, members of families, and means."""

import re
from collections.abc import Sequence

from olsproof.language.algebra import Quotient, Transpose, Written, as_size, size_node
from olsproof.language.indexed import Entry, Mean, Sum, Table
from olsproof.language.nodes import Domain, Node, Whole
from olsproof.language.shapes import ONE, Size
from olsproof.language.substitution import substitute
from olsproof.read.formulas.context import Context, Slot
from olsproof.read.formulas.limits import Undeclared, Unreadable, two_readings
from olsproof.read.formulas.names import declared, index_letter, letters, undeclared
from olsproof.read.formulas.powers import raised
from olsproof.read.formulas.scope import Family
from olsproof.read.formulas.syntax import (
    EMPTY,
    Syntax,
    factors,
    replaced,
    scripted,
    scripts,
    spell,
    split,
    term,
    walk,
)

HOLE = Syntax("sym", "#")  # where the index stands in the name of a family
_WHOLE = (r"\cdot", "*")


def pieces(sub: Syntax) -> list[Syntax]:
    """The positions in a subscript."""
    return split(sub, ",") if sub.kind == "list" else list(factors(sub))


def with_subscript(name: Syntax, sub: Syntax) -> Syntax:
    base, _, sups = scripts(name)
    return scripted(base, sub, sups)


def subscript_of(name: Syntax) -> Syntax:
    """Of a name, or of the first argument in one such as `se(b_j)`."""
    if name.kind == "term":
        name = split(name.parts[-1].parts[0], ",", ";", r"\mid")[0]
    return scripts(name)[1]


def position(context: Context, tree: Syntax, side: Size) -> Node | None:
    """A place along a side of a matrix, or None if the subscript is a label."""
    if tree.text in _WHOLE:
        return Whole()
    if name := index_letter(context, tree):
        slot = context.slot(name)
        if slot.from_zero:
            raise Unreadable(f"Entries count from 1, but ${name}$ starts at 0.")
        if name[0] not in "ijk" and name not in context.bound:
            context.doubt(f"${name}$ was read as an index.")
        return slot.along(side)
    if tree.kind not in ("sym", "num", "sum") or (tree.kind == "sum" and tree.parts[0].text):
        return None
    for part in letters(tree):
        if name := index_letter(context, part):
            slot = context.slot(name)
            slot.size = slot.size or side
        elif (known := declared(context, part)) is None or as_size(known) is None:
            return None
    node = context.scalar(tree)
    size = as_size(node)
    if size is None:
        whole = all(variable.domain is Domain.NATURAL for variable in node.variables)
        return node if node.indices and whole else None
    if size.literal is not None:
        context.doubt(f"The subscript ${size}$ was read as the number of an entry.")
        return node if 1 <= size.literal <= (side.literal or size.literal) else None
    beyond = ((size - side).literal or 0) > 0
    return node if set(size.variables) <= set(side.variables) and not beyond else None


def entry(context: Context, base: Node, sub: Syntax) -> Node | None:
    if base.fault:
        return base
    parts, shape = pieces(sub), base.shape
    if shape.is_scalar:
        return None
    if ONE in shape and {part.kind for part in parts} == {"num"}:
        parts = [Syntax("num", "".join(part.text for part in parts))]
    sides = [side for side in shape if side != ONE]
    if len(parts) != len(sides):
        return None
    places = [position(context, part, side) for part, side in zip(parts, sides, strict=True)]
    found = [place for place in places if place is not None]
    return entry_at(base, *found) if len(found) == len(places) else None


def entry_at(base: Node, *places: Node) -> Node:
    """An entry of a row of a matrix is an entry of the matrix."""
    line = base
    while isinstance(line, Written | Transpose):
        line = line.args[0]
    if len(places) == 1 and isinstance(line, Entry) and line.args.count(Whole()) == 1:
        return Entry(*(places[0] if arg is Whole() else arg for arg in line.args))
    if len(places) == 1 and isinstance(line, Table) and len(line.bound) == 1:
        return substitute(line.body, {line.bound[0]: places[0]})
    return Entry(base, *places)


def with_scripts(context: Context, node: Node, sub: Syntax, sups: Sequence[Syntax]) -> Node:
    """Scripts on a bracket or a call. `(X'X)^{-1}_{jj}` is an entry of the inverse."""
    if sub == EMPTY:
        return raised(context, node, sups)
    is_matrix = ONE not in node.shape
    if is_matrix and any(sup.kind == "num" for sup in sups):
        power = spell(sups[0])
        raise two_readings(f"(A^{{{power}}})_{{{spell(sub)}}}", f"(A_{{{spell(sub)}}})^{{{power}}}")
    found = entry(context, raised(context, node, sups) if is_matrix else node, sub)
    if found is None:
        raise Unreadable(f"The subscript ${spell(sub)}$ names no entry of what it stands on.")
    return found if is_matrix else raised(context, found, sups)


def subscripted(context: Context, name: Syntax, sub: Syntax) -> Node | None:
    """What `name` with a subscript means, when the two together are no declared name."""
    if (found := _member(context, name, sub)) is not None:
        return found
    parts = pieces(sub)
    base = declared(context, name)
    if base is not None and not _counts_from_zero(context, name, sub):
        found = entry(context, base, sub)
    if found is None and len(parts) == 2:
        found = _with_two_subscripts(context, name, parts)
    return found


def _counts_from_zero(context: Context, name: Syntax, sub: Syntax) -> bool:
    """Beside a scalar `b_0`, the estimate `\\hat b_1` may be entry 2 of the vector `\\hat b`."""
    if sub.kind != "num" or name.kind != "accent" or declared(context, name.parts[0]) is not None:
        return False
    return declared(context, with_subscript(name.parts[0], Syntax("num", "0"))) is not None


def _with_two_subscripts(context: Context, name: Syntax, parts: list[Syntax]) -> Node | None:
    for label, place in (parts, parts[::-1]):
        vector = declared(context, with_subscript(name, label))
        if vector is not None and not index_letter(context, label):
            return entry(context, vector, place)
    if (vector := _member(context, name, parts[0])) is not None:
        return entry(context, vector, parts[1])
    matrix = capital(context, name)
    return None if matrix is None else entry(context, matrix, term(parts))


def capitalised(name: Syntax) -> Syntax:
    if name.kind == "accent":
        return name._replace(parts=(capitalised(name.parts[0]),))
    text = re.sub(r"(?<=^\\)[a-z](?![a-z]*\{)|\b[a-z]\b", lambda m: m[0].upper(), name.text)
    return name._replace(text=text) if name.kind == "sym" else name


def capital(context: Context, name: Syntax) -> Node | None:
    """The matrix `X` whose entries are written `x_{ij}`."""
    matrix = declared(context, capitalised(name))
    return matrix if matrix is not None and ONE not in matrix.shape else None


def _member(context: Context, name: Syntax, sub: Syntax) -> Node | None:
    return member(context, with_subscript(name, sub), sub)


def member(context: Context, whole: Syntax, sub: Syntax) -> Node | None:
    """One of a family, such as `x_i`, `b_{(i)}` or `se(b_j)`, whose index is in `sub`."""
    if not context.scope.has_families or sub == EMPTY:
        return None
    for place in dict.fromkeys([sub, *(x for x in walk(sub) if x.kind in ("sym", "num"))]):
        family = context.find(spell(_with_hole(whole, place)))
        if isinstance(family, Family):
            at = position(context, place, family.index.size)
            if at is not None and at is not Whole():
                return Written(spell(whole), substitute(family.body, {family.index: at}))
    return None


def _with_hole(tree: Syntax, place: Syntax) -> Syntax:
    if tree.kind == "script":
        return with_subscript(tree, replaced(tree.parts[1], place, HOLE))
    return tree._replace(parts=tuple(_with_hole(part, place) for part in tree.parts))


def unknown_subscripted(context: Context, name: Syntax, sub: Syntax) -> Undeclared:
    whole, parts = with_subscript(name, sub), pieces(sub)
    if len(parts) <= 2 and all(index_letter(context, part) for part in parts):
        known = declared(context, name)
        matrix = capital(context, name) if known is None else known
        if len(parts) == 1 and matrix is not None and ONE not in matrix.shape:
            row = rf"{matrix._latex()}_{{{spell(sub)} \cdot}}^\top"
            column = rf"{matrix._latex()}_{{\cdot {spell(sub)}}}"
            line = row if index_letter(context, sub) in ("i", "t", "n") else column
            return Undeclared({spell(whole): f"define {spell(whole)} = {line}"})
        if known is None and name.kind == "sym":
            return undeclared(name, "^n" if len(parts) == 1 else r"^{n \times p}")
    return undeclared(whole)


def mean(context: Context, operand: Syntax, sub: Syntax) -> Node | None:
    """`\\bar{x}`, `\\overline{xy}`, `\\bar{x}_n`, and the means of a matrix's rows or columns."""
    if sub != EMPTY:
        named = declared(context, with_subscript(operand, sub))
        if named is not None and named.shape.is_column and not named.shape.is_scalar:
            return Mean(named)
        found = _partial_mean(context, operand, sub)
        label = rf"\bar{{{spell(operand)}}}_{{{spell(sub)}}}"
        return None if found is None else Written(label, found)
    family = context.find(spell(with_subscript(operand, HOLE)))
    if isinstance(family, Family) and declared(context, operand) is None:
        total = Sum(family.body, family.index)
        return Written(rf"\bar{{{spell(operand)}}}", Quotient(total, size_node(family.index.size)))
    with context.entrywise_in(None):
        node = context.alone(operand)
    if not node.fault:
        if ONE not in node.shape and operand.kind == "sym" and capitalised(operand) != operand:
            # A table of data, and no design matrix.
            return Written(rf"\bar{{{spell(operand)}}}", Mean(Transpose(Mean(node))))
        if not node.shape.is_column:
            context.doubt(f"The bar on ${spell(operand)}$ was read as the row of column means.")
        return None if node.shape.is_scalar else Mean(node)
    slot = context.new_slot("i")
    with context.entrywise_in(slot):
        body = context.scalar(operand)
    if slot.size is None or body.fault or not body.shape.is_scalar:
        return None
    return Written(rf"\overline{{{spell(operand)}}}", Mean(Table(body, slot.index)))


def _partial_mean(context: Context, operand: Syntax, sub: Syntax) -> Node | None:
    base, parts = declared(context, operand), pieces(sub)
    base = capital(context, operand) if base is None else base
    if base is None or base.shape.is_scalar:
        return None
    if base.shape.is_column:
        size = declared(context, sub)
        is_length = size is not None and as_size(size) == base.shape.rows
        return Mean(base) if is_length or sub.text in _WHOLE else None
    dots = [part.text in _WHOLE for part in parts]
    if dots == [False]:
        slot: Slot | None = context.bound.get(index_letter(context, sub))
        by_row = slot.size == base.shape.rows if slot and slot.size else sub.text == "i"
        dots, parts = [not by_row, by_row], [sub, sub]
    if dots == [True, True]:
        return Mean(Transpose(Mean(base)))
    if dots == [True, False]:
        return entry(context, Mean(base), parts[1])
    return entry(context, Mean(Transpose(base)), parts[0]) if dots == [False, True] else None
